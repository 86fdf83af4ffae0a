"""The calibration of one prefix of a history."""

import warnings
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from sklearn.isotonic import IsotonicRegression, isotonic_regression
from sklearn.linear_model import LogisticRegression

from ...model.case import Array
from ..calibration.platt import GRADIENT_LEFT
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
    model = IsotonicRegression(out_of_bounds="clip").fit(rows.scores, rows.labels, rows.weights)
    return lambda scores: np.asarray(model.predict(scores))


def plain_isotonic(rows: Rows) -> Map:
    """Unlike the estimator, this keeps scores apart that differ by less than 1e-15."""
    knots, positive, negative = rows.pooled()
    weight = positive + negative
    levels = isotonic_regression(positive / weight, sample_weight=weight)
    return lambda scores: np.asarray(np.interp(scores, knots, levels))


def platt(rows: Rows) -> Map:
    slope, intercept = _line(np.array(rows).tobytes())
    return lambda scores: np.exp(-np.logaddexp(0, -slope * _standardised(rows, scores) - intercept))


def platt_solver_error(rows: Rows, scores: Array) -> Array:
    """How far the probability of each score may be off when a solver stops a little early."""
    if not np.ptp(rows.scores):
        return np.full(len(scores), GRADIENT_LEFT)
    fit = platt(rows)
    design, read = (np.vander(_standardised(rows, x), 2) for x in (rows.scores, scores))
    fitted, found = fit(rows.scores), fit(scores)
    hessian = design.T * (fitted * (1 - fitted) * rows.weights / rows.weights.sum()) @ design
    reach = np.abs(read @ np.linalg.pinv(hessian)).sum(axis=1)
    return np.asarray(GRADIENT_LEFT * found * (1 - found) * reach)


def _standardised(rows: Rows, scores: Array) -> Array:
    if not (span := np.ptp(rows.scores)):
        return np.zeros(len(scores))
    fitted, read = ((x - rows.scores.min()) / span for x in (rows.scores, scores))
    return np.asarray((read - fitted.mean()) / fitted.std())


@lru_cache(maxsize=256)
def _line(packed: bytes) -> tuple[float, float]:
    """Each row enters twice, as a positive and as a negative, weighted by its smoothed target."""
    rows = Rows(*np.frombuffer(packed).reshape(3, -1))
    positives, negatives = rows.weights @ rows.labels, rows.weights @ (1 - rows.labels)
    targets = np.where(rows.labels == 1, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    shares = np.tile(rows.weights / rows.weights.mean(), 2) * np.append(targets, 1 - targets)
    labels = np.repeat([1, 0], len(targets))
    if not np.ptp(rows.scores):
        return 0.0, float(np.log((shares @ labels) / (shares @ (1 - labels))))
    design = np.tile(_standardised(rows, rows.scores), 2)[:, np.newaxis]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # some releases remark on an infinite C
        model = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12)
        model.fit(design, labels, sample_weight=shares)
    return float(model.coef_[0, 0]), float(model.intercept_[0])
