"""Metrics that are the weighted mean of a loss on each row."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from ..model.case import Array, Case
from .bounds import FloatType, Rounding, mean_magnitude
from .oracle import Oracle, Reference
from .rational import rationals, weighted_mean

Loss = Callable[[Any, Any], Any]  # of truth and prediction, be they fractions or arrays


def mean_loss(
    reference: Callable[..., Any],
    loss: Loss,
    terms: Loss,
    truth: Callable[[Case], Array] = lambda case: case.y_true,
    factor: Callable[[Case], int] = lambda case: 1,
) -> Oracle:
    """`terms` is the summed size of what a right formula may add or cancel in one row."""

    def columns(case: Case) -> tuple[Array, Array]:
        return truth(case).astype(np.float64), case.y_pred.astype(np.float64)

    def exact(case: Case) -> Fraction | None:
        mean = weighted_mean(map(loss, rationals(truth(case)), rationals(case.y_pred)), case)
        return mean and factor(case) * mean

    def quick(case: Case) -> float:
        return factor(case) * float(np.average(loss(*columns(case)), weights=case.weights))

    def magnitude(case: Case, floats: FloatType) -> float | None:
        return mean_magnitude(factor(case) * terms(*columns(case)), case, floats)

    return Oracle(Reference(reference), Rounding(magnitude), exact, quick=quick)
