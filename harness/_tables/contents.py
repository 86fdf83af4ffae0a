"""What the reader of any format gives, and the limits that they share."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from ..model.errors import CannotRun
from .cell_text import key_of
from .columns import Array, Column

MOST_BYTES = 500_000_000
MOST_ROWS = 10_000_000
SAMPLE = 1000  # rows searched for the decimal mark of the other columns
REMEDY = "Keep only the columns and the rows that are needed."


class Wanted:
    """The columns to read. Each of those that are `needed` may go by one of several names."""

    def __init__(self, needed: Iterable[str | Collection[str]], optional: Iterable[str]) -> None:
        choices = ([each] if isinstance(each, str) else each for each in needed)
        self.needed = list(dict.fromkeys(frozenset(map(key_of, each)) for each in choices))
        self._keys = set(map(key_of, optional)).union(*self.needed)

    def __call__(self, name: str) -> bool:
        return not self._keys or key_of(name) in self._keys

    def is_met_by(self, keys: set[str]) -> bool:
        return bool(self.needed) and all(names & keys for names in self.needed)


class Contents(NamedTuple):
    columns: Sequence[tuple[str, Column | None]]  # None if it was not wanted
    length: int
    samples: Sequence[Array]  # the first cells of each column, wanted or not
    rows: Array | None = None  # their numbers, as a spreadsheet shows them
    last: Sequence[str] = ()  # of a CSV file, the last cell of each column, wanted or not


def refuse_above(path: Path, size: int, most: int, unit: str) -> None:
    if size > most:
        raise CannotRun(f"{path} holds {size:,} {unit}, and the limit is {most:,}. {REMEDY}")
