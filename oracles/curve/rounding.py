"""What rounding may do to a learning curve: move a number a little, or flip a threshold."""

from functools import lru_cache

import numpy as np

from ...model.case import Case
from ..bounds import WIDEST_SHARE, FloatType, relative_error, sums_are_exact
from .fits import lacking, plain_isotonic, plain_platt, platt_solver_error
from .history import History, Rows, history_of, keywords_of
from .report import TIE, cost_of_each_threshold

# The same for every input, so that the fits of two histories can be compared.
PROBE = np.linspace(-0.26, 1.26, 20)


def magnitude(case: Case, floats: FloatType) -> float | None:
    """Fields are compared in proportion to their size, so only inexact sums add to the scale."""
    if not (history := _history(case)):
        return None
    weights = history.rows.weights
    scale = 1.0
    if not sums_are_exact(weights, floats):
        # A count may be found as a difference of running sums, and then enter a ratio or a cost.
        scale = (
            weights.sum() / min(1, weights[weights > 0].min()) * max([1, *(history.costs or ())])
        )
    return scale if scale * relative_error(case.size, floats) < WIDEST_SHARE else None


def solver_error(case: Case) -> float:
    """A Brier score moves by at most twice what a probability does."""
    history = _history(case)
    if not history or history.method != "platt":
        return 0.0
    scores = np.append(history.rows.scores, PROBE)
    return 2 * max((platt_solver_error(rows, scores).max() for rows in _fitted(history)), default=0)


def fragile(case: Case, floats: FloatType, strict: bool) -> bool:
    """Whether two right curves could choose different thresholds."""
    if not (history := _history(case)):
        return False
    slack = relative_error(case.size, floats)
    if history.method == "platt":
        if any(_platt_is_open(rows, slack, strict) for rows in _fitted(history)):
            return True
    elif not strict and any(_near_half(rows, slack, floats) for rows in _fitted(history)):
        return True
    if strict or not history.costs:
        return False
    arms = [history.window.measured(), *_prefixes(history)]
    return any(_near_tie(rows, history.costs, slack, floats) for rows in arms if len(rows.labels))


def _platt_is_open(rows: Rows, slack: float, strict: bool) -> bool:
    if not (strict or np.ptp(rows.scores)):
        return True  # one score fixes no slope
    gaps = np.abs(plain_platt(rows)(rows.scores) - 0.5)
    return bool((gaps <= slack + 2 * platt_solver_error(rows, rows.scores)).any())


def _near_half(rows: Rows, slack: float, floats: FloatType) -> bool:
    scores, positive, negative = rows.pooled()
    near = np.abs(plain_isotonic(rows)(scores) - 0.5) <= slack + TIE
    positive, negative = positive[near], negative[near]
    # One balanced score, or a positive pooled with a negative, is one half however it is summed.
    simple = len(positive) == 1 or (len(positive) == 2 and negative[0] == positive[1] == 0)
    exact = simple and positive.sum() == negative.sum() and sums_are_exact(rows.weights, floats)
    return bool(near.any() and not exact)


def _near_tie(rows: Rows, costs: tuple[float, float], slack: float, floats: FloatType) -> bool:
    _, totals = cost_of_each_threshold(rows, costs)
    most = max(costs) * rows.weights.sum()
    if sums_are_exact(np.outer([1, *costs], rows.weights), floats) and most * TIE < 1:
        return False
    return bool(np.count_nonzero(totals <= totals.min() + (slack + TIE) * most) > 1)


def _prefixes(history: History) -> list[Rows]:
    return [history.rows.take(slice(size)).measured().ascending() for size in set(history.prefixes)]


def _fitted(history: History) -> list[Rows]:
    return [rows for rows in _prefixes(history) if not lacking(rows)]


@lru_cache(maxsize=4)
def _history(case: Case) -> History | None:
    try:
        return history_of(case.y_true, case.y_pred, **keywords_of(case))
    except (TypeError, ValueError):
        return None
