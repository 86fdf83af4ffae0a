"""Read the columns of a user's table that a function's parameters, or a metric's columns, name."""

from collections.abc import Sequence
from inspect import Parameter, Signature

import numpy as np

from ..model.case import Array, Case
from ..model.errors import CannotRun
from ..properties.column import GRADES, ID_SET, SEQUENCES, TEXT, Column
from ..properties.domain import read_column
from .table import Table

NAMED = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
WORDS_A_TEXT = 2.5  # on average. Labels have fewer


def wanted_by(signature: Signature | None) -> tuple[list[str], list[str]]:
    """The parameters that need a column, and those that may have one."""
    named = [p for p in signature.parameters.values() if p.kind in NAMED] if signature else []
    needed = [p.name for p in named if p.default is p.empty]
    return needed, [p.name for p in named if p.default is None]


def cells_of(table: Table, name: str) -> Array:
    """Numbers with NaN for a missing one, dates, labels, texts or lists."""
    if (values := table.with_gaps(name)) is not None:
        return values
    words = table.text(name)
    if np.mean([len(cell.split()) for cell in words[:1000]]) >= WORDS_A_TEXT:
        return words
    return words.astype(str) if (words == "").any() else read_column(table, name)


def read_named(
    table: Table,
    titles: Sequence[str],
    columns: Sequence[Column],
    is_inferred: bool,
    unpaired: Sequence[str] = (),
) -> Case:
    arrays = {}
    for column, title in zip(columns, titles, strict=True):
        if is_inferred:
            arrays[column.name] = cells_of(table, title)
        elif column.axis:
            arrays[column.name] = _cells_of_rows(table, title, column)
        elif column.name in unpaired and np.isnan(values := table.vector_with_gaps(title)).any():
            arrays[column.name] = _up_to_its_end(table, title, values)
        elif column.kind in SEQUENCES:
            arrays[column.name] = _sequences(table, title, column.kind)
        else:
            arrays[column.name] = _of_its_kind(table, title, column)
    return Case(arrays)


def _of_its_kind(table: Table, title: str, column: Column) -> Array:
    if column.dimension:
        return table.classes(title)[0]
    values = table.labels(title) if column.is_whole else table.numbers(title)
    values = table.numbers(title) if values.dtype.kind == "U" else values
    table.refuse(title, ~column.holds(values), f"lies outside its kind, {column.spelled}")
    return values


def _up_to_its_end(table: Table, title: str, values: Array) -> Array:
    """A column that is shorter than the others has empty cells at its end."""
    length = 1 + np.flatnonzero(~np.isnan(values)).max(initial=0)
    table.refuse(
        title, ~np.isfinite(values[:length]), "is not a finite number, and is not at the end"
    )
    return values[:length]


def _cells_of_rows(table: Table, title: str, column: Column) -> Array:
    """Arrays or lists as they are stored. In a file of text, spaces part the numbers of a row."""
    cells = table.with_gaps(title)
    rows = [text.split() for text in table.text(title)] if cells is None else cells.tolist()
    try:
        values = cells if cells is not None and cells.dtype != object else np.array(rows, float)
    except ValueError:
        raise CannotRun(
            f"{table.path}, column {title!r}: each row needs equally many numbers."
        ) from None
    values = values.reshape(len(values), -1)
    is_bad = ~np.isfinite(values) | (column.is_whole & (values % 1 != 0))
    if is_bad.any():
        kind = "whole" if column.is_whole else "finite"
        raise CannotRun(
            f"{table.path}, {table.where(is_bad.any(axis=1).argmax())}, "
            f"column {title!r}: needs {kind} numbers."
        )
    return values.astype(np.int64) if column.is_whole and values.dtype.kind == "f" else values


def _sequences(table: Table, title: str, kind: str) -> Array:
    """In a file of text, spaces part the ids."""
    if kind == TEXT:
        return table.text(title)
    cells = table.with_gaps(title)
    if cells is None or cells.dtype != object:
        cells = np.fromiter((cell.split() for cell in table.text(title)), object)
    if not all(isinstance(cell, list) for cell in cells):
        raise CannotRun(f"{table.path}, column {title!r}: each row needs a list of ids.")
    if kind == GRADES:
        return np.fromiter((dict.fromkeys(ids, 1) for ids in cells), object)
    return np.fromiter(map(set, cells), object) if kind == ID_SET else cells
