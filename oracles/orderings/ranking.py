"""Metrics of binary truth that see only the order of the scores."""

from collections.abc import Callable
from fractions import Fraction
from itertools import accumulate, pairwise

import numpy as np

from ...model.case import Array, Case
from ..bounds import (
    FLOAT32,
    FLOAT64,
    FloatType,
    Rounding,
    relative_error,
    share_magnitude,
    sums_are_exact,
)
from ..classes import class_weights, greater_label, label_one, pooled_by_score
from ..libraries import metrics
from ..oracle import OracleSpec, Reference
from ..rational import Exact, weight_by_score

LONGEST_DENOMINATOR = 2**256
Curve = tuple[Array, Array, Array]


def _has_both(positive: Callable[[Case], Array]) -> Callable[[Case], bool]:
    return lambda case: all(class_weights(positive(case), case))


def _rounding(magnitude: Callable[[Case, FloatType], float]) -> Rounding:
    def narrow(case: Case, floats: FloatType) -> float:
        """Rows that are too many for a type to count are counted in a wider one."""
        if case.size * float(floats.eps) <= 2:
            return magnitude(case, floats)
        error = float(floats.eps) + magnitude(case, FLOAT32) * relative_error(case.size, FLOAT32)
        return min(magnitude(case, floats), error / relative_error(case.size, floats))

    return Rounding(magnitude, narrow)


def _exact_precision(case: Case) -> Fraction | None:
    """Over distinct scores from the top, the recall gained times the precision there."""
    found: Exact = 0
    flagged: Exact = 0
    area = Fraction(0)
    for _, hits, misses in reversed(weight_by_score(label_one(case), case)):
        found, flagged = found + hits, flagged + hits + misses
        if hits and flagged:
            area += Fraction(hits * found) / flagged
            # Denominators multiply from step to step. 77 digits of the area are kept.
            if area.denominator > LONGEST_DENOMINATOR**2:
                grain = Fraction(found) / LONGEST_DENOMINATOR
                area = round(area / grain) * grain
    return max(area / found, Fraction(0)) if found else None


def _quick_precision(case: Case) -> float:
    _, hits, misses = (rows[::-1] for rows in pooled_by_score(label_one(case), case))
    return float((hits * hits.cumsum() / (hits + misses).cumsum()).sum() / hits.sum())


def _precision_magnitude(case: Case, floats: FloatType) -> float:
    return share_magnitude(case.weights, abs(class_weights(label_one(case), case)[0]), floats)


AVERAGE_PRECISION = OracleSpec(
    Reference(metrics.average_precision_score),
    _rounding(_precision_magnitude),
    _exact_precision,
    quick=_quick_precision,
    defined=_has_both(label_one),
)


def _reach(case: Case) -> float:
    """The false positive rate up to which the area is taken."""
    return float(case.options.get("max_fpr") or 1)


def _exact_area(case: Case) -> Fraction | None:
    """Trapezoids up to the reach, on McClish's scale: 1/2 for chance, and 1 for the best."""
    points = weight_by_score(greater_label(case), case)[::-1]
    positives, negatives = (sum(point[side] for point in points) for side in (1, 2))
    if not positives or not negatives:
        return None
    reach = Fraction(_reach(case))
    left: Exact = negatives if reach == 1 else reach * negatives
    found: Exact = 0
    twice: Exact = 0
    for _, hits, misses in points:
        if misses > left:
            twice += left * (2 * found + hits * Fraction(left) / misses)
            break
        twice, found, left = twice + misses * (2 * found + hits), found + hits, left - misses
    area = Fraction(twice) / (2 * positives * negatives)
    return area if reach == 1 else (1 + (area - reach**2 / 2) / (reach - reach**2 / 2)) / 2


def _quick_area(case: Case) -> float:
    _, hits, misses = (rows[::-1] for rows in pooled_by_score(greater_label(case), case))
    hits, misses, reach = hits / hits.sum(), misses / misses.sum(), _reach(case)
    if reach == 1:
        return float((misses * (hits.cumsum() - hits / 2)).sum())
    widths = np.clip(reach - (misses.cumsum() - misses), 0, misses)
    rises = hits * widths / np.where(misses, misses, 1)
    area = (widths * (hits.cumsum() - hits + rises / 2)).sum()
    return float(1 + (area - reach**2 / 2) / (reach - reach**2 / 2)) / 2


def _area_magnitude(case: Case, floats: FloatType) -> float:
    positives, negatives = class_weights(greater_label(case), case)
    if not positives or not negatives:
        return 1.0
    # The rank-sum formula subtracts P (P + 1) / 2 from a sum of ranks, and divides by P N.
    rank_sum = 1 + max(positives / negatives, negatives / positives)
    # A partial area is divided by its reach, and so is its error.
    lightest = min(positives, negatives) * _reach(case)
    return share_magnitude(case.weights, lightest, floats, least=rank_sum / _reach(case))


ROC_AUC = OracleSpec(
    Reference(metrics.roc_auc_score),
    _rounding(_area_magnitude),
    _exact_area,
    quick=_quick_area,
    defined=_has_both(greater_label),
)


def _drops_points(case: Case) -> bool:
    return bool(case.options.get("drop_intermediate", True))


def _exact_curve(case: Case) -> Curve | None:
    """A point for each distinct score, but for one that the next step leaves as the last came."""
    points = weight_by_score(label_one(case), case)[::-1]
    kept = [not _drops_points(case) or one[1:] != after[1:] for one, after in pairwise(points)]
    kept = [True, True, *[*kept, True][1:]]
    rates = []
    for side in (2, 1):
        totals = [0, *accumulate(point[side] for point in points)]
        if not totals[-1]:
            return None
        rates.append(np.array([float(Fraction(total) / totals[-1]) for total in totals])[kept])
    return rates[0], rates[1], np.array([np.inf, *(float(point[0]) for point in points)])[kept]


def _quick_curve(case: Case) -> Curve:
    scores, hits, misses = (rows[::-1] for rows in pooled_by_score(label_one(case), case))
    kept = np.full(len(scores), True)
    if _drops_points(case):
        kept[1:-1] = ((np.diff(hits) != 0) | (np.diff(misses) != 0))[1:]
    fpr, tpr = (np.append(0, side.cumsum()[kept] / side.sum()) for side in (misses, hits))
    return fpr, tpr, np.append(np.inf, scores[kept].astype(np.float64))


def _curve_magnitude(case: Case, floats: FloatType) -> tuple[float, float, float]:
    """Thresholds are the scores themselves, and are not rounded."""
    positives, negatives = class_weights(label_one(case), case)
    fpr, tpr = (share_magnitude(case.weights, side, floats) for side in (negatives, positives))
    return fpr, tpr, 0.0


def _curve_is_fragile(case: Case, floats: FloatType, strict: bool) -> bool:
    """Whether two equal steps in a row could look unequal in running sums, or the reverse."""
    if not _drops_points(case) or sums_are_exact(case.weights, FLOAT64):
        return False
    _, hits, misses = pooled_by_score(label_one(case), case)
    # A step is a difference of two running sums, each rounded once for each row of the step.
    slack = relative_error(case.size // len(hits), FLOAT64) * (hits.sum() + misses.sum())
    return bool((np.maximum(np.abs(np.diff(hits)), np.abs(np.diff(misses))) <= slack).any())


ROC_CURVE = OracleSpec(
    Reference(metrics.roc_curve),
    Rounding(_curve_magnitude, fragile=_curve_is_fragile),
    _exact_curve,
    quick=_quick_curve,
    defined=_has_both(label_one),
)
