"""Refuse a last row of totals, which would otherwise be read as data."""

import re
from collections.abc import Iterable

import numpy as np

from ..model.errors import CannotRun
from .cell_text import PLAIN
from .columns import Array
from .table import Table

CAPTION = re.compile(
    r"\W*(grand |sub-?)?(total[se]?|sum(me|a)?|somme|gesamt\w*|average|avg|mean|overall)"
    r"(\W+(general|result|of .*|\(.*))?\W*",
    re.IGNORECASE,
)
FEWEST_TERMS = 6  # a sum of fewer may well be met by chance
ROUNDING = 0.01  # a spreadsheet adds up the values, and saves them as it shows them


def refuse_totals(table: Table, arrays: Iterable[Array]) -> None:
    """`arrays` are what was read from the table, in the order of its rows."""
    columns = [column for each in arrays for column in each.reshape(len(each), -1).T]
    last = max(map(len, columns), default=0) - 1
    if last > 0 and _ends_in_totals(columns, table.new_in_last_row()):
        raise CannotRun(
            f"{table.path}, {table.where(last)}: looks like a row of totals. Remove it. If it is "
            "data, put another row last."
        )


def _ends_in_totals(columns: list[Array], new_cells: list[str]) -> bool:
    words = [c for c in columns if c.dtype.kind == "U" and not PLAIN.fullmatch(c[-1])]
    if any((other[:-1] == each[-1]).any() for each in words for other in words):
        return False  # the row has a label that other rows have
    numbers = [c for c in columns if c.dtype.kind in "iuf" and np.isfinite(c[-1])]
    are_sums = all(_is_near(each[-1], _sum_above(each)) for each in numbers)
    is_label = any(CAPTION.fullmatch(each[-1]) for each in words)
    if not is_label and not any(map(CAPTION.fullmatch, new_cells)):
        # Among labels such as 0 and 1, or -1 and 1, a sum that is a label again shows nothing.
        terms = (np.count_nonzero(each[:-1]) for each in numbers if _ends_anew(each))
        return are_sums and int(sum(terms)) >= FEWEST_TERMS
    are_means = all(_is_near(each[-1], _sum_above(each) / (len(each) - 1)) for each in numbers)
    # "Total" may be the name of a class or of a firm, so the numbers have to bear it out.
    return are_sums or are_means or (not is_label and all(map(_ends_anew, numbers)))


def _ends_anew(column: Array) -> bool:
    return not (column[:-1] == column[-1]).any()


def _sum_above(column: Array) -> float:
    with np.errstate(all="ignore"):
        return float(np.nansum(column[:-1], dtype=np.float64))


def _is_near(cell: float, value: float) -> bool:
    return abs(float(cell) - value) <= ROUNDING * abs(float(cell))
