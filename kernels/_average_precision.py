"""Average precision."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._by_label import LABEL_AVERAGES, by_label, multiclass, multilabel
from ._inputs import Array, array, is_table, one_of, ranks, same_length, weights
from ._labels import NO_POSITIVES, Label, binary_truth
from ._tally import counted, run_starts

FEW_STEPS = 500  # are summed in long floats, since tests compare small cases with ==


def average_precision_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    average: str | None = "macro",
    pos_label: Label = 1,
    sample_weight: ArrayLike | None = None,
) -> Any:
    """The sum, over distinct scores from the top, of the recall gained times the precision there.

    With a column of scores for each label, or for each of three classes or more, it is averaged.

    >>> average_precision_score([0, 1, 0, 1], [0.1, 0.5, 0.5, 0.9])
    0.8333333333333334
    """
    one_of(LABEL_AVERAGES, average=average)
    y, given = array(y_true, "y_true"), array(y_score, "y_score")
    if is_table(y) or given.shape[1:] > (2,):
        one_of([1], pos_label=pos_label)
        tables = multilabel(y, given) if is_table(y) else multiclass(y, given, None)
        return by_label(_average_precision, *tables, weights(sample_weight, y), average)

    y, labels = binary_truth(y)
    scores = ranks(given, "y_score")
    same_length(y, y_score=scores)
    weight = weights(sample_weight, y)
    if not isinstance(pos_label, Label | int | np.generic):
        raise ValueError(f"pos_label must be a number or a string, not {pos_label!r}.")
    if len(labels) == 2 and pos_label not in labels:
        raise ValueError(f"pos_label={pos_label!r} is not one of the labels of y_true, {labels}.")
    positive = y == pos_label
    return _average_precision(positive, scores, weight)


def _average_precision(positive: Array, scores: Array, weight: Array | None) -> float:
    if weight is None:
        gained, flagged = _counted_points(positive, scores)
    else:
        gained, flagged = _weighted_points(positive, scores, weight)
    if not gained.sum():
        warnings.warn(NO_POSITIVES)
        return 0.0
    return step_sum(gained, flagged)


def _counted_points(positive: Array, scores: Array) -> tuple[Array, Array]:
    """Positives gained and rows flagged at each score that a positive has, from the top."""
    gained, below = counted(positive, scores)[1:]
    return gained[::-1], len(scores) - below[::-1]


def _weighted_points(positive: Array, scores: Array, weight: Array) -> tuple[Array, Array]:
    """Positive weight gained and weight flagged at each distinct score, from the top."""
    order = np.argsort(scores)[::-1]
    starts = run_starts(scores[order])  # tied scores form one threshold
    weight, positive = weight[order], positive[order]
    del order  # with the product in place below, this holds the peak to four columns
    flagged = np.add.reduceat(weight, starts).cumsum()
    weight *= positive
    return np.add.reduceat(weight, starts), flagged


def step_sum(gained: Array, flagged: Array) -> float:
    found = gained.cumsum(dtype=np.longdouble if len(gained) < FEW_STEPS else None)
    # Only negative weights can make `flagged` 0, or the sum negative.
    precision = found / np.where(flagged, flagged, np.inf)
    return max(0.0, float((gained * precision).sum() / gained.sum()))
