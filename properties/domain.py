"""All that a kind of input knows. Metrics share domains."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np
from hypothesis.strategies import SearchStrategy

from ..model.case import WEIGHTS, Array, Case
from ..model.errors import CannotRun
from .axes import Axis, Feature
from .checks import Checklist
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

    def shrink(self, failing: Case, fails: Callable[[Case], bool]) -> Case | None:
        """The simplest that `fails`."""


class Extent(NamedTuple):
    """A size other than the number of rows, on which a function may also choose its path."""

    setting: str  # of the first step of a recipe
    sizes: tuple[int, ...]
    most: int
    rows: int
    owner: str  # the check that tries it alone


@dataclass(frozen=True)
class Domain:
    strategy: Callable[[Scope, int], SearchStrategy[tuple[Array, Array]]]  # of so many rows
    sample: Callable[[Scope, int], Case]  # a larger ordinary input, made by a recipe
    checks: Checklist
    axes: Callable[[Scope], Sequence[Axis]]  # of its values and dtypes, in the order of their steps
    bad_cells: Sequence[Feature]
    read: Callable[[Table, str, Sequence[str]], Case]  # given the truth's and predictions' columns
    plainest: Mapping[str, Any] = field(default_factory=dict)  # settings of `sample`'s recipe
    labels: tuple[str, ...] = ()  # the columns that hold labels, and no quantities
    classes: range = range(0)  # how many classes a function may be limited to
    second_axis: str = ""  # of the predictions
    extent: Extent | None = None
    in_pairs_to: float = np.inf  # rows; above it an answer takes long, so few inputs are tried
    most_rows: float = np.inf  # of a made input, unless the function's source suggests more
    has_loose_rows: bool = True  # any order of the rows is valid input
    shared_axes: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # of wide columns
    own: OwnInputs | None = None  # in place of `strategy` and `sample`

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
        if name in self.labels and are_whole and len(self.classes) > 1:
            present = np.unique(np.concatenate([case.arrays[c].ravel() for c in self.labels]))
            renumbered = {each: present.searchsorted(case.arrays[each]) for each in self.labels}
            yield case.but(**renumbered)
        elif values.dtype.kind == "f" and np.isfinite(values).any():
            yield from (case.but(**{name: rounder}) for rounder in _rounder(values))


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


def read_any(table: Table, truth: str, predictions: Sequence[str]) -> Case:
    """Where nothing is known of the columns: whole numbers, else numbers, else text."""

    def column(name: str) -> Array:
        try:
            values = table.numbers(name)
        except CannotRun:
            if (labels := table.labels(name)).dtype.kind == "U" and _is_a_number(labels):
                raise
            return labels
        is_whole = (values % 1 == 0).all() and (np.abs(values) < 2**53).all()
        return values.astype(np.int64) if is_whole else values

    several = len(predictions) > 1
    return Case.of(
        column(truth), predictions_of(table, predictions) if several else column(*predictions)
    )


def _is_a_number(cells: Array) -> bool:
    """Most cells are, so the others are mistakes and no labels."""
    return 2 * sum(cell.lstrip("+-")[:1].isdigit() for cell in cells[:100].tolist()) > len(
        cells[:100]
    )
