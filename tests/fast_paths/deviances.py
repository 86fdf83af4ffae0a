"""Careful steps that the deviances share."""

import math
from numbers import Real

import numpy as np
from corpus.validation import named_after
from scipy.special import xlogy

from .inputs import mean, mean_weights, numbers


def check_domain(y, mu, power):
    if power >= 2:
        inside, domain = y.min() > 0 and mu.min() > 0, "strictly positive y and y_pred."
    elif power >= 1:
        inside = y.min() >= 0 and mu.min() > 0
        domain = "non-negative y and strictly positive y_pred."
    else:
        inside, domain = power == 0 or mu.min() > 0, "strictly positive y_pred."
    if not inside:
        raise ValueError(
            f"Mean Tweedie deviance error with power={power} can only be used on {domain}"
        )


def read(y_true, y_pred, sample_weight, power, check=check_domain):
    if not isinstance(power, Real) or not math.isfinite(power) or 0 < power < 1:
        raise ValueError("power must be at most 0 or at least 1")
    y = numbers(y_true)
    mu = numbers(y_pred, len(y))
    check(y, mu, power)
    return y, mu, mean_weights(sample_weight, len(y))


def at_power(power, check=check_domain):
    """Makes a drop-in without a `power` keyword from formula(y, mu, w)."""

    def validated(formula):
        @named_after(formula)
        def deviance(y_true, y_pred, *, sample_weight=None):
            return float(formula(*read(y_true, y_pred, sample_weight, power, check)))

        return deviance

    return validated


def unit(y, mu, power):
    y, mu, p = y.astype(float), mu.astype(float), float(power)
    if p == 0:
        return (y - mu) ** 2
    if p == 1:
        return 2 * (xlogy(y, y / mu) - y + mu)
    if p == 2:
        return 2 * (np.log(mu / y) + y / mu - 1)
    return 2 * (truth_term(y, p) - y * mu ** (1 - p) / (1 - p) + mu ** (2 - p) / (2 - p))


def truth_term(y, p):
    return np.maximum(y, 0) ** (2 - p) / ((1 - p) * (2 - p))


def careful(y, mu, w, power):
    return mean(unit(y, mu, power), w)
