"""Read the probabilities of classes, and the truth that goes with them."""

import warnings
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._classes import Labels, label_list, true_columns
from ._inputs import Array, array, as_float, indicators, is_table, same_shape

NARROW = (np.float16, np.float32)
ROW_SUMS = "ij->i"  # on short rows, several times as fast as `sum`
NOT_ONE = "The y_prob values do not sum to one. Make sure to pass probabilities."
UNORDERED = "labels do not ascend. The columns of y_proba are read as those of the sorted labels."


class Forecast(NamedTuple):
    true: Array  # the column of each row's class, or a table that marks it
    proba: Array  # of the second class, or a column for each
    eps: float  # of the dtype in which the probabilities came


def forecast(y_true: ArrayLike, y_proba: ArrayLike, labels: Labels) -> Forecast:
    name = "y_proba"
    y, given = array(y_true, "y_true"), array(y_proba, name)
    proba = as_float(given.ravel() if given.shape[1:] == (1,) else given, name)
    if is_table(y) and labels is None:
        proba = proba if is_table(proba) else np.column_stack([1 - proba, proba])
        same_shape(true := indicators(y, "y_true"), y_proba=proba)
    else:
        true = true_columns(y, _in_order(labels), proba, name)
    in_unit_interval(proba)
    eps = float(np.finfo(given.dtype if given.dtype in NARROW else np.float64).eps)
    if is_table(proba) and not np.allclose(np.einsum(ROW_SUMS, proba), 1, rtol=np.sqrt(eps)):
        warnings.warn(NOT_ONE)
    return Forecast(true, proba, eps)


def _in_order(labels: Labels) -> Labels:
    if labels is None:
        return None
    if not np.array_equal(ordered := np.sort(label_list(labels)), labels):
        warnings.warn(UNORDERED)
    return ordered


def in_unit_interval(proba: Array) -> None:
    low, high = proba.min(), proba.max()
    if not (low >= 0 and high <= 1):
        raise ValueError(
            "y_proba must lie between 0 and 1, with no NaN or infinity, "
            f"but runs from {low} to {high}."
        )
