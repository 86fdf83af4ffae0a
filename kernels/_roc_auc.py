"""The area under the ROC curve."""

import math
import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._classes import Labels, true_columns
from ._inputs import (
    Array,
    UndefinedMetricWarning,
    finite,
    one_of,
    optional_weights,
    ranks,
    same_length,
)
from ._labels import binary_truth
from ._tally import Tally, counted, tally

ONE_CLASS = "Only one class is present in y_true. ROC AUC score is not defined in that case."
AREA_AVERAGES = ("macro", "weighted", "micro", "samples", None)
ONE_VS_REST, MULTI_CLASS = "ovr", ("raise", "ovr", "ovo")


def roc_auc_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    average: str | None = "macro",
    sample_weight: ArrayLike | None = None,
    multi_class: str = "raise",
    labels: Labels = None,
) -> Any:
    """The chance that a positive (the greater label) outscores a negative. A tie counts half.

    With `multi_class="ovr"` and a column for each of three classes or more, each class is scored
    against the rest.

    >>> roc_auc_score([0, 1, 0, 1], [0.1, 0.5, 0.5, 0.9])
    0.875
    """
    one_of(AREA_AVERAGES, average=average)
    one_of(MULTI_CLASS, multi_class=multi_class)
    if multi_class == ONE_VS_REST and np.shape(y_score)[1:] > (2,):
        return _one_vs_rest(y_true, np.asarray(y_score), average, sample_weight, labels)
    y, present = binary_truth(y_true)
    scores = ranks(y_score, "y_score")
    same_length(y, y_score=scores)

    positive = y == present[-1]
    return _area(positive, scores, optional_weights(sample_weight, y))


def _one_vs_rest(
    y_true: ArrayLike, table: Array, average: Any, sample_weight: ArrayLike | None, labels: Labels
) -> Any:
    name = "y_score"
    proba = finite(table, name)
    columns = true_columns(y_true, labels, proba, name)
    if average == "samples" or not np.allclose(proba.sum(axis=1), 1):
        raise ValueError("Each row of y_score must sum to 1, and average must not be 'samples'.")
    weight, classes = optional_weights(sample_weight, columns), np.arange(proba.shape[1])
    if average == "micro":
        each = None if weight is None else weight.repeat(len(classes))
        return _area((columns[:, np.newaxis] == classes).ravel(), proba.ravel(), each)
    areas = np.array([_area(columns == k, proba[:, k], weight) for k in classes])
    if average == "weighted":
        support = np.bincount(columns, weight, len(classes))
        return float(np.average(areas[support != 0], weights=support[support != 0]))
    return float(areas.mean()) if average else areas


def _area(positive: Array, scores: Array, weight: Array | None) -> float:
    if weight is None:
        area = _counted_area(positive, scores)
    else:
        area = weighted_area(tally(positive, scores, weight))
    if area is None:
        warnings.warn(ONE_CLASS, UndefinedMetricWarning)
        return math.nan
    return area


def _counted_area(positive: Array, scores: Array) -> float | None:
    """From the sum of the positives' ranks, where tied rows share their mean rank."""
    ranked, hits, below = counted(positive, scores)
    positives = int(hits.sum())
    if not (pairs := positives * (len(scores) - positives)):
        return None
    ends, thresholds = below + hits, ranked[below]
    tied = ranked.take(ends, mode="clip") == thresholds  # only these need a search
    ends[tied] = ranked.searchsorted(thresholds.compress(tied), "right")
    return (int((below + ends) @ hits) - positives**2) / (2 * pairs)


def weighted_area(counts: Tally) -> float | None:
    if not (counts.positives.any() and counts.negatives.any()):
        return None
    return float(np.average(share_below(counts.negatives), weights=counts.positives))


def share_below(weight: Array) -> Array:
    """Of the weight at each distinct score. A tie counts half."""
    return np.asarray((np.cumsum(weight) - weight / 2) / weight.sum())
