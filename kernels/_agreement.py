"""Metrics of predicted labels that see the confusion matrix as a whole."""

import math
import warnings

import numpy as np
from numpy.typing import ArrayLike

from ._classes import WHOLE_FLOATS, Labels, both_columns, table, totals
from ._inputs import (
    BOOLEANS,
    Array,
    UndefinedMetricWarning,
    array,
    is_table,
    one_of,
    optional_weights,
)
from ._multilabel import both_tables

SUMMED_AXES = {"true": 1, "pred": 0, "all": None}
GAP_POWERS = {None: 0, "linear": 1, "quadratic": 2}
RATERS = ("y1", "y2")
ONLY_PREDICTED = "y_pred contains classes not in y_true"
ONE_LABEL = "Only one label occurs, so the matrix has one cell. Name every class in labels."
NO_CHANCE = "Kappa is not defined where chance would agree on every row."


def accuracy_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    normalize: bool = True,
    sample_weight: ArrayLike | None = None,
) -> float:
    """The share of rows that are predicted rightly, or without `normalize` their number.

    >>> accuracy_score([0, 1, 2, 2], [0, 1, 2, 0])
    0.75
    """
    return _share(_right_rows(y_true, y_pred), normalize, sample_weight)


def zero_one_loss(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    normalize: bool = True,
    sample_weight: ArrayLike | None = None,
) -> float:
    """The share of rows that are predicted wrongly, or without `normalize` their number.

    >>> zero_one_loss([[0, 1], [1, 1]], [[0, 1], [1, 0]])
    0.5
    """
    return _share(~_right_rows(y_true, y_pred), normalize, sample_weight)


def _right_rows(y_true: ArrayLike, y_pred: ArrayLike) -> Array:
    """A row with several labels is right if all of them are."""
    if is_table(y := array(y_true, "y_true")):
        return np.asarray(np.equal(*both_tables(y, y_pred)).all(axis=1))
    true, predicted = both_columns(y, y_pred)
    return np.asarray(true == predicted)


def _share(counts: Array, normalize: bool, sample_weight: ArrayLike | None) -> float:
    one_of(BOOLEANS, normalize=normalize)
    if (weight := optional_weights(sample_weight, counts)) is None:
        part, whole = np.count_nonzero(counts), len(counts)
    else:
        part, whole = (weight * counts).sum(), weight.sum()
    return float(part / whole if normalize else part)


def balanced_accuracy_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    adjusted: bool = False,
) -> float:
    """The mean recall of the true classes. If `adjusted`, chance scores 0.

    >>> balanced_accuracy_score([0, 0, 1], [0, 1, 1])
    0.75
    """
    one_of(BOOLEANS, adjusted=adjusted)
    _, (hit, _, true) = totals(both_columns(y_true, y_pred), sample_weight)
    if not true.all():
        warnings.warn(ONLY_PREDICTED)
    recalls = hit[true != 0] / true[true != 0]
    return float((recalls.sum() - adjusted) / (len(recalls) - adjusted))


def confusion_matrix(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: Labels = None,
    sample_weight: ArrayLike | None = None,
    normalize: str | None = None,
) -> Array:
    """A row for each true class, and a column for each predicted one.

    >>> confusion_matrix([0, 0, 1], [0, 1, 1]).tolist()
    [[1, 1], [0, 1]]
    """
    one_of((*SUMMED_AXES, None), normalize=normalize)
    counts = table(both_columns(y_true, y_pred), labels, sample_weight)
    if counts.size == 1:
        warnings.warn(ONE_LABEL)
    if normalize is None:
        are_whole = np.asarray(sample_weight).dtype.kind in "biu" and counts.max() < WHOLE_FLOATS
        return counts.astype(np.int64) if are_whole else counts
    sums = counts.sum(axis=SUMMED_AXES[normalize], keepdims=True)
    return np.asarray(counts / np.where(sums, sums, np.inf))


def matthews_corrcoef(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> float:
    """The correlation of the true and the predicted class, or 0 if either never varies.

    >>> matthews_corrcoef([0, 0, 1], [0, 1, 1])
    0.5
    """
    _, (hit, predicted, true) = totals(both_columns(y_true, y_pred), sample_weight)
    # In floats, since the product of two variances overflows int64 from about 100,000 rows.
    variances = math.prod(float(side @ (side.sum() - side)) for side in (true, predicted))
    covariance = float(hit.sum() * true.sum() - true @ predicted)
    return covariance / math.sqrt(variances) if variances else 0.0


def cohen_kappa_score(
    y1: ArrayLike,
    y2: ArrayLike,
    *,
    labels: Labels = None,
    weights: str | None = None,
    sample_weight: ArrayLike | None = None,
    replace_undefined_by: float = math.nan,
) -> float:
    """1 minus the disagreement over that of chance. `weights` counts how far apart classes are.

    >>> cohen_kappa_score([0, 0, 1, 1], [0, 1, 1, 1])
    0.5
    """
    one_of(GAP_POWERS, weights=weights)
    if abs(replace_undefined_by) > 1:
        raise ValueError("replace_undefined_by must lie between -1 and 1, or be NaN.")
    counts = table(both_columns(y1, y2, RATERS), labels, sample_weight).astype(np.float64)
    gaps = np.abs(np.subtract.outer(*[np.arange(len(counts))] * 2))
    costs = np.sign(gaps) * gaps ** GAP_POWERS[weights]
    if not (by_chance := counts.sum(axis=1) @ costs @ counts.sum(axis=0)):
        warnings.warn(NO_CHANCE, UndefinedMetricWarning)
        return float(replace_undefined_by)
    return float((by_chance - counts.sum() * (costs * counts).sum()) / by_chance)
