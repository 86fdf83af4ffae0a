"""Scores of each class, which follow from three totals, and their averages."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from ...model.case import Array, Case
from ..arithmetic import FLOATS, Arithmetic, filled_ratio, same_shape, sums, total, total_weight
from ..bounds import FloatType, share_magnitude
from ..definitions import from_definition
from ..libraries import metrics
from ..oracle import OracleSpec

Labels = Sequence[Any] | None
MOST_SLOTS = 100_000


class Totals(NamedTuple):
    """The weight of each class's rows."""

    hit: Array
    predicted: Array
    true: Array


def codes(values: Array) -> tuple[Array, Array]:
    """The distinct labels, ascending, and the place of each row's among them."""
    if values.dtype.kind == "i" and values.size and 0 <= values.min() <= values.max() < MOST_SLOTS:
        is_present = np.bincount(values) > 0  # only for speed
        return np.flatnonzero(is_present), (is_present.cumsum() - 1)[values]
    labels = np.unique(values)
    return labels, labels.searchsorted(values)


@lru_cache(maxsize=4)
def coded(case: Case) -> tuple[Array, Array, Array]:
    """The labels of both columns, and the place among them of each true and each predicted one."""
    same_shape(case)
    present, places = codes(np.concatenate([case.y_true, case.y_pred]))
    return present, places[: case.rows], places[case.rows :]


def _places_of(labels: Labels, present: Array) -> Array:
    """One past the end for a label that does not occur. Beside text, a number is read as text."""
    if labels and any(isinstance(label, str) for label in (*labels, present[0])):
        labels, present = list(map(str, labels)), present.astype(str)
    known = {label: place for place, label in enumerate(present.tolist())}
    return np.array([known.get(label, len(known)) for label in labels or known])


def totals(case: Case, number: Arithmetic, labels: Labels = None, by_row: bool = False) -> Totals:
    if case.y_true.ndim == 1:
        present = coded(case)[0]
        return Totals(*(side[_places_of(labels, present)] for side in _totals(case, number)))
    same_shape(case)
    true, predicted = (
        (column[:, labels or slice(None)] == 1).astype(int) for column in (case.y_true, case.y_pred)
    )
    sides = true * predicted, predicted, true
    if by_row:
        return Totals(*(number.of(side.sum(axis=1)) for side in sides))
    return Totals(*(total(side, case, number) for side in sides))


@lru_cache(maxsize=4)
def _totals(case: Case, number: Arithmetic) -> Totals:
    (present, true, predicted), weights = coded(case), case.weights
    sides = (true, weights * (true == predicted)), (predicted, weights), (true, weights)
    return Totals(*(sums(places, side, len(present) + 1, number) for places, side in sides))


def share_of_a_class(case: Case, floats: FloatType, value: Any = None) -> float:
    """A class's false rows may be found as a difference, as from all the rows of the table."""
    parts = np.concatenate(totals(case, FLOATS)[1:])
    return share_magnitude(case.weights, parts[parts > 0].min(initial=np.inf), floats)


def _scored(case: Case, number: Arithmetic, average: Any, labels: Labels, positive: Any) -> Totals:
    labels = [positive] if average == "binary" else labels
    found = totals(case, number, labels, by_row=average == "samples")
    return Totals(*(side.sum(keepdims=True) for side in found)) if average == "micro" else found


def _f(counts: Totals, beta: float, number: Arithmetic) -> Any:
    """What the hits are divided by. Precision is F at beta 0, and recall is F at infinity."""
    if math.isinf(beta):
        return counts.true
    square = number.of(beta) ** 2
    return (square * counts.true + counts.predicted) / (1 + square)


def _union(counts: Totals, beta: float, number: Arithmetic) -> Any:
    return counts.true + counts.predicted - counts.hit


def _score(
    case: Case,
    number: Arithmetic,
    whole: Callable[[Totals, float, Arithmetic], Array] = _f,
    beta: float = 1,
    average: Any = "binary",
    labels: Labels = None,
    pos_label: Any = 1,
    zero_division: Any = "warn",
    **ignored: Any,
) -> Any:
    counts = _scored(case, number, average, labels, pos_label)
    fill = 0 if zero_division == "warn" else zero_division
    fill = fill if math.isnan(fill) else number.of(fill)
    scores = filled_ratio(counts.hit, whole(counts, beta, number), fill)
    if average is None:
        return scores
    # NaN is left out. If the rest has no weight, each counts alike.
    by_average = {"weighted": counts.true, "samples": case.weights}
    weights = number.of(by_average.get(average, np.ones(len(scores))))[is_kept := scores == scores]
    weights = weights if weights.sum() else weights + 1
    return scores[is_kept] @ weights / weights.sum() if is_kept.any() else math.nan


