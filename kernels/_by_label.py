"""Average a score of binary truth over the columns of a table, or over its rows."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._classes import Labels, true_columns
from ._inputs import Array, array, indicators, ranks, same_shape

LABEL_AVERAGES = ("macro", "weighted", "micro", "samples", None)
Score = Callable[[Array, Array, Array | None], float]  # of positives, scores and weights


def multilabel(y_true: ArrayLike, y_score: ArrayLike) -> tuple[Array, Array]:
    positive, scores = indicators(y_true, "y_true"), ranks(y_score, "y_score", array)
    same_shape(positive, y_score=scores)
    return positive, scores


def multiclass(y_true: ArrayLike, y_score: ArrayLike, labels: Labels) -> tuple[Array, Array]:
    """Each class against the rest."""
    scores = ranks(y_score, "y_score", array)
    columns = true_columns(y_true, labels, scores, "y_score")
    return np.equal.outer(np.arange(scores.shape[1]), columns).T, scores


def by_label(
    score: Score, positive: Array, scores: Array, weight: Array | None, average: str | None
) -> Any:
    if average == "micro":
        of_cells = None if weight is None else weight.repeat(scores.shape[1])
        return score(positive.ravel(), scores.ravel(), of_cells)
    if average == "samples":
        return _label_mean([score(*row, None) for row in zip(positive, scores)], weight)
    each = [score(*label, weight) for label in zip(positive.T, scores.T)]
    if average != "weighted":
        return _label_mean(each, None) if average else np.array(each)
    support = positive.sum(axis=0) if weight is None else weight @ positive
    return _label_mean(each, support) if support.sum() else 0.0


def _label_mean(each: list[float], shares: Array | None) -> float:
    """A NaN that has no share does not count."""
    if shares is None:
        return float(np.mean(each))
    return float(np.average(np.extract(shares, each), weights=np.extract(shares, shares)))
