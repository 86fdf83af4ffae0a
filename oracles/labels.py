"""Metrics of predicted labels, which follow from three totals for each class."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from sklearn import metrics

from ..model.case import Array, Case
from .bounds import FloatType, Rounding, share_magnitude
from .oracle import Oracle, Reference
from .rational import rationals


class Totals(NamedTuple):
    """The weight of one class's rows."""

    hit: Any
    predicted: Any
    true: Any


def codes(values: Array) -> tuple[Array, Array]:
    """The distinct labels, ascending, and the place of each row's among them."""
    labels = np.unique(values)
    return labels, labels.searchsorted(values)


def _reported(case: Case, present: Sequence[Any]) -> Sequence[Any]:
    if case.options.get("average") == "binary":
        return [case.options.get("pos_label", 1)]
    return present if (named := case.options.get("labels")) is None else list(named)


def _exact_totals(case: Case) -> list[Totals]:
    rows = list(
        zip(case.y_true.tolist(), case.y_pred.tolist(), rationals(case.weights), strict=True)
    )
    totals: dict[Any, list[Any]] = {label: [0, 0, 0] for row in rows for label in row[:2]}
    for true, predicted, weight in rows:
        totals[true][0] += weight * (true == predicted)
        totals[predicted][1] += weight
        totals[true][2] += weight
    reported = _reported(case, sorted(totals))
    return [Totals(*map(Fraction, totals.get(label, (0, 0, 0)))) for label in reported]


@lru_cache(maxsize=4)
def _quick_totals(case: Case) -> list[Totals]:
    present, places = codes(np.concatenate([case.y_true, case.y_pred]))
    true, predicted = np.split(places, 2)
    sides = (
        (true, case.weights * (true == predicted)),
        (predicted, case.weights),
        (true, case.weights),
    )
    sums = (np.bincount(rows, weights, len(present)).tolist() for rows, weights in sides)
    totals = dict(zip(present.tolist(), map(Totals, *sums), strict=True))
    return [totals.get(label, Totals(0.0, 0.0, 0.0)) for label in _reported(case, list(totals))]


def _pooled(case: Case, classes: list[Totals]) -> list[Totals]:
    is_micro = case.options.get("average") == "micro"
    return [Totals(*map(sum, zip(*classes, strict=True)))] if is_micro else classes


def _scores(case: Case, classes: list[Totals], number: Callable[[float], Any]) -> tuple[Any, ...]:
    """Precision, recall, F and support, in the arithmetic of `number`."""
    average, beta = case.options.get("average"), case.options.get("beta", 1)
    fill = case.options.get("zero_division", "warn")
    fill = 0 if fill == "warn" else fill

    def of(beta: float, hit: Any, predicted: Any, true: Any) -> Any:
        """Precision is F at beta 0, and recall is F at infinity."""
        share = 1 if math.isinf(beta) else number(beta) ** 2 / (1 + number(beta) ** 2)
        whole = share * true + (1 - share) * predicted
        return hit / whole if whole else fill

    classes = _pooled(case, classes)
    columns = [[of(b, *totals) for totals in classes] for b in (0, math.inf, beta)]
    support = [totals.true for totals in classes]
    if average is None:
        return tuple(np.array(list(map(float, column))) for column in (*columns, support))
    weights = support if average == "weighted" else [1] * len(classes)
    return (*(_mean(column, weights, number) for column in columns), None)


def _mean(scores: list[Any], weights: list[Any], number: Callable[[float], Any]) -> Any:
    """NaN is left out. If the rest has no weight, each counts alike."""
    rows = [
        (score, weight) for score, weight in zip(scores, weights, strict=True) if score == score
    ]
    if not sum(weight for _, weight in rows):
        rows = [(score, 1) for score, _ in rows]
    total = sum(weight for _, weight in rows)
    return sum(number(score) * weight for score, weight in rows) / total if rows else math.nan


def _is_defined(case: Case) -> bool:
    """No 0 / 0 is left for a convention to fill."""
    return all(totals.predicted and totals.true for totals in _pooled(case, _quick_totals(case)))


def _magnitude(case: Case, floats: FloatType) -> tuple[float, ...]:
    # A class's false rows may be found as a difference, as from all the rows of the table.
    totals = [part for each in _quick_totals(case) for part in each[1:] if part > 0]
    score = share_magnitude(case.weights, min(totals, default=0), floats)
    return score, score, score, float(np.abs(case.weights).sum())


PRECISION_RECALL_FSCORE = Oracle(
    Reference(metrics.precision_recall_fscore_support),
    Rounding(_magnitude),
    lambda case: _scores(case, _exact_totals(case), Fraction),
    exact_first=8,
    quick=lambda case: _scores(case, _quick_totals(case), float),
    defined=_is_defined,
)
