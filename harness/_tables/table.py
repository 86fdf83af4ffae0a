"""The one reader of users' data files: CSV, Parquet and npz."""

import re
import shutil
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import duckdb
import numpy as np

from ..model.errors import CannotRun
from . import cell_text, dates
from .cell_text import BadCell
from .csv_file import Array, read_csv

MOST_BYTES = 500_000_000
MOST_ROWS = 10_000_000
NUMERIC = "biuf"
SAMPLE = 1000  # rows searched for the decimal mark of the other columns


class Table:
    """Columns by name. A cell that cannot be read is a `CannotRun` with its row and column."""

    def __init__(
        self, path: Path, columns: Sequence[tuple[str, Array]], rows: Array | None = None
    ) -> None:
        self.path = path
        self.names = [name for name, _ in columns]
        self._columns = [cells for _, cells in columns]
        self._rows = rows

    def has(self, name: str) -> bool:
        return _key(name) in map(_key, self.names)

    def where(self, index: int) -> str:
        """In a CSV file the row that a spreadsheet shows; elsewhere the first row is row 1."""
        return f"row {index + 1 if self._rows is None else self._rows[index]}"

    def text(self, name: str) -> Array:
        """With one spelling for a space and for an accent, and "" where a cell is empty."""
        cells = (unicodedata.normalize("NFC", cell) for cell in self._text(name))
        return np.array([" ".join(cell.split()) for cell in cells], dtype=object)

    def numbers(self, name: str) -> Array:
        """Finite numbers: float64 from text, and otherwise as they are stored."""
        stored = self._column(name)
        if stored.dtype.kind in NUMERIC:
            values = np.asarray(stored)
        else:
            with self._naming(name):
                values = np.array(cell_text.numbers(self._text(name), self._has_decimal_commas()))
        bad = ~np.isfinite(values) | np.ma.getmaskarray(stored)
        remedy = "Give every row one, such as -0.25, with the same decimal mark throughout"
        self.refuse(name, bad, f"is not a finite number. {remedy}")
        return values

    def vector(self, name: str) -> Array:
        """One finite number a row."""
        self._refuse_wide(name)
        return self.numbers(name).ravel()

    def weights(self, name: str) -> Array:
        weights = self.vector(name)
        self.refuse(name, weights < 0, "is negative. Use 0 to leave a row out")
        if not weights.any():
            raise CannotRun(f"{self.path}, column {name!r}: every weight is 0, so no row counts.")
        return weights

    def labels(self, name: str) -> Array:
        """Integers if every cell is a whole number or true/false, and otherwise strings."""
        cells = self._text(name)
        values = np.array(cell_text.labels(cells, cell_text.TRUTH))
        missing = np.array([cell_text.is_missing(cell) for cell in cells])
        whole = (values == np.round(values)) & (np.abs(values) < 2**53)
        integers = (whole | missing).all()
        # Among words, "none" may well be a class.
        empty = missing if integers else np.array([not cell for cell in cells])
        self.refuse(name, empty, "is not a label. Fill it in, or remove the row")
        return values.astype(np.int64) if integers else np.array(cells)

    def judgements(self, name: str) -> Array:
        """1.0, 0.0, or NaN where the cell is empty."""
        cells = self._text(name)
        values = np.array(cell_text.labels(cells, cell_text.YES_NO))
        missing = np.array([cell_text.is_missing(cell) for cell in cells])
        remedy = "Write 1 or 0 (or true/false, yes/no), and leave an unjudged row empty"
        self.refuse(name, ~(np.isin(values, (0, 1)) | missing), f"is not a label. {remedy}")
        return values

    def times(self, name: str, date_order: str | None = None) -> Array:
        """Numbers if the first cell is one, and otherwise datetime64."""
        stored = self._column(name)
        if stored.dtype.kind in NUMERIC and stored.ndim == 1:
            return self.numbers(name)
        cells = self._text(name)
        missing = np.array([cell_text.is_missing(cell) for cell in cells])
        self.refuse(name, missing, "is not a time. Fill it in, or remove the row")
        if stored.dtype.kind in "mM":
            return np.asarray(stored).ravel()
        if all(cell.isdecimal() and len(cell) < 20 for cell in cells):
            return np.array(list(map(int, cells)), dtype=np.uint64)  # floats merge nanoseconds
        if np.isfinite(cell_text.labels(cells[:1], {})).all():
            return self.numbers(name)
        with self._naming(name):
            return np.array(dates.moments(cells, date_order), dtype="datetime64[us]")

    def refuse(self, name: str, bad: Array, problem: str) -> None:
        """Stop at the first bad cell, if any. `problem` completes a sentence about that cell."""
        if bad.any():
            first = tuple(np.argwhere(bad)[0])
            count = int(bad.sum())
            more = f" ({count:,} such cells)" if count > 1 else ""
            raise self._bad_cell(name, first, problem + more)

    def _bad_cell(self, name: str, at: tuple[int, ...], problem: str) -> CannotRun:
        cell = self._column(name)[at]
        text = "" if cell is np.ma.masked else str(cell).strip()
        shown = repr(text[:60]) if text else "an empty cell"
        return CannotRun(f"{self.path}, {self.where(at[0])}, column {name!r}: {shown} {problem}.")

    @contextmanager
    def _naming(self, name: str) -> Iterator[None]:
        try:
            yield
        except BadCell as bad:
            raise self._bad_cell(name, (bad.index,), bad.problem) from None

    def _column(self, name: str) -> Array:
        found = [index for index, other in enumerate(self.names) if _key(other) == _key(name)]
        if len(found) != 1:
            fault = f"{len(found)} columns" if found else "no column"
            remedy = "Rename all but one" if found else "Rename one, or choose it by its option"
            raise CannotRun(
                f"{self.path} has {fault} named {name!r}. Its columns are "
                f"{', '.join(map(repr, self.names))}. {remedy}."
            )
        return self._columns[found[0]]

    def _refuse_wide(self, name: str) -> None:
        stored = self._column(name)
        if stored.size != len(stored):
            raise CannotRun(
                f"{self.path}, column {name!r}: has shape {stored.shape}. Give it one value a row."
            )

    def _text(self, name: str) -> list[str]:
        self._refuse_wide(name)
        stored = self._column(name)
        cells = stored.astype(str) if stored.dtype.kind in "SM" else stored
        return ["" if cell is None else str(cell).strip() for cell in cells.ravel().tolist()]

    def _has_decimal_commas(self) -> bool:
        texts = (column[:SAMPLE].tolist() for column in self._columns if column.dtype == object)
        return any(cell_text.shows_decimal_comma([str(c).strip() for c in text]) for text in texts)


