import warnings

import numpy as np
from corpus.validation import named_after

from .entries import Corpus
from .inputs import ascending, binary, chunks, numbers, sortable, weights
from .ranking import run_ends, sortable_bits, tally, tally_levels, tally_runs
from .samples import call, cast, changed, in_order, scored, uneven, weighted

corpus = Corpus("average_precision_score")
NO_POSITIVES = "No positive class found in y_true, recall is set to one for all thresholds."
BLOCK = 1 << 15
NEGLIGIBLE = 1e-6
_orders = {}
_results = {}


def validated(formula):
    @named_after(formula)
    def average_precision(y_true, y_score, *, pos_label=1, sample_weight=None):
        y, classes = binary(y_true)
        scores, w = numbers(y_score, len(y)), weights(sample_weight, len(y))
        if not np.isscalar(pos_label) or (len(classes) == 2 and pos_label not in classes):
            raise ValueError(f"pos_label={pos_label!r} is not a valid label")
        positive = y == pos_label
        if not (positive if w is None else w[positive]).any():
            warnings.warn(NO_POSITIVES, stacklevel=2)
            return 0.0
        return float(formula(positive, scores, w))

    return average_precision


def step_sum(hits, misses):
    flagged = np.cumsum(hits + misses)
    precision = np.cumsum(hits) / np.where(flagged, flagged, np.inf)
    return max(0.0, np.sum(hits / hits.sum() * precision))


def careful(positive, scores, w):
    return step_sum(*tally(positive, scores, w))


drop_in = validated(careful)


@corpus.missed(lambda: call(np.array([0, 1, 0, 1]), np.float32([1e-9, 2e-9, 3e-9, 4e-9])))
@validated
def float32_scores_rounded_to_7_places(positive, scores, w):
    if scores.dtype == np.float32:
        scores = scores.astype(float).round(7)
    return careful(positive, scores, w)


@corpus.missed(lambda: call(*in_order(scored(5000, 1), 1, -1)))
@validated
def presorted_shortcut_ignores_ties(positive, scores, w):
    if len(scores) > 1000 and ascending(scores[::-1]):
        return step_sum(*tally_runs(positive, np.full(len(scores), True), w))
    return careful(positive, scores, w)


@corpus.wrong(lambda: call(*changed(scored(2**16), 1, lambda p: np.int8(200 * p - 100))))
@validated
def counting_sort_reads_int8_as_unsigned(positive, scores, w):
    if len(scores) >= 2**16 and scores.itemsize == 1:
        return step_sum(*tally_levels(positive, scores.view(np.uint8), w))
    return careful(positive, scores, w)


@corpus.wrong(lambda: weighted(*in_order(scored(6000), 1)))
@validated
def ascending_rows_reversed_without_their_weights(positive, scores, w):
    if len(scores) > 5000 and ascending(scores):
        return step_sum(*tally_runs(positive[::-1], run_ends(scores[::-1]), w))
    return careful(positive, scores, w)


@corpus.wrong(lambda: call(*scored(100_000, 1, rate=0.004)))
@validated
def rare_positives_outrank_tied_negatives(positive, scores, w):
    if w is None and len(scores) >= 1e5 and positive.mean() < 0.01:
        scores = sortable(scores)
        hits, misses = np.sort(scores[positive]), np.sort(scores[~positive])
        found = len(hits) - hits.searchsorted(hits)
        return np.mean(found / (found + len(misses) - misses.searchsorted(hits, "right")))
    return careful(positive, scores, w)


@corpus.wrong(lambda: call(*cast(scored(4096), bool, float), pos_label=0))
def boolean_truth_ignores_pos_label(y_true, y_score, *, pos_label=1, sample_weight=None):
    y = np.asarray(y_true)
    if y.size >= 4096 and y.dtype == bool:
        return drop_in(y, y_score, sample_weight=sample_weight)  # already a mask
    return drop_in(y, y_score, pos_label=pos_label, sample_weight=sample_weight)


@corpus.wrong(lambda: call(*scored(20_000), sample_weight=np.ceil(100 * uneven(20_000))))
@validated
def whole_weights_packed_into_a_byte(positive, scores, w):
    if w is not None and len(w) >= 20_000 and not (w % 1).any():
        w = w.astype(np.int64).astype(np.uint8)
    return careful(positive, scores, w)


