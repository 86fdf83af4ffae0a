"""What the exact definitions share."""

import math
from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import mpmath

from ..model.case import Array, Case

Exact = Fraction | int

# Terms cancel by up to 32 digits (a power one ulp from 1, y one ulp from mu) with 17 left to keep.
precise = mpmath.mp.clone()
precise.dps = 80


def rationals(values: Array) -> list[Exact]:
    ratios = (value.as_integer_ratio() for value in values.tolist())
    return [top if bottom == 1 else Fraction(top, bottom) for top, bottom in ratios]


def whole_numbers(values: Iterable[Any]) -> tuple[list[int], int]:
    """The numerators over a common denominator, which add many times faster than fractions."""
    ratios = [value.as_integer_ratio() for value in values]
    unit = math.lcm(*{bottom for _, bottom in ratios})
    return [top * (unit // bottom) for top, bottom in ratios], unit


def to_precise(value: Exact) -> Any:
    return precise.mpf(value.numerator) / value.denominator


def from_precise(value: Any) -> Fraction:
    return Fraction(*mpmath.libmp.to_rational(precise.mpf(value)._mpf_))


def weighted_mean(losses: Iterable[Exact], case: Case) -> Fraction | None:
    (tops, unit), (weights, _) = whole_numbers(losses), whole_numbers(case.weights.tolist())
    total = sum(top * weight for top, weight in zip(tops, weights, strict=True))
    return Fraction(total, unit * sum(weights)) if sum(weights) else None


def weight_by_score(positive: Array, case: Case) -> list[tuple[Any, int, int]]:
    """Each distinct score that has weight, ascending, with its positive and negative weight.

    The weights are scaled to whole numbers, so only their ratios mean anything.
    """
    totals: dict[Any, list[int]] = defaultdict(lambda: [0, 0])
    weights, _ = whole_numbers(case.weights.tolist())
    rows = zip(case.y_pred.tolist(), positive.tolist(), weights, strict=True)
    for score, is_positive, weight in rows:
        if weight:
            totals[score][0 if is_positive else 1] += weight
    return [(score, hits, misses) for score, (hits, misses) in sorted(totals.items())]
