"""Metrics of two partitions that measure what one says of the other, in nats."""

import math
from collections import Counter
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from ...model.case import Array, Case
from ..arithmetic import FLOATS, Arithmetic, demand, ratio, same_shape
from ..bounds import FloatType
from ..classification.labels import codes
from ..definitions import from_definition
from ..libraries import metrics


@lru_cache(maxsize=4)
def _sizes(case: Case) -> tuple[Array, Array, Array, Array]:
    """Of the true parts, the predicted parts and their overlaps, and each overlap's product."""
    same_shape(case)
    true, predicted = codes(case.y_true)[1], codes(case.y_pred)[1]
    across, down = np.bincount(true), np.bincount(predicted)
    cells, places = codes(true * len(down) + predicted)
    return across, down, np.bincount(places), across[cells // len(down)] * down[cells % len(down)]


def _entropies(case: Case, number: Arithmetic) -> tuple[Any, Any]:
    shares = (number.of(sizes) / case.rows for sizes in _sizes(case)[:2])
    true, predicted = (-(each @ number.log(each)) for each in shares)
    return true, predicted


def _mutual(case: Case, number: Arithmetic) -> Any:
    *_, overlaps, products = _sizes(case)
    return overlaps @ number.log(number.of(overlaps) * case.rows / products) / case.rows


def _chances(one: int, other: int, rows: int, overlaps: Array, number: Arithmetic) -> Any:
    """Of each overlap between two random parts of these sizes."""
    if number is not FLOATS:
        ways = (math.comb(one, n) * math.comb(rows - one, other - n) for n in overlaps.tolist())
        return np.array([Fraction(count, math.comb(rows, other)) for count in ways])
    n = overlaps[:-1]
    steps = np.log((one - n) * (other - n) / ((n + 1) * (rows - one - other + n + 1)))
    logs = np.append(0, steps.cumsum())
    return (chances := np.exp(logs - logs.max())) / chances.sum()


@lru_cache(maxsize=4)
def by_chance(case: Case, number: Arithmetic) -> Any:
    """The mutual information of partitions with these sizes, averaged over every shuffle."""
    rows, expected = case.rows, 0
    counted = (Counter(sizes.tolist()).items() for sizes in _sizes(case)[:2])
    for (one, times), (other, more_times) in product(*counted):
        overlaps = np.arange(max(0, one + other - rows), min(one, other) + 1)
        logs = number.log(number.of(np.maximum(overlaps, 1) * rows) / (one * other))
        chances = _chances(one, other, rows, overlaps, number)
        expected += times * more_times * (chances @ (overlaps * logs)) / rows
    return expected


def _mean_entropy(case: Case, number: Arithmetic, average_method: str = "arithmetic") -> Any:
    low, high = sorted(_entropies(case, number))
    demand(low)
    means = {"min": low, "max": high, "arithmetic": (low + high) / 2}
    return number.sqrt(low * high) if average_method == "geometric" else means[average_method]


def _normalized(case: Case, number: Arithmetic, **options: Any) -> Any:
    return _mutual(case, number) / _mean_entropy(case, number, **options)


def _adjusted(case: Case, number: Arithmetic, **options: Any) -> Any:
    most = _mean_entropy(case, number, **options)
    # Against a part for each row, every shuffle says the same.
    alone = [len(sizes) == case.rows for sizes in _sizes(case)[:2]]
    demand(not all(alone) and not (any(alone) and options.get("average_method") == "min"))
    expected = by_chance(case, number)
    return ratio(_mutual(case, number) - expected, most - expected)


def _homogeneity(case: Case, number: Arithmetic) -> Any:
    return ratio(_mutual(case, number), _entropies(case, number)[0])


def _completeness(case: Case, number: Arithmetic) -> Any:
    return ratio(_mutual(case, number), _entropies(case, number)[1])


def _all_three(case: Case, number: Arithmetic, beta: float = 1) -> tuple[Any, Any, Any]:
    one, other, weight = _homogeneity(case, number), _completeness(case, number), number.of(beta)
    return one, other, ratio((1 + weight) * one * other, weight * one + other)


def _terms(case: Case, floats: FloatType, value: Any) -> float:
    """The logarithm of a ratio of four counts may be taken as a sum."""
    return 1 + 4 * math.log(case.rows)


def _share_terms(case: Case, floats: FloatType, value: Any) -> float:
    least = min(entropy for entropy in _entropies(case, FLOATS) if entropy)
    return float(4 * _terms(case, floats, value) / least)


def _adjusted_terms(case: Case, floats: FloatType, value: Any) -> float:
    """Chances may come from logarithms of factorials, which are off by n log n times eps."""
    room = _mean_entropy(case, FLOATS, **case.options) - (expected := by_chance(case, FLOATS))
    terms = _terms(case, floats, value)
    return float(
        (1 + abs(value)) * terms * (2 + terms * (expected + 1 / math.sqrt(case.rows))) / room
    )


MUTUAL = from_definition(metrics.mutual_info_score, _mutual, _terms)
NORMALIZED = from_definition(metrics.normalized_mutual_info_score, _normalized, _share_terms)
ADJUSTED = from_definition(
    metrics.adjusted_mutual_info_score, _adjusted, _adjusted_terms, exact_size=200
)
HOMOGENEITY = from_definition(metrics.homogeneity_score, _homogeneity, _share_terms)
COMPLETENESS = from_definition(metrics.completeness_score, _completeness, _share_terms)
ALL_THREE = from_definition(metrics.homogeneity_completeness_v_measure, _all_three, _share_terms)
V_MEASURE = from_definition(
    metrics.v_measure_score,
    lambda case, number, **options: _all_three(case, number, **options)[2],
    _share_terms,
)
