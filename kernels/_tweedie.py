"""Mean Tweedie deviance, with its Poisson and gamma cases."""

import math
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from ._inputs import Array, not_empty, numbers, same_length
from ._mean import mean_loss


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


def mean_poisson_deviance(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> float:
    """The mean Tweedie deviance at power 1."""
    return mean_tweedie_deviance(y_true, y_pred, sample_weight=sample_weight, power=1)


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
