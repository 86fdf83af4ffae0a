"""scikit-learn's sigmoid calibration, on recorded scores in place of a classifier."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.frozen import FrozenEstimator
from sklearn.utils import check_array, check_consistent_length, column_or_1d

from ...model.case import Array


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
