"""Arithmetic for the formula of a definition: exact where it is asked for, and else in floats."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np

from ..oracles.arithmetic import EXACT, FLOATS, Arithmetic
from ..oracles.rational import from_precise, precise, to_precise

__all__ = ["exp", "log", "mean", "number", "ratio", "sqrt"]

_IN_USE = ContextVar("arithmetic", default=FLOATS)


@contextmanager
def using(arithmetic: Arithmetic) -> Iterator[None]:
    token = _IN_USE.set(arithmetic)
    try:
        yield
    finally:
        _IN_USE.reset(token)


def number(values: Any) -> Any:
    """A count, or an array of counts, that can be divided without rounding."""
    if _IN_USE.get() is FLOATS:
        return FLOATS.of(values) if isinstance(values, np.ndarray) else float(values)
    return EXACT.of(values.item() if isinstance(values, np.generic) else values)


def ratio(top: Any, bottom: Any) -> Any:
    """Raises ZeroDivisionError if a divisor is 0, which numpy would not."""
    if not (bottom.all() if isinstance(bottom, np.ndarray) else bottom):
        raise ZeroDivisionError
    return number(top) / number(bottom)


def mean(values: Any) -> Any:
    """NaN if a value is NaN, or if there is none."""
    total = values.sum() if isinstance(values, np.ndarray) else sum(values)
    return math.nan if total != total or not len(values) else ratio(total, np.size(values))


def sqrt(values: Any) -> Any:
    return _IN_USE.get().sqrt(number(values))


def log(values: Any) -> Any:
    return _IN_USE.get().log(number(values))


def exp(value: Any) -> Any:
    is_exact = _IN_USE.get() is EXACT
    return from_precise(precise.exp(to_precise(value))) if is_exact else math.exp(value)
