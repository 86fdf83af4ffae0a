"""All that a kind of input knows. Metrics share domains."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Protocol

import numpy as np
from hypothesis.strategies import SearchStrategy

from ..model.case import PREDICTION, ROW, WEIGHTS, Array, Case
from ..model.errors import CannotRun
from .axes import Axis, Feature
from .checks import Checklist
from .column import CLASSES, COUNT, KEYS, PROBABILITY, REALS, SEQUENCES, Column
from .scope import Scope

FEW_VALUES = 12


class Table(Protocol):
    """A user's file. Each method names the row of a cell that it cannot read."""

    def text(self, name: str) -> Array: ...
    def numbers(self, name: str) -> Array: ...
    def vector(self, name: str) -> Array: ...
    def labels(self, name: str) -> Array: ...
    def classes(self, *names: str) -> list[Array]: ...
    def classes_named(self, truth: str, names: Sequence[str]) -> list[int | None]: ...
    def in_class_order(self, truth: str, names: Sequence[str]) -> list[str]: ...
    def judgements(self, name: str) -> Array: ...
    def refuse(self, name: str, bad: Array, problem: str) -> None: ...


class OwnInputs(Protocol):
    """Those of a user's strategy."""

    cases: list[Case]
    long: list[Case]  # those for which it was steered

    def shrink(self, failing: Case, fails: Callable[[Case], bool]) -> Case | None:
        """The simplest that `fails`."""


