"""Which rows of binary truth are positive, and the weight of each class at each score."""

from functools import lru_cache

import numpy as np

from ..model.case import WEIGHTS, Array, Case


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
    # Only for speed: numpy sorts wider types faster, and float32 holds every float16.
    if scores.itemsize < 4:
        scores = scores.astype(np.float32)
    order = np.argsort(scores)
    scores, positive, weights = scores[order], positive[order], weights[order]
    level = np.append(0, scores[1:] != scores[:-1]).cumsum()
    distinct = scores[np.append(True, level[1:] != level[:-1])]
    return distinct, np.bincount(level, weights * positive), np.bincount(level, weights * ~positive)
