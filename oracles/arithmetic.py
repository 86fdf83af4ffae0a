"""Two kinds of numbers, so that one definition on arrays gives the exact value and a quick one."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..model.case import WEIGHTS, Array, Case
from .bounds import FLOAT64, sums_are_exact
from .rational import from_precise, precise, to_precise


class Malformed(ValueError):
    """The columns do not fit each other. The reference may still answer, by returning early."""


class Arithmetic(NamedTuple):
    """Each function takes a number or an array."""

    of: Callable[[Any], Any]
    log: Callable[[Any], Any]
    log1p: Callable[[Any], Any]
    sqrt: Callable[[Any], Any]


def _to_80_digits(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def of_one(value: Fraction) -> Fraction:
        result = function(to_precise(value))
        if not isinstance(result, precise.mpf) or not precise.isfinite(result):
            raise ValueError(f"{value} is outside the domain.")
        return from_precise(result)

    return np.frompyfunc(lru_cache(maxsize=4096)(of_one), 1, 1)


FLOATS = Arithmetic(lambda values: np.asarray(values, np.float64)[()], np.log, np.log1p, np.sqrt)
EXACT = Arithmetic(
    np.frompyfunc(lambda value: Fraction(*value.as_integer_ratio()), 1, 1),
    *map(_to_80_digits, (precise.log, precise.log1p, precise.sqrt)),
)


def demand(has_a_value: Any) -> None:
    """Where the definition gives no result, the reference's convention holds."""
    if not has_a_value:
        raise ZeroDivisionError


def ratio(top: Any, bottom: Any) -> Any:
    demand(np.all(bottom != 0))
    return top / bottom


def filled_ratio(top: Any, bottom: Any, fill: Any) -> Any:
    is_open = bottom == 0
    return np.where(is_open, fill, top / np.where(is_open, 1, bottom))


def total(values: Array, case: Case, number: Arithmetic) -> Any:
    """Over the rows, each with its weight."""
    if WEIGHTS in case.arrays:
        return number.of(case.weights) @ values
    return number.of(values.sum(axis=0))


def total_weight(case: Case, number: Arithmetic) -> Any:
    return number.of(case.weights).sum() if WEIGHTS in case.arrays else number.of(case.rows)


def mean(values: Array, case: Case, number: Arithmetic) -> Any:
    if len(values) != case.rows:
        raise Malformed("The columns differ in length.")
    return ratio(total(values, case, number), total_weight(case, number))


def sums(places: Array, weights: Array, count: int, number: Arithmetic) -> Array:
    """The weight at each of `count` places."""
    if number is FLOATS or sums_are_exact(weights, FLOAT64):
        return np.asarray(number.of(np.bincount(places, weights, count)))
    found: Array = number.of(np.zeros(count))
    np.add.at(found, places, number.of(weights))
    return found


def same_shape(case: Case) -> None:
    """Invalid input must not broadcast into a value."""
    if case.y_true.shape != case.y_pred.shape:
        raise Malformed("The columns differ in shape.")
    demand(case.y_true.size)
