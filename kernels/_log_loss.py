"""The log loss."""

import numpy as np
from numpy.typing import ArrayLike

from ._classes import Labels
from ._inputs import BOOLEANS, is_table, one_of, optional_weights
from ._probabilities import forecast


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
    true, proba, eps = forecast(y_true, y_proba, labels)
    if is_table(true):
        chances = np.where(true, proba, 1)  # which adds no loss
    elif is_table(proba):
        chances = proba[np.arange(len(proba)), true]
    else:
        chances = np.where(true, proba, 1 - proba)
    losses = -np.log(np.maximum(chances, eps))
    weight = optional_weights(sample_weight, true)
    total = (losses if weight is None else weight * losses.T).sum()
    return float(total / (len(losses) if weight is None else weight.sum()) if normalize else total)
