"""What one arm of one step of a learning curve reports."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from .._average_precision import step_sum
from .._inputs import Array
from .._roc_auc import weighted_area
from .._tally import Tally, tally
from ._history import History

SAME_COST = 1 + 1e-12  # 3 * 0.1 and 0.3 are a tie


class Costs(NamedTuple):
    miss: float
    false_alarm: float


@dataclass(frozen=True)
class Report:
    """What cannot be measured is None. So is a threshold at which nothing is flagged."""

    rows: int
    judged: int
    productive: int
    threshold: float | None
    prevalence: float | None = None
    roc: float | None = None
    pr: float | None = None
    brier: float | None = None
    brier_margin: float | None = None  # half the width of the 95% band, on the ahead arm
    tp: float | None = None
    fp: float | None = None
    fn: float | None = None
    tn: float | None = None
    precision: float | None = None
    recall: float | None = None
    f1: float | None = None
    alarm_rate: float | None = None
    lift: float | None = None
    cost: float | None = None
    lowest_cost: float | None = None
    lowest_cost_threshold: float | None = None
    planned_cost: float | None = None  # on the ahead arm, at the prefix's cheapest threshold


def tally_of(history: History) -> Tally:
    return tally(history.positive(), history.scores, history.weight * history.is_counted())


def report(
    history: History,
    counts: Tally,
    proba: Array | None,
    threshold: float | None,
    costs: Costs | None,
) -> Report:
    """`counts` is the tally of `history`, and `proba` the fitted probability of its scores."""
    sizes = Report(
        rows=len(history.labels),
        judged=int((~np.isnan(history.labels)).sum()),
        productive=int(history.positive().sum()),
        threshold=threshold,
    )
    if not counts.scores.size:
        return sizes

    tp, fp, fn, tn = _confusion(counts, threshold)
    total = tp + fp + fn + tn
    prevalence, precision = (tp + fn) / total, _ratio(tp, tp + fp)
    measured = replace(
        sizes,
        prevalence=prevalence,
        roc=weighted_area(counts),
        pr=_pr_area(counts) if prevalence else None,
        brier=None if proba is None else _squared_error(counts, proba) / total,
        tp=tp,
        fp=fp,
        fn=fn,
        tn=tn,
        precision=precision,
        recall=_ratio(tp, tp + fn),
        f1=_ratio(2 * tp, 2 * tp + fp + fn),
        alarm_rate=(tp + fp) / total,
        lift=None if precision is None else _ratio(precision, prevalence),
    )
    if costs is None:
        return measured
    lowest, at = _lowest_cost(counts, costs)
    cost = cost_at(counts, threshold, costs)
    return replace(measured, cost=cost, lowest_cost=lowest, lowest_cost_threshold=at)


def cost_at(counts: Tally, threshold: float | None, costs: Costs) -> float:
    _, fp, fn, _ = _confusion(counts, threshold)
    return costs.miss * fn + costs.false_alarm * fp


def _confusion(counts: Tally, threshold: float | None) -> tuple[float, float, float, float]:
    first_flagged = counts.scores.searchsorted(np.inf if threshold is None else threshold)
    tp, fp = (side[first_flagged:].sum().item() for side in (counts.positives, counts.negatives))
    fn, tn = (side[:first_flagged].sum().item() for side in (counts.positives, counts.negatives))
    return tp, fp, fn, tn


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def _pr_area(counts: Tally) -> float:
    return step_sum(counts.positives[::-1], (counts.positives + counts.negatives)[::-1].cumsum())


def _squared_error(counts: Tally, proba: Array) -> float:
    return float((counts.positives * (1 - proba) ** 2 + counts.negatives * proba**2).sum())


def _lowest_cost(counts: Tally, costs: Costs) -> tuple[float, float | None]:
    # Entry i flags from the i-th score up, and the last entry flags nothing.
    missed = np.append(0, np.cumsum(counts.positives))
    false_alarms = np.append(np.cumsum(counts.negatives[::-1])[::-1], 0)
    cost = costs.miss * missed + costs.false_alarm * false_alarms
    best = np.flatnonzero(cost <= cost.min() * SAME_COST)[-1]
    return float(cost[best]), float(counts.scores[best]) if best < len(counts.scores) else None
