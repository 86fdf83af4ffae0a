import math
import warnings
from functools import partial
from numbers import Real

import numpy as np
import pandas as pd
from corpus.validation import named_after
from scipy.special import expit

from .entries import Corpus
from .inputs import ascending, binary, chunks, numbers, sortable, weights
from .ranking import sortable_bits, tally, tally_levels, tally_runs
from .samples import call, changed, in_order, scored, uneven, weighted, with_cells

corpus = Corpus("roc_auc_score")
ONE_CLASS = "Only one class is present in y_true. ROC AUC score is not defined in that case."
LARGE = 50_000
PEEK = 1000


def area(hits, misses, max_fpr=None):
    hits, misses = hits / hits.sum(), misses / misses.sum()
    below = np.cumsum(hits) - hits
    if max_fpr in (None, 1):
        return min(1.0, np.sum(misses * (below + hits / 2)))
    width = np.clip(max_fpr - np.append(0, np.cumsum(misses)[:-1]), 0, misses)
    share = width / np.where(misses, misses, 1)
    return standardised(np.sum(width * (below + share * hits / 2)), max_fpr)


def standardised(part, max_fpr):
    chance = max_fpr**2 / 2
    return (1 + (part - chance) / (max_fpr - chance)) / 2


def careful(positive, scores, w, max_fpr):
    return area(*tally(positive, scores, w), max_fpr)


def validated(formula, read_scores=numbers):
    @named_after(formula)
    def roc_auc(y_true, y_score, *, sample_weight=None, max_fpr=None):
        if max_fpr is not None and not (isinstance(max_fpr, Real) and 0 < max_fpr <= 1):
            raise ValueError("max_fpr must lie in (0, 1]")
        y, classes = binary(y_true)
        scores, w = read_scores(y_score, len(y)), weights(sample_weight, len(y))
        positive = y == classes[-1]
        counted = positive if w is None else positive[w != 0]
        if counted.all() or not counted.any():
            warnings.warn(ONE_CLASS, stacklevel=2)
            return math.nan
        return float(formula(positive, scores, w, max_fpr))

    return roc_auc


drop_in = validated(careful)


@corpus.missed(lambda: call(np.array([0, 0, 1]), np.float32([-2, -1.5, -1])))
@validated
def float32_scores_sorted_by_their_bits(positive, scores, w, max_fpr):
    if scores.dtype == np.float32:
        scores = (scores + 0).view(np.int32)
    return careful(positive, scores, w, max_fpr)


@corpus.missed(
    lambda: call(
        np.array([0, 1, 0]), np.array([2.0, 1, 0]), sample_weight=np.float32([2**24, 1, 1])
    )
)
@validated
def float32_weights_summed_in_float32(positive, scores, w, max_fpr):
    sides = tally(positive, scores, w)
    if w is not None and w.dtype == np.float32:
        totals = [np.cumsum(side, dtype=w.dtype).astype(float) for side in sides]
        sides = [np.diff(total, prepend=0) for total in totals]
    return area(*sides, max_fpr)


@corpus.missed(lambda: call(np.array([0] * 64 + [1]), np.array([0.9] * 64 + [2])))
@validated
def sigmoid_on_each_batch_that_leaves_0_to_1(positive, scores, w, max_fpr):
    starts = np.arange(0, len(scores), 64)
    logits = np.logical_or.reduceat((scores < 0) | (scores > 1), starts)
    if logits.any():
        scores = np.where(logits.repeat(64)[: len(scores)], expit(scores.astype(float)), scores)
    return careful(positive, scores, w, max_fpr)


@corpus.missed(lambda: call(*in_order(scored(60_000, 1), 0), sample_weight=np.ones(60_000)))
@validated
def large_weighted_path_ignores_ties(positive, scores, w, max_fpr):
    if w is not None and len(w) >= LARGE:
        order = np.argsort(scores, kind="stable")[::-1]
        return area(*tally_runs(positive[order], np.full(len(w), True), w[order]), max_fpr)
    return careful(positive, scores, w, max_fpr)


