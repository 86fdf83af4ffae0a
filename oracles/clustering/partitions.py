"""Metrics that compare two partitions of the same rows, whatever their parts are called."""

import math
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...model.case import Array, Case
from ..arithmetic import Arithmetic, ratio
from ..bounds import FloatType, Rounding
from ..classification.labels import codes
from ..definitions import from_definition
from ..libraries import metrics
from ..oracle import OracleSpec, Reference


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
    if case.y_true.shape != case.y_pred.shape:
        raise ValueError("The columns differ in shape.")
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


ADJUSTED_RAND = OracleSpec(
    Reference(metrics.adjusted_rand_score),
    Rounding(_magnitude),
    _adjusted_rand,
    exact_size=10**8,  # it needs whole numbers only
    exact_first=10**8,
    defined=lambda case: _adjusted_rand(case) is not None,
)


def _pair_table(case: Case, number: Arithmetic) -> Any:
    """Each pair counts in both orders."""
    both, true, predicted, every = pairs(case)
    cells = [[every - true - predicted + both, predicted - both], [true - both, both]]
    return 2 * number.of(np.array(cells))


def _rand(case: Case, number: Arithmetic) -> Any:
    table = _pair_table(case, number)
    return ratio(table.trace(), table.sum())


def _fowlkes_mallows(case: Case, number: Arithmetic) -> Any:
    both, true, predicted, _ = pairs(case)
    return ratio(both, number.sqrt(number.of(true * predicted)))


def _fowlkes_mallows_magnitude(case: Case, floats: FloatType, value: Any) -> float:
    return 1 + case.rows / min(pairs(case)[1:3])


# Whole numbers below 2 ** 53 are not rounded.
PAIR_TABLE = from_definition(metrics.pair_confusion_matrix, _pair_table, lambda *known: 1.0)
RAND = from_definition(metrics.rand_score, _rand, lambda *known: 4.0)
FOWLKES_MALLOWS = from_definition(
    metrics.fowlkes_mallows_score, _fowlkes_mallows, _fowlkes_mallows_magnitude
)
