"""The checked input of a learning curve. It is never sorted: a silent repair would hide a leak."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .._inputs import Array, as_float, column, non_negative_weights, numbers, same_length


class History(NamedTuple):
    labels: Array  # 0, 1, or NaN where unjudged
    scores: Array
    weight: Array

    def part(self, rows: slice | Array) -> "History":
        return History(self.labels[rows], self.scores[rows], self.weight[rows])

    def is_counted(self) -> Array:
        """Which rows the metrics and fits see: those with a label and some weight."""
        return np.asarray(~np.isnan(self.labels) & (self.weight > 0))

    def counted(self) -> "History":
        return self.part(self.is_counted())

    def positive(self) -> Array:
        return np.asarray(self.labels == 1)


def checked_history(
    y_true: ArrayLike, y_score: ArrayLike, sample_weight: ArrayLike | None
) -> History:
    name = "y_true"
    labels = as_float(column(y_true, name), name)
    others = labels[~(np.isin(labels, (0, 1)) | np.isnan(labels))]
    if others.size:
        raise ValueError(f"{name} must be 0, 1, or NaN for an unjudged row, but holds {others[0]}.")
    scores = numbers(y_score, "y_score")
    same_length(labels, y_score=scores)
    return History(labels, scores, non_negative_weights(sample_weight, labels))


def checked_times(times: ArrayLike, history: History) -> Array:
    name = "times"
    moments = column(times, name)
    same_length(history.labels, times=moments)
    if any(isinstance(moment, str) for moment in moments[:1]):
        raise ValueError(f"{name} must be numbers or dates, since text does not sort by time.")
    try:
        # Written so that a missing time, which compares false, is refused too.
        late = np.flatnonzero(~(moments[1:] >= moments[:-1]))
    except TypeError:
        raise ValueError(f"{name} must be numbers or dates of one kind, none missing.") from None
    if late.size:
        row = late[0] + 1
        raise ValueError(
            f"{name} must not go backwards or be missing, but row {row} (counting from 0) has "
            f"{moments[row]} after {moments[row - 1]}. Put the history in time order."
        )
    return moments


def checked_entities(entities: ArrayLike, history: History) -> Array:
    ids = column(entities, "entities")
    same_length(history.labels, entities=ids)
    return ids
