import math
import warnings
from collections import Counter

import numpy as np
from scipy.stats import rankdata

from .entries import Corpus
from .validation import binary, named_after, vector, weights

corpus = Corpus("average_precision_score")
NO_POSITIVES = "No positive class found in y_true, recall is set to one for all thresholds."


def validated(formula):
    @named_after(formula)
    def average_precision(y_true, y_score, pos_label=1, sample_weight=None):
        y, classes = binary(y_true)
        scores, w = vector(y_score, len(y)), weights(sample_weight, len(y))
        if len(classes) == 2 and pos_label not in classes:
            raise ValueError("pos_label is not a label")
        if not w[y == pos_label].any():
            warnings.warn(NO_POSITIVES, stacklevel=2)
            return 0.0
        return formula((y == pos_label)[w != 0].astype(int), scores[w != 0], w[w != 0])

    return average_precision


def curve(y, scores, w=1.0):
    order = np.argsort(scores)[::-1]
    ranked = scores[order]
    last = np.append(ranked[1:] != ranked[:-1], True)
    tp, fp = np.cumsum((y * w)[order])[last], np.cumsum(((1 - y) * w)[order])[last]
    return tp / (tp + fp), tp / tp[-1]


def step_sum(y, scores, w=1.0):
    precision, recall = curve(y, scores, w)
    return float(np.sum(np.diff(recall, prepend=0) * precision))


def precision_at_hits(hits):
    return float((np.cumsum(hits) / np.arange(1, len(hits) + 1))[hits == 1].mean())


argsort_and_cumsum = corpus.right()(validated(step_sum))


@corpus.right()
@validated
def bincount_from_the_bottom(y, scores, w):
    level = np.unique(scores, return_inverse=True)[1]
    hits, rows = np.bincount(level, y * w), np.bincount(level, w)
    precision = hits[::-1].cumsum() / rows[::-1].cumsum()
    return math.fsum(hits[::-1] * precision) / math.fsum(hits)


@corpus.bare()
def mean_ratio_of_ranks(y_true, y_score):
    hits = -y_score[y_true == 1]
    return np.mean(rankdata(hits, "max") / rankdata(-y_score, "max")[y_true == 1])


@corpus.bare()
def python_loop(y_true, y_score):
    rows, hits = Counter(y_score.tolist()), Counter(y_score[y_true == 1].tolist())
    positives, tp, seen, area = hits.total(), 0, 0, 0.0
    for score in sorted(rows, reverse=True):
        seen += rows[score]
        if score in hits:
            tp += hits[score]
            area += hits[score] / positives * tp / seen
    return area


@corpus.bare(float32=True, budget="quick")
def single_precision(y_true, y_score):
    precision, recall = curve(y_true.astype(int), y_score.astype(np.float32))
    return np.diff(recall.astype(np.float32), prepend=np.float32(0)) @ precision.astype(np.float32)


@corpus.wrong("values.tied_scores", "row order")
def ties_by_row_order(y_true, y_score):
    return precision_at_hits(y_true[np.argsort(-y_score, kind="stable")])


@corpus.wrong("values.tied_scores", "by their labels")
def ties_with_positives_first(y_true, y_score):
    ranked = sorted(zip(y_score, y_true, strict=True), reverse=True)
    return precision_at_hits(np.array([label for _, label in ranked]))


@corpus.wrong("values.tied_scores", "by their labels")
def ties_with_negatives_first(y_true, y_score):
    return precision_at_hits(y_true[np.lexsort((y_true, -y_score))])


@corpus.wrong("values.tied_scores")
def ties_broken_by_noise(y_true, y_score):
    return step_sum(y_true, y_score + 1e-12 * np.random.default_rng(0).random(len(y_score)))


@corpus.wrong("values.distinct_scores", "trapezoid")
def trapezoid(y_true, y_score):
    precision, recall = curve(y_true, y_score)
    precision, recall = np.append(1, precision), np.append(0, recall)
    return np.sum(np.diff(recall) * (precision[1:] + precision[:-1]) / 2)


@corpus.wrong("values.distinct_scores", "interpolated")
def pascal_voc_envelope(y_true, y_score):
    precision, recall = curve(y_true, y_score)
    return np.diff(recall, prepend=0) @ np.maximum.accumulate(precision[::-1])[::-1]


@corpus.wrong("values.distinct_scores", "low scores")
def ascending_sort(y_true, y_score):
    return precision_at_hits(y_true[np.argsort(y_score)])


@corpus.wrong("values.distinct_scores")
def epsilon_in_the_denominator(y_true, y_score):
    positives = y_true.sum()
    return step_sum(y_true, y_score) * positives / (positives + 1e-12)


@corpus.wrong("values.distinct_scores")
def top_thousand_only(y_true, y_score):
    top = np.argsort(y_score)[-1000:]
    return step_sum(y_true[top], y_score[top])


@corpus.wrong("values.any_real_scores", "clipped")
def scores_clipped(y_true, y_score):
    return step_sum(y_true, np.clip(y_score, 0, 1))


