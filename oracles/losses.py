"""Metrics that are the weighted mean of a loss on each row."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from ..model.case import WEIGHTS, Array, Case
from .bounds import FloatType, Rounding, mean_magnitude
from .oracle import OracleSpec, Reference
from .rational import rationals, weighted_mean

Loss = Callable[[Any, Any], Any]  # of truth and prediction, be they fractions or arrays


def average(losses: Array, case: Case) -> float:
    """Raises if the shapes differ, or the weights sum to 0."""
    if WEIGHTS not in case.arrays and losses.shape == (case.rows,):
        return float(losses.sum()) / case.rows
    return float(np.average(losses, weights=case.weights))


def mean_loss(
    reference: Callable[..., Any],
    loss: Loss,
    terms: Loss,
    truth: Callable[[Case], Array] = lambda case: case.y_true,
    factor: Callable[[Case], int] = lambda case: 1,
) -> OracleSpec:
    """`terms` is the summed size of what a right formula may add or cancel in one row."""

    def columns(case: Case) -> tuple[Array, Array]:
        return truth(case).astype(np.float64), np.asarray(case.y_pred, np.float64)

    def exact(case: Case) -> Fraction | None:
        mean = weighted_mean(map(loss, rationals(truth(case)), rationals(case.y_pred)), case)
        return mean and factor(case) * mean

    def quick(case: Case) -> float:
        return factor(case) * average(loss(*columns(case)), case)

    def magnitude(case: Case, floats: FloatType) -> float | None:
        return mean_magnitude(factor(case) * terms(*columns(case)), case, floats)

    return OracleSpec(Reference(reference), Rounding(magnitude), exact, quick=quick)