def _have(*sides: str, average: Any = "binary") -> Callable[[Case], bool]:
    """No 0 / 0 is left for a convention to fill. F is mostly found from precision and recall."""

    def defined(case: Case) -> bool:
        given = case.options.get
        if given("beta") == math.inf:  # the formula meets inf / inf
            return False
        chosen = given("average", average), given("labels"), given("pos_label", 1)
        counts = _scored(case, FLOATS, *chosen)
        is_weighted = given("average") != "weighted" or counts.true.any()
        return bool(is_weighted and sum(getattr(counts, side) for side in sides).all())  # type: ignore[union-attr]

    return defined


def _one(reference: Any, sides: Sequence[str], **settings: Any) -> OracleSpec:
    return from_definition(reference, partial(_score, **settings), share_of_a_class, _have(*sides))


PRECISION = _one(metrics.precision_score, ["predicted"], beta=0)
RECALL = _one(metrics.recall_score, ["true"], beta=math.inf)
F1, FBETA = (
    replace(_one(reference, ["hit"]), has_a_limit=_have("predicted", "true"))
    for reference in (metrics.f1_score, metrics.fbeta_score)
)
JACCARD = _one(metrics.jaccard_score, ["predicted", "true"], whole=_union)


def _all_three(
    case: Case, number: Arithmetic, beta: float = 1, average: Any = None, **options: Any
) -> tuple[Any, ...]:
    scores = [_score(case, number, _f, b, average, **options) for b in (0, math.inf, beta)]
    return *scores, None if average else totals(case, number, options.get("labels")).true


def _weight(case: Case) -> float:
    return float(np.abs(case.weights).sum()) * (case.y_true.size // case.rows)


def _has_both(case: Case) -> bool:
    return all(_have(side, average=None)(case) for side in ("predicted", "true"))


PRECISION_RECALL_FSCORE = from_definition(
    metrics.precision_recall_fscore_support,
    _all_three,
    lambda case, floats, value: (*[share_of_a_class(case, floats)] * 3, _weight(case)),
    _have("hit", average=None),
    has_a_limit=_has_both,
)
HEADINGS = ("precision", "recall", "f1-score", "support")


def _report(
    case: Case,
    number: Arithmetic,
    labels: Labels = None,
    target_names: Sequence[str] | None = None,
    **options: Any,
) -> dict[str, Any]:
    is_multilabel = case.y_true.ndim > 1
    both = np.result_type(case.y_true, case.y_pred)
    present = np.arange(case.y_true.shape[1]) if is_multilabel else coded(case)[0].astype(both)
    columns = _all_three(case, number, labels=labels, **options)
    names = target_names or [str(label) for label in labels or present]
    rows = dict(zip(names, zip(*columns, strict=True), strict=True))
    for average in ("micro", "macro", "weighted", *["samples"] * is_multilabel):
        scores = _all_three(case, number, 1, average, labels=labels, **options)[:3]
        rows[f"{average} avg"] = (*scores, columns[3].sum())
    report: dict[str, Any] = {
        name: dict(zip(HEADINGS, row, strict=True)) for name, row in rows.items()
    }
    if not is_multilabel and set(present.tolist()) <= set(labels or present.tolist()):
        report["accuracy"] = report.pop("micro avg")["precision"]
    return report


def _report_magnitude(case: Case, floats: FloatType, report: dict[str, Any]) -> dict[str, Any]:
    share = share_of_a_class(case, floats)
    row = dict(zip(HEADINGS, (share, share, share, _weight(case)), strict=True))
    return {name: row if isinstance(part, dict) else share for name, part in report.items()}


REPORT = from_definition(
    metrics.classification_report,
    _report,
    _report_magnitude,
    _have("hit", average=None),
    has_a_limit=_has_both,
)


def _tables(
    case: Case, number: Arithmetic, labels: Labels = None, samplewise: bool = False
) -> Array:
    hit, predicted, true = totals(case, number, labels, samplewise)
    everything = total_weight(case, number)
    if samplewise:
        weights = number.of(case.weights)
        hit, predicted, true = (side * weights for side in (hit, predicted, true))
        everything = weights * len(labels or case.y_true[0])
    cells = everything - predicted - true + hit, predicted - hit, true - hit, hit
    return np.column_stack(cells).reshape(-1, 2, 2)


CLASS_TABLES = from_definition(
    metrics.multilabel_confusion_matrix, _tables, lambda case, floats, value: _weight(case)
)
