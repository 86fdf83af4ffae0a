import math
import warnings
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from corpus.validation import named_after

from .entries import Corpus
from .inputs import chunks, discrete, floats, sortable, weights
from .samples import call, cast, classified, weighted

corpus = Corpus("precision_recall_fscore_support")
AVERAGES = (None, "binary", "micro", "macro", "weighted", "samples")
NAMES = ("precision", "recall", "f-score")
DENSE_FROM = 30_000


class Task(NamedTuple):
    true: np.ndarray
    pred: np.ndarray
    w: np.ndarray | None
    present: np.ndarray
    labels: np.ndarray
    chosen: bool  # whether the caller named the labels
    average: str | None
    beta: float
    zero_division: Any
    warn_for: tuple


def targets(y_true, y_pred):
    """Two columns of labels or two indicator matrices, and the labels that they hold."""
    true, pred = np.asarray(y_true), np.asarray(y_pred)
    if true.ndim == 2 and true.shape[1] > 1:
        if true.shape != pred.shape or not len(true) or not np.isin([true, pred], (0, 1)).all():
            raise ValueError("multilabel targets must be indicator matrices of one shape")
        return true != 0, pred != 0, np.arange(true.shape[1])
    true = sortable(discrete(true))
    pred = sortable(discrete(pred, len(true)))
    if (true.dtype.kind == "U") != (pred.dtype.kind == "U"):
        raise ValueError("labels mix strings and numbers")
    return true, pred, np.union1d(np.unique(true), np.unique(pred))


def validated(formula):
    @named_after(formula)
    def scores(
        y_true,
        y_pred,
        *,
        beta=1.0,
        labels=None,
        pos_label=1,
        average=None,
        warn_for=NAMES,
        sample_weight=None,
        zero_division="warn",
    ):
        if average not in AVERAGES or not (isinstance(beta, Real) and beta >= 0):
            raise ValueError("average or beta is not valid")
        if zero_division not in ("warn", 0, 1) and zero_division == zero_division:
            raise ValueError("zero_division must be 'warn', 0, 1 or NaN")
        if labels is not None and np.ndim(labels) != 1:
            raise ValueError("labels must be a list")
        true, pred, present = targets(y_true, y_pred)
        if average == "samples" and true.ndim == 1:
            raise ValueError("average='samples' needs multilabel targets")
        if average == "binary":
            if true.ndim == 2 or len(present) > 2:
                raise ValueError("average='binary' needs binary targets")
            if len(present) == 2 and pos_label not in present.tolist():
                raise ValueError(f"pos_label={pos_label} is not a valid label")
            labels = [pos_label]
        elif pos_label not in (None, 1):
            warnings.warn("Note that pos_label is ignored when average != 'binary'", stacklevel=2)
        chosen, w = labels is not None, weights(sample_weight, len(true))
        labels = np.asarray(labels) if chosen else present
        if true.ndim == 2 and not np.isin(labels, present).all():
            raise ValueError("labels must be column numbers")
        task = Task(true, pred, w, present, labels, chosen, average, beta, zero_division, warn_for)
        return careful(task) if true.ndim == 2 else formula(task)

    return scores


def encoded(task):
    classes = np.union1d(task.present, task.labels)
    codes = (classes.searchsorted(column) for column in (task.true, task.pred, task.labels))
    return *codes, len(classes)


def counts(task):
    """The weight of hits, of predictions and of truths for each label."""
    w = None if task.w is None else task.w.astype(float)
    if task.true.ndim == 2:
        true, pred = task.true[:, task.labels], task.pred[:, task.labels]
        if task.average == "samples":
            return [floats(w, len(true)) * cells.sum(axis=1) for cells in (true & pred, pred, true)]
        return [floats(w, len(true)) @ cells for cells in (true & pred, pred, true)]
    true, pred, wanted, size = encoded(task)
    hits = np.bincount(np.where(true == pred, true, size), w, size)
    return hits[wanted], np.bincount(pred, w, size)[wanted], np.bincount(true, w, size)[wanted]


def from_matrix(matrix, wanted):
    return matrix.diagonal()[wanted], matrix.sum(axis=0)[wanted], matrix.sum(axis=1)[wanted]


def ratio(task, name, above, below):
    warn = task.zero_division == "warn"
    if warn and name in task.warn_for and not below.all():
        warnings.warn(f"{name.capitalize()} is ill-defined and being set to 0.0", stacklevel=2)
    out = np.full(len(below), 0.0 if warn else float(task.zero_division))
    return np.divide(above, below, out=out, where=below != 0)


def averaged(values, w):
    known = ~np.isnan(values)
    if not known.any():
        return math.nan
    w = w[known].astype(float) if w is not None and w[known].sum(dtype=float) else None
    return float(np.average(values[known], weights=w))


def summary(task, hits, predicted, support):
    if task.average == "micro":
        hits, predicted, support = (np.sum(c, keepdims=True) for c in (hits, predicted, support))
    precision = ratio(task, "precision", hits, predicted)
    recall = ratio(task, "recall", hits, support)
    if task.beta in (0, math.inf):
        f = recall if task.beta else precision
    else:
        square = float(task.beta) ** 2
        f = ratio(task, "f-score", (1 + square) * hits, square * support + predicted)
    if task.average is None:
        return precision, recall, f, support
    w = {"weighted": support, "samples": task.w}.get(task.average)
    return averaged(precision, w), averaged(recall, w), averaged(f, w), None


