"""What one kernel's checks did to each mutant, kept from one run of the gate to the next."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ...engine.code.digests import digest
from ...engine.storage.store import Store
from ..fates import TIMEOUT
from ..results import Gap, Shown

Basis = Mapping[str, str]  # all that a fate depends on: a digest of each part, under its name


class Record(NamedTuple):
    caught: str = ""  # KILLED or TIMEOUT
    check: str = ""
    input: str = ""  # the name of the one that caught it
    rounds: int = 0  # how many it has survived
    is_searched: bool = False
    is_reworded: bool = False  # some message differed in the search
    gap: Gap | None = None


class FateCache:
    def __init__(
        self, path: Path | None = None, settings: Basis | None = None, fresh: bool = False
    ) -> None:
        """`settings` are the checks, the options and the versions."""
        self._store, self._settings = path and Store(path), settings or {}
        self._stored = json.loads((not fresh and self._store and self._store.read()) or "{}")
        self.is_empty = not self._stored
        self._basis: Basis = {}
        self.changes: list[str] = []  # for which the stored records do not count
        self._saved: object = None
        self.functions: list[str] | None = self._stored.get("functions")  # reached the last time
        self.records: dict[str, Record] = {}
        self.defects: dict[str, tuple[Sequence[str], Shown]] = {}  # for the reports alone
        self.hints: dict[str, str] = {}  # for a mutant, the input that last caught it

    def recall(self, code: Basis, behaviour: Basis, functions: Iterable[str]) -> None:
        """Records count only on the same basis. Any hint will do, since it is run again.

        An edit may change the `behaviour` too, so that is named only if nothing else has changed.
        """
        causes = {**self._settings, **code}
        self._basis, self.functions = {**causes, **behaviour}, sorted(functions)
        if (before := self._stored.get("basis")) != self._basis:
            changed = _changed(before, self._basis) if isinstance(before, dict) else []
            self.changes = [name for name in changed if name not in behaviour] or changed
        else:
            records = {name: _record(row) for name, row in self._stored["records"].items()}
            # A busy machine can cause a timeout, so that is tried again, on its one input.
            self.records = {name: each for name, each in records.items() if each.caught != TIMEOUT}
            defects = self._stored["defects"].items()
            self.defects = {name: (checks, Shown(*shown)) for name, (checks, shown) in defects}
        hints = self._stored.get("hints", {}).items()
        self.hints = {name: hint for name, hint in hints if function_in(name) in self.functions}

    def save(self) -> None:
        now = dict(self.records), dict(self.defects)
        if not self._store or not self._basis or now == self._saved:
            return
        self._saved = now
        self.hints |= {name: record.input for name, record in self.records.items() if record.caught}
        document = {
            "basis": self._basis,
            "functions": self.functions,
            "records": self.records,
            "defects": self.defects,
            "hints": self.hints,
        }
        self._store.write(json.dumps(document).encode())


def name_of(function: str, key: str) -> str:
    return f"{function} {digest(key)[:16]}"


def function_in(name: str) -> str:
    return name.rpartition(" ")[0]


def _changed(before: Basis, now: Basis) -> list[str]:
    """A file is left out if one of its functions is named."""
    names = [name for name in {**before, **now} if before.get(name) != now.get(name)]
    return [name for name in names if not any(other.startswith(f"{name}:") for other in names)]


def _record(row: list[Any]) -> Record:
    record = Record(*row)
    return record._replace(gap=record.gap and Gap(*record.gap))
