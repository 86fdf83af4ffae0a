import math
import warnings

import numpy as np
from scipy.stats import rankdata

from .entries import Corpus
from .validation import binary, named_after, vector, weights

corpus = Corpus("roc_auc_score")
ONE_CLASS = "Only one class is present in y_true. ROC AUC score is not defined in that case."


def validated(formula):
    @named_after(formula)
    def roc_auc(y_true, y_score, sample_weight=None):
        y, classes = binary(y_true)
        scores, w = vector(y_score, len(y)), weights(sample_weight, len(y))
        positive = y == classes[-1]
        if not (w[positive].any() and w[~positive].any()):
            warnings.warn(ONE_CLASS, stacklevel=2)
            return math.nan
        return formula(positive.astype(int), scores, w)

    return roc_auc


def curve(y, scores, w=1.0, dtype=float):
    order = np.argsort(scores)[::-1]
    last = np.append(scores[order][1:] != scores[order][:-1], True)
    tp, fp = (np.cumsum((side * w)[order], dtype=dtype)[last].astype(float) for side in (y, 1 - y))
    return np.append(0, fp / fp[-1]), np.append(0, tp / tp[-1])


def area(fpr, tpr):
    return float(np.sum(np.diff(fpr) * (tpr[1:] + tpr[:-1])) / 2)


def from_ranks(y, ranks):
    positives = int(np.sum(y == 1))
    return (ranks[y == 1].sum() - positives * (positives + 1) / 2) / positives / np.sum(y != 1)


@corpus.right()
@validated
def trapezoid(y, scores, w):
    return area(*curve(y, scores, w))


@corpus.right()
@validated
def one_minus_discordant_pairs(y, scores, w):
    level = np.unique(scores, return_inverse=True)[1]
    hits, misses = np.bincount(level, y * w), np.bincount(level, (1 - y) * w)
    return 1 - misses @ (hits.cumsum() - hits / 2) / (hits.sum() * misses.sum())


@corpus.bare()
def mann_whitney(y_true, y_score):
    return from_ranks(y_true, rankdata(y_score))


@corpus.wrong("values.tied_scores", "row order")
def ordinal_ranks(y_true, y_score):
    return from_ranks(y_true, y_score.argsort(kind="stable").argsort() + 1)


@corpus.wrong("values.tied_scores")
def ties_seen_only_when_adjacent(y_true, y_score):
    run = np.append(0, y_score[1:] != y_score[:-1]).cumsum()
    return from_ranks(y_true, rankdata(rankdata(y_score, "dense") * len(run) + run))


@corpus.wrong("values.tied_scores", "origin")
def origin_lost(y_true, y_score):
    fpr, tpr = curve(y_true, y_score)
    return area(fpr[1:], tpr[1:])


@corpus.wrong("values.perfect_and_inverted", "turned round")
def never_below_half(y_true, y_score):
    auc = trapezoid(y_true, y_score)
    return max(auc, 1 - auc)


@corpus.wrong("values.distinct_scores")
def two_hundred_thresholds(y_true, y_score):
    return trapezoid(y_true, np.digitize(y_score, np.linspace(0, 1, 200)))


@corpus.wrong("extremes.near_ties", "merged")
def close_scores_merged(y_true, y_score):
    order = np.argsort(y_score)
    return trapezoid(y_true[order], np.append(0, np.diff(y_score[order]) > 1e-10).cumsum())


@corpus.wrong("extremes.large_near_ties", "rounding")
def scores_rounded(y_true, y_score):
    return trapezoid(y_true, y_score.round(6))


@corpus.wrong("extremes.large_signed_scores")
def sign_lost_when_large(y_true, y_score):
    return trapezoid(y_true, np.abs(y_score) if len(y_true) > 10_000 else y_score)


@corpus.wrong("extremes.large_inputs", "a counter overflows")
def pairs_counted_in_int32(y_true, y_score):
    positives, negatives = np.int32(y_true.sum()), np.int32((1 - y_true).sum())
    wins = rankdata(y_score)[y_true == 1].sum() - positives * (positives + 1.0) / 2
    return wins / (positives * negatives)


@corpus.wrong("extremes.large_near_ties")
@validated
def float32_keys_when_huge(y, scores, w):
    return area(*curve(y, scores.astype(np.float32) if len(y) > 10**6 else scores, w))


@corpus.wrong("interface.other_labels", "1 is taken as positive")
def one_is_positive(y_true, y_score):
    return from_ranks(y_true, rankdata(y_score))


@corpus.wrong("degenerate.one_class")
def half_for_one_class(y_true, y_score):
    return trapezoid(y_true, y_score) if len(np.unique(y_true)) > 1 else 0.5


@corpus.wrong("weights.wide_range")
@validated
def weights_summed_in_float32(y, scores, w):
    return area(*curve(y, scores, w, np.float32))


@corpus.wrong("weights.unusual_input", "negated")
def weighted_path_negates_scores(y_true, y_score, sample_weight=None):
    if sample_weight is not None and np.asarray(y_score).dtype.kind == "u":
        y_score = -rankdata(-np.asarray(y_score))
    return trapezoid(y_true, y_score, sample_weight)
