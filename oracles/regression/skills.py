"""Scores of real predictions that set their loss against that of the best constant."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...model.case import TRUTH, WEIGHTS, Array, Case
from ..arithmetic import FLOATS, Arithmetic, demand, filled_ratio, mean
from ..bounds import FloatType, squares_magnitude
from ..definitions import from_definition, is_round, skill_magnitude
from ..libraries import metrics
from ..oracle import OracleSpec
from .amounts import mean_magnitudes, outputs, over_outputs, pinball, quantiles, sizes, squares

Losses = Callable[..., tuple[Array, Array]]  # of the predictions and of the constant, by output


def _varies(case: Case) -> Any:
    truth = case.y_true[case.weights != 0].reshape(-1, case.y_true[0].size)
    return truth.max(axis=0) != truth.min(axis=0)


def _variance(values: Array, case: Case, number: Arithmetic) -> Any:
    return mean((values - mean(values, case, number)) ** 2, case, number)


def _squared(case: Case, number: Arithmetic) -> tuple[Array, Array]:
    demand(case.rows > 1)
    y, predicted = outputs(case, number)
    return mean((y - predicted) ** 2, case, number), _variance(y, case, number) * _varies(case)


def _variances(case: Case, number: Arithmetic) -> tuple[Array, Array]:
    y, predicted = outputs(case, number)
    return _variance(y - predicted, case, number), _variance(y, case, number) * _varies(case)


def _pinballs(case: Case, number: Arithmetic, alpha: float = 0.5) -> tuple[Array, Array]:
    demand(case.rows > 1)
    y, predicted = outputs(case, number)
    best = np.array([quantiles(column, case, alpha, number)[0] for column in y.T])
    loss, null = (mean(pinball(y, each, number, alpha), case, number) for each in (predicted, best))
    return loss, null


def _skill(reference: Any, losses: Losses, terms: Callable[[Array, Any], Array]) -> OracleSpec:
    def parts(case: Case, number: Arithmetic) -> tuple[Array, Array]:
        return losses(case, number, **{k: v for k, v in case.options.items() if k == "alpha"})

    def averaged(values: Array, null: Array, case: Case, number: Arithmetic) -> Any:
        multioutput = case.options.get("multioutput")
        is_weighted = multioutput == "variance_weighted" and null.any()
        return over_outputs(values, list(null) if is_weighted else multioutput, number)

    def skill(case: Case, number: Arithmetic, force_finite: bool = True, **ignored: Any) -> Any:
        loss, null = parts(case, number)
        demand(force_finite or null.all())
        return averaged(1 - filled_ratio(loss, null, number.of(loss != 0)), null, case, number)

    def magnitude(case: Case, floats: FloatType, value: Any) -> Any:
        (y, predicted), (loss, null) = outputs(case, FLOATS), parts(case, FLOATS)
        scales = [mean_magnitudes(terms(y, other), case, floats) for other in (predicted, y)]
        if (
            scales[0] is None
            or scales[1] is None
            or not (null.all() or is_round(case, TRUTH, WEIGHTS))
        ):
            return None
        if terms is squares:
            scales = [squares_magnitude(*pair) for pair in zip(scales, (loss, null), strict=True)]
        each = np.where(null != 0, skill_magnitude(*scales, null, 1 - loss / null), 1)  # type: ignore[call-arg]
        return each if np.ndim(value) else each.max()

    return from_definition(reference, skill, magnitude, lambda case: parts(case, FLOATS)[1].all())


R2 = _skill(metrics.r2_score, _squared, squares)
EXPLAINED_VARIANCE = _skill(metrics.explained_variance_score, _variances, squares)
D2_PINBALL = _skill(metrics.d2_pinball_score, _pinballs, sizes)
D2_ABSOLUTE = _skill(metrics.d2_absolute_error_score, _pinballs, sizes)
