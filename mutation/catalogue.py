"""What a project writes down for mutation: named defects, and mutants that it accepts."""

import json
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..model.errors import CannotRun, refuse_unknown


class Defect(NamedTuple):
    """An edit to the real source, and the failure that it must cause."""

    name: str
    file: str
    old: str
    new: str
    check: str
    kind: str


class Change(NamedTuple):
    file: str  # relative to the project
    function: str
    line: int
    diff: str


class Acceptance(NamedTuple):
    """A surviving mutant, known by its diff because mutants' numbers shift."""

    file: str
    function: str
    diff: str
    reason: str

    def covers(self, change: Change) -> bool:
        same_place = (self.file, self.function) == (change.file, change.function)
        return same_place and _bare(self.diff) == _bare(change.diff)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise CannotRun(f"Cannot read {path.name}: {error}") from None


def defects_in(path: Path) -> list[Defect]:
    tables = _tables(read_toml(path).get("defect"), Defect._fields, f"[[defect]] of {path.name}")
    return [Defect(**table) for table in tables]


def acceptances_in(given: Any, where: str) -> list[Acceptance]:
    """An entry with no reason accepts nothing yet."""
    return [Acceptance(**table) for table in _tables(given, Acceptance._fields, where)]


def entry_of(change: Change, table: str) -> str:
    """An acceptance as TOML, with its reason still to be written."""
    diff = f"'''\n{change.diff}\n'''"
    if "'''" in change.diff or not change.diff.replace("\n", "").isprintable():
        diff = _quoted(change.diff)
    place = f"file = {_quoted(change.file)}\nfunction = {_quoted(change.function)}"
    return f'[[{table}]]\n{place}\ndiff = {diff}\nreason = ""'


def _quoted(text: str) -> str:
    """A JSON string is also a TOML string, once all that does not print is spelled out."""
    quoted = json.dumps(text, ensure_ascii=False)
    return "".join(each if each.isprintable() else f"\\U{ord(each):08x}" for each in quoted)


def _tables(given: Any, keys: Sequence[str], where: str) -> list[dict[str, str]]:
    if not isinstance(given, list) or not all(isinstance(table, dict) for table in given):
        raise CannotRun(f"{where} must be a list of tables with the keys {', '.join(keys)}.")
    for table in given:
        refuse_unknown(table, keys, f"key in {where}:")
        for key in keys:
            if not isinstance(table.get(key), str):
                raise CannotRun(f"Each entry in {where} needs {key}, as text.")
    return given


def _bare(diff: str) -> list[str]:
    return ["".join(line.split()) for line in diff.splitlines() if line.strip()]
