"""Average precision: over distinct scores from the top, recall gained times precision there."""

from fractions import Fraction

import numpy as np
from sklearn.metrics import average_precision_score

from ..model.case import Array, Case
from .bounds import FloatType, share_magnitude
from .oracle import Oracle
from .rational import Exact, weight_by_score

LONGEST_DENOMINATOR = 2**256


def _positive(case: Case) -> Array:
    return np.asarray(case.y_true == case.keywords.get("pos_label", 1))


def _exact(case: Case) -> Fraction | None:
    found: Exact = 0
    flagged: Exact = 0
    area = Fraction(0)
    for _, hits, misses in reversed(weight_by_score(_positive(case), case)):
        found, flagged = found + hits, flagged + hits + misses
        if hits and flagged:
            area += Fraction(hits * found) / flagged
            # Denominators multiply from step to step. 77 digits of the area are kept.
            if area.denominator > LONGEST_DENOMINATOR**2:
                grain = Fraction(found) / LONGEST_DENOMINATOR
                area = round(area / grain) * grain
    return max(area / found, Fraction(0)) if found else None


def _magnitude(case: Case, floats: FloatType) -> float:
    return share_magnitude(case.weights, abs(case.weights[_positive(case)].sum()), floats)


ORACLE = Oracle(average_precision_score, _exact, _magnitude)
