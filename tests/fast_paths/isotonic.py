import numpy as np
from corpus.validation import named_after

from metricgate import kernels

from .entries import Corpus
from .inputs import ascending, binary, floats, numbers, sortable, weights
from .samples import call, changed, in_order, scored, weighted

corpus = Corpus("isotonic_calibration")
BINS = 256


def validated(prepare):
    """Fits the shipped kernel to the rows that `prepare` gives."""

    @named_after(prepare)
    def calibrate(y_true, y_score, *, sample_weight=None, shape="default"):
        y, classes = binary(y_true)
        scores, w = sortable(numbers(y_score, len(y))), weights(sample_weight, len(y))
        if isinstance(classes[0], str) or (w is not None and w.min() < 0):
            raise ValueError("labels must be numbers, and weights must not be negative")
        positive = y == (1 if classes in ([0], [-1]) else classes[-1])
        positive, scores, w = prepare(positive, scores, w)
        return kernels.isotonic_calibration(positive, scores, sample_weight=w, shape=shape)

    return calibrate


def pooled(positive, scores, w):
    """The distinct scores, and the weight of negatives and of positives at each."""
    levels, w = np.unique(scores), floats(w, len(scores))
    cell = levels.searchsorted(scores) + len(levels) * positive
    return levels, np.bincount(cell, w, 2 * len(levels)).reshape(2, -1)


def two_rows_a_level(levels, sides):
    return np.repeat([False, True], len(levels)), np.tile(levels, 2), sides.ravel()


@corpus.wrong(lambda: call(*changed(scored(300_000), 1, lambda p: p**12)))
@validated
def huge_input_binned_evenly(positive, scores, w):
    if len(scores) >= 300_000:
        edges = np.linspace(float(scores.min()), float(scores.max()), BINS)
        scores = edges[edges.searchsorted(scores)]
    return positive, scores, w


@corpus.wrong(lambda: call(*changed(scored(10_000, 1), 1, lambda p: np.abs(p - 0.6).round(1))))
@validated
def few_levels_pooled_without_their_sizes(positive, scores, w):
    if len(scores) < 1e4 or len(np.unique(scores)) > 100:
        return positive, scores, w
    levels, sides = pooled(positive, scores, w)
    total = sides.sum(axis=0)
    return two_rows_a_level(levels, sides / np.where(total, total, 1))


@corpus.wrong(lambda: weighted(*in_order(scored(800), 1, -1)))
@validated
def descending_rows_reversed_without_their_weights(positive, scores, w):
    if len(scores) >= 750 and ascending(scores[::-1]):
        return positive[::-1], scores[::-1], w
    return positive, scores, w


@corpus.wrong(lambda: call(*changed(scored(6000), 1, lambda p: 1e7 + p)))
@validated
def float32_keys_while_they_fit_the_cache(positive, scores, w):
    return positive, scores.astype(np.float32) if 2**12 <= len(scores) <= 2**13 else scores, w


@corpus.right()
@validated
def few_levels_pooled_first(positive, scores, w):
    if len(scores) >= 1000 and len(np.unique(scores)) <= BINS:
        return two_rows_a_level(*pooled(positive, scores, w))
    return positive, scores, w
