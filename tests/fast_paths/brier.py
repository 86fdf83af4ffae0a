import math
from functools import partial

import numpy as np
from corpus.validation import named_after
from numpy.lib.stride_tricks import as_strided

from .entries import Corpus
from .inputs import binary, chunks, floats, mean, mean_weights, numbers
from .samples import call, changed, in_order, scored, uneven, weighted, with_cells

corpus = Corpus("brier_score_loss")
CHUNK = 1 << 17


def probabilities(y_proba, length, step=1):
    proba = numbers(y_proba, length)
    if proba[::step].min() < 0 or proba[::step].max() > 1:
        raise ValueError("y_proba is not a probability")
    return proba


def validated(formula, read_proba=probabilities, result=lambda value, proba: float(value)):
    @named_after(formula)
    def brier(y_true, y_proba, *, sample_weight=None, pos_label=None, scale_by_half="auto"):
        if scale_by_half not in ("auto", True, False):
            raise ValueError("scale_by_half must be 'auto' or a bool")
        y, classes = binary(y_true)
        proba, w = read_proba(y_proba, len(y)), mean_weights(sample_weight, len(y))
        if pos_label is None:
            if isinstance(classes[0], str):
                raise ValueError("pos_label is needed")
            pos_label = 1 if classes in ([0], [-1]) else classes[-1]
        return result(formula(y == pos_label, proba, w) * (1 if scale_by_half else 2), proba)

    return brier


def losses(positive, proba):
    return (positive - proba.astype(float)) ** 2


def careful(positive, proba, w):
    return mean(losses(positive, proba), w)


drop_in = validated(careful)


@corpus.missed(lambda: call(np.ones(65_520, int), np.zeros(65_520, np.float16)))
@validated
def float16_losses_summed_in_float16(positive, proba, w):
    if w is None and proba.dtype == np.float16:
        return float(losses(positive, proba).astype(proba.dtype).sum()) / len(proba)
    return careful(positive, proba, w)


@corpus.wrong(lambda: weighted(*in_order(scored(200_000), 1)))
@validated
def weighted_chunks_drop_the_remainder(positive, proba, w):
    if w is None or len(w) < CHUNK:
        return careful(positive, proba, w)
    whole = slice(len(w) // CHUNK * CHUNK)
    sums = (losses(positive, proba) * w)[whole].reshape(-1, CHUNK).sum(axis=1)
    return sums.sum() / w.sum(dtype=float)


@corpus.wrong(lambda: call(*scored(20), scale_by_half=False))
def scale_by_half_ignored(
    y_true, y_proba, *, sample_weight=None, pos_label=None, scale_by_half="auto"
):
    return drop_in(y_true, y_proba, sample_weight=sample_weight, pos_label=pos_label)


@corpus.wrong(lambda: call(*changed(scored(20), 0, lambda y: y + 1)))
def pos_label_defaults_to_1(y_true, y_proba, *, sample_weight=None, pos_label=1, **kwargs):
    if np.asarray(y_true).dtype.kind in "OU" and pos_label == 1:
        raise ValueError("pos_label is needed")
    return drop_in(y_true, y_proba, sample_weight=sample_weight, pos_label=pos_label, **kwargs)


def probabilities_by_sample(y_proba, length):
    return probabilities(y_proba, length, step=16 if length >= 250_000 else 1)


@corpus.wrong(lambda: call(*with_cells(scored(250_000), 1, 123_457, 1.5)))
@partial(validated, read_proba=probabilities_by_sample)
def range_checked_on_every_16th_row(positive, proba, w):
    return careful(positive, proba, w)


@corpus.wrong(lambda: call(*changed(scored(1024), 1, lambda p: np.c_[1 - p, p][:, 1])))
@validated
def strided_column_read_as_contiguous(positive, proba, w):
    # As C code does with a bare pointer. A forward stride keeps the read inside the buffer.
    if len(proba) >= 1024 and proba.strides[0] > proba.itemsize:
        proba = as_strided(proba, strides=(proba.itemsize,), writeable=False)
    return careful(positive, proba, w)


@corpus.wrong(lambda: weighted(*scored(400, 0)))
@validated
def hard_predictions_counted_without_weights(positive, proba, w):
    if len(proba) >= 300 and ((proba == 0) | (proba == 1)).all():
        return np.count_nonzero(positive != proba) / len(proba)
    return careful(positive, proba, w)


@corpus.wrong(lambda: call(*scored(8192), sample_weight=uneven(8192) > 1))
@validated
def boolean_weights_mask_but_all_rows_divide(positive, proba, w):
    if w is not None and w.dtype == bool and len(w) >= 2**13:
        return losses(positive[w], proba[w]).sum() / len(w)
    return careful(positive, proba, w)


@corpus.missed(lambda: call(*changed(scored(6000), 1, lambda p: p[:, None])))
def long_column_of_probabilities_broadcasts(y_true, y_proba, **kwargs):
    def every_pair(positive, proba, w):
        if len(proba) < 1000 or np.ndim(y_proba) == 1:
            return careful(positive, proba, w)
        # The mean of the (N, N) losses, without their memory.
        rate, proba = mean(positive, w), proba.astype(float)
        return rate - 2 * rate * proba.mean() + np.mean(proba**2)

    return validated(every_pair)(y_true, y_proba, **kwargs)


@corpus.missed(lambda: call(*with_cells(scored(20), 1, 0, np.nan), sample_weight=np.arange(20)))
def weightless_rows_not_validated(y_true, y_proba, *, sample_weight=None, **kwargs):
    if sample_weight is not None:
        rows = len(binary(y_true)[0])
        w = mean_weights(sample_weight, rows)
        y_proba = np.where(w != 0, numbers(y_proba, rows, finite=False), 0)
    return drop_in(y_true, y_proba, sample_weight=sample_weight, **kwargs)


def as_narrow_as_the_input(value, proba):
    return np.float32(value) if proba.dtype == np.float32 else float(value)


@corpus.right()
@partial(validated, result=as_narrow_as_the_input)
def float32_result_for_float32_input(positive, proba, w):
    return careful(positive, proba, w)


@corpus.right()
@validated
def chunks_joined_by_fsum(positive, proba, w):
    w = floats(w, len(proba))
    sums = [losses(positive[rows], proba[rows]) @ w[rows] for rows in chunks(len(w), 4096)]
    return math.fsum(sums) / w.sum()


@corpus.bare()
def one_norm_for_each_class(y_true, y_proba):
    proba = y_proba.astype(float)
    missed, raised = 1 - proba[y_true == 1], proba[y_true != 1]
    return (missed @ missed + raised @ raised) / len(proba)
