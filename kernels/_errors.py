"""Mean errors of real predictions."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._inputs import Array
from ._outputs import UNIFORM, Multioutput, averaged, outputs

EPS = np.finfo(np.float64).eps


def squared(true: Array, predicted: Array) -> Any:
    return np.square(true - predicted)


def mean_squared_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: Multioutput = UNIFORM,
) -> Any:
    """The mean of the squared errors.

    >>> mean_squared_error([1, 2], [1, 4])
    2.0
    """
    return averaged(outputs(y_true, y_pred, sample_weight).mean(squared), multioutput)


def root_mean_squared_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: Multioutput = UNIFORM,
) -> Any:
    """The root of the mean squared error, taken for each output.

    >>> root_mean_squared_error([1, 2], [3, 4])
    2.0
    """
    return averaged(np.sqrt(outputs(y_true, y_pred, sample_weight).mean(squared)), multioutput)


def mean_absolute_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: Multioutput = UNIFORM,
) -> Any:
    """The mean size of the errors.

    >>> mean_absolute_error([1, 2], [1, 4])
    1.0
    """
    rows = outputs(y_true, y_pred, sample_weight)
    return averaged(rows.mean(lambda true, predicted: np.abs(true - predicted)), multioutput)


def mean_absolute_percentage_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: Multioutput = UNIFORM,
) -> Any:
    """The mean of each error over its truth, which is at least eps. It is no percentage.

    >>> mean_absolute_percentage_error([1, 2], [1, 4])
    0.5
    """

    def relative(true: Array, predicted: Array) -> Any:
        return np.abs(true - predicted) / np.maximum(np.abs(true), EPS)

    return averaged(outputs(y_true, y_pred, sample_weight).mean(relative), multioutput)


def mean_squared_log_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: Multioutput = UNIFORM,
) -> Any:
    """The mean squared error of log(1 + value).

    >>> mean_squared_log_error([1, 2], [1, 2])
    0.0
    """
    rows = outputs(y_true, y_pred, sample_weight)
    for name, values in (("y_true", rows.true), ("y_pred", rows.predicted)):
        if values.min() <= -1:
            raise ValueError(f"{name} must lie above -1, but holds {values.min()}.")
    return averaged(rows.mean(lambda *both: squared(*map(np.log1p, both))), multioutput)


def mean_pinball_loss(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    alpha: float = 0.5,
    multioutput: Multioutput = UNIFORM,
) -> Any:
    """The mean error, of which alpha counts where the prediction is low, and else 1 - alpha.

    >>> mean_pinball_loss([1, 2], [1, 4], alpha=0.75)
    0.25
    """
    if not 0 <= alpha <= 1:
        raise ValueError(f"alpha must lie between 0 and 1, not {alpha}.")

    def pinball(true: Array, predicted: Array) -> Any:
        gaps = true - predicted
        return np.maximum(float(alpha) * gaps, (float(alpha) - 1) * gaps)

    return averaged(outputs(y_true, y_pred, sample_weight).mean(pinball), multioutput)
