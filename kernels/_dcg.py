"""Discounted cumulative gain, with a row of items for each query."""

import math
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from ._inputs import BOOLEANS, Array, finite, is_table, matrix, one_of, ranks, same_shape
from ._mean import mean_loss


def dcg_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    k: int | None = None,
    log_base: float = 2,
    sample_weight: ArrayLike | None = None,
    ignore_ties: bool = False,
) -> float:
    """The sum, over the top `k` items, of relevance over the logarithm of the place plus 1.

    Tied items share their mean relevance, unless `ignore_ties` says that there are none.

    >>> dcg_score([[0, 4, 2]], [[0.5, 0.9, 0.1]])
    5.0
    """
    if not 0 < log_base < np.inf:
        raise ValueError(f"log_base must be a finite number above 0, not {log_base}.")
    relevance, scores, discounts = _queries(y_true, y_score, k, ignore_ties)

    def gain(relevance: Array, scores: Array) -> Array:
        return np.asarray(_by_score(relevance, scores, ignore_ties) @ discounts)

    return mean_loss(gain, relevance, scores, sample_weight) * math.log2(log_base)


def ndcg_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    k: int | None = None,
    sample_weight: ArrayLike | None = None,
    ignore_ties: bool = False,
) -> float:
    """The gain of each row over that of its best order, or 0 if nothing in it is relevant.

    >>> ndcg_score([[0, 0, 2]], [[0.5, 0.9, 0.1]])
    0.5
    """
    relevance, scores, discounts = _queries(y_true, y_score, k, ignore_ties)
    if relevance.min() < 0:
        raise ValueError(f"y_true must not be negative, but holds {relevance.min()}.")

    def normalized(relevance: Array, scores: Array) -> Array:
        gain = _by_score(relevance, scores, ignore_ties) @ discounts
        best = np.sort(relevance) @ discounts
        return np.asarray(gain / np.where(best, best, np.inf))

    return mean_loss(normalized, relevance, scores, sample_weight)


def _queries(
    y_true: ArrayLike, y_score: ArrayLike, k: int | None, ignore_ties: bool
) -> tuple[Array, Array, Array]:
    """The relevances, the scores, and the discount of each place from the last to the first."""
    one_of(BOOLEANS, ignore_ties=ignore_ties)
    if not (k is None or (isinstance(k, Integral) and k >= 1)):
        raise ValueError(f"k must be a whole number of 1 or more, not {k!r}.")
    relevance = finite(matrix(y_true, "y_true"), "y_true")
    scores = ranks(y_score, "y_score", matrix)
    same_shape(relevance, y_score=scores)
    if not is_table(scores):
        raise ValueError("y_true must have two items or more in each row.")
    places = np.arange(scores.shape[1], 0, -1)
    return relevance, scores, (places <= (k or np.inf)) / np.log2(places + 1)


def _by_score(relevance: Array, scores: Array, ignore_ties: bool) -> Array:
    """The relevances of each row, from its lowest score up."""
    order = np.argsort(scores)
    gains = np.take_along_axis(relevance, order, axis=1)
    if ignore_ties:
        return gains
    ranked = np.take_along_axis(scores, order, axis=1)
    starts = np.flatnonzero(np.insert(ranked[:, 1:] != ranked[:, :-1], 0, True, axis=1))
    sizes = np.diff(starts, append=gains.size)
    return (np.add.reduceat(gains.ravel(), starts) / sizes).repeat(sizes).reshape(gains.shape)
