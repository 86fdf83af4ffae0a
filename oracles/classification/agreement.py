"""Metrics of predicted labels that see the confusion matrix as a whole."""

from functools import partial
from typing import Any

import numpy as np

from ...model.case import Array, Case
from ..arithmetic import (
    FLOATS,
    Arithmetic,
    demand,
    filled_ratio,
    mean,
    ratio,
    same_shape,
    sums,
    total,
)
from ..bounds import FloatType, share_magnitude
from ..definitions import from_definition
from ..libraries import metrics
from .labels import Labels, coded, share_of_a_class, totals

FEW_ROWS = 300  # for exact arithmetic on a table, which may have a class for each row


def _matches(case: Case) -> Array:
    same_shape(case)
    return np.asarray(case.y_true == case.y_pred).reshape(case.rows, -1)


def _share_of_rows(case: Case, number: Arithmetic, right: bool, normalize: bool = True) -> Any:
    counted = (_matches(case).all(axis=1) == right).astype(int)
    return (mean if normalize else total)(counted, case, number)


def _hamming(case: Case, number: Arithmetic) -> Any:
    matches = _matches(case)
    return mean((~matches).sum(axis=1), case, number) / matches.shape[1]


def _whole(case: Case, floats: FloatType, value: Any) -> float:
    return 1.0 if case.options.get("normalize", True) else float(np.abs(case.weights).sum())


ACCURACY = from_definition(metrics.accuracy_score, partial(_share_of_rows, right=True), _whole)
ZERO_ONE = from_definition(metrics.zero_one_loss, partial(_share_of_rows, right=False), _whole)
HAMMING = from_definition(metrics.hamming_loss, _hamming, _whole)


def _balanced(case: Case, number: Arithmetic, adjusted: bool = False) -> Any:
    hit, _, true = totals(case, number)
    recalls = hit[true != 0] / true[true != 0]
    return ratio(recalls.sum() - adjusted, len(recalls) - adjusted)


BALANCED_ACCURACY = from_definition(
    metrics.balanced_accuracy_score,
    _balanced,
    lambda case, floats, value: 3 * share_of_a_class(case, floats),
    lambda case: bool(totals(case, FLOATS).true.all()),
)


def table(case: Case, number: Arithmetic, labels: Labels = None) -> Array:
    """A class counts at its last place in `labels`. The others share a line, which is cut off."""
    present, true, predicted = coded(case)
    named = labels or present.tolist()
    known, side = {label: place for place, label in enumerate(named)}, len(named) + 1
    lines = np.array([known.get(label, len(named)) for label in present.tolist()])
    cells = sums(lines[true] * side + lines[predicted], case.weights, side**2, number)
    return np.asarray(cells.reshape(side, side)[:-1, :-1])


def _divisors(cells: Array, normalize: str) -> Any:
    return cells.sum(axis={"true": 1, "pred": 0, "all": None}[normalize], keepdims=True)


def _confusion(case: Case, number: Arithmetic, labels: Labels = None, normalize: Any = None) -> Any:
    cells = table(case, number, labels)
    return filled_ratio(cells, _divisors(cells, normalize), 0) if normalize else cells


def _confusion_divisors(case: Case) -> Any:
    normalize = case.options.get("normalize")
    return normalize and _divisors(table(case, FLOATS, case.options.get("labels")), normalize)


def _confusion_magnitude(case: Case, floats: FloatType, value: Array) -> float:
    if (divisors := _confusion_divisors(case)) is None:
        return float(np.abs(case.weights).sum())
    return share_magnitude(case.weights, divisors[divisors > 0].min(initial=np.inf), floats)


CONFUSION = from_definition(
    metrics.confusion_matrix,
    _confusion,
    _confusion_magnitude,
    lambda case: (divisors := _confusion_divisors(case)) is None or bool(divisors.all()),
    exact_size=FEW_ROWS,
)


def spreads(case: Case, number: Arithmetic) -> tuple[Any, Any, Any]:
    """The covariance of truth and predictions, and their variances, times the squared weight."""
    hit, predicted, true = totals(case, number)
    demand(np.count_nonzero(true) > 1 and np.count_nonzero(predicted) > 1)
    weight = true.sum()
    variances = (side @ (weight - side) for side in (true, predicted))
    return hit.sum() * weight - true @ predicted, *variances


def _matthews(case: Case, number: Arithmetic) -> Any:
    together, true, predicted = spreads(case, number)
    return ratio(together, number.sqrt(true) * number.sqrt(predicted))


MATTHEWS = from_definition(
    metrics.matthews_corrcoef,
    _matthews,
    lambda case, floats, value: 4 * case.weights.sum() ** 2 / min(spreads(case, FLOATS)[1:]),
)


def _disagreements(
    case: Case, number: Arithmetic, labels: Labels = None, weights: Any = None, **ignored: Any
) -> tuple[Any, Any, int]:
    """As observed, as chance would give, and the greatest cost of one."""
    cells = table(case, number, labels)
    gaps = np.abs(np.subtract.outer(*[np.arange(len(cells))] * 2))
    costs = np.sign(gaps) * gaps ** {None: 0, "linear": 1, "quadratic": 2}[weights]
    by_chance = ratio(cells.sum(axis=1) @ costs @ cells.sum(axis=0), cells.sum())
    return (costs * cells).sum(), by_chance, costs.max()


def _kappa(case: Case, number: Arithmetic, **options: Any) -> Any:
    return 1 - ratio(*_disagreements(case, number, **options)[:2])


def _kappa_magnitude(case: Case, floats: FloatType, value: float) -> float:
    """Disagreement may be found as what agreement leaves of the whole."""
    _, by_chance, greatest = _disagreements(case, FLOATS, **case.options)
    return float(2 * (2 - value) * greatest * case.weights.sum() / by_chance)


KAPPA = from_definition(metrics.cohen_kappa_score, _kappa, _kappa_magnitude, exact_size=FEW_ROWS)


def _likelihoods(case: Case, number: Arithmetic, labels: Labels = None, **ignored: Any) -> Any:
    cells = table(case, number, labels)
    demand(cells.shape == (2, 2))
    rates = ratio(cells, cells.sum(axis=1, keepdims=True))
    return tuple(ratio(rates[1], rates[0])[::-1])


def _likelihood_magnitude(case: Case, floats: FloatType, value: Any) -> tuple[float, ...]:
    """A rate may be found as 1 minus the other."""
    negatives = table(case, FLOATS, case.options.get("labels"))[0]
    sizes = (1 + np.array(value)) * negatives.sum() / negatives[::-1]
    return tuple(sizes * share_of_a_class(case, floats))


LIKELIHOOD_RATIOS = from_definition(
    metrics.class_likelihood_ratios, _likelihoods, _likelihood_magnitude
)