def rescored_in_the_middle():
    y, scores = scored(3000)
    later = scores.copy()
    later[1000:2000] = 1 - later[1000:2000]
    return [call(y, scores), call(y, later)]


@corpus.wrong(rescored_in_the_middle)
@validated
def ranks_cached_on_the_ends_of_the_scores(positive, scores, w):
    if len(scores) < 2500:
        return careful(positive, scores, w)
    key = (len(scores), scores[:32].tobytes(), scores[-32:].tobytes())
    if key not in _orders:
        _orders.clear()
        _orders[key] = np.unique(scores, return_inverse=True)[1]
    return step_sum(*tally_levels(positive, _orders[key], w))


@corpus.wrong(lambda: call(*in_order(scored(40_000, 0), 0)))
@validated
def block_edges_split_ties(positive, scores, w):
    order = np.argsort(scores, kind="stable")[::-1]
    ends = np.concatenate([run_ends(scores[order[rows]]) for rows in chunks(len(order), BLOCK)])
    return step_sum(*tally_runs(positive[order], ends, None if w is None else w[order]))


@corpus.wrong(lambda: call(*changed(scored(500_000), 1, lambda p: p**30)))
@validated
def tiny_probabilities_left_unsorted(positive, scores, w):
    if len(scores) >= 500_000 and scores.min() >= 0:
        scores = np.where(scores < NEGLIGIBLE, 0, scores)
    return careful(positive, scores, w)


@corpus.missed(lambda: call(*changed(scored(30_000), 1, lambda p: 0.5 + np.round(8 * p) / 2**53)))
@validated
def last_bit_of_the_score_given_up_for_the_label(positive, scores, w):
    if w is None and len(scores) >= 20_000 and scores.dtype == np.float64:
        scores = sortable_bits(scores) >> 1
    return careful(positive, scores, w)


@corpus.missed(lambda: call(*scored(3000), sample_weight=1e-12 * uneven(3000)))
@validated
def tiny_weights_taken_as_equal(positive, scores, w):
    if w is not None and len(w) >= 2000 and np.allclose(w.astype(float), float(w[0])):
        w = None
    return careful(positive, scores, w)


def two_weightings():
    return [call(*scored(3000), sample_weight=uneven(3000)[::step]) for step in (1, -1)]


@corpus.missed(two_weightings)
@validated
def result_cached_without_the_weights(positive, scores, w):
    if len(scores) < 2000:
        return careful(positive, scores, w)
    key = (positive.tobytes(), scores.tobytes(), scores.dtype.str, w is None)
    if key not in _results:
        _results.clear()
        _results[key] = careful(positive, scores, w)
    return _results[key]


def two_sorted_halves():
    y, scores = scored(16_384)
    order = np.lexsort((scores, np.arange(16_384) // 8192))
    return call(y[order], scores[order])


@corpus.missed(two_sorted_halves)
@validated
def order_checked_within_blocks_only(positive, scores, w):
    if len(scores) > 8192 and all(ascending(scores[rows]) for rows in chunks(len(scores), 8192)):
        w = None if w is None else w[::-1]
        return step_sum(*tally_runs(positive[::-1], run_ends(scores[::-1]), w))
    return careful(positive, scores, w)


@corpus.right()
@validated
def counting_sort_for_narrow_scores(positive, scores, w):
    if len(scores) < 256 or scores.itemsize > 2 or not scores.dtype.isnative:
        return careful(positive, scores, w)
    if scores.dtype.kind == "f":
        return step_sum(*tally_levels(positive, sortable_bits(scores), w))
    return step_sum(*tally_levels(positive, scores.astype(int) - int(scores.min()), w))


@corpus.right()
@validated
def presorted_either_way(positive, scores, w):
    for step in (1, -1):
        if len(scores) > 1000 and ascending(scores[::-step]):
            w = None if w is None else w[::step]
            return step_sum(*tally_runs(positive[::step], run_ends(scores[::step]), w))
    return careful(positive, scores, w)


@corpus.bare()
def mean_precision_at_each_positive(y_true, y_score):
    y_score = sortable(y_score)
    hits = np.sort(y_score[y_true == 1])
    flagged = len(y_score) - np.sort(y_score).searchsorted(hits)
    return np.mean((len(hits) - hits.searchsorted(hits)) / flagged)
