"""Isotonic calibration: the slopes of the greatest convex minorant of the running totals."""

from bisect import bisect_left
from fractions import Fraction
from itertools import pairwise
from typing import Any

import numpy as np
from sklearn.isotonic import IsotonicRegression, isotonic_regression

from ...model.case import Array, Case
from ..bounds import FloatType, Rounding, in_range, share_magnitude
from ..classes import greater_label, pooled_by_score
from ..oracle import Oracle, Reference
from ..rational import Exact, rationals, weight_by_score
from .probes import READING, probe

Corner = tuple[int, Exact, Exact]  # scores passed, their weight, and their positive weight


def isotonic_calibration(y_true: Any, y_score: Any, sample_weight: Any = None, **_: Any) -> Any:
    model = IsotonicRegression(out_of_bounds="clip")
    model.fit(y_score, y_true, sample_weight)
    return lambda new, **_: model.predict(new)


def _exact(case: Case) -> Array | None:
    points = weight_by_score(greater_label(case), case)
    if not points:
        return None
    hull: list[Corner] = [(0, 0, 0)]
    for _, hits, misses in points:
        corner = (hull[-1][0] + 1, hull[-1][1] + hits + misses, hull[-1][2] + hits)
        while len(hull) > 1 and _slope(hull[-2], hull[-1]) >= _slope(hull[-1], corner):
            hull.pop()
        hull.append(corner)
    levels = [_slope(a, b) for a, b in pairwise(hull) for _ in range(b[0] - a[0])]
    knots = rationals(np.array([score for score, _, _ in points], dtype=np.float64))
    return np.array([float(_between(knots, levels, at)) for at in rationals(probe(case))])


def _quick(case: Case) -> Array:
    """Unlike the estimator, this keeps scores apart that differ by less than 1e-15."""
    scores = case.but(y_pred=case.y_pred.astype(np.float64))
    knots, hits, misses = pooled_by_score(greater_label(case), scores)
    levels = isotonic_regression(hits / (hits + misses), sample_weight=hits + misses)
    return np.asarray(np.interp(probe(case), knots, levels))


def _slope(left: Corner, right: Corner) -> Fraction:
    return Fraction(right[2] - left[2], right[1] - left[1])


def _between(knots: list[Exact], levels: list[Fraction], score: Exact) -> Fraction:
    right = bisect_left(knots, score)
    if right in (0, len(knots)):
        return levels[0] if right == 0 else levels[-1]
    share = Fraction(score - knots[right - 1], knots[right] - knots[right - 1])
    return levels[right - 1] + share * (levels[right] - levels[right - 1])


def _magnitude(case: Case, floats: FloatType) -> float | None:
    weights = case.weights
    if not in_range(np.diff(np.unique(case.y_pred.astype(np.float64))), floats):
        return None
    return share_magnitude(weights, weights[weights > 0].min(initial=np.inf), floats)


ORACLE = Oracle(
    Reference(isotonic_calibration, wraps=("sklearn.isotonic:isotonic_regression",)),
    Rounding(_magnitude),
    _exact,
    quick=_quick,
    reading=READING,
)
