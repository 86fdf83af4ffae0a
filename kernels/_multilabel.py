"""Read and count labels that are given as a column of 0 and 1 for each."""

import numpy as np
from numpy.typing import ArrayLike

from ._classes import Labels, Totals, label_list
from ._inputs import Array, indicators, same_shape


def both_tables(y_true: ArrayLike, y_pred: ArrayLike, labels: Labels = None) -> tuple[Array, Array]:
    true, predicted = indicators(y_true, "y_true"), indicators(y_pred, "y_pred")
    same_shape(true, y_pred=predicted)
    if labels is None:
        return true, predicted
    asked = label_list(labels)
    if not set(asked.tolist()) <= set(range(true.shape[1])):
        raise ValueError("For multilabel input, labels must be numbers of columns, from 0.")
    return true[:, asked.astype(int)], predicted[:, asked.astype(int)]


def column_totals(true: Array, predicted: Array, weight: Array | None) -> Totals:
    sides = true & predicted, predicted, true
    return Totals(*(side.sum(axis=0) if weight is None else weight @ side for side in sides))


def row_totals(true: Array, predicted: Array, weight: Array) -> Totals:
    """As in scikit-learn, a row of no weight has no labels."""
    return Totals(*np.multiply(column_totals(true.T, predicted.T, None), weight != 0))
