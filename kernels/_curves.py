"""The ROC and precision-recall curves, and the area under any curve."""

import warnings

import numpy as np
from numpy.typing import ArrayLike

from ._classes import class_labels
from ._inputs import (
    BOOLEANS,
    Array,
    UndefinedMetricWarning,
    non_negative_weights,
    not_empty,
    numbers,
    one_of,
    ranks,
    same_length,
)
from ._labels import NO_POSITIVES, Label, binary_truth
from ._tally import Tally, tally

Points = tuple[Array, Array, Array]
USUAL_LABELS = ([0, 1], [-1, 1], [0], [-1], [1])
NO_RATE = "A class has no rows in y_true, so its rate is NaN."


def _from_the_top(
    y_true: ArrayLike, y_score: ArrayLike, pos_label: Label | None, sample_weight: ArrayLike | None
) -> Tally:
    if pos_label is not None:  # every other class is then negative
        positive = class_labels(y_true, "y_true") == pos_label
    else:
        y, labels = binary_truth(y_true)
        if labels not in USUAL_LABELS:
            raise ValueError(f"y_true has the labels {labels}, so pos_label must name one.")
        positive = y == 1
    scores = ranks(y_score, "y_score")
    same_length(positive, y_score=scores)
    counts = tally(positive, scores, non_negative_weights(sample_weight, positive))
    return Tally(*map(np.flip, counts))


def roc_curve(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: Label | None = None,
    sample_weight: ArrayLike | None = None,
    drop_intermediate: bool = True,
) -> Points:
    """The false and true positive rates at each distinct score, and those scores, from the top.

    >>> [part.tolist() for part in roc_curve([0, 1], [0.2, 0.8])]
    [[0.0, 0.0, 1.0], [0.0, 1.0, 1.0], [inf, 0.8, 0.2]]
    """
    one_of(BOOLEANS, drop_intermediate=drop_intermediate)
    scores, hits, misses = _from_the_top(y_true, y_score, pos_label, sample_weight)
    kept = np.full(len(scores), True)
    if drop_intermediate:  # a point that the next step leaves just as the last one came
        kept[1:-1] = (hits[1:-1] != hits[2:]) | (misses[1:-1] != misses[2:])
    return _rate(misses, kept), _rate(hits, kept), np.append([np.inf], scores[kept])


def _rate(steps: Array, kept: Array) -> Array:
    flagged = np.append(0, steps.cumsum()[kept])
    if flagged.any():
        return np.asarray(flagged / flagged[-1])
    warnings.warn(NO_RATE, UndefinedMetricWarning)
    return np.full(len(flagged), np.nan)


def precision_recall_curve(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: Label | None = None,
    sample_weight: ArrayLike | None = None,
    drop_intermediate: bool = False,
) -> Points:
    """Precision and recall at each distinct score from the lowest, then at none; and those scores.

    >>> [part.tolist() for part in precision_recall_curve([0, 1], [0.2, 0.8])]
    [[0.5, 1.0, 1.0], [1.0, 1.0, 0.0], [0.2, 0.8]]
    """
    one_of(BOOLEANS, drop_intermediate=drop_intermediate)
    scores, hits, misses = _from_the_top(y_true, y_score, pos_label, sample_weight)
    kept = np.full(len(scores), True)
    if drop_intermediate:  # a point inside a stretch that gains no recall
        kept[1:-1] = np.logical_or(hits[1:-1], hits[2:])
    found, flagged, scores = (
        np.flip(v[kept]) for v in (hits.cumsum(), (hits + misses).cumsum(), scores)
    )
    if not found.any():
        warnings.warn(NO_POSITIVES)
    recall = found / found[0] if found.any() else np.ones(len(found))
    return np.append(found / flagged, 1), np.append(recall, 0), scores


def auc(x: ArrayLike, y: ArrayLike) -> float:
    """The area under a curve, by trapezoids. x may ascend or descend.

    >>> auc([0, 0.5, 1], [0, 1, 1])
    0.75
    """
    places, heights = not_empty(numbers(x, "x"), "x"), numbers(y, "y")
    same_length(places, "x", y=heights)
    if len(places) == 1:
        raise ValueError("x must have 2 points or more.")
    widths = np.diff(places)
    descends = widths.min() < 0
    if descends and widths.max() > 0:
        raise ValueError("x must either ascend or descend.")
    area = float(widths @ heights[1:] + widths @ heights[:-1]) / 2
    return -area if descends else area
