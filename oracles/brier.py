"""The Brier score: the mean squared gap between probability and outcome."""

from fractions import Fraction

import numpy as np
from sklearn.metrics import brier_score_loss

from ..model.case import Case
from .bounds import FloatType, mean_magnitude
from .oracle import Oracle
from .rational import greater_label, rationals, weighted_mean


def _exact(case: Case) -> Fraction | None:
    rows = zip(greater_label(case).tolist(), rationals(case.y_pred), strict=True)
    return weighted_mean(((outcome - proba) ** 2 for outcome, proba in rows), case)


def _magnitude(case: Case, floats: FloatType) -> float | None:
    # scikit-learn also scores the other class, as 1 - p. That rounds the gap by up to one eps.
    outcome, proba = greater_label(case), case.y_pred.astype(np.float64)
    return mean_magnitude((outcome + proba) ** 2 + np.abs(outcome - proba), case, floats)


ORACLE = Oracle(brier_score_loss, _exact, _magnitude)
