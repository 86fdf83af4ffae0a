"""The empirical CRPS. scikit-learn has none, so its validation stands before the CDF integral."""

from fractions import Fraction
from typing import Any

import numpy as np
from sklearn.utils import check_array, check_consistent_length, column_or_1d

from ..model.case import Case
from .bounds import FloatType, mean_magnitude
from .oracle import Oracle
from .rational import rationals, weighted_mean


def crps_ensemble(y_true: Any, y_pred: Any) -> float:
    """The integral of the squared gap between the members' CDF and the step at the truth."""
    y = column_or_1d(check_array(y_true, ensure_2d=False, dtype=np.float64))[:, np.newaxis]
    members = check_array(y_pred, dtype=np.float64)
    check_consistent_length(y, members)
    edges = np.sort(np.hstack([members, y]))
    past_truth = edges[:, :-1] >= y
    # Between two distinct edges, every edge to the left but the truth is a member.
    below = (np.arange(1, edges.shape[1]) - past_truth) / members.shape[1]
    return float(((below - past_truth) ** 2 * np.diff(edges)).sum(axis=1).mean())


def _exact(case: Case) -> Fraction | None:
    """E|X - y| - E|X - X'| / 2, pair by pair."""
    scores = []
    for y, row in zip(rationals(case.y_true), case.y_pred, strict=True):
        members = rationals(row)
        # On a common denominator the S * S differences are those of whole numbers.
        unit = max(member.denominator for member in members)
        whole = [int(member * unit) for member in members]
        spread = Fraction(sum(abs(one - other) for one in whole for other in whole), unit)
        error = sum((abs(Fraction(member - y)) for member in members), Fraction(0))
        scores.append(error / len(row) - spread / (2 * len(row) ** 2))
    return weighted_mean(scores, case)


def _magnitude(case: Case, floats: FloatType) -> float | None:
    # The sorted identity sums the members themselves, with signs.
    y, members = np.abs(case.y_true.astype(np.float64)), np.abs(case.y_pred.astype(np.float64))
    return mean_magnitude(y + 2 * members.mean(axis=1), case, floats)


def _read(case: Case) -> Case:
    return case.but(y_true=case.y_true.ravel())


ORACLE = Oracle(crps_ensemble, _exact, _magnitude, exact_size=1100, read=_read)
