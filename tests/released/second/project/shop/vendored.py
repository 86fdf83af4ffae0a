# Written by `metricgate vendor`. Checksum of the rest: cd362de480b69b5b
#
# MIT License
#
# Copyright (c) 2026 The metricgate authors
#
# Permission is hereby granted, free of charge, to any person obtaining a copy
# of this software and associated documentation files (the "Software"), to deal
# in the Software without restriction, including without limitation the rights
# to use, copy, modify, merge, publish, distribute, sublicense, and/or sell
# copies of the Software, and to permit persons to whom the Software is
# furnished to do so, subject to the following conditions:
#
# The above copyright notice and this permission notice shall be included in all
# copies or substantial portions of the Software.
#
# THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR
# IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY,
# FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE
# AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER
# LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM,
# OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE
# SOFTWARE.
#
# Formatting would count as an edit. Errors and warnings follow scikit-learn, and not the linter.
# fmt: off
# ruff: noqa: B028, B905, E501, PLR0124, RUF100, TRY004
"""Metric kernels from metricgate 0.1.0. They need only numpy."""

import math
from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

__all__ = [
    "mean_gamma_deviance",
]


# Turn arguments into checked arrays, or say which argument is wrong and why.


Array = NDArray[Any]


def array(values: ArrayLike, name: str) -> Array:
    try:
        return np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} has rows of unequal length.") from None


def column(values: ArrayLike, name: str) -> Array:
    """One value a row, from shape (n,) or (n, 1)."""
    rows = array(values, name)
    if rows.shape[1:] == (1,):
        return rows.ravel()
    if rows.ndim != 1:
        raise ValueError(
            f"{name} must be one column, but has shape {rows.shape}. Multiclass, multilabel and "
            f"multi-output input is not supported: give {name} one value a row."
        )
    return rows


def as_float(values: Array, name: str) -> Array:
    if values.dtype.kind == "c":
        raise ValueError(f"{name} must hold real numbers, not complex ones.")
    try:
        return np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must hold numbers only.") from None


def finite(values: Array, name: str) -> Array:
    floats = as_float(values, name)
    if not np.isfinite(floats).all():
        raise ValueError(f"{name} contains NaN or infinity.")
    return floats


def numbers(values: ArrayLike, name: str) -> Array:
    """A finite float64 column."""
    return finite(column(values, name), name)


def same_length(y_true: Array, called: str = "y_true", /, **others: Array | None) -> None:
    for name, other in others.items():
        if other is not None and len(other) != len(y_true):
            raise ValueError(
                f"{name} has length {len(other)}, but {called} has {len(y_true)} rows."
            )


def not_empty(values: Array, name: str) -> Array:
    if not values.size:
        raise ValueError(f"{name} is empty.")
    return values


def weights(sample_weight: ArrayLike | None, y_true: Array) -> Array | None:
    if sample_weight is None:
        return None
    name = "sample_weight"
    weight = numbers(sample_weight, name)
    same_length(y_true, sample_weight=weight)
    if weight.size and not weight.any():
        raise ValueError(f"{name} is zero in every row.")
    return weight


# The weighted mean of a loss, in blocks that keep its temporaries in the processor's cache.


BLOCK_ROWS = 16_000  # a float64 block stays under 128 KiB, above which malloc may ask the system


def mean_loss(
    loss: Callable[[Array, Array], Array],
    truth: Array,
    predicted: Array,
    sample_weight: ArrayLike | None = None,
) -> float:
    weight = weights(sample_weight, truth)
    total_weight = len(truth) if weight is None else weight.sum()
    if weight is not None and (shape := np.shape(sample_weight)) != weight.shape:  # type: ignore[arg-type]
        raise ValueError(f"sample_weight must be flat, but has shape {shape}.")
    if not total_weight:
        raise ValueError(f"sample_weight sums to {total_weight}, so there is no mean.")
    return float(total_loss(loss, truth, predicted, weight) / total_weight)


def total_loss(
    loss: Callable[[Array, Array], Array], truth: Array, predicted: Array, weight: Array | None
) -> Any:
    """Over the rows, for each column of the losses."""
    total = 0.0
    for start in range(0, len(truth), BLOCK_ROWS):
        rows = slice(start, start + BLOCK_ROWS)
        losses = loss(truth[rows], predicted[rows]).T
        total += (losses if weight is None else losses * weight[rows]).sum(axis=-1)
    return total


# Mean Tweedie deviance, with its Poisson and gamma cases.


def mean_tweedie_deviance(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    power: float = 0,
) -> float:
    """The mean unit deviance of a Tweedie distribution: squared error at power 0.

    >>> mean_tweedie_deviance([0, 4], [1, 4], power=1.5)
    2.0
    """
    if not isinstance(power, Real) or not math.isfinite(power) or 0 < power < 1:
        raise ValueError(f"power must be a finite number, at most 0 or at least 1, not {power!r}.")
    y = not_empty(numbers(y_true, "y_true"), "y_true")
    mu = numbers(y_pred, "y_pred")
    same_length(y, y_pred=mu)
    _check_domain(y, mu, power)
    return mean_loss(lambda y, mu: _deviance(y, mu, float(power)), y, mu, sample_weight)


def mean_gamma_deviance(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> float:
    """The mean Tweedie deviance at power 2."""
    return mean_tweedie_deviance(y_true, y_pred, sample_weight=sample_weight, power=2)


def _check_domain(y: Array, mu: Array, power: float) -> None:
    if power >= 2:
        inside, domain = min(y.min(), mu.min()) > 0, "strictly positive y and y_pred."
    elif power >= 1:
        inside = y.min() >= 0 and mu.min() > 0
        domain = "non-negative y and strictly positive y_pred."
    else:
        inside, domain = power == 0 or mu.min() > 0, "strictly positive y_pred."
    if not inside:
        raise ValueError(
            f"Mean Tweedie deviance error with power={power} can only be used on {domain}"
        )


def _deviance(y: Array, mu: Array, p: float) -> Array:
    if p == 0:
        return np.asarray((y - mu) ** 2)
    if p == 1:
        # Where y is 0 the logarithm is taken of 1, so 0 log 0 is 0 and nothing warns.
        half = y * np.log(y / mu + (y == 0)) - y + mu
    elif p == 2:
        half = y / mu
        half -= np.log(half)
        half -= 1
    else:
        # At the commonest power, a root is several times as fast as a general power.
        slope = 1 / np.sqrt(mu) if p == 1.5 else mu ** (1 - p)
        half = np.maximum(y, 0) ** (2 - p) / ((1 - p) * (2 - p))
        half += slope * (mu / (2 - p) - y / (1 - p))
        half[y == mu] = 0  # the terms cancel there, but their rounding errors do not
    half *= 2
    return np.asarray(half)
