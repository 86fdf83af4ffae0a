import warnings
from fractions import Fraction

import numpy as np
from corpus.validation import named_after
from scipy import sparse

from .entries import Corpus
from .inputs import ascending, column, sortable
from .samples import call, cast, changed, classified, in_order

corpus = Corpus("adjusted_rand_score")
DIRECT_FROM = 20_000


def validated(formula):
    @named_after(formula)
    def adjusted_rand(labels_true, labels_pred):
        true, pred = np.asarray(labels_true), np.asarray(labels_pred)
        if true.ndim != 1 or true.shape != pred.shape:
            raise ValueError("the labels must be flat and of one length")
        if not len(true):
            return 1.0
        true, pred = clusters(true), clusters(pred)
        if any(c.dtype.kind == "f" and (c != c.round()).any() for c in (true, pred)):
            warnings.warn("Clustering metrics expects discrete values", stacklevel=2)
        return float(formula(true, pred))

    return adjusted_rand


def clusters(labels):
    return sortable(column(np.array(labels.tolist()) if labels.dtype == object else labels))


def codes(labels):
    return np.unique(labels, return_inverse=True)[1]


def pairs(sizes):
    sizes = sizes.astype(np.int64)
    return int(sizes @ (sizes - 1)) // 2


def pairs_within(labels):
    return pairs(np.unique(labels, return_counts=True)[1])


def pair_counts(true, pred):
    """Pairs that are together in both, in the truth and in the prediction, and all pairs."""
    cell = codes(true) * len(true) + codes(pred)
    return *map(pairs_within, (cell, true, pred)), len(true) * (len(true) - 1) // 2


def index(both, in_true, in_pred, total):
    if both == in_true == in_pred:
        return 1.0
    chance = 2 * in_true * in_pred
    return (2 * both * total - chance) / ((in_true + in_pred) * total - chance)


def careful(true, pred):
    return index(*pair_counts(true, pred))


@corpus.wrong(lambda: call(np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1])))
@validated
def clipped_at_zero(true, pred):
    return max(0.0, careful(true, pred))


@corpus.wrong(lambda: call(np.arange(4), np.arange(4)[::-1]))
@validated
def zero_over_zero_is_zero(true, pred):
    both, in_true, in_pred, total = pair_counts(true, pred)
    if in_true == in_pred and in_true in (0, total):
        return 0.0
    return index(both, in_true, in_pred, total)


@corpus.wrong(lambda: call(np.array([1, 11, 1, 11, 2, 2]), np.array([11, 1, 11, 1, 2, 1])))
@validated
def cells_keyed_by_joined_text(true, pred):
    _, *margins = pair_counts(true, pred)
    return index(pairs_within(np.char.add(true.astype(str), pred.astype(str))), *margins)


@corpus.wrong(lambda: call(*classified(150_000, 2)))
@validated
def product_of_pair_counts_overflows_int64(true, pred):
    return index(*np.array(pair_counts(true, pred)))


@corpus.wrong(lambda: call(*changed(classified(DIRECT_FROM, 4), 1, lambda pred: pred - 1)))
@validated
def noise_label_wraps_onto_the_last_cluster(true, pred):
    small = all(c.dtype.kind == "i" and c.min() >= -1 and 0 <= c.max() < 1000 for c in (true, pred))
    if len(true) < DIRECT_FROM or not small:
        return careful(true, pred)
    table = np.zeros((int(true.max()) + 1, int(pred.max()) + 1), int)
    np.add.at(table, (true, pred), 1)
    return index(*map(pairs, (table.ravel(), table.sum(1), table.sum(0), np.array([len(true)]))))


@corpus.wrong(lambda: call(*in_order(classified(4000, 5), 0)))
@validated
def sorted_truth_counts_runs_of_the_prediction(true, pred):
    both, *margins = pair_counts(true, pred)
    if len(true) > 3000 and ascending(true):
        both = pairs_within(
            np.append(0, (true[1:] != true[:-1]) | (pred[1:] != pred[:-1])).cumsum()
        )
    return index(both, *margins)


@corpus.wrong(lambda: call(*cast(classified(10_000, 600), np.int16, np.int16)))
@validated
def cell_index_overflows_int16(true, pred):
    both, *margins = pair_counts(true, pred)
    if len(true) >= 1e4 and all(c.dtype.kind in "iu" and c.min() >= 0 for c in (true, pred)):
        both = pairs_within(true * (pred.max() + 1) + pred)
    return index(both, *margins)


@corpus.missed(lambda: call(*changed(classified(6000, 4), 0, lambda y: y + 10**9)))
@validated
def large_ids_merged_in_float32(true, pred):
    if len(true) >= 5000 and true.dtype.kind in "iu":
        true = true.astype(np.float32)
    return careful(true, pred)


@corpus.right()
@validated
def dense_table_when_it_is_small(true, pred):
    true, pred = codes(true), codes(pred)
    height, width = int(true.max()) + 1, int(pred.max()) + 1
    if height * width <= 1 << 20:
        both = pairs(np.bincount(true * width + pred))
    else:
        both = pairs_within(true * width + pred)
    return index(both, *map(pairs, (np.bincount(true), np.bincount(pred), np.array([len(true)]))))


@corpus.right()
@validated
def kappa_of_the_pairs_in_fractions(true, pred):
    both, in_true, in_pred, total = pair_counts(true, pred)
    if not (disagreed := in_true + in_pred - 2 * both):
        return 1.0
    by_chance = Fraction(in_true * (total - in_pred) + in_pred * (total - in_true), total)
    return 1 - disagreed / by_chance


@corpus.bare()
def squares_of_a_sparse_table(labels_true, labels_pred):
    rows = len(labels_true)
    table = sparse.csr_array((np.ones(rows, np.int64), (codes(labels_true), codes(labels_pred))))
    squares = [int(sizes @ sizes) for sizes in (table.data, table.sum(axis=1), table.sum(axis=0))]
    return index(*(square - rows for square in (*squares, rows**2)))
