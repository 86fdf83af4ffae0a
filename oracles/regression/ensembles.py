"""The empirical CRPS. scikit-learn has none, so its validation stands before the CDF integral."""

from fractions import Fraction
from typing import Any

import numpy as np

from ...model.case import TRUTH, Array, Case
from ..bounds import FloatType, Rounding, mean_magnitude
from ..libraries import utils
from ..oracle import OracleSpec, Reference
from ..rational import rationals, weighted_mean


def crps_ensemble(y_true: Any, y_pred: Any) -> float:
    y = utils.column_or_1d(utils.check_array(y_true, ensure_2d=False, dtype=np.float64))
    members = utils.check_array(y_pred, dtype=np.float64)
    utils.check_consistent_length(y, members)
    return _integral(y, members)


def _integral(truth: Array, members: Array) -> float:
    """Of the squared gap between the members' CDF and the step at the truth."""
    y = truth[:, np.newaxis]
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


def _narrow_magnitude(case: Case, floats: FloatType) -> float | None:
    # The score depends on differences alone, which a narrow type holds to its last digit.
    errors = case.y_pred.astype(np.float64) - case.y_true.astype(np.float64)[:, np.newaxis]
    return mean_magnitude(3 * np.abs(errors).mean(axis=1), case, floats)


def _read(case: Case) -> Case:
    return case.but(y_true=case.y_true.ravel()) if case.outline[TRUTH].ndim > 1 else case


CRPS = OracleSpec(
    Reference(crps_ensemble, "reference"),
    Rounding(_magnitude, _narrow_magnitude),
    _exact,
    exact_size=1100,
    quick=lambda case: _integral(case.y_true.astype(np.float64), case.y_pred.astype(np.float64)),
    read=_read,
)
