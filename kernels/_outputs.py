"""Read real truth and predictions with one output or several, and average over the outputs."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._inputs import Array, array, finite, not_empty, numbers, one_of, optional_weights, same_shape
from ._mean import total_loss

Multioutput = str | Sequence[float] | Array
UNIFORM, RAW = "uniform_average", "raw_values"


class Outputs(NamedTuple):
    """A column for each output."""

    true: Array
    predicted: Array
    weight: Array | None

    def mean(self, loss: Callable[[Array, Array], Array]) -> Array:
        """Of each output."""
        whole = len(self.true) if self.weight is None else self.weight.sum()
        return np.asarray(total_loss(loss, *self) / whole)


def outputs(y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike | None) -> Outputs:
    true, predicted = _table(y_true, "y_true"), _table(y_pred, "y_pred")
    same_shape(true, y_pred=predicted)
    return Outputs(true, predicted, optional_weights(sample_weight, true))


def _table(values: ArrayLike, name: str) -> Array:
    rows = not_empty(array(values, name), name)
    if rows.ndim not in (1, 2):
        raise ValueError(f"{name} must have shape (n,) or (n, outputs), not {rows.shape}.")
    return finite(rows[:, np.newaxis] if rows.ndim == 1 else rows, name)


def averaged(scores: Array, multioutput: Multioutput) -> Any:
    if isinstance(multioutput, str):
        one_of((UNIFORM, RAW), multioutput=multioutput)
        return scores if multioutput == RAW else float(scores.mean())
    shares = numbers(multioutput, "multioutput")
    if len(shares) != len(scores) or len(scores) == 1:
        raise ValueError("multioutput must have a weight for each of several outputs.")
    return float(np.average(scores, weights=shares))
