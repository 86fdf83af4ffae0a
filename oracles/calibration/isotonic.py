"""Isotonic calibration: the slopes of the greatest convex minorant of the running totals."""

from bisect import bisect_left
from itertools import pairwise
from typing import Any

import numpy as np

from ...model.case import Array, Case
from ..bounds import FloatType, Rounding, in_range, share_magnitude
from ..classes import greater_label, pooled_by_score
from ..libraries import monotone
from ..oracle import OracleSpec, Reference
from ..rational import weight_by_score, whole_numbers
from .probes import READING, probe

Corner = tuple[int, int, int]  # scores passed, their weight, and their positive weight
Level = tuple[int, int]  # the positive weight of a block, and its whole weight


def isotonic_calibration(y_true: Any, y_score: Any, sample_weight: Any = None, **_: Any) -> Any:
    model = monotone.IsotonicRegression(out_of_bounds="clip")
    model.fit(y_score, y_true, sample_weight)
    return lambda new, **_: model.predict(new)


def _exact(case: Case) -> Array | None:
    points = weight_by_score(greater_label(case), case)
    if not points:
        return None
    hull: list[Corner] = [(0, 0, 0)]
    for _, hits, misses in points:
        corner = (hull[-1][0] + 1, hull[-1][1] + hits + misses, hull[-1][2] + hits)
        while len(hull) > 1 and not _bends_up(hull[-2], hull[-1], corner):
            hull.pop()
        hull.append(corner)
    levels = [(b[2] - a[2], b[1] - a[1]) for a, b in pairwise(hull) for _ in range(b[0] - a[0])]
    knots = [float(score) for score, _, _ in points]
    scores, _ = whole_numbers([*knots, *probe(case).tolist()])
    whole_knots, probed = scores[: len(knots)], scores[len(knots) :]
    return np.array([_between(whole_knots, levels, at) for at in probed])


def _quick(case: Case) -> Array:
    """Unlike the estimator, this keeps scores apart that differ by less than 1e-15."""
    scores = case.but(y_pred=case.y_pred.astype(np.float64))
    knots, hits, misses = pooled_by_score(greater_label(case), scores)
    levels = monotone.isotonic_regression(hits / (hits + misses), sample_weight=hits + misses)
    return np.asarray(np.interp(probe(case), knots, levels))


def _bends_up(left: Corner, middle: Corner, right: Corner) -> bool:
    rise, next_rise = middle[2] - left[2], right[2] - middle[2]
    return rise * (right[1] - middle[1]) < next_rise * (middle[1] - left[1])


def _between(knots: list[int], levels: list[Level], score: int) -> float:
    """Whole numbers throughout, so that only the last division rounds."""
    right = bisect_left(knots, score)
    if right in (0, len(knots)):
        hits, weight = levels[0] if right == 0 else levels[-1]
        return hits / weight
    (low, low_weight), (high, high_weight) = levels[right - 1], levels[right]
    behind, ahead = score - knots[right - 1], knots[right] - score
    mixed = ahead * low * high_weight + behind * high * low_weight
    return mixed / ((behind + ahead) * low_weight * high_weight)


def _magnitude(case: Case, floats: FloatType) -> float | None:
    weights, gaps = case.weights, np.diff(np.sort(case.y_pred.astype(np.float64)))
    if not in_range(gaps[gaps != 0], floats):
        return None
    return share_magnitude(weights, weights[weights > 0].min(initial=np.inf), floats)


ORACLE = OracleSpec(
    Reference(isotonic_calibration, wraps=("sklearn.isotonic:isotonic_regression",)),
    Rounding(_magnitude),
    _exact,
    quick=_quick,
    reading=READING,
)
