"""What a project writes down for mutation: named defects, and mutants that it accepts."""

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
    entries = [Acceptance(**table) for table in _tables(given, Acceptance._fields, where)]
    for entry in entries:
        if not entry.reason.strip():
            raise CannotRun(f"The accepted mutant of {entry.function} needs a reason.")
    return entries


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
