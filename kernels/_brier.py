"""The Brier score."""

import numpy as np
from numpy.typing import ArrayLike

from ._classes import Labels
from ._inputs import BOOLEANS, Array, array, is_table, numbers, one_of, same_length
from ._labels import Label, binary_truth, default_positive
from ._mean import mean_loss
from ._probabilities import forecast, in_unit_interval


def brier_score_loss(
    y_true: ArrayLike,
    y_proba: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    pos_label: Label | None = None,
    labels: Labels = None,
    scale_by_half: bool | str = "auto",
) -> float:
    """The mean squared gap between probability and outcome, summed over the classes.

    For two classes it is halved by default, which leaves the gap of the positive one.

    >>> brier_score_loss([0, 1], [0.5, 1.0])
    0.125
    """
    one_of(("auto", *BOOLEANS), scale_by_half=scale_by_half)
    if is_table(given := array(y_proba, "y_proba")):
        true, proba, _ = forecast(y_true, given, labels)
        total = mean_loss(_of_every_class, true, proba, sample_weight)
    else:
        y, present = binary_truth(y_true)
        proba = numbers(given, "y_proba")
        same_length(y, y_proba=proba)
        in_unit_interval(proba)
        positive = y == (default_positive(present) if pos_label is None else pos_label)
        total = 2 * mean_loss(squared_error, positive, proba, sample_weight)
    is_halved = given.shape[1:] <= (2,) if scale_by_half == "auto" else scale_by_half
    return total / 2 if is_halved else total


def _of_every_class(true: Array, proba: Array) -> Array:
    positive = true if is_table(true) else np.equal.outer(true, np.arange(proba.shape[1]))
    return np.asarray(squared_error(positive, proba).sum(axis=1))


def squared_error(positive: Array, proba: Array) -> Array:
    return np.asarray((positive - proba) ** 2)