@dataclass(frozen=True)
class Domain:
    """Its features, sizes and bad cells follow from its columns, in `generator/`."""

    columns: Sequence[Column]
    checks: Checklist
    sample: Callable[[Scope, int], Case]  # an ordinary input of so many rows, made by a recipe
    # For small inputs. Without one they are samples too.
    strategy: Callable[[Scope, int], SearchStrategy[tuple[Array, Array]]] | None = None
    # Is given the truth's and the predictions' columns. Without it, columns are read by name.
    read: Callable[[Table, str, Sequence[str]], Case] | None = None
    plainest: Mapping[str, Any] = field(default_factory=dict)  # settings of `sample`'s recipe
    # Those under which it can grow along each dimension.
    starts: Callable[[Scope], Sequence[Mapping[str, Any]]] = lambda scope: [{}]
    more_axes: Callable[[Scope], Sequence[Axis]] = lambda scope: ()  # of content
    more_bad_cells: Sequence[Feature] = ()
    # By the label of a feature or a bad cell: the options at which it is one.
    only_if: Mapping[str, Callable[[Mapping[str, Any]], bool]] = field(default_factory=dict)
    classes: range = range(0)  # how many classes a function may be limited to
    second_axis: str = ""  # of the predictions
    most: Mapping[str, int] = field(default_factory=dict)  # of a dimension, if answers are slow
    in_pairs_to: float = np.inf  # rows; above it an answer takes long, so few inputs are tried
    most_rows: float = np.inf  # of a made input, unless the function's source suggests more
    has_rows: bool = True  # each column has the same ones
    has_loose_rows: bool = True  # any order of the rows is valid input
    is_named: bool = False  # by the user, so its columns are no truth and predictions
    is_plain: bool = False  # callers pass one container, and no narrow integers
    is_inferred: bool = False  # from a table, and so may allow less than its kinds say
    own: OwnInputs | None = None  # in place of `strategy` and `sample`

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The columns that hold labels, and no quantities."""
        kinds = (*KEYS, COUNT) if self.is_named else KEYS
        return tuple(column.name for column in self.columns if column.kind in kinds)

    @cached_property
    def sortable(self) -> list[str]:
        return [column.name for column in self.columns if column.kind not in SEQUENCES]

    @cached_property
    def has_sequences(self) -> bool:
        return len(self.sortable) < len(self.columns)

    @cached_property
    def shared_axes(self) -> dict[str, tuple[str, ...]]:
        """Of each column, if it is a table."""
        rows = [ROW if self.has_rows or c.name == PREDICTION else "other row" for c in self.columns]
        pairs = zip(self.columns, rows, strict=True)
        return {column.name: (row, column.axis or "column") for column, row in pairs}

    def holds(self, case: Case) -> bool:
        """Whether each number lies in the range of its column."""
        numbers = (c for c in self.columns if c.kind in REALS or c.is_whole)
        for column in () if self.is_inferred else numbers:
            values = np.asarray(case.arrays[column.name], np.float64)
            is_inside = column.holds(values)
            if column.kind == PROBABILITY and column.axis == CLASSES:
                is_inside &= np.abs(values.sum(axis=1, keepdims=True) - 1) < 0.01
            if not is_inside.all():
                return False
        return True

    def signature(self, case: Case) -> Hashable:
        """What shrinking keeps. An input that lost a class shows a convention, not the fault."""
        kept = []
        for values in (case.arrays[name] for name in self.labels):
            if values.dtype.kind in "biufU" and len(self.classes) == 1:
                if WEIGHTS in case.arrays and case.weights.shape == values.shape:
                    values = values[case.weights != 0]
                labels = np.unique(values).tolist()
                kept.append(frozenset(str(label) if label != label else label for label in labels))
        return tuple(kept)

    def simpler(self, case: Case, name: str) -> Iterator[Case]:
        """The same input with plainer values in one column, the plainest first."""
        values = case.arrays[name]
        are_whole = all(case.arrays[each].dtype.kind in "iu" for each in self.labels)
        if values.dtype == object and self.is_named:
            yield from (case.but(**{name: shorter}) for shorter in _shorter(values))
        elif name in self.labels and are_whole and len(self.classes) > 1:
            present = np.unique(np.concatenate([case.arrays[c].ravel() for c in self.labels]))
            renumbered = {each: present.searchsorted(case.arrays[each]) for each in self.labels}
            yield case.but(**renumbered)
        elif values.dtype.kind == "f" and np.isfinite(values).any():
            yield from (case.but(**{name: rounder}) for rounder in _rounder(values))


def _shorter(cells: Array) -> Iterator[Array]:
    """Each text or list is cut to its first entries, or else loses its first."""

    def cut(cell: Any, part: slice) -> Any:
        if isinstance(cell, str):
            return " ".join(cell.split()[part])
        if isinstance(cell, dict):
            return dict(list(cell.items())[part])
        return type(cell)(list(cell)[part]) if isinstance(cell, list | set) else cell

    for part in [*map(slice, (1, 2, 3, 5, 8, 20, 130, 260, 520)), slice(1, None), slice(-1)]:
        yield np.fromiter((cut(cell, part) for cell in cells), object)


def _rounder(values: Array) -> Iterator[Array]:
    """Plainer values in the same order, then the same ones to ever more digits."""
    if values.size > FEW_VALUES:
        yield from (values.round(digits) for digits in (1, 2, 4) if np.abs(values).max() < 1e4)
        return
    if np.isfinite(values).all() and any(len(f"{value:.15g}") > 4 for value in values.flat):
        ranks = np.unique(values, return_inverse=True)[1].reshape(values.shape) + 1
        yield (ranks / (10 if np.abs(values).max() <= 1 else 1)).astype(values.dtype)
    for digits in (1, 2, 3, 6):
        with np.errstate(over="ignore"):
            short = np.array([float(f"{value:.{digits}g}") for value in values.flat], values.dtype)
        yield short.reshape(values.shape)


def predictions_of(table: Table, names: Sequence[str]) -> Array:
    """A vector, or several predictions a row."""
    values = np.column_stack([table.numbers(name) for name in names])
    return values.ravel() if values.shape[1] == 1 else values


def read_column(table: Table, name: str) -> Array:
    """Where nothing is known of it: whole numbers, else numbers, else text."""
    try:
        values = table.numbers(name)
    except CannotRun:
        if (labels := table.labels(name)).dtype.kind == "U" and _is_a_number(labels):
            raise
        return labels
    is_whole = (values % 1 == 0).all() and (np.abs(values) < 2**53).all()
    return values.astype(np.int64) if is_whole else values


def read_any(table: Table, truth: str, predictions: Sequence[str]) -> Case:
    column = partial(read_column, table)
    several = len(predictions) > 1
    return Case.of(
        column(truth), predictions_of(table, predictions) if several else column(*predictions)
    )


def _is_a_number(cells: Array) -> bool:
    """Most cells are, so the others are mistakes and no labels."""
    return 2 * sum(cell.lstrip("+-")[:1].isdigit() for cell in cells[:100].tolist()) > len(
        cells[:100]
    )
