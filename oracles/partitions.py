"""Metrics that compare two partitions of the same rows, whatever their parts are called."""

import math
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from sklearn import metrics

from ..model.case import Array, Case
from .bounds import FloatType, Rounding
from .labels import codes
from .oracle import Oracle, Reference


class Pairs(NamedTuple):
    """How many pairs of rows lie in one part."""

    in_both: int
    in_truth: int
    in_prediction: int
    all: int

    @property
    def by_chance(self) -> Fraction:
        return Fraction(self.in_truth * self.in_prediction, self.all or 1)

    @property
    def at_most(self) -> Fraction:
        return Fraction(self.in_truth + self.in_prediction, 2)


def _together(parts: Array) -> int:
    return sum(size * (size - 1) // 2 for size in np.unique(parts, return_counts=True)[1].tolist())


@lru_cache(maxsize=4)
def pairs(case: Case) -> Pairs:
    true, predicted = codes(case.y_true)[1], codes(case.y_pred)[1]
    both = true * case.rows + predicted
    return Pairs(_together(both), _together(true), _together(predicted), math.comb(case.rows, 2))


def _adjusted_rand(case: Case) -> Fraction | None:
    """The pairs that both keep together, on a scale from chance to the most that there could be."""
    counts = pairs(case)
    room = counts.at_most - counts.by_chance
    return (counts.in_both - counts.by_chance) / room if room else None


def _magnitude(case: Case, floats: FloatType) -> float:
    counts = pairs(case)
    if not (room := counts.at_most - counts.by_chance):
        return 1.0
    # Both the numerator and the denominator are differences. Pairs may be counted from squares.
    return float(2 * (counts.at_most + counts.by_chance + case.rows) / room)


ADJUSTED_RAND = Oracle(
    Reference(metrics.adjusted_rand_score),
    Rounding(_magnitude),
    _adjusted_rand,
    exact_size=10**8,  # it needs whole numbers only
    exact_first=10**8,
    defined=lambda case: _adjusted_rand(case) is not None,
)
