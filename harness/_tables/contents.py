"""What the reader of any format gives, and the limits that they share."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from ..model.errors import CannotRun
from .columns import Array, Column

MOST_BYTES = 500_000_000
MOST_ROWS = 10_000_000
SAMPLE = 1000  # rows searched for the decimal mark of the other columns
REMEDY = "Keep only the columns and the rows that are needed."

Wanted = Callable[[str], bool]  # by a column's name


class Contents(NamedTuple):
    columns: Sequence[tuple[str, Column | None]]  # None if it was not wanted
    length: int
    samples: Sequence[Array]  # the first cells of each column, wanted or not
    rows: Array | None = None  # their numbers, as a spreadsheet shows them


def refuse_above(path: Path, size: int, most: int, unit: str) -> None:
    if size > most:
        raise CannotRun(f"{path} holds {size:,} {unit}, and the limit is {most:,}. {REMEDY}")
