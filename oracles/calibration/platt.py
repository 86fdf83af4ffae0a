"""Platt calibration: the sigmoid with the least cross-entropy against smoothed targets."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.frozen import FrozenEstimator
from sklearn.utils import check_array, check_consistent_length, column_or_1d

from ...model.case import Array, Case
from ..bounds import FloatType, Rounding, in_range
from ..classes import greater_label
from ..oracle import Oracle, Reference
from ..rational import precise
from .probes import READING, probe

# A solver may stop once the gradient of the mean loss, on standardised scores, is below this.
GRADIENT_LEFT = 1e-5
NEWTON_STEPS = 100


class _RecordedScores(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    def fit(self, scores: Array, labels: Array) -> "_RecordedScores":
        self.classes_ = np.unique(labels)
        return self

    def decision_function(self, scores: Array) -> Array:
        return scores[:, 0]

    def predict(self, scores: Array) -> Array:
        return np.asarray(self.classes_[(scores[:, 0] > 0).astype(int)])


def platt_calibration(y_true: Any, y_score: Any, sample_weight: Any = None, **_: Any) -> Any:
    scores = column_or_1d(check_array(y_score, ensure_2d=False, dtype=np.float64))[:, np.newaxis]
    labels = column_or_1d(check_array(y_true, ensure_2d=False))
    check_consistent_length(scores, labels)
    rows = np.arange(len(scores))
    scorer = FrozenEstimator(_RecordedScores().fit(scores, labels))
    model = CalibratedClassifierCV(scorer, method="sigmoid", cv=[(rows, rows)])
    model.fit(scores, labels, sample_weight=sample_weight)
    return lambda new, **_: model.predict_proba(np.reshape(new, (-1, 1)))[:, 1]


class Fit(NamedTuple):
    """On standardised scores, with a column of ones beside them."""

    design: Array
    targets: Array
    weights: Array
    line: Array
    probed: Array  # the design at the probe
    offset: float  # how many standard deviations the scores lie from 0


def _sigmoid(logit: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(logit / 2))


def _hessian(design: Array, weights: Array, line: Array) -> Array:
    return np.asarray(design.T * (weights / (2 + 2 * np.cosh(design @ line))) @ design)


@lru_cache(maxsize=4)
def _fit(case: Case) -> Fit | None:
    kept = case.weights > 0
    scores, weights = case.y_pred[kept].astype(np.float64), case.weights[kept]
    positive = greater_label(case)[kept]
    if not kept.any() or (scores.min() == scores.max() and np.ptp(probe(case))):
        return None  # one score fixes no slope, so the map is known at that score alone
    positives, negatives = weights[positive].sum(), weights[~positive].sum()
    targets = np.where(positive, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    weights = weights / weights.sum()
    centre, parameters = weights @ scores, 2 if np.ptp(scores) else 1
    unit = np.sqrt(weights @ (scores - centre) ** 2) if parameters == 2 else np.inf
    design, probed = (np.vander((x - centre) / unit, parameters) for x in (scores, probe(case)))

    def loss(line: Array) -> float:
        return float(weights @ (np.logaddexp(0, design @ line) - targets * (design @ line)))

    line = np.zeros(parameters)
    for _ in range(NEWTON_STEPS):
        gradient = design.T @ (weights * (_sigmoid(design @ line) - targets))
        step = np.linalg.solve(_hessian(design, weights, line), gradient)
        if step @ gradient < 1e-24:
            return Fit(design, targets, weights, line - step, probed, abs(centre) / unit)
        while step @ gradient > 1e-10 and loss(line - step) > loss(line):
            step /= 2
        line = line - step
    return None


def _quick(case: Case) -> Array | None:
    fit = _fit(case)
    return fit and _sigmoid(fit.probed @ fit.line)


def _exact(case: Case) -> Array | None:
    """A step against a gradient worked out to 80 digits takes out what rounding left in the fit."""
    if not (fit := _fit(case)):
        return None
    line, hessian = fit.line, _hessian(fit.design, fit.weights, fit.line)
    rows = list(zip(fit.design.tolist(), fit.targets.tolist(), fit.weights.tolist(), strict=True))
    gaps = [(precise.sigmoid(precise.fdot(x, line.tolist())) - t) * w for x, t, w in rows]
    gradient = [precise.fdot(gaps, column) for column in fit.design.T.tolist()]
    line = line - np.linalg.solve(hessian, np.array(gradient, dtype=np.float64))
    return _sigmoid(fit.probed @ line)


def _sensitivity(fit: Fit) -> Array:
    """How far each probed probability moves for a unit of gradient left in each parameter."""
    inverse = np.linalg.inv(_hessian(fit.design, fit.weights, fit.line))
    steepness = 1 / (2 + 2 * np.cosh(fit.probed @ fit.line))
    return np.asarray(steepness * np.abs(fit.probed @ inverse).sum(axis=1))


def _magnitude(case: Case, floats: FloatType) -> Array | None:
    scores = case.y_pred.astype(np.float64)
    if not in_range(scores[scores != 0] ** 2, floats) or not (fit := _fit(case)):
        return None
    # A map may be read as a * score + b, whose two terms are large far from 0.
    return np.asarray(1 + _sensitivity(fit) + abs(fit.line[0]) * fit.offset / 4)


def _solver_error(case: Case) -> Array | None:
    fit = _fit(case)
    return fit and GRADIENT_LEFT * _sensitivity(fit)


ORACLE = Oracle(
    Reference(
        platt_calibration, is_precise=False, wraps=("sklearn.calibration:_sigmoid_calibration",)
    ),
    Rounding(_magnitude, solver_error=_solver_error),
    _exact,
    exact_size=300,
    exact_first=0,
    quick=_quick,
    reading=READING,
)
