"""What the exact definitions share."""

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


def from_precise(value: Any) -> Fraction:
    return Fraction(*mpmath.libmp.to_rational(precise.mpf(value)._mpf_))


def weighted_mean(losses: Iterable[Exact], case: Case) -> Fraction | None:
    weights = rationals(case.weights)
    total = sum(loss * weight for loss, weight in zip(losses, weights, strict=True))
    return Fraction(total) / sum(weights) if sum(weights) else None


def weight_by_score(positive: Array, case: Case) -> list[tuple[Any, Exact, Exact]]:
    """Each distinct score that has weight, ascending, with its positive and negative weight."""
    totals: dict[Any, list[Exact]] = defaultdict(lambda: [0, 0])
    rows = zip(case.y_pred.tolist(), positive.tolist(), rationals(case.weights), strict=True)
    for score, is_positive, weight in rows:
        if weight:
            totals[score][0 if is_positive else 1] += weight
    return [(score, hits, misses) for score, (hits, misses) in sorted(totals.items())]
