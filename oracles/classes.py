"""Which rows of binary truth are positive, and the weight of each class at each score."""

from functools import lru_cache

import numpy as np

from ..model.case import WEIGHTS, Array, Case

FEW_SCORES = 2000


@lru_cache(maxsize=4)
def label_one(case: Case) -> Array:
    """The positive rows, where 1 is the positive label unless another is named."""
    named = case.options.get("pos_label")
    return np.asarray(case.y_true == (1 if named is None else named))


@lru_cache(maxsize=4)
def greater_label(case: Case) -> Array:
    """The positive rows, where the greater label is the positive one, but a lone 0 or -1 is not."""
    if case.options.get("pos_label") is not None:
        return label_one(case)
    y = case.y_true
    greatest = y.max() if y.dtype.kind in "biuf" else max(y.tolist())
    positive = np.asarray(y == greatest)
    return ~positive if greatest in (0, -1) and positive.all() else positive


def class_weights(positive: Array, case: Case) -> tuple[float, float]:
    """Of the positives and of the negatives."""
    weights = case.weights
    return float((weights * positive).sum()), float((weights * ~positive).sum())


def pooled_by_score(positive: Array, case: Case) -> tuple[Array, Array, Array]:
    """Each distinct score that has weight, ascending, with its positive and negative weight."""
    scores, weights = case.y_pred, case.weights
    if WEIGHTS in case.arrays and not weights.all():
        scores, positive, weights = (rows[weights != 0] for rows in (scores, positive, weights))
    # Only for speed: numpy compares wider types faster, and float32 holds every float16.
    if scores.itemsize < 4:
        scores = scores.astype(np.float32)
    order = score_order(scores)
    scores, positive = scores[order], positive[order]
    weights = weights[order] if WEIGHTS in case.arrays else weights
    return pooled(scores, weights * positive, weights * ~positive)


def score_order(scores: Array) -> Array:
    """As np.argsort, which is slower, above all where most scores are equal."""
    if len(scores) < FEW_SCORES:
        return np.argsort(scores)
    # A plain sort of each score's leading bits, with its row in the last ones, does nearly all.
    bits, last = scores.astype(np.float64).view(np.int64), 2 ** len(scores).bit_length() - 1
    bits ^= bits >> 63 & 2**63 - 1
    order = np.sort(bits & ~last | np.arange(len(scores))) & last
    ranked = scores[order]
    is_sorted = (ranked[1:] >= ranked[:-1]).all()
    return np.asarray(order if is_sorted else order[np.argsort(ranked)])


def pooled(scores: Array, hits: Array, misses: Array) -> tuple[Array, Array, Array]:
    """The distinct ones of ascending scores, each with the sums of its rows."""
    is_first = np.ones(len(scores), dtype=bool)
    is_first[1:] = scores[1:] != scores[:-1]
    if is_first.all():
        return scores, hits, misses
    starts = np.flatnonzero(is_first)
    return scores[starts], np.add.reduceat(hits, starts), np.add.reduceat(misses, starts)
