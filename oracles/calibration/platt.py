"""Platt calibration: the sigmoid with the least cross-entropy against smoothed targets."""

from typing import NamedTuple

import numpy as np

from ...model.case import Array, Case, once_a_case
from ..bounds import FloatType, Rounding, in_range
from ..classes import greater_label
from ..libraries import Deferred
from ..oracle import OracleSpec, Reference
from ..rational import precise
from .newton import Problem
from .probes import READING, probe

# A solver may stop once the gradient of the mean loss, on standardised scores, is below this.
GRADIENT_LEFT = 1e-5


class Fit(NamedTuple):
    """On standardised scores."""

    line: Array
    hessian: Array
    probed: Array  # the probe, with a column of ones beside it
    offset: float  # how many standard deviations the scores lie from 0


def _sigmoid(logit: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(logit / 2))


def _standardised(case: Case) -> tuple[Problem, float, float] | None:
    """The rows that have weight, with the centre and the unit of their scores."""
    scores, weights, positive = case.y_pred.astype(np.float64), case.weights, greater_label(case)
    if not (kept := weights > 0).all():
        scores, weights, positive = scores[kept], weights[kept], positive[kept]
    if not kept.any():
        return None
    problem = Problem.of(scores, positive, weights)
    centre = (problem.weights * scores).sum()
    unit = np.sqrt((problem.weights * (scores - centre) ** 2).sum()) if np.ptp(scores) else np.inf
    if np.isinf(unit) and np.ptp(scores):
        return None  # their spread is out of range
    return problem._replace(scores=(scores - centre) / unit), centre, unit


@once_a_case
def _fit(case: Case) -> Fit | None:
    if not (standardised := _standardised(case)):
        return None
    problem, centre, unit = standardised
    if (line := problem.best_line()) is None:
        return None
    probed = np.vander((probe(case) - centre) / unit, len(line))
    return Fit(line, problem.derivatives(line)[1], probed, abs(centre) / unit)


def _quick(case: Case) -> Array | None:
    fit = _fit(case)
    return fit and _sigmoid(fit.probed @ fit.line)


def _exact(case: Case) -> Array | None:
    """A step against a gradient worked out to 80 digits takes out what rounding left in the fit."""
    if not (fit := _fit(case)) or not (standardised := _standardised(case)):
        return None
    scores, targets, weights = (values.tolist() for values in standardised[0])
    slope, intercept = map(precise.mpf, fit.line[[0, -1]].tolist())
    chances = {x: 1 / (1 + precise.exp(slope * -x - intercept)) for x in set(scores)}
    gaps = [(chances[x] - t) * w for x, t, w in zip(scores, targets, weights, strict=True)]
    gradient = np.array([precise.fdot(gaps, scores), precise.fsum(gaps)], dtype=np.float64)
    step = np.linalg.solve(fit.hessian, gradient[-len(fit.line) :])
    return _sigmoid(fit.probed @ (fit.line - step))


def _sensitivity(fit: Fit) -> Array:
    """How far each probed probability moves for a unit of gradient left in each parameter."""
    steepness = 1 / (2 + 2 * np.cosh(fit.probed @ fit.line))
    return np.asarray(steepness * np.abs(fit.probed @ np.linalg.inv(fit.hessian)).sum(axis=1))


def _magnitude(case: Case, floats: FloatType) -> Array | None:
    scores = case.y_pred.astype(np.float64)
    if not in_range(scores[scores != 0] ** 2, floats) or not (fit := _fit(case)):
        return None
    # A map may be read as a * score + b, whose two terms are large far from 0.
    return np.asarray(1 + _sensitivity(fit) + abs(fit.line[0]) * fit.offset / 4)


def _is_open(case: Case, floats: FloatType, strict: bool) -> bool:
    """One score fixes no slope. Only a strict kernel must then be level at other scores."""
    fit = _fit(case)
    return bool(fit and len(fit.line) == 1 and not strict and np.ptp(probe(case)))


def _solver_error(case: Case) -> Array | None:
    fit = _fit(case)
    return fit and GRADIENT_LEFT * _sensitivity(fit)


ORACLE = OracleSpec(
    Reference(
        Deferred(f"{__package__}.platt_reference", "platt_calibration"),
        is_precise=False,
        wraps=("sklearn.calibration:_sigmoid_calibration",),
    ),
    Rounding(_magnitude, solver_error=_solver_error, fragile=_is_open),
    _exact,
    exact_size=300,
    exact_first=0,
    quick=_quick,
    reading=READING,
)
