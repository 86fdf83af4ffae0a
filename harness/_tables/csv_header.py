"""Find the header of a CSV file, and its separator, by the names of the columns that are needed."""

import csv
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from ..model.errors import CannotRun
from .cell_text import key_of
from .contents import Wanted

SEPARATORS = ",;\t|"
FILLED = re.compile(rf'[^\s"{SEPARATORS}]')
NUMBER = re.compile(r"[-+.,]*\d")


class Line(NamedTuple):
    at: int  # counting from 0
    separator: str
    cells: list[str]

    @property
    def keys(self) -> set[str]:
        return set(map(key_of, self.cells))

    @property
    def numbers(self) -> set[int]:
        return {place for place, cell in enumerate(self.cells) if NUMBER.match(cell)}


def header_of(texts: list[str], path: Path, wanted: Wanted) -> Line:
    """The first line that names every column that is needed. The lines above it are titles."""
    filled = [(at, text) for at, text in enumerate(texts) if FILLED.search(text)]
    if not filled:
        raise CannotRun(f"{path} is empty. It needs a row of column names, then the data.")
    splits = {s: [Line(at, s, cells_of(text, s)) for at, text in filled] for s in SEPARATORS}
    header = _naming(splits, wanted) or _likeliest(splits)
    lines = splits[header.separator]
    titles, below = lines[: lines.index(header)], lines[lines.index(header) + 1 :]
    # A number may be a name, but to find it in a line shows nothing.
    is_named = any(wanted(cell) and not NUMBER.match(cell) for cell in header.cells)
    if not is_named and below and _has_numbers_like(header, below[0]):
        raise CannotRun(
            f"{path} seems to have no header, since row {header.at + 1} holds "
            f"{', '.join(map(repr, header.cells))}. Put a row of column names above the data. If "
            "these are the names, choose the columns by their options."
        )
    for title in titles if below else ():
        if _has_numbers_like(title, below[0]) or _has_labels_like(title, below, header, wanted):
            raise CannotRun(
                f"{path}, row {title.at + 1}: looks like data, but the column names seem to be in "
                f"row {header.at + 1}. Put a row of column names above all the data."
            )
    return header


def cells_of(text: str, separator: str) -> list[str]:
    text = text[: csv.field_size_limit()]
    cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def _naming(splits: dict[str, list[Line]], wanted: Wanted) -> Line | None:
    """A title may list the names too. It gives way to a line with them that comes before data."""
    found = None
    for place, ways in enumerate(zip(*splits.values(), strict=True)):
        naming = [line for line in ways if wanted.is_met_by(line.keys)]
        line = max(naming, key=lambda line: len(line.cells), default=None)
        if found and len(cells := splits[found.separator][place].cells) >= min(2, len(found.cells)):
            names = set(filter(wanted, map(key_of, cells)))
            # Names that recur below are labels, as under the header `A,B`.
            if not line or any(names & each.keys for each in splits[found.separator][place + 1 :]):
                break
        found = line or found
    return found


def _likeliest(splits: dict[str, list[Line]]) -> Line:
    """No line has the names, so this one serves to tell the user which columns there are."""
    lines = [line for each in splits.values() for line in each]
    shapes = Counter((line.separator, len(line.cells)) for line in lines)

    def merit(line: Line) -> tuple[int, ...]:
        width, filled = len(line.cells), sum(map(bool, line.cells))
        is_full = 2 * filled > width
        return width > 1, shapes[line.separator, width], is_full, -len(line.numbers)

    return max(lines, key=merit)


def _has_numbers_like(line: Line, data: Line) -> bool:
    return len(line.cells) == len(data.cells) and set() < data.numbers <= line.numbers


def _has_labels_like(line: Line, data: list[Line], header: Line, wanted: Wanted) -> bool:
    """In the columns that are wanted, it has numbers where the data has, and one of its words."""
    places = {place for place, name in enumerate(header.cells) if wanted(name)}

    def words(line: Line) -> set[str]:
        return {line.cells[at] for at in places - line.numbers if at < len(line.cells)}

    fits = len(line.cells) > max(places, default=0) and data[0].numbers & places <= line.numbers
    return fits and "" not in words(line) and any(words(line) & words(each) for each in data)
