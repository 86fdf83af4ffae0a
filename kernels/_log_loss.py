"""The log loss."""

import warnings

import numpy as np
from numpy.typing import ArrayLike

from ._classes import Labels, label_list, true_columns
from ._inputs import BOOLEANS, array, as_float, one_of, optional_weights

NARROW = (np.float16, np.float32)
ROW_SUMS = "ij->i"  # on short rows, several times as fast as `sum`
NOT_ONE = "The y_prob values do not sum to one. Make sure to pass probabilities."
UNORDERED = "labels do not ascend. The columns of y_proba are read as those of the sorted labels."


def log_loss(
    y_true: ArrayLike,
    y_proba: ArrayLike,
    *,
    normalize: bool = True,
    sample_weight: ArrayLike | None = None,
    labels: Labels = None,
) -> float:
    """The mean of minus the logarithm of the true class's probability, which is at least eps.

    >>> round(log_loss([0, 1], [0.5, 0.5]), 6)
    0.693147
    """
    one_of(BOOLEANS, normalize=normalize)
    name = "y_proba"
    given = array(y_proba, name)
    proba = as_float(given.ravel() if given.shape[1:] == (1,) else np.atleast_1d(given), name)
    if labels is not None and not np.array_equal(ordered := np.sort(label_list(labels)), labels):
        warnings.warn(UNORDERED)
        labels = ordered
    columns = true_columns(y_true, labels, proba, name)
    low, high = proba.min(), proba.max()
    if not (low >= 0 and high <= 1):
        raise ValueError(
            f"{name} must lie between 0 and 1, with no NaN or infinity, "
            f"but runs from {low} to {high}."
        )

    eps = float(np.finfo(given.dtype if given.dtype in NARROW else np.float64).eps)
    if proba.ndim == 1:
        chances = np.where(columns, proba, 1 - proba)
    else:
        chances = proba[np.arange(len(proba)), columns]
        if not np.allclose(np.einsum(ROW_SUMS, proba), 1, rtol=np.sqrt(eps)):
            warnings.warn(NOT_ONE)
    losses = -np.log(np.maximum(chances, eps))
    weight = optional_weights(sample_weight, columns)
    total = (losses if weight is None else weight * losses).sum()
    return float(total / (len(losses) if weight is None else weight.sum()) if normalize else total)