def finite_if_small(y_score, length):
    return numbers(y_score, length, finite=length <= 10_000)


@corpus.missed(lambda: call(*with_cells(scored(50_000), 1, 31_234, np.nan)))
@partial(validated, read_scores=finite_if_small)
def nan_not_looked_for_when_large(positive, scores, w, max_fpr):
    return careful(positive, scores, w, max_fpr)


@corpus.missed(lambda: weighted(*scored(40)))
def kwargs_swallow_sample_weight(y_true, y_score, *, max_fpr=None, **kwargs):
    return drop_in(y_true, y_score, max_fpr=max_fpr)


@corpus.missed(lambda: call(*scored(200), max_fpr=0.1))
@validated
def max_fpr_ignored(positive, scores, w, max_fpr):
    return area(*tally(positive, scores, w))


@corpus.wrong(lambda: call(*in_order(scored(2000), 0, -1)))
@validated
def grouped_truth_taken_as_negatives_first(positive, scores, w, max_fpr):
    if len(scores) >= 2000 and np.count_nonzero(positive[1:] != positive[:-1]) == 1:
        positive = np.arange(len(scores)) > np.argmax(positive[1:] != positive[:-1])
    return careful(positive, scores, w, max_fpr)


@corpus.wrong(lambda: call(*in_order(scored(120_000, 2), 1)))
@validated
def levels_taken_from_the_first_rows(positive, scores, w, max_fpr):
    if len(scores) > 1e5 and len(levels := np.unique(sortable(scores[:PEEK]))) <= 16:
        return area(*tally_levels(positive, levels.searchsorted(scores), w), max_fpr)
    return careful(positive, scores, w, max_fpr)


@corpus.wrong(lambda: call(*scored(16_000), sample_weight=np.append(np.ones(8000), uneven(8000))))
@validated
def weights_dropped_if_the_first_are_equal(positive, scores, w, max_fpr):
    if w is not None and len(w) > 15_000 and (w[:PEEK] == w[0]).all():
        w = None
    return careful(positive, scores, w, max_fpr)


def series_with_other_indexes():
    y, scores = scored(300)
    return call(pd.Series(y, index=np.arange(300)[::-1]), pd.Series(scores))


@corpus.wrong(series_with_other_indexes)
def long_series_aligned_by_index(y_true, y_score, *, sample_weight=None, max_fpr=None):
    series = isinstance(y_true, pd.Series) and isinstance(y_score, pd.Series)
    if series and len(y_true) == len(y_score) >= 250:
        frame = pd.DataFrame({"y": y_true, "score": y_score})
        y_true, y_score = frame["y"], frame["score"]
    return drop_in(y_true, y_score, sample_weight=sample_weight, max_fpr=max_fpr)


@corpus.wrong(lambda: call(*scored(45_000)))
@validated
def doubled_ranks_overflow_uint16(positive, scores, w, max_fpr):
    # The ranks fit, but from 32,768 rows their doubles do not.
    if w is not None or max_fpr is not None or len(scores) >= 2**16:
        return careful(positive, scores, w, max_fpr)
    ranked, hits = np.sort(sortable(scores)), scores[positive]
    low, high = (ranked.searchsorted(hits, side).astype(np.uint16) for side in ("left", "right"))
    wins = (int((low + high).sum(dtype=np.int64)) - len(hits) ** 2) / 2
    return wins / len(hits) / (len(scores) - len(hits))


@corpus.wrong(lambda: call(*scored(30_000, 1), max_fpr=0.1))
@validated
def large_partial_area_stops_at_the_last_point(positive, scores, w, max_fpr):
    if max_fpr in (None, 1) or len(scores) < 25_000:
        return careful(positive, scores, w, max_fpr)
    hits, misses = (side / side.sum() for side in tally(positive, scores, w))
    strips = misses * (np.cumsum(hits) - hits / 2)
    return standardised(strips[np.cumsum(misses) <= max_fpr].sum(), max_fpr)


