"""The area under the ROC curve."""

import math
import warnings
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._by_label import LABEL_AVERAGES, by_label, multiclass, multilabel
from ._classes import Labels
from ._inputs import (
    Array,
    UndefinedMetricWarning,
    array,
    is_table,
    one_of,
    optional_weights,
    ranks,
    same_length,
)
from ._labels import binary_truth
from ._tally import Tally, counted, tally

ONE_CLASS = "Only one class is present in y_true. ROC AUC score is not defined in that case."
CLASS_AVERAGES = {"ovr": ("macro", "weighted", "micro", None), "ovo": ("macro", "weighted")}


def roc_auc_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    average: str | None = "macro",
    sample_weight: ArrayLike | None = None,
    max_fpr: float | None = None,
    multi_class: str = "raise",
    labels: Labels = None,
) -> Any:
    """The chance that a positive (the greater label) outscores a negative. A tie counts half.

    With a column of scores for each label it is averaged. With one for each of three classes or
    more, `multi_class` scores each against the rest ("ovr") or against each other one ("ovo").

    >>> roc_auc_score([0, 1, 0, 1], [0.1, 0.5, 0.5, 0.9])
    0.875
    """
    one_of(LABEL_AVERAGES, average=average)
    one_of(("raise", *CLASS_AVERAGES), multi_class=multi_class)
    if max_fpr is not None and not 0 < max_fpr <= 1:
        raise ValueError(f"max_fpr must lie above 0 and be at most 1, not {max_fpr}.")
    y, given = array(y_true, "y_true"), array(y_score, "y_score")
    if is_table(y):
        area = partial(_area, max_fpr=max_fpr)
        return by_label(area, *multilabel(y, given), optional_weights(sample_weight, y), average)
    if given.shape[1:] > (2,):
        one_of((None, 1), max_fpr=max_fpr)
        tables = multiclass(y, given, labels)
        return _of_classes(*tables, optional_weights(sample_weight, y), average, multi_class)

    y, present = binary_truth(y)
    scores = ranks(given, "y_score")
    same_length(y, y_score=scores)
    positive = y == present[-1]
    return _area(positive, scores, optional_weights(sample_weight, y), max_fpr)


def _of_classes(
    positive: Array, proba: Array, weight: Array | None, average: str | None, multi_class: str
) -> Any:
    one_of(CLASS_AVERAGES, multi_class=multi_class)
    one_of(CLASS_AVERAGES[multi_class], average=average)
    if not np.allclose(1, proba.sum(axis=1)):
        raise ValueError("For multiclass input, each row of y_score must sum to 1.")
    if multi_class == "ovr":
        return by_label(_area, positive, proba, weight, average)
    if weight is not None:
        raise ValueError("multi_class='ovo' takes no sample_weight.")
    areas, sizes = [], []
    for pair in combinations(np.flatnonzero(positive.any(axis=0)), 2):
        rows = np.flatnonzero(positive[:, pair].any(axis=1))
        areas.append(sum(_area(positive[rows, k], proba[rows, k], None) for k in pair) / 2)
        sizes.append(len(rows))
    return float(np.average(areas, weights=sizes if average == "weighted" else None))


def _area(
    positive: Array, scores: Array, weight: Array | None, max_fpr: float | None = None
) -> float:
    if weight is None and max_fpr is None:
        area = _counted_area(positive, scores)
    else:
        counts = tally(positive, scores, np.ones(len(scores)) if weight is None else weight)
        area = weighted_area(counts, max_fpr)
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


def weighted_area(counts: Tally, max_fpr: float | None = None) -> float | None:
    if not (counts.positives.any() and counts.negatives.any()):
        return None
    if max_fpr is not None:
        return _partial_area(counts, float(max_fpr))
    return float(np.average(share_below(counts.negatives), weights=counts.positives))


def _partial_area(counts: Tally, max_fpr: float) -> float:
    """The area up to `max_fpr`, scaled as McClish does, so that chance gives 0.5."""
    fpr, tpr = (np.append(0, side[::-1].cumsum()) for side in (counts.negatives, counts.positives))
    fpr, tpr = fpr / fpr[-1], tpr / tpr[-1]
    stop = fpr.searchsorted(max_fpr)  # the first point that is not to the left of it
    tpr[stop] = np.interp(max_fpr, fpr[[stop - 1, stop]], tpr[[stop - 1, stop]])
    area = np.diff(fpr.clip(max=max_fpr)) @ (tpr[1:] + tpr[:-1]) / 2
    by_chance = max_fpr**2 / 2
    return float(1 + (area - by_chance) / (max_fpr - by_chance)) / 2


def share_below(weight: Array) -> Array:
    """Of the weight at each distinct score. A tie counts half."""
    return np.asarray((np.cumsum(weight) - weight / 2) / weight.sum())
