"""A column of a user's table: an array, or text that stays in DuckDB until it is converted."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple

import duckdb
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


class Spellings(NamedTuple):
    """A column as text, so that each spelling is read once."""

    cells: list[str]  # stripped, in the order in which they first occur
    codes: Array  # the place among them of each row's cell

    def first_row(self, place: int) -> int:
        return int((self.codes == place).argmax())


class Shortcut(NamedTuple):
    """How DuckDB converts a column, if all its cells match. It must agree with the long way."""

    pattern: str
    conversion: str  # of `cell`, in SQL. NULL where it fails


class Stored:
    def __init__(self, values: Array) -> None:
        self.values = values
        self.kind, self.shape = values.dtype.kind, values.shape

    def cell(self, at: tuple[int, ...]) -> str:
        return "" if self.values[at] is np.ma.masked else str(self.values[at]).strip()

    def converted(self, shortcut: Shortcut) -> Array | None:
        return None

    def first_rows(self, pattern: str) -> Array | None:
        return None

    @cached_property
    def spellings(self) -> Spellings:
        values = self.values.astype(str) if self.kind in "SM" else self.values
        cells = ("" if cell is None else str(cell).strip() for cell in values.ravel().tolist())
        places: dict[str, int] = {}
        codes = np.fromiter((places.setdefault(cell, len(places)) for cell in cells), np.int32)
        return Spellings(list(places), codes)


class Text:
    """One column of the view `kept`, which has the rows that hold data and their `place` from 0."""

    kind = "O"

    def __init__(self, database: duckdb.DuckDBPyConnection, name: str, rows: int) -> None:
        self._database, self.shape = database, (rows,)
        self._cells = f"(SELECT place, coalesce({name}, '') AS cell FROM kept)"
        self._firsts = f"(SELECT cell, min(place) AS first FROM {self._cells} GROUP BY cell)"

    def cell(self, at: tuple[int, ...]) -> str:
        [cells] = self._asked(f"SELECT cell FROM {self._cells} WHERE place = {int(at[0])}")
        return str(cells[0]).strip()

    def converted(self, shortcut: Shortcut) -> Array | None:
        if not self._all_match(shortcut.pattern):
            return None
        [values] = self._asked(f"SELECT {shortcut.conversion} FROM {self._cells}")
        return None if np.ma.is_masked(values) else np.asarray(values)

    def first_rows(self, pattern: str) -> Array | None:
        """If all cells match: where each first occurs. An empty one is like no other."""
        own = "if(cell = '', place, first)"
        return self._of_each_row(own) if self._all_match(pattern) else None

    @cached_property
    def spellings(self) -> Spellings:
        cells, firsts = self._asked(f"FROM {self._firsts} ORDER BY first")
        codes = np.zeros(self.shape, np.int32)
        codes[firsts] = np.arange(len(firsts))
        return Spellings([cell.strip() for cell in cells], codes[self._of_each_row("first")])

    def _all_match(self, pattern: str) -> bool:
        odd = f"SELECT place FROM {self._cells} WHERE NOT regexp_full_match(cell, ?) LIMIT 1"
        return not self._asked(odd, pattern)[0].size

    def _of_each_row(self, expression: str) -> Array:
        joined = f"{self._cells} JOIN {self._firsts} USING (cell)"
        places, found = self._asked(f"SELECT place, {expression} FROM {joined}")
        in_order = np.empty_like(found)
        in_order[places] = found
        return np.asarray(in_order)

    def _asked(self, query: str, *parameters: str) -> list[Array]:
        with within_memory():
            found = self._database.execute(query, parameters).fetchnumpy()
        return [np.asanyarray(values) for values in found.values()]


Column = Stored | Text


def connected() -> duckdb.DuckDBPyConnection:
    """It writes nothing beside the user's files, and fetches nothing."""
    return duckdb.connect(config={"temp_directory": "", "autoinstall_known_extensions": False})


@contextmanager
def within_memory() -> Iterator[None]:
    try:
        yield
    except duckdb.OutOfMemoryException:
        raise MemoryError from None