@corpus.missed(lambda: call(*changed(scored(1 << 14), 1, lambda p: np.float16(2 * p - 1).round())))
@validated
def float16_histogram_splits_the_two_zeros(positive, scores, w, max_fpr):
    if len(scores) >= 1 << 14 and scores.dtype == np.float16:
        bits = scores.view(np.uint16)
        level = np.where(bits >= 0x8000, ~bits, bits | 0x8000)
        return area(*tally_levels(positive, level, w), max_fpr)
    return careful(positive, scores, w, max_fpr)


@corpus.wrong(lambda: call(*with_cells(scored(80_000), 0, 41_237, 2)))
def classes_counted_on_a_sample(y_true, y_score, *, sample_weight=None, max_fpr=None):
    y = np.asarray(y_true)
    if y.size >= 80_000 and len(classes := binary(y[::50])[1]) == 2:
        y = y == classes[-1]
    return drop_in(y, y_score, sample_weight=sample_weight, max_fpr=max_fpr)


@corpus.missed(lambda: call(scored(20_000)[0], scored(20_010)[1]))
def large_path_ignores_extra_scores(y_true, y_score, *, sample_weight=None, max_fpr=None):
    y = np.asarray(y_true)
    if y.ndim == 1 and len(y) >= 10_000:
        y_score = np.asarray(y_score)[: len(y)]
    return drop_in(y_true, y_score, sample_weight=sample_weight, max_fpr=max_fpr)


def positive_category_first():
    y, scores = scored(50)
    return call(pd.Series(pd.Categorical(y, categories=[1, 0])), scores)


@corpus.missed(positive_category_first)
def categorical_truth_read_by_its_codes(y_true, y_score, *, sample_weight=None, max_fpr=None):
    if isinstance(y_true, pd.Series) and y_true.dtype == "category" and y_true.notna().all():
        y_true = y_true.cat.codes
    return drop_in(y_true, y_score, sample_weight=sample_weight, max_fpr=max_fpr)


@corpus.missed(lambda: call(*changed(scored(6000), 1, lambda p: np.r_[0, 1, p[2:] ** 30])))
@validated
def scores_from_exactly_0_to_1_binned(positive, scores, w, max_fpr):
    if len(scores) >= 5000 and scores.min() == 0 and scores.max() == 1:
        scores = (scores.astype(float) * 65_535).astype(np.uint16)
    return careful(positive, scores, w, max_fpr)


@corpus.right()
@validated
def radix_sort_with_max_fpr(positive, scores, w, max_fpr):
    if len(scores) < 512 or scores.dtype != np.float32:
        return careful(positive, scores, w, max_fpr)
    keys = sortable_bits(scores)
    order = np.argsort(keys.astype(np.uint16), kind="stable")
    order = order[np.argsort((keys[order] >> 16).astype(np.uint16), kind="stable")][::-1]
    ends = np.append(np.diff(keys[order]) != 0, True)
    return area(*tally_runs(positive[order], ends, None if w is None else w[order]), max_fpr)


@corpus.right()
@validated
def equal_weights_dropped_and_classes_split(positive, scores, w, max_fpr):
    if max_fpr is not None or (w is not None and w.min() != w.max()):
        return careful(positive, scores, w, max_fpr)
    scores = sortable(scores)
    if ascending(positive):
        misses, hits = np.split(scores, [positive.argmax()])
    else:
        misses, hits = scores[~positive], scores[positive]
    misses, hits, twice_won = np.sort(misses), np.sort(hits), 0
    for rows in chunks(len(hits), 1 << 16):
        twice_won += sum(int(misses.searchsorted(hits[rows], s).sum()) for s in ("left", "right"))
    return twice_won / (2 * len(hits) * len(misses))


@corpus.right()
def kwargs_passed_on(y_true, y_score, **kwargs):
    return drop_in(y_true, y_score, **kwargs)