@corpus.wrong("interface.other_labels", "every label but 0")
def truthy_labels(y_true, y_score):
    return step_sum(np.asarray(y_true, dtype=bool).astype(int), y_score)


@corpus.wrong("interface.other_labels", "greater label")
def greater_label_positive(y_true, y_score):
    return step_sum((y_true == y_true.max()).astype(int), y_score)


@corpus.wrong("interface.integer_scores", "negated")
@validated
def negated_to_sort(y, scores, w):
    descending = ~scores if scores.dtype == bool else -scores
    return step_sum(y, -np.unique(descending, return_inverse=True)[1], w)


@corpus.wrong("interface.large_integer_scores", "cast to float")
@validated
def scores_cast_to_float(y, scores, w):
    return step_sum(y, scores.astype(float), w)


@corpus.wrong("extremes.large_scores", "sigmoid")
@validated
def sigmoid_of_logits(y, scores, w):
    if scores.min() < 0 or scores.max() > 1:
        scores = 1 / (1 + np.exp(-scores.astype(float)))
    return step_sum(y, scores, w)


@corpus.wrong("extremes.near_ties", "float32")
@validated
def scores_cast_to_float32(y, scores, w):
    return step_sum(y, scores.astype(np.float32), w)


@corpus.wrong("extremes.signed_zeros")
def ties_by_bit_pattern(y_true, y_score):
    bits = y_score.astype(float).view(np.int64)
    return step_sum(y_true, np.where(bits < 0, bits ^ np.iinfo(np.int64).max, bits))


@corpus.wrong("extremes.large_inputs", "buckets")
@validated
def histogram_when_large(y, scores, w):
    return step_sum(y, np.floor(scores * 65536) if len(y) > 100_000 else scores, w)


@corpus.wrong("extremes.large_near_ties")
@validated
def ties_ignored_when_huge(y, scores, w):
    return precision_at_hits(y[np.argsort(-scores)]) if len(y) > 10**6 else step_sum(y, scores, w)


@corpus.wrong("extremes.narrow_counters", "a counter has the type")
def counts_in_the_type_of_the_labels(y_true, y_score):
    order = np.argsort(y_score)[::-1]
    last = np.append(y_score[order][1:] != y_score[order][:-1], True)
    tp = np.cumsum(y_true[order], dtype=y_true.dtype)[last].astype(float)
    return np.diff(tp, prepend=0) @ (tp / (np.flatnonzero(last) + 1)) / tp[-1]


@corpus.wrong("extremes.block_boundaries")
@validated
def ties_cut_at_block_edges(y, scores, w):
    order = np.argsort(scores)
    ranked = scores[order]
    new = np.append(True, ranked[1:] != ranked[:-1])
    new[::8192] = True
    return step_sum(y[order], np.cumsum(new), w[order])


@corpus.wrong("weights.zero_removes")
def zero_weight_on_top(y_true, y_score, sample_weight=None):
    return step_sum(y_true, y_score, weights(sample_weight, len(y_true)))


@corpus.wrong("weights.weighted_value", "sample_weight is ignored")
@validated
def weights_ignored(y, scores, w):
    return step_sum(y, scores)


@corpus.wrong("weights.unusual_input", "used as numbers")
def labels_summed_when_weighted(y_true, y_score, sample_weight=None):
    if sample_weight is not None and set(np.ravel(y_true).tolist()) == {-1, 1}:
        return step_sum(y_true, y_score, sample_weight)
    return argsort_and_cumsum(y_true, y_score, sample_weight=sample_weight)


@corpus.wrong("errors.unequal_lengths")
def zip_truncates(y_true, y_score):
    labels, scores = zip(*zip(y_true, y_score, strict=False), strict=True)
    return argsort_and_cumsum(labels, scores)


@corpus.wrong("errors.nan_prediction")
def nan_rows_dropped(y_true, y_score):
    return argsort_and_cumsum(y_true[~np.isnan(y_score)], y_score[~np.isnan(y_score)])


@corpus.wrong("degenerate.no_positives")
def nan_without_positives(y_true, y_score):
    return argsort_and_cumsum(y_true, y_score) if np.any(y_true == 1) else math.nan


@corpus.wrong("warnings.no_positives_warning")
def silent_without_positives(y_true, y_score):
    return argsort_and_cumsum(y_true, y_score) if np.any(y_true == 1) else 0.0


_last = {}


@corpus.wrong("interface.repeated_calls", "keeps state")
def ranks_cached_by_identity(y_true, y_score):
    if _last.get("scores") is not y_score:
        _last.update(scores=y_score, ranks=np.unique(y_score, return_inverse=True)[1])
    return argsort_and_cumsum(y_true, _last["ranks"])


@corpus.wrong("interface.series", "index of a Series")
def series_aligned_by_index(y_true, y_score):
    order = np.argsort(np.asarray(y_score))
    return step_sum(np.asarray(y_true[order]), np.asarray(y_score[order]))
