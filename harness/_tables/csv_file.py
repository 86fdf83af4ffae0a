"""Cut a CSV file into columns of text, keeping every row and its number."""

import csv
import re
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
import numpy as np
from numpy.typing import NDArray

from ..model.errors import CannotRun

Array = NDArray[Any]

SEPARATORS = ",;\t|"
HEAD = 100  # the header is among this many lines
NAME = re.compile(r"[^\W\d]")
NUMBER = re.compile(r"[-+.,]*\d")

# The dialect is given, not sniffed. DuckDB's sniffer splits `0,1;0,2` at the commas, takes `#N/A`
# for a comment, and skips every row above a longer one. No cell matches `nullstr`, so a NULL
# is a cell that the row lacks.
READ = """
    FROM read_csv($file, auto_detect = false, header = false, columns = $columns,
        delim = $separator, quote = '"', escape = '"', nullstr = chr(0),
        null_padding = true, parallel = false, hive_partitioning = false)
"""


class Header(NamedTuple):
    line: int  # counting from 0
    separator: str
    cells: list[str]


def read_csv(path: Path, scratch: Path) -> tuple[list[tuple[str, Array]], Array]:
    """The named columns, and each row's number as a spreadsheet shows it."""
    # Bytes that are not UTF-8 stay distinct, so an accent in an id or a note does no harm.
    text = path.read_text(encoding="utf-8-sig", errors="backslashreplace")
    if "\0" in text:
        raise CannotRun(
            f"{path} holds NUL bytes, as UTF-16 text, workbooks and archives do. Save it as "
            "CSV UTF-8, .parquet or .npz."
        )
    lines = text.split("\n")
    header = _header(lines[:HEAD], path)
    # DuckDB passes over empty lines, which would shift the row numbers, but counts a space.
    body = [" "] * (header.line + 1) + [line or " " for line in lines[header.line + 1 :]]
    scratch.write_bytes("\n".join(body).encode())
    columns = _columns(scratch, header, path)
    # After a quote that never closes, DuckDB drops the rest of the file without a word.
    breaks = sum(cell.count("\n") for column in columns for cell in column if cell)
    if len(columns[0]) + breaks != len(body):
        raise _open_quote(path, len(columns[0]))

    filled = np.array([[bool(cell and cell.strip()) for cell in column] for column in columns])
    kept = filled.any(axis=0)
    last_named = max(index for index, name in enumerate(header.cells) if name)
    short = np.array([cell is None for cell in columns[last_named]])
    ragged = np.flatnonzero(kept & (short | filled[-1]))
    if ragged.size:
        raise _ragged(path, ragged[0] + 1, "fewer" if short[ragged[0]] else "more", header)
    named = [
        (name, cells[kept]) for name, cells in zip(header.cells, columns, strict=False) if name
    ]
    return named, np.flatnonzero(kept) + 1


def _columns(file: Path, header: Header, path: Path) -> list[Array]:
    """One column more than the header has, to catch what overflows it."""
    columns = {f"c{index}": "VARCHAR" for index in range(len(header.cells) + 1)}
    parameters = {"file": str(file), "columns": columns, "separator": header.separator}
    try:
        with duckdb.connect() as database:
            read = database.execute(READ, parameters).fetchnumpy()
    except duckdb.Error as error:
        line = re.search(r"Error on Line: (\d+)", str(error))
        if line and "Expected Number of Columns" in str(error):
            raise _ragged(path, int(line[1]), "more", header) from None
        if line and "unterminated quote" in str(error):
            raise _open_quote(path, int(line[1])) from None
        raise CannotRun(f"{path} cannot be read as CSV: {str(error).splitlines()[0]}") from None
    return [np.where(np.ma.getmaskarray(cells), np.array(None), cells) for cells in read.values()]


def _open_quote(path: Path, row: int) -> CannotRun:
    return CannotRun(
        f'{path}, row {row}: a quote (") is not closed at the end of its cell. Close it, and '
        "double any quote inside a quoted cell."
    )


def _ragged(path: Path, row: int, fewer_or_more: str, header: Header) -> CannotRun:
    return CannotRun(
        f"{path}, row {row}: has {fewer_or_more} cells than the {len(header.cells)} of the header "
        f"in row {header.line + 1}. Give it one cell for each column and quote any cell that "
        f"holds {header.separator!r}, or remove the row if it is not data."
    )


def _header(lines: list[str], path: Path) -> Header:
    """The first line with the most names, under the separator that gives it the most."""
    filled = [index for index, line in enumerate(lines) if re.search(r"\w", line)]
    if not filled:
        raise CannotRun(f"{path} is empty. It needs a row of column names, then the data.")
    splits = [_splits(lines, filled, separator) for separator in SEPARATORS]
    best: list[Header] = [max(ways, key=_merit) for ways in zip(*splits, strict=True)]
    header = max(best, key=_names)
    for below in best[best.index(header) + 1 :]:
        # A title may have as many names as the header under it.
        if _names(below) < _names(header) or _numbers(below.cells):
            break
        header = below

    at = best.index(header)
    rows = [_cells(lines[index], header.separator) for index in filled[: at + 2]]
    if not _names(header) or (rows[at + 1 :] and _alike(header.cells, rows[-1])):
        raise CannotRun(f"{path} has no header. Put a row of column names above the data.")
    for index, title in zip(filled, rows[:at], strict=False):
        if _alike(title, rows[-1]):
            raise CannotRun(
                f"{path}, row {index + 1}: looks like data, but the column names seem to be in "
                f"row {header.line + 1}. Put a row of column names above all the data."
            )
    return header


def _splits(lines: list[str], filled: list[int], separator: str) -> list[Header]:
    rows = [_cells(lines[index], separator) for index in filled]
    splits = []
    for at, cells in enumerate(rows):
        # The commas of a title do not make it a header: no row below has so many cells.
        fits = sum(map(bool, cells)) <= max(map(len, rows[at + 1 :]), default=len(cells))
        splits.append(Header(filled[at], separator, cells if fits else cells[:1]))
    return splits


def _cells(line: str, separator: str) -> list[str]:
    line = line[: csv.field_size_limit()]
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def _names(header: Header) -> int:
    return sum(bool(NAME.match(cell)) for cell in header.cells)


def _merit(header: Header) -> tuple[int, int]:
    return _names(header), len(header.cells)


def _numbers(cells: list[str]) -> set[int]:
    return {index for index, cell in enumerate(cells) if NUMBER.match(cell)}


def _alike(cells: list[str], data: list[str]) -> bool:
    """Whether a line has numbers wherever a row of data has them."""
    return len(cells) == len(data) and set() < _numbers(data) <= _numbers(cells)
