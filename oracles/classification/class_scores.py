"""Metrics of true labels, and of a probability or a score for each class."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import numpy as np

from ...model.case import Array, Case
from ..arithmetic import FLOATS, Arithmetic, Malformed, demand, mean, ratio, total
from ..bounds import FLOAT64, FloatType, mean_magnitude
from ..classes import greater_label
from ..definitions import from_definition, skill_magnitude
from ..libraries import metrics
from ..oracle import OracleSpec
from .labels import codes

# Below 1 over this, a probability must not be found as what the others leave of 1.
MOST_AMPLIFIED = 1000


@lru_cache(maxsize=4)
def indicators(case: Case) -> Array:
    """For each row and class, whether the row is of that class. A vector of scores has two."""
    width = case.y_pred.shape[1] if case.y_pred.ndim == 2 else 2
    if case.y_true.ndim == 2:
        is_of = case.y_true == 1
    elif labels := case.options.get("labels"):
        is_of = case.y_true[:, np.newaxis] == np.unique(labels)
    else:
        present, places = codes(case.y_true)
        is_of = places[:, np.newaxis] == np.arange(len(present))
    if is_of.shape != (len(case.y_pred), width):
        raise Malformed("The scores do not fit the classes.")
    return np.asarray(is_of)


def _probabilities(case: Case, number: Arithmetic) -> Array:
    given = number.of(case.y_pred)
    return np.column_stack([1 - given, given]) if given.ndim == 1 else np.asarray(given)


def sums_to_one(case: Case) -> bool:
    slack = 1e-2 if case.y_pred.dtype == np.float16 else 1e-6
    return bool((np.abs(_probabilities(case, FLOATS).sum(axis=1) - 1) < slack).all())


def _floor(case: Case) -> float:
    is_narrow = case.y_pred.dtype.kind == "f" and case.y_pred.itemsize < 8
    return float((np.finfo(case.y_pred.dtype) if is_narrow else FLOAT64).eps)


def _of_true_class(case: Case, number: Arithmetic) -> Array:
    return np.asarray(_probabilities(case, number)[indicators(case)])


def _surprise(chances: Array, case: Case, number: Arithmetic) -> Any:
    """The reference also clips at 1 - eps, which the bound covers."""
    return -number.log(np.maximum(chances, number.of(_floor(case))))


def _log_loss(case: Case, number: Arithmetic, normalize: bool = True, **ignored: Any) -> Any:
    losses = _surprise(_of_true_class(case, number), case, number)
    return (mean if normalize else total)(losses, case, number)


def _is_clipped(case: Case) -> bool:
    return bool(_of_true_class(case, FLOATS).min() < _floor(case))


def _log_magnitude(case: Case, floats: FloatType, value: Any = None) -> float | None:
    chances = _of_true_class(case, FLOATS)
    amplified = 1 / np.maximum(chances, 1 / MOST_AMPLIFIED)
    size = mean_magnitude(_surprise(chances, case, FLOATS) + amplified, case, floats)
    return size and size * (1 if case.options.get("normalize", True) else case.weights.sum())


def _class_shares(is_of: Array, case: Case, number: Arithmetic) -> Array:
    shares = mean(is_of.astype(int), case, number)
    demand(np.count_nonzero(shares) > 1)
    return np.asarray(shares)


def _entropy(case: Case, number: Arithmetic) -> Any:
    shares = _class_shares(indicators(case), case, number)
    return shares @ _surprise(shares, case, number)


def _explained(loss: Any, null: Any, case: Case, number: Arithmetic, **ignored: Any) -> Any:
    demand(case.rows > 1)
    return 1 - ratio(loss(case, number), null(case, number))


def _of_log_loss(reference: Any, definition: Any, magnitude: Any) -> OracleSpec:
    return from_definition(
        reference,
        definition,
        magnitude,
        lambda case: sums_to_one(case) and not _is_clipped(case),
        heeds_types=_is_clipped,
    )


LOG_LOSS = _of_log_loss(metrics.log_loss, _log_loss, _log_magnitude)
D2_LOG_LOSS = _of_log_loss(
    metrics.d2_log_loss_score,
    partial(_explained, _log_loss, _entropy),
    lambda case, floats, value: skill_magnitude(
        _log_magnitude(case, floats), 2 * indicators(case).shape[1], _entropy(case, FLOATS), value
    ),
)


def _brier_classes(case: Case) -> Array:
    if case.y_pred.ndim == 2:
        return indicators(case)
    return np.column_stack([~greater_label(case), greater_label(case)])


def _squared_gap(case: Case, number: Arithmetic) -> Any:
    gaps = _brier_classes(case).astype(int) - _probabilities(case, number)
    return mean((gaps**2).sum(axis=1), case, number)


def _brier(case: Case, number: Arithmetic, scale_by_half: Any = "auto", **ignored: Any) -> Any:
    is_halved = _brier_classes(case).shape[1] < 3 if scale_by_half == "auto" else scale_by_half
    return _squared_gap(case, number) / (1 + is_halved)


def _impurity(case: Case, number: Arithmetic) -> Any:
    shares = _class_shares(_brier_classes(case), case, number)
    return shares @ (1 - shares)


BRIER = from_definition(metrics.brier_score_loss, _brier, lambda *known: 4.0, sums_to_one)


D2_BRIER = from_definition(
    metrics.d2_brier_score,
    partial(_explained, _squared_gap, _impurity),
    lambda case, floats, value: skill_magnitude(4, 4, _impurity(case, FLOATS), value),
    sums_to_one,
)


def _margins(case: Case, number: Arithmetic) -> Any:
    """How far the score of the true class lies above that of the best other one."""
    scores = number.of(case.y_pred)
    if scores.ndim == 1:
        demand(len(np.unique(case.y_true)) > 1)
        return np.where(indicators(case)[:, 1], scores, -scores)
    return scores[indicators(case)] - scores[~indicators(case)].reshape(case.rows, -1).max(axis=1)


def _hinge_magnitude(case: Case, floats: FloatType, value: Any) -> float | None:
    largest = np.abs(FLOATS.of(case.y_pred)).reshape(case.rows, -1).max(axis=1)
    return mean_magnitude(1 + 2 * largest, case, floats)


HINGE = from_definition(
    metrics.hinge_loss,
    lambda case, number, **ignored: mean(np.maximum(1 - _margins(case, number), 0), case, number),
    _hinge_magnitude,
)


def _ahead(case: Case, ties: Callable[[Array, Array], Array]) -> Any:
    """How many classes rank above the true one. `ties` is given their columns, and its own."""
    scores, is_of = case.y_pred, indicators(case)
    if scores.ndim == 1:
        threshold = 0.5 if scores.min() >= 0 and scores.max() <= 1 else 0
        return ((scores > threshold) != is_of[:, 1]).astype(int)
    own, columns = scores[is_of][:, np.newaxis], np.arange(scores.shape[1])
    wins_a_tie = ties(columns, is_of.argmax(axis=1)[:, np.newaxis])
    return ((scores > own) | ((scores == own) & wins_a_tie)).sum(axis=1)


def top_k(
    case: Case,
    number: Arithmetic,
    k: int = 2,
    normalize: bool = True,
    ties: Callable[[Array, Array], Array] = np.greater,
    **ignored: Any,
) -> Any:
    return (mean if normalize else total)((_ahead(case, ties) < k).astype(int), case, number)


def no_tie_decides(case: Case) -> bool:
    k = case.options.get("k", 2)
    best, worst = (_ahead(case, ties) < k for ties in (lambda a, b: a < 0, np.not_equal))
    return bool((best == worst).all())


TOP_K = from_definition(
    metrics.top_k_accuracy_score,
    top_k,
    lambda case, *known: 1.0 if case.options.get("normalize", True) else case.weights.sum(),
    lambda case: no_tie_decides(case) and case.options.get("k", 2) <= indicators(case).shape[1],
)
