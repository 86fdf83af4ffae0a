"""How far rounding alone can move a result. docs/tolerances.md derives these figures."""

from typing import Any, TypeAlias

import numpy as np

from ..model.case import Array, Case

FloatType: TypeAlias = "np.finfo[Any]"  # numpy 1.26 cannot subscript it
FLOAT64: FloatType = np.finfo(np.float64)
FLOAT32: FloatType = np.finfo(np.float32)

ROUNDINGS_A_TERM = 16
LONGEST_NARROW_SUM = 5000
WIDEST_SHARE = 1 / 16


def float_type(case: Case) -> FloatType:
    """The coarsest float type among the inputs, and at best float64."""
    types = [np.finfo(rows.dtype) for rows in case.arrays.values() if rows.dtype.kind == "f"]
    return min([FLOAT64, *types], key=lambda floats: floats.bits)


def relative_error(terms: int, floats: FloatType) -> float:
    """The worst error of a sum in any order, as a share of the summed magnitudes of its terms."""
    # Uncapped, a long float32 sum or a short float16 one would be allowed any value at all.
    terms = terms if floats.bits >= FLOAT64.bits else min(terms, LONGEST_NARROW_SUM)
    return min((ROUNDINGS_A_TERM + terms) * float(floats.eps), WIDEST_SHARE)


def in_range(terms: Array, floats: FloatType) -> bool:
    """Whether no term underflows, and no sum of them overflows."""
    sizes = np.abs(terms)
    low = float(floats.tiny) * ROUNDINGS_A_TERM
    high = float(floats.max) / (ROUNDINGS_A_TERM * max(len(terms), 1))
    return bool(((low <= sizes) & (sizes <= high)).all())


def mean_magnitude(magnitudes: Array, case: Case, floats: FloatType) -> float | None:
    """The scale of a weighted mean, given the summed magnitudes of each row's terms."""
    weights = case.weights
    weighted = magnitudes * np.abs(weights)
    if not weights.sum() or not in_range(weighted[(weights != 0) & (magnitudes != 0)], floats):
        return None
    cancellation = np.abs(weights).sum() / abs(weights.sum())
    return float(weighted.sum() / abs(weights.sum()) * cancellation)


def share_magnitude(
    weights: Array, smallest_part: float, floats: FloatType, least: float = 1.0
) -> float:
    """The scale of a share of the weight. A part may be found as a difference of running sums."""
    total = float(np.abs(weights).sum())
    sums_are_exact = not (weights % 1).any() and total * float(floats.eps) < 1
    if smallest_part and not (sums_are_exact and weights.min() >= 0):
        least = max(least, total / smallest_part)
    # A share lies between 0 and 1, so a wider bound would allow any value at all.
    return min(least, WIDEST_SHARE / relative_error(len(weights), floats))
