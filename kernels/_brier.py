"""The Brier score."""

import numpy as np
from numpy.typing import ArrayLike

from ._inputs import Array, numbers, same_length
from ._labels import Label, binary_truth, default_positive
from ._mean import mean_loss


def brier_score_loss(
    y_true: ArrayLike,
    y_proba: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    pos_label: Label | None = None,
) -> float:
    """The mean squared gap between the probability of the positive class and the outcome.

    >>> brier_score_loss([0, 1], [0.5, 1.0])
    0.125
    """
    y, labels = binary_truth(y_true)
    proba = numbers(y_proba, "y_proba")
    same_length(y, y_proba=proba)
    low, high = proba.min(), proba.max()
    if low < 0 or high > 1:
        raise ValueError(f"y_proba must lie between 0 and 1, but runs from {low} to {high}.")
    positive = y == (default_positive(labels) if pos_label is None else pos_label)
    return mean_loss(squared_error, positive, proba, sample_weight)


def squared_error(positive: Array, proba: Array) -> Array:
    return np.asarray((positive - proba) ** 2)
