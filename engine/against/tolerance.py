"""How far two functions may differ if no formula is known. See docs/reference/tolerances.md."""

import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...model.value import WHOLE, Bound, Leaf, Value, excess, flattened
from ...oracles.bounds import FLOAT64, FloatType, relative_error

RTOL = 1e-9
MARGIN = 16  # times what a nudge moves the result by, and more for more rows


class Tolerance(NamedTuple):
    rtol: float | None = None
    atol: float | None = None

    def plain(self, cells: int, floats: FloatType) -> Bound:
        if floats.bits < FLOAT64.bits:  # both sides round
            share = max(self.rtol or 0, 2 * relative_error(cells, floats))
        else:
            share = RTOL if self.rtol is None else self.rtol
        return Bound({WHOLE: self.atol or 0.0}, share)

    def allows_cancelling(self, floats: FloatType) -> bool:
        return self.atol is None or floats.bits < FLOAT64.bits

    def __str__(self) -> str:
        atol = "the rounding of terms that cancel" if self.atol is None else f"atol {self.atol:g}"
        return f"rtol {RTOL if self.rtol is None else self.rtol:g} and {atol}"


def of_terms(right: Value, others: Sequence[Value], cells: int, floats: FloatType) -> Bound:
    """The error of a sum whose terms are as large as the largest of these results."""
    sizes = {
        path: _largest(leaf, [each.get(path) for each in others]) for path, leaf in right.items()
    }
    share, least = 2 * relative_error(cells, floats), float(floats.smallest_subnormal) * MARGIN
    return Bound({path: size * share + least for path, size in sizes.items()})


@np.errstate(invalid="ignore")  # a result may be infinite
def of_nudges(right: Value, results: Sequence[Value], cells: int) -> Bound:
    """A multiple of how far the results on nudged inputs lie apart."""
    sizes = {}
    for path, leaf in right.items():
        alike = [each.get(path) for each in results if _is_like(each.get(path), leaf)]
        spread = np.ptp(np.array(alike, dtype=float), axis=0) if alike else 0.0
        sizes[path] = _finite(spread) * MARGIN * (1 + math.sqrt(cells))
    return Bound(sizes)


@np.errstate(invalid="ignore")
def of_slope(right: Value, results: Sequence[Value], share: float) -> Bound:
    """`share` of what one step moves the result by. Of two steps the lesser counts, not a jump."""
    sizes = {}
    for path, leaf in right.items():
        alike = [each.get(path) for each in results if _is_like(each.get(path), leaf)]
        if len(alike) == len(results):
            moves = np.abs(np.diff(np.array(alike, dtype=float), axis=0))
            sizes[path] = _finite(moves.min(axis=0)) * share
    return Bound(dict.fromkeys(right, 0.0) | sizes)


def apart(got: Value, right: Value, bound: Bound) -> float:
    """As `excess`, but an array is the same as lists or tuples of its cells."""
    got = without_new_attributes(got, right)
    if got and got.keys() != right.keys():
        sizes = {
            p: np.broadcast_to(bound.at(p, v), np.shape(v))
            for p, v in right.items()
            if isinstance(v, float | np.ndarray)
        }
        got, right, bound = _in_cells(got), _in_cells(right), Bound(_in_cells(sizes))
    return excess(got, right, bound)


def without_new_attributes(got: Value, right: Value) -> Value:
    """No caller of the old function reads those. A new key is another matter: loops meet it."""
    new = [path for path in got if path not in right and "@" in path]
    known = {each for path in right for each in _attributes(path)} if new else set()
    extra = {path for path in new if not known.issuperset(_attributes(path))}
    return {path: leaf for path, leaf in got.items() if path not in extra} if extra else got


def _attributes(path: str) -> list[str]:
    """The path up to each attribute in it."""
    return [path[: found.end()] for found in re.finditer(r"(?:^|\.)@\w+", path)]


def has_a_number(value: Value) -> bool:
    """Or text. Some parts may be NaN, as for a class that does not occur."""
    arrays = [np.ravel(leaf) for leaf in value.values() if isinstance(leaf, float | np.ndarray)]
    if any(np.isfinite(cells).any() for cells in arrays):
        return True
    is_empty = bool(arrays) and not any(cells.size for cells in arrays)
    return is_empty or any(isinstance(leaf, str) for leaf in value.values())


def _in_cells(value: Value) -> Value:
    parts = (flattened(v.tolist() if isinstance(v, np.ndarray) else v, p) for p, v in value.items())
    return {path: leaf for part in parts for path, leaf in part.items()}


def _is_numeric(leaf: Leaf) -> bool:
    return isinstance(leaf, float | np.ndarray)


def _is_like(other: Any, leaf: Any) -> bool:
    return _is_numeric(other) and _is_numeric(leaf) and np.shape(other) == np.shape(leaf)


def _finite(numbers: Any) -> Any:
    sizes = np.where(np.isfinite(numbers), np.abs(numbers), 0.0)
    return sizes if sizes.ndim else float(sizes)


def _largest(leaf: Leaf, others: Sequence[Leaf]) -> Any:
    """Cell by cell where the shapes are the same."""
    largest = _finite(leaf) if _is_numeric(leaf) else 0.0
    for other in filter(_is_numeric, others):
        sizes = _finite(other)
        largest = np.maximum(largest, sizes if _is_like(other, leaf) else np.max(sizes, initial=0))
    return _finite(largest)
