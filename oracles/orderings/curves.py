"""Curves of binary truth, with a point for each distinct score, and the area under any curve."""

from typing import Any

import numpy as np

from ...model.case import Array, Case
from ..arithmetic import FLOATS, Arithmetic, demand, filled_ratio, ratio, same_shape, sums
from ..bounds import FLOAT64, FloatType, in_range, relative_error, share_magnitude, sums_are_exact
from ..classes import class_weights, label_one, pooled_by_score
from ..definitions import from_definition
from ..libraries import metrics


def _flagged(case: Case, number: Arithmetic) -> tuple[Array, Array, Array]:
    """Each distinct score from the top, and the positive and negative weight at or above it."""
    same_shape(case)
    scores, hits, misses = pooled_by_score(label_one(case), case)
    if number is not FLOATS:
        places = scores.searchsorted(case.y_pred).clip(max=len(scores) - 1)
        sides = label_one(case), ~label_one(case)
        hits, misses = (sums(places, case.weights * side, len(scores), number) for side in sides)
    return scores[::-1].astype(np.float64), hits[::-1].cumsum(), misses[::-1].cumsum()


def _corners(found: Array, drop_intermediate: bool) -> Any:
    """A point is dropped if neither it nor the next one gains a positive."""
    is_kept = np.full(len(found), True)
    if drop_intermediate:
        is_kept[1:-1] = found[2:] != found[:-2]
    return is_kept


def _precision_recall(
    case: Case, number: Arithmetic, drop_intermediate: bool = False, **ignored: Any
) -> tuple[Array, ...]:
    scores, found, false = _flagged(case, number)
    precision, recall = ratio(found, found + false), filled_ratio(found, found[-1], 1)
    kept = np.flatnonzero(_corners(found, drop_intermediate))[::-1]
    return np.append(precision[kept], 1), np.append(recall[kept], 0), scores[kept]


def _detection(
    case: Case, number: Arithmetic, drop_intermediate: bool = False, **ignored: Any
) -> tuple[Array, ...]:
    """From the last threshold without a false alarm to the first without a miss."""
    columns = zip((np.inf, 0, 0), _flagged(case, number), strict=True)
    scores, found, false = (np.append(start, column) for start, column in columns)
    kept = np.flatnonzero(_corners(found, drop_intermediate))
    first, last = np.count_nonzero(false[kept] == 0) - 1, np.count_nonzero(found[kept] < found[-1])
    kept = kept[first : last + 1][::-1]
    return ratio(false[kept], false[-1]), 1 - ratio(found[kept], found[-1]), scores[kept]


def _counts(case: Case, number: Arithmetic, **ignored: Any) -> tuple[Array, ...]:
    scores, found, false = _flagged(case, number)
    return false[-1] - false, false, found[-1] - found, found, scores


def _rates(case: Case, floats: FloatType, value: Any) -> tuple[float, float, float]:
    """Thresholds are the scores themselves, and are not rounded."""
    _, found, false = _flagged(case, FLOATS)
    parts = [part for part in (found[0] + false[0], found[-1], false[-1]) if part > 0]
    share = share_magnitude(case.weights, min(parts, default=0), floats)
    return share, share, 0.0


def _loses_a_step(case: Case, floats: FloatType) -> bool:
    """Whether a running sum could hide a light row, and so drop its point."""
    weights = np.abs(case.weights[case.weights != 0])
    slack = relative_error(0, FLOAT64) * weights.sum()
    return not sums_are_exact(weights, FLOAT64) and bool(weights.min() <= slack)


PRECISION_RECALL_CURVE = from_definition(
    metrics.precision_recall_curve,
    _precision_recall,
    _rates,
    lambda case: class_weights(label_one(case), case)[0] > 0,
    _loses_a_step,
)
DET_CURVE = from_definition(metrics.det_curve, _detection, _rates, fragile=_loses_a_step)


COUNTS_AT_THRESHOLDS = from_definition(
    metrics.confusion_matrix_at_thresholds,
    _counts,
    lambda case, floats, value: (*[_count_magnitude(case, floats)] * 4, 0.0),
)


def _count_magnitude(case: Case, floats: FloatType) -> float:
    """The type of the scores is no excuse for a count that is off."""
    shrink = relative_error(case.size, FLOAT64) / relative_error(case.size, floats)
    return float(case.weights.sum()) * (shrink if floats.bits == 16 else 1)


def _area(case: Case, number: Arithmetic) -> Any:
    same_shape(case)
    x, y = number.of(case.y_true), number.of(case.y_pred)
    demand(len(x) > 1)
    return np.abs(np.diff(x)) @ (y[1:] + y[:-1]) / 2


def _area_magnitude(case: Case, floats: FloatType, value: Any) -> float | None:
    x, y = FLOATS.of(case.y_true), np.abs(FLOATS.of(case.y_pred))
    # A width may be taken from x scaled, or the sum by parts, so x counts beside its steps.
    size = float(np.abs(np.diff(x)) @ (y[1:] + y[:-1]) + np.abs(x).max() * y.max())
    return size if not (x.any() and y.any()) or in_range(np.array([size]), floats) else None


AREA = from_definition(metrics.auc, _area, _area_magnitude)