def refuse_missing(path: Path) -> None:
    if not path.is_file():
        raise CannotRun(f"{path} is not a file. Give the path of a CSV, Parquet or npz file.")


def read_table(path: Path) -> Table:
    """Read `.parquet`, `.pq` and `.npz` files as such, and any other as CSV."""
    refuse_missing(path)
    _limit(path, path.stat().st_size, MOST_BYTES, "bytes")
    suffix, rows = path.suffix.lower(), None
    with tempfile.TemporaryDirectory() as folder:
        # DuckDB reads a copy, since it takes * ? [ in a name for a pattern.
        scratch = Path(folder, "table")
        if suffix == ".npz":
            columns = _read_npz(path)
        elif suffix in (".parquet", ".pq"):
            columns = _read_parquet(path, scratch)
        else:
            columns, rows = read_csv(path, scratch)
    if not columns or not len(columns[0][1]):
        raise CannotRun(f"{path} has no rows of data.")
    return Table(path, columns, rows)


def _key(name: str) -> str:
    return name.strip().casefold()


def _limit(path: Path, size: int, most: int, unit: str) -> None:
    if size > most:
        raise CannotRun(
            f"{path} holds {size:,} {unit}, and the limit is {most:,}. Keep only the columns "
            "and the rows that are needed."
        )


def _read_parquet(path: Path, scratch: Path) -> list[tuple[str, Array]]:
    file = [str(shutil.copyfile(path, scratch))]
    try:
        with duckdb.connect() as database:
            [(rows,)] = database.execute("SELECT count(*) FROM read_parquet(?)", file).fetchall()
            _limit(path, rows, MOST_ROWS, "rows")
            schema = database.execute("SELECT name FROM parquet_schema(?)", file).fetchall()
            read = database.execute("FROM read_parquet(?)", file).fetchnumpy()
    except duckdb.Error:
        raise CannotRun(f"{path} is not a readable Parquet file. Export it again.") from None
    # DuckDB renames the second of `Score` and `score` to `score_1`, which would hide the clash.
    return [
        (name if (name,) in schema else re.sub(r"_\d+$", "", name), np.asanyarray(cells))
        for name, cells in read.items()
    ]


def _read_npz(path: Path) -> list[tuple[str, Array]]:
    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        _limit(path, unpacked, MOST_BYTES, "bytes when unpacked")
        with np.load(path, allow_pickle=False) as arrays:
            columns = [(name, np.asarray(arrays[name])) for name in arrays.files]
    except (ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise CannotRun(
            f"{path} cannot be read ({error}). Save arrays of numbers or strings with numpy.savez."
        ) from None
    columns = [(name, cells) for name, cells in columns if cells.ndim]  # a scalar is no column
    if len({len(cells) for _, cells in columns}) > 1:
        lengths = ", ".join(f"{name!r} has {len(cells)}" for name, cells in columns)
        raise CannotRun(f"{path}: every array needs the same number of rows, but {lengths}.")
    return columns
