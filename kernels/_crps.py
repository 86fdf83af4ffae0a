"""The continuous ranked probability score of an ensemble."""

import numpy as np
from numpy.typing import ArrayLike

from ._inputs import Array, array, finite, not_empty, numbers, same_length
from ._mean import mean_loss


def crps_ensemble(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """The mean over rows of E|X - y| - E|X - X'| / 2: the empirical CRPS, not the "fair" one.

    `y_true` has shape (N,), and `y_pred` has shape (N, S), with one member a column.

    >>> crps_ensemble([0.0], [[0.0, 1.0]])
    0.25
    """
    y = not_empty(numbers(y_true, "y_true"), "y_true")
    name = "y_pred"
    members = not_empty(finite(array(y_pred, name), name), name)
    if members.ndim != 2:
        raise ValueError(f"{name} must have shape (N, S), but has shape {members.shape}.")
    same_length(y, y_pred=members)
    return mean_loss(_crps, y, members)


def _crps(y: Array, members: Array) -> Array:
    # The sorted identity, arranged so that every term is non-negative and nothing cancels:
    # twice the pinball loss of the i-th smallest member, at level (i + 1/2) / S.
    errors = np.sort(members - y[:, np.newaxis])
    size = members.shape[1]
    levels = (np.arange(size) + 0.5) / size
    return np.asarray(2 * np.maximum(errors * (1 - levels), -errors * levels).mean(axis=1))
