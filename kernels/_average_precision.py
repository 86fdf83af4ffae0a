"""Average precision."""

import warnings

import numpy as np
from numpy.typing import ArrayLike

from ._inputs import Array, ranks, same_length, weights
from ._labels import NO_POSITIVES, Label, binary_truth
from ._tally import counted, run_starts


def average_precision_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: Label = 1,
    sample_weight: ArrayLike | None = None,
) -> float:
    """The sum, over distinct scores from the top, of the recall gained times the precision there.

    >>> average_precision_score([0, 1, 0, 1], [0.1, 0.5, 0.5, 0.9])
    0.8333333333333333
    """
    y, labels = binary_truth(y_true)
    scores = ranks(y_score, "y_score")
    same_length(y, y_score=scores)
    weight = weights(sample_weight, y)
    if not isinstance(pos_label, Label | int | np.generic):
        raise ValueError(f"pos_label must be a number or a string, not {pos_label!r}.")
    if len(labels) == 2 and pos_label not in labels:
        raise ValueError(f"pos_label={pos_label!r} is not one of the labels of y_true, {labels}.")

    positive = y == pos_label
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
    # Only negative weights can make `flagged` 0, or the sum negative.
    precision = gained.cumsum() / np.where(flagged, flagged, np.inf)
    return max(0.0, float((gained * precision).sum() / gained.sum()))
