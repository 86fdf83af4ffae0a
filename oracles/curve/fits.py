"""The calibration of one prefix of a history."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ...model.case import Array
from ..calibration.newton import Problem
from ..calibration.platt import GRADIENT_LEFT
from ..libraries import linear, monotone
from .history import Rows

Map = Callable[[Array], Array]


def lacking(rows: Rows) -> str | None:
    """What these measured rows lack for a fit, if anything."""
    has = {
        "20 judged rows": len(rows.labels),
        "5 positives": int(np.count_nonzero(rows.labels == 1)),
        "5 negatives": int(np.count_nonzero(rows.labels == 0)),
    }
    short = [need for need, count in has.items() if count < int(need.split()[0])]
    return "; ".join(f"needs {need}, has {has[need]}" for need in short) if short else None


def isotonic(rows: Rows) -> Map:
    model = monotone.IsotonicRegression(out_of_bounds="clip")
    model.fit(rows.scores, rows.labels, rows.weights)
    return lambda scores: np.asarray(model.predict(scores))


def plain_isotonic(rows: Rows) -> Map:
    """Unlike the estimator, this keeps scores apart that differ by less than 1e-15."""
    knots, positive, negative = rows.pooled()
    weight = positive + negative
    levels = monotone.isotonic_regression(positive / weight, sample_weight=weight)
    return lambda scores: np.asarray(np.interp(scores, knots, levels))


@dataclass(frozen=True, eq=False)
class Sigmoid:
    """A Platt map, whose line is on standardised scores."""

    standardised: Map
    line: Array  # slope and intercept

    def __call__(self, scores: Array) -> Array:
        logits = self.line[0] * self.standardised(scores) + self.line[1]
        return np.asarray(np.exp(np.minimum(logits, 0)) / (1 + np.exp(-np.abs(logits))))


def platt(rows: Rows) -> Sigmoid:
    """Each row enters twice, as a positive and as a negative, weighted by its smoothed target."""
    standardised = _standardiser(rows.scores)
    scores, targets, _ = Problem.of(standardised(rows.scores), rows.labels == 1, rows.weights)
    shares = np.tile(rows.weights / rows.weights.mean(), 2) * np.append(targets, 1 - targets)
    labels = np.repeat([1, 0], len(targets))
    if not np.ptp(rows.scores):
        odds = (shares @ labels) / (shares @ (1 - labels))
        return Sigmoid(standardised, np.array([0, np.log(odds)]))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # some releases remark on an infinite C
        model = linear.LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12)
        model.fit(np.tile(scores, 2)[:, np.newaxis], labels, sample_weight=shares)
    return Sigmoid(standardised, np.append(model.coef_, model.intercept_))


def plain_platt(rows: Rows) -> Sigmoid:
    return _solved(np.array(rows).tobytes())[0]


def platt_solver_error(rows: Rows, scores: Array) -> Array:
    """How far the probability of each score may be off when a solver stops a little early."""
    if not np.ptp(rows.scores):
        return np.full(len(scores), GRADIENT_LEFT)
    fit, inverse = _solved(np.array(rows).tobytes())
    read, found = fit.standardised(scores), fit(scores)
    reach = sum(np.abs(read * by_slope + by_intercept) for by_slope, by_intercept in inverse.T)
    return np.asarray(GRADIENT_LEFT * found * (1 - found) * reach)


def _standardiser(fitted: Array) -> Map:
    if not (span := np.ptp(fitted)):
        return lambda scores: np.zeros(len(scores))
    low = fitted.min()
    shares = (fitted - low) / span
    centre, unit = shares.mean(), shares.std()
    return lambda scores: np.asarray(((scores - low) / span - centre) / unit)


@lru_cache(maxsize=256)
def _solved(packed: bytes) -> tuple[Sigmoid, Array]:
    """The map, and the inverse of the Hessian there. scikit-learn stands in if our steps fail."""
    rows = Rows(*np.frombuffer(packed).reshape(3, -1))
    standardised = _standardiser(rows.scores)
    problem = Problem.of(standardised(rows.scores), rows.labels == 1, rows.weights)
    line = None
    with suppress(np.linalg.LinAlgError):
        line = problem.best_line() if np.ptp(rows.scores) else None
    fit = platt(rows) if line is None else Sigmoid(standardised, line)
    return fit, np.linalg.pinv(problem.derivatives(fit.line)[1])
