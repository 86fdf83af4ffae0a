import numpy as np
from scipy.optimize import isotonic_regression

from .entries import Corpus
from .validation import calibrator

corpus = Corpus("isotonic_calibration")


def pooled(y, scores, w):
    knots, level = np.unique(scores, return_inverse=True)
    total = np.bincount(level, w)
    return knots, np.bincount(level, y * w) / total, total


def fitted(y, scores, w):
    knots, rates, total = pooled(y, scores, w)
    return knots, isotonic_regression(rates, weights=total).x


@corpus.right()
@calibrator
def scipy_and_interp(y, scores, w):
    knots, levels = fitted(y, scores, w)
    return lambda new: np.interp(new, knots, levels)


@corpus.bare(budget="quick")
@calibrator
def stack_of_running_means(y, scores, w):
    knots, rates, total = pooled(y, scores, w)
    blocks = []
    for rate, weight in zip(rates.tolist(), total.tolist(), strict=True):
        count = 1
        while blocks and blocks[-1][0] > rate:
            other, other_weight, other_count = blocks.pop()
            rate = (rate * weight + other * other_weight) / (weight + other_weight)
            weight, count = weight + other_weight, count + other_count
        blocks.append((rate, weight, count))
    levels, _, counts = zip(*blocks, strict=True)
    return lambda new: np.interp(new, knots, np.repeat(levels, counts))


@corpus.wrong("values.tied_scores")
@calibrator
def ties_not_pooled(y, scores, w):
    order = np.argsort(scores, kind="stable")
    levels = isotonic_regression(y[order], weights=w[order]).x
    return lambda new: np.interp(new, scores[order], levels)


@corpus.wrong("values.tied_scores")
@calibrator
def pooled_ties_lose_their_weight(y, scores, w):
    knots, rates, _ = pooled(y, scores, w)
    return lambda new: np.interp(new, knots, isotonic_regression(rates).x)


@corpus.wrong("values.distinct_scores")
@calibrator
def step_function(y, scores, w):
    knots, levels = fitted(y, scores, w)
    return lambda new: levels[np.maximum(np.searchsorted(knots, new, "right") - 1, 0)]


@corpus.wrong("values.distinct_scores")
@calibrator
def zero_and_one_outside(y, scores, w):
    knots, levels = fitted(y, scores, w)
    return lambda new: np.interp(new, knots, levels, left=0, right=1)


@corpus.wrong("extremes.large_inputs")
@calibrator
def binned_when_large(y, scores, w):
    knots, levels = fitted(y, scores.round(4) if len(y) > 50_000 else scores, w)
    return lambda new: np.interp(new, knots, levels)


@corpus.wrong("interface.read_at_integers")
@calibrator
def answer_in_the_type_of_the_query(y, scores, w):
    knots, levels = fitted(y, scores, w)
    return lambda new: np.interp(new, knots, levels).astype(np.asarray(new).dtype)


LAST_FIT = {}


@corpus.wrong("interface.repeated_calls", "keeps state")
@calibrator
def maps_share_one_fit(y, scores, w):
    LAST_FIT["xp"], LAST_FIT["fp"] = fitted(y, scores, w)
    return lambda new: np.interp(new, **LAST_FIT)
