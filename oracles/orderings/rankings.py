"""Metrics that rank the items of each row by their scores."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...model.case import Array, Case
from ..arithmetic import FLOATS, Arithmetic, filled_ratio, mean, same_shape
from ..bounds import FloatType, mean_magnitude
from ..definitions import from_definition
from ..libraries import metrics
from ..oracle import OracleSpec


def _reaching(case: Case, marked: Array) -> tuple[Array, Array]:
    """For each item, the marked ones of its row that score higher, and those that score no less."""
    same_shape(case)
    order = np.argsort(case.y_pred, axis=1)
    ranked, places = np.take_along_axis(case.y_pred, order, 1), np.arange(order.shape[1])
    is_new = np.insert(ranked[:, 1:] != ranked[:, :-1], [0, len(places) - 1], True, axis=1)
    first = np.maximum.accumulate(places * is_new[:, :-1], axis=1)
    past = len(places) - np.maximum.accumulate(places * is_new[:, :0:-1], axis=1)[:, ::-1]
    below = np.insert(np.take_along_axis(marked, order, 1).cumsum(axis=1), 0, 0, axis=1)
    counts = (below[:, -1:] - np.take_along_axis(below, end, 1) for end in (past, first))
    higher, no_less = (np.take_along_axis(count, np.argsort(order, axis=1), 1) for count in counts)
    return higher, no_less


def _ranks(case: Case) -> tuple[Array, Array]:
    return _reaching(case, np.ones(case.y_pred.shape, int))


def gains(case: Case, number: Arithmetic, k: int | None = None, log_base: float = 2) -> Any:
    """Tied items share the discounts of their places."""
    places = np.arange(case.y_pred.shape[1])
    discounts = number.log(number.of(log_base)) / number.log(number.of(places + 2))
    running = np.append(0, discounts * (places < (k or len(places)))).cumsum()
    start, end = _ranks(case)
    return (number.of(case.y_true) * (running[end] - running[start]) / (end - start)).sum(axis=1)


def _ideal(case: Case, number: Arithmetic) -> Any:
    return gains(case.but(y_pred=case.y_true), number, case.options.get("k"))


def _dcg(case: Case, number: Arithmetic, ignore_ties: bool = False, **options: Any) -> Any:
    return mean(gains(case, number, **options), case, number)


def _ndcg(case: Case, number: Arithmetic, k: int | None = None, **ignored: Any) -> Any:
    return mean(filled_ratio(gains(case, number, k), _ideal(case, number), 0), case, number)


def _dcg_magnitude(case: Case, floats: FloatType, value: Any) -> float | None:
    """A discount may be found as a difference of running sums, which the bound's n covers."""
    top = max(1, abs(np.log2(case.options.get("log_base", 2))))
    return mean_magnitude(top * np.abs(FLOATS.of(case.y_true)).sum(axis=1), case, floats)


def _ndcg_magnitude(case: Case, floats: FloatType, value: Any) -> float | None:
    shares = filled_ratio(FLOATS.of(case.y_true).sum(axis=1), _ideal(case, FLOATS), 1)
    return None if _dcg_magnitude(case, floats, value) is None else 2 * float(shares.max())


def _has_ignored_ties(case: Case, floats: FloatType) -> bool:
    start, end = _ranks(case)
    return bool(case.options.get("ignore_ties") and (end - start > 1).any())


def _coverage(case: Case, relevant: Array, number: Arithmetic) -> Any:
    return (_ranks(case)[1] * relevant).max(axis=1)


def _precision(case: Case, relevant: Array, number: Arithmetic) -> Any:
    precisions = number.of(_reaching(case, relevant)[1] * relevant) / _ranks(case)[1]
    return filled_ratio(precisions.sum(axis=1), relevant.sum(axis=1), 1)


def _misordered(case: Case, relevant: Array, number: Arithmetic) -> Any:
    wrong = (_reaching(case, 1 - relevant)[1] * relevant).sum(axis=1)
    return filled_ratio(number.of(wrong), relevant.sum(axis=1) * (1 - relevant).sum(axis=1), 0)


def _of_rows(
    reference: Any, each: Callable[[Case, Array, Arithmetic], Array], both: bool
) -> OracleSpec:
    """`both` says that a row with only relevant items has no value either."""
    return from_definition(
        reference,
        lambda case, number: mean(each(case, (case.y_true != 0).astype(int), number), case, number),
        lambda case, floats, value: max(value, 1.0),
        lambda case: case.y_true.any(axis=1).all() and not (both and case.y_true.all(axis=1).any()),
        read=_as_it_is,
    )


def _as_it_is(case: Case) -> Case:
    return case


DCG = from_definition(
    metrics.dcg_score, _dcg, _dcg_magnitude, fragile=_has_ignored_ties, read=_as_it_is
)
NDCG = from_definition(
    metrics.ndcg_score,
    _ndcg,
    _ndcg_magnitude,
    lambda case: case.y_true.any(axis=1).all(),
    _has_ignored_ties,
    read=_as_it_is,
)
COVERAGE = _of_rows(metrics.coverage_error, _coverage, both=False)
RANKING_PRECISION = _of_rows(metrics.label_ranking_average_precision_score, _precision, both=False)
RANKING_LOSS = _of_rows(metrics.label_ranking_loss, _misordered, both=True)