def careful(task):
    return summary(task, *counts(task))


def small(true, pred, **kwargs):
    return lambda: call(np.array(true), np.array(pred), **kwargs)


@corpus.wrong(small([0, 0, 1], [0, 1, 1], average="macro"))
@validated
def macro_f_of_mean_precision_and_recall(task):
    precision, recall, f, support = careful(task)
    if task.average == "macro" and 0 < task.beta < math.inf and precision + recall > 0:
        f = (1 + task.beta**2) * precision * recall / (task.beta**2 * precision + recall)
    return precision, recall, f, support


@corpus.wrong(small([0, 1], [0, 2], average="macro"))
@validated
def classes_only_predicted_left_out(task):
    return careful(task if task.chosen else task._replace(labels=np.unique(task.true)))


@corpus.wrong(small([0, 0, 1], [0, 2, 0], average="macro", labels=[0, 1]))
@validated
def rows_of_other_labels_dropped(task):
    if task.average == "binary":
        return careful(task)
    kept = np.isin(task.true, task.labels) & np.isin(task.pred, task.labels)
    w = None if task.w is None else task.w[kept]
    return careful(task._replace(true=task.true[kept], pred=task.pred[kept], w=w))


@corpus.wrong(small([1, 2, 2, 10], [1, 2, 10, 10]))
@validated
def labels_sorted_as_text(task):
    in_text_order = task.labels[np.argsort(task.labels.astype(str))]
    return careful(task if task.chosen else task._replace(labels=in_text_order))


@corpus.wrong(small([0, 0, 1], [0, 1, 1], beta=2.0))
@validated
def beta_not_squared(task):
    return careful(task._replace(beta=math.sqrt(task.beta)))


@corpus.wrong(small([0, 1, 2], [0, 1, 1], average="macro", zero_division=np.nan))
@validated
def undefined_scores_averaged_as_zero(task):
    if task.average is not None and task.zero_division != task.zero_division:
        task = task._replace(zero_division=0)
    return careful(task)


@corpus.wrong(lambda: call(*cast(classified(DENSE_FROM, 20), np.uint8, np.uint8)))
@validated
def cell_index_overflows_narrow_labels(task):
    size = len(task.present)
    dense = task.true.dtype.kind in "iu" and np.array_equal(task.labels, np.arange(size))
    if len(task.true) < DENSE_FROM or not dense or size > 100 or task.chosen:
        return careful(task)
    cell = (task.true * size + task.pred).astype(int) % size**2
    matrix = np.bincount(cell, floats(task.w, len(cell)), size**2).reshape(size, size)
    return summary(task, *from_matrix(matrix, np.arange(size)))


@corpus.wrong(lambda: call(*classified(5000, 4), average="micro", labels=[1, 2]))
@validated
def large_micro_average_is_accuracy_despite_labels(task):
    if task.average == "micro" and len(task.true) >= 5000:
        task = task._replace(labels=task.present)
    return careful(task)


@corpus.wrong(lambda: weighted(*classified(2**17, 3)))
@validated
def large_weighted_counts_truncated(task):
    if task.w is not None and len(task.w) >= 1 << 17:
        task = task._replace(w=task.w.astype(np.int64))  # to add into an integer matrix
    return careful(task)


@corpus.wrong(lambda: call(*classified(1000, 2), average="binary", pos_label=0))
@validated
def bit_counting_ignores_pos_label(task):
    if task.average == "binary" and len(task.true) >= 1e3 and task.present.tolist() == [0, 1]:
        task = task._replace(labels=task.present[1:])
    return careful(task)


@corpus.right()
@validated
def confusion_matrix_in_chunks(task):
    true, pred, wanted, size = encoded(task)
    if size > 256:
        return careful(task)
    cell, w = true * size + pred, floats(task.w, len(true))
    matrix = sum(np.bincount(cell[rows], w[rows], size**2) for rows in chunks(len(w), 2**16))
    matrix = matrix.astype(int if task.w is None else float).reshape(size, size)
    return summary(task, *from_matrix(matrix, wanted))


@corpus.right()
@validated
def one_mask_a_label_when_few(task):
    is_mixed = (task.labels.dtype.kind == "U") != (task.true.dtype.kind == "U")
    if len(task.labels) > 8 or task.w is not None or is_mixed:
        return careful(task)
    masks = [(task.true == label, task.pred == label) for label in task.labels]
    found = [[np.count_nonzero(m) for m in (true & pred, pred, true)] for true, pred in masks]
    return summary(task, *np.array(found, int).reshape(-1, 3).T)


@corpus.right()
@validated
def counted_by_bisection(task):
    if task.w is not None or len(task.true) < 200:
        return careful(task)
    true, pred, wanted, _ = encoded(task)
    ranked = map(np.sort, (true[true == pred], pred, true))
    return summary(
        task, *(c.searchsorted(wanted, "right") - c.searchsorted(wanted) for c in ranked)
    )
