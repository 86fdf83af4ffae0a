"""What a team would write without the kernels, where scikit-learn has no single call for it."""

from typing import Self

import numpy as np
from sklearn import metrics
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.isotonic import IsotonicRegression


def isotonic(y: np.ndarray, scores: np.ndarray) -> np.ndarray:
    return IsotonicRegression(out_of_bounds="clip").fit(scores, y).predict(scores)


class RecordedScores(ClassifierMixin, BaseEstimator):
    """A classifier that returns its input: the public route to scikit-learn's Platt fit."""

    def fit(self, scores: np.ndarray, y: np.ndarray) -> Self:
        self.classes_ = np.array([0, 1])
        return self

    def decision_function(self, scores: np.ndarray) -> np.ndarray:
        return scores.ravel()

    def predict(self, scores: np.ndarray) -> np.ndarray:
        return scores.ravel() > 0


def platt(y: np.ndarray, scores: np.ndarray) -> np.ndarray:
    column, every_row = scores[:, np.newaxis], np.arange(len(y))
    model = CalibratedClassifierCV(RecordedScores(), method="sigmoid", cv=[(every_row, every_row)])
    return model.fit(column, y).predict_proba(column)[:, 1]


def crps(y: np.ndarray, members: np.ndarray) -> float:
    """The definition, in numpy: scikit-learn has no CRPS."""
    spread = np.abs(members[:, :, np.newaxis] - members[:, np.newaxis, :]).mean()
    return np.abs(members - y[:, np.newaxis]).mean() - spread / 2


def learning_curve(y: np.ndarray, scores: np.ndarray, steps: int = 10) -> list[list[float]]:
    """Both arms of each step that can be fitted. Unlike the kernel, it runs no bootstrap."""
    cut = len(y) - len(y) // (steps + 1)
    arms = []
    for step in range(1, steps + 1):
        prefix = slice(cut * step // steps)
        positives, rows = y[prefix].sum(), prefix.stop
        if rows < 20 or min(positives, rows - positives) < 5:
            continue
        fit = IsotonicRegression(out_of_bounds="clip").fit(scores[prefix], y[prefix])
        past, future = fit.predict(scores[prefix]), fit.predict(scores[cut:])
        threshold = scores[prefix][past >= 0.5].min(initial=np.inf)
        arms.append(_arm(y[prefix], scores[prefix], past, threshold))
        arms.append(_arm(y[cut:], scores[cut:], future, threshold))
    return arms


def _arm(y: np.ndarray, scores: np.ndarray, proba: np.ndarray, threshold: float) -> list[float]:
    return [
        metrics.roc_auc_score(y, scores),
        metrics.average_precision_score(y, scores),
        metrics.brier_score_loss(y, proba),
        *metrics.confusion_matrix(y, scores >= threshold, labels=[0, 1]).ravel(),
    ]
