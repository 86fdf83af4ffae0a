"""How far apart two results are, in units of the bound."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from .case import Array

FURTHEST = 3


def excess(value: Any, expected: Any, bound: Any) -> float:
    """At most 1 if `value` is within `bound` of `expected`. NaN matches only NaN."""
    if isinstance(expected, Fraction):
        expected = float(expected)
    if type(value) is not type(expected):
        return math.inf
    if isinstance(expected, float):
        if value == expected or (math.isnan(value) and math.isnan(expected)):
            return 0.0
        gap = abs(value - expected)
        return float(gap / bound) if bound and math.isfinite(gap) else math.inf
    if isinstance(expected, np.ndarray):
        if value.shape != expected.shape or not np.isfinite(value - expected).all():
            return math.inf
        return float(np.max(np.abs(value - expected) / bound, initial=0))
    if isinstance(expected, dict):
        return max(field_excesses(value, expected, bound).values(), default=0.0)
    return 0.0 if value == expected else math.inf


def field_excesses(value: dict[str, Any], expected: dict[str, Any], bound: Any) -> dict[str, float]:
    """The fields of a report are counts and costs too, so the bound grows with those above 1."""

    def of(name: str) -> float:
        right = expected.get(name)
        size = max(1, abs(right)) if isinstance(right, float) else 1
        return excess(value.get(name), right, bound * size)

    return {name: of(name) for name in expected | value}


def furthest(value: Any, expected: Array, bound: Any) -> Array:
    """The few places at which a fitted map is furthest off."""
    if not isinstance(value, np.ndarray) or value.shape != expected.shape:
        return np.arange(len(expected))[:FURTHEST]
    return np.sort(
        np.argsort(np.abs(value - expected) - (0 if bound is None else bound))[-FURTHEST:]
    )
