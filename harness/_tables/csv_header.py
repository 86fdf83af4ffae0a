"""Find the header of a CSV file, and its separator."""

import csv
import re
from pathlib import Path
from typing import NamedTuple

from ..model.errors import CannotRun

SEPARATORS = ",;\t|"
NAME = re.compile(r"[^\W\d]")
NUMBER = re.compile(r"[-+.,]*\d")


class Header(NamedTuple):
    line: int  # counting from 0
    separator: str
    cells: list[str]


def header_of(lines: list[str], path: Path) -> Header:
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
