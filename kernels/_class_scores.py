"""Precision, recall, F and the Jaccard index: for each class, or averaged."""

import math
import warnings
from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._classes import Labels, Totals, both_columns, label_list, totals, totals_of
from ._inputs import (
    Array,
    UndefinedMetricWarning,
    array,
    is_table,
    non_negative_weights,
    one_of,
    optional_weights,
)
from ._labels import Label
from ._multilabel import both_tables, column_totals, row_totals

AVERAGES = ("binary", "micro", "macro", "weighted", "samples", None)
SCORES = ("precision", "recall", "f-score")
FILLS = {"warn": 0.0, 0: 0.0, 1: 1.0}
NO_ROWS = "A score is 0 / 0 for some class, and is taken as 0. zero_division sets another value."
IGNORED = "pos_label is ignored unless average is 'binary'. To score one class, name it in labels."
SUITED = "'samples' is only for multilabel input, and 'binary' only for one column."
Fill = str | float


class _Classes(NamedTuple):
    """Those that are scored. For the average over samples, each row stands for a class."""

    counts: Totals
    average: str | None
    zero_division: Fill
    shares: Array  # of a weighted average

    def score(self, whole: Array, warns: bool = True) -> Any:
        """The hits of each class over `whole`, averaged."""
        if warns and self.zero_division == "warn" and not whole.all():
            warnings.warn(NO_ROWS, UndefinedMetricWarning)
        scores = np.full(len(whole), FILLS.get(self.zero_division, math.nan))
        np.divide(self.counts.hit, whole, out=scores, where=whole != 0)
        if self.average is None:
            return scores
        if not (counts := ~np.isnan(scores)).any():
            return math.nan
        shares = self.shares[counts]
        is_weighted = self.average in ("weighted", "samples") and shares.any()
        return float(np.average(scores[counts], weights=shares if is_weighted else None))

    def between(self, beta: float) -> Array:
        """What F divides by: the predictions at beta 0, and the true rows at infinity."""
        if not beta >= 0:
            raise ValueError(f"beta must be 0 or more, not {beta}.")
        if beta == math.inf:
            return self.counts.true
        square = float(beta) ** 2
        return (self.counts.predicted + square * self.counts.true) / (1 + square)


def _classes(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    labels: Labels,
    pos_label: Label,
    average: str | None,
    sample_weight: ArrayLike | None,
    zero_division: Fill,
) -> _Classes:
    one_of(AVERAGES, average=average)
    if zero_division == zero_division:
        one_of(FILLS, zero_division=zero_division)
    if average != "binary" and pos_label not in (1, None):
        warnings.warn(IGNORED)
    y = array(y_true, "y_true")
    if average in ("binary", "samples") and is_table(y) != (average == "samples"):
        raise ValueError(f"average={average!r} does not suit y_true of shape {y.shape}. {SUITED}")
    if average == "samples":
        weight = non_negative_weights(sample_weight, y)
        counts = row_totals(*both_tables(y, y_pred, labels), weight)
        return _Classes(counts, average, zero_division, weight)
    if average == "binary":
        counts = _of_positive(*totals(both_columns(y, y_pred), sample_weight), pos_label)
    elif is_table(y):
        counts = column_totals(*both_tables(y, y_pred, labels), optional_weights(sample_weight, y))
    else:
        present, counts = totals(both_columns(y, y_pred), sample_weight)
        if labels is not None:
            counts = totals_of(label_list(labels), present, counts)
    if average == "micro":
        counts = Totals(*(side.sum(keepdims=True) for side in counts))
    return _Classes(counts, average, zero_division, counts.true)


def _of_positive(present: Array, counts: Totals, pos_label: Label) -> Totals:
    if len(present) > 2:
        raise ValueError(f"average='binary' takes two classes, and there are {len(present)}.")
    if len(present) == 2 and pos_label not in (both := present.tolist()):
        raise ValueError(f"pos_label={pos_label!r} is not one of the labels {both}.")
    return totals_of(label_list([pos_label], "pos_label"), present, counts)


def precision_recall_fscore_support(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    beta: float = 1.0,
    labels: Labels = None,
    pos_label: Label = 1,
    average: str | None = None,
    warn_for: Collection[str] = SCORES,
    sample_weight: ArrayLike | None = None,
    zero_division: Fill = "warn",
) -> tuple[Any, Any, Any, Array | None]:
    """The three scores, and unless they are averaged the weight of each class's true rows.

    >>> precision_recall_fscore_support([0, 1, 1, 1], [0, 0, 1, 0], average="micro")
    (0.5, 0.5, 0.5, None)
    """
    classes = _classes(y_true, y_pred, labels, pos_label, average, sample_weight, zero_division)
    wholes = classes.counts.predicted, classes.counts.true, classes.between(beta)
    precision, recall, f = map(classes.score, wholes, [name in warn_for for name in SCORES])
    return precision, recall, f, None if average else classes.counts.true


def precision_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: Labels = None,
    pos_label: Label = 1,
    average: str | None = "binary",
    sample_weight: ArrayLike | None = None,
    zero_division: Fill = "warn",
) -> Any:
    """The share of a class's predictions that are right.

    >>> precision_score([0, 1, 1, 1], [0, 0, 1, 0])
    1.0
    """
    classes = _classes(y_true, y_pred, labels, pos_label, average, sample_weight, zero_division)
    return classes.score(classes.counts.predicted)


def recall_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: Labels = None,
    pos_label: Label = 1,
    average: str | None = "binary",
    sample_weight: ArrayLike | None = None,
    zero_division: Fill = "warn",
) -> Any:
    """The share of a class's rows that are predicted rightly.

    >>> recall_score([0, 1, 1, 1], [0, 0, 1, 0])
    0.3333333333333333
    """
    classes = _classes(y_true, y_pred, labels, pos_label, average, sample_weight, zero_division)
    return classes.score(classes.counts.true)


def f1_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: Labels = None,
    pos_label: Label = 1,
    average: str | None = "binary",
    sample_weight: ArrayLike | None = None,
    zero_division: Fill = "warn",
) -> Any:
    """The harmonic mean of a class's precision and recall.

    >>> f1_score([0, 1, 1, 1], [0, 0, 1, 0])
    0.5
    """
    classes = _classes(y_true, y_pred, labels, pos_label, average, sample_weight, zero_division)
    return classes.score(classes.between(1))


def fbeta_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    beta: float,
    labels: Labels = None,
    pos_label: Label = 1,
    average: str | None = "binary",
    sample_weight: ArrayLike | None = None,
    zero_division: Fill = "warn",
) -> Any:
    """A harmonic mean in which recall counts beta squared times as much as precision.

    >>> fbeta_score([0, 1, 1, 1], [0, 0, 1, 0], beta=0)
    1.0
    """
    classes = _classes(y_true, y_pred, labels, pos_label, average, sample_weight, zero_division)
    return classes.score(classes.between(beta), warns=0 < beta < math.inf)  # as scikit-learn


def jaccard_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: Labels = None,
    pos_label: Label = 1,
    average: str | None = "binary",
    sample_weight: ArrayLike | None = None,
    zero_division: Fill = "warn",
) -> Any:
    """A class's hits, over the rows that have it or are given it.

    >>> jaccard_score([0, 1, 1, 1], [0, 0, 1, 0])
    0.3333333333333333
    """
    classes = _classes(y_true, y_pred, labels, pos_label, average, sample_weight, zero_division)
    hit, predicted, true = classes.counts
    return classes.score(predicted + true - hit)
