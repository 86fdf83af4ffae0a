"""How far rounding alone can move a result. docs/reference/tolerances.md derives these figures."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from ..model.case import WEIGHTS, Array, Case
from ..model.value import Bound, flattened

FloatType: TypeAlias = "np.finfo[Any]"  # numpy 1.26 cannot subscript it
FLOAT64: FloatType = np.finfo(np.float64)
FLOAT32: FloatType = np.finfo(np.float32)
FLOAT16: FloatType = np.finfo(np.float16)

ROUNDINGS_A_TERM = 16
LONGEST_NARROW_SUM = 5000
WIDEST_SHARE = 1 / 16
FURTHEST_OFFSET = 1000  # times the spread of the values


Magnitude = Callable[[Case, FloatType], Any]


@dataclass(frozen=True)
class Rounding:
    """What a metric's error bound is derived from."""

    # The size of the terms that a right formula may add or cancel, for the whole result or for
    # each of its parts. Never below the result's own size. None if a term is out of range.
    magnitude: Magnitude
    # Where it is smaller: the size of those that may be rounded to the input's own narrow type.
    narrow_magnitude: Magnitude | None = None
    solver_error: Callable[[Case], Any] | None = None  # for a fit that is found by iteration
    # Whether rounding alone could flip a discrete part of the result, given strictness.
    fragile: Callable[[Case, FloatType, bool], bool] | None = None
    grows: bool = False  # the result's fields are compared in proportion to their size

    def bound(self, case: Case, floats: FloatType, by_design: bool = False) -> Bound | None:
        """`by_design` says that the function has declared that it computes in `floats`."""
        if self.narrow_magnitude and floats.bits < FLOAT64.bits and not by_design:
            narrow, wide = self._of(self.narrow_magnitude, case, floats), self.bound(case, FLOAT64)
            return narrow and wide and narrow + wide
        bound = self._of(self.magnitude, case, floats)
        if bound and self.solver_error:
            return bound + Bound.of(self.solver_error(case))
        return bound

    def _of(self, magnitude: Magnitude, case: Case, floats: FloatType) -> Bound | None:
        if (sizes := magnitude(case, floats)) is None:
            return None
        return Bound(flattened(sizes), grows=self.grows) * relative_error(case.size, floats)


def float_type(case: Case) -> FloatType:
    """The coarsest float type among the values, and at best float64.

    Weights do not count: they are there to be summed, and a narrow sum loses the light rows.
    """
    dtypes = (values.dtype for name, values in case.outline.items() if name != WEIGHTS)
    width = min((dtype.itemsize for dtype in dtypes if dtype.kind == "f"), default=8)
    return {2: FLOAT16, 4: FLOAT32}.get(width, FLOAT64)


def share_for_narrow_weights(case: Case) -> float:
    """The result may still be rounded to the type of the weights."""
    weights = case.outline.get(WEIGHTS)
    if weights is None or weights.dtype.kind != "f" or weights.itemsize * 8 >= FLOAT64.bits:
        return 0.0
    return ROUNDINGS_A_TERM * float(np.finfo(weights.dtype).eps)


def relative_error(terms: int, floats: FloatType) -> float:
    """The worst error of a sum in any order, as a share of the summed magnitudes of its terms."""
    # Uncapped, a long float32 sum or a short float16 one would be allowed any value at all.
    terms = terms if floats.bits >= FLOAT64.bits else min(terms, LONGEST_NARROW_SUM)
    return min((ROUNDINGS_A_TERM + terms) * float(floats.eps), WIDEST_SHARE)


def in_range(terms: Array, floats: FloatType, in_a_sum: int = 0) -> bool:
    """Whether no term underflows or overflows, nor their sum in float32 or a wider type."""
    sizes = np.abs(terms)
    largest_sum = max(float(floats.max), float(FLOAT32.max))
    low = float(floats.tiny) * ROUNDINGS_A_TERM
    high = min(float(floats.max), largest_sum / max(in_a_sum or len(terms), 1)) / ROUNDINGS_A_TERM
    return bool(low <= sizes.min(initial=low) and sizes.max(initial=low) <= high)


def mean_magnitude(magnitudes: Array, case: Case, floats: FloatType) -> float | None:
    """The scale of a weighted mean, given the summed magnitudes of each row's terms."""
    signed = case.weights
    weights, total = np.abs(signed), abs(signed.sum())
    weighted = magnitudes * weights
    if floats.bits < FLOAT32.bits:
        # Ordinary terms underflow in float16. Each then loses no more than one of this size does.
        weighted = np.maximum(weighted, float(floats.tiny) * ROUNDINGS_A_TERM)
    if not total or not in_range(weighted[(weights != 0) & (magnitudes != 0)], floats):
        return None
    return float(weighted.sum() / total * (weights.sum() / total))


def root_magnitude(squares: Any, root: Any, case: Case, floats: FloatType) -> Any:
    """The scale of a root, given that of its square. Next to 0, an error e becomes sqrt(e)."""
    least = np.sqrt(squares * relative_error(case.size, floats))
    return squares / np.where(squares > 0, np.maximum(root, least), 1)


def squares_magnitude(terms: Any, result: Any) -> Any:
    """A sum of squared differences may be expanded into `terms`, unless that cancels too much."""
    return np.minimum(terms, FURTHEST_OFFSET * np.sqrt(terms) * np.sqrt(result))


def sums_are_exact(terms: Array, floats: FloatType) -> bool:
    return bool(np.abs(terms).sum() * float(floats.eps) < 1 and (terms == np.floor(terms)).all())


def share_magnitude(
    weights: Array, smallest_part: float, floats: FloatType, least: float = 1.0
) -> float:
    """The scale of a share of the weight. A part may be found as a difference of running sums."""
    total = float(np.abs(weights).sum())
    if smallest_part and not (sums_are_exact(weights, floats) and weights.min() >= 0):
        least = max(least, total / smallest_part)
    # A share lies between 0 and 1, so a wider bound would allow any value at all.
    return min(least, WIDEST_SHARE / relative_error(len(weights), floats))
