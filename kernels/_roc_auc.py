"""The area under the ROC curve."""

import math
import warnings

import numpy as np
from numpy.typing import ArrayLike

from ._inputs import Array, non_negative_weights, ranks, same_length
from ._labels import binary_truth
from ._tally import Tally, runs, sorted_where, tally

ONE_CLASS = "Only one class is present in y_true. ROC AUC score is not defined in that case."


class UndefinedMetricWarning(UserWarning):
    """The metric has no value on this input. It stands in for scikit-learn's class of this name."""


def roc_auc_score(
    y_true: ArrayLike, y_score: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> float:
    """The chance that a positive (the greater label) outscores a negative. A tie counts half.

    >>> roc_auc_score([0, 1, 0, 1], [0.1, 0.5, 0.5, 0.9])
    0.875
    """
    y, labels = binary_truth(y_true)
    scores = ranks(y_score, "y_score")
    same_length(y, y_score=scores)

    positive = y == labels[-1]
    if sample_weight is None:
        area = _counted_area(positive, scores)
    else:
        area = weighted_area(tally(positive, scores, non_negative_weights(sample_weight, y)))
    if area is None:
        warnings.warn(ONE_CLASS, UndefinedMetricWarning)
        return math.nan
    return area


def _counted_area(positive: Array, scores: Array) -> float | None:
    hits, repeats = runs(sorted_where(positive, scores))
    misses = sorted_where(~positive, scores)
    if not len(misses):
        return None
    twice_beaten = misses.searchsorted(hits) + misses.searchsorted(hits, "right")
    return int(twice_beaten @ repeats) / (2 * int(repeats.sum()) * len(misses))


def weighted_area(counts: Tally) -> float | None:
    if not (counts.positives.any() and counts.negatives.any()):
        return None
    beaten = (np.cumsum(counts.negatives) - counts.negatives / 2) / counts.negatives.sum()
    return float(np.average(beaten, weights=counts.positives))
