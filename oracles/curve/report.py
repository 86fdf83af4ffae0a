"""What one arm of a step reports, by scikit-learn or, many times faster, by plain sums."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ...model.case import Array
from ..libraries import metrics
from .fits import Map, isotonic, plain_isotonic, plain_platt, platt
from .history import Rows

# A strict curve takes a probability this near one half, or costs this near each other, as equal.
TIE = 1e-12


class Tools(NamedTuple):
    """The measures are called as scikit-learn's are."""

    isotonic: Callable[[Rows], Map]
    platt: Callable[[Rows], Map]
    roc: Callable[..., Any]
    pr: Callable[..., Any]
    brier: Callable[..., Any]
    confusion: Callable[..., Any]


# These use no matrix product, which would leave BLAS's threads spinning on a long history.
def _roc(labels: Array, scores: Array, sample_weight: Array) -> Any:
    _, positive, negative = Rows(labels, scores, sample_weight).pooled()
    above = np.append(positive[:0:-1].cumsum()[::-1], 0)
    return (negative * (above + positive / 2)).sum() / (positive.sum() * negative.sum())


def _pr(labels: Array, scores: Array, sample_weight: Array) -> Any:
    _, positive, negative = (x[::-1] for x in Rows(labels, scores, sample_weight).pooled())
    return (positive * (positive.cumsum() / (positive + negative).cumsum())).sum() / positive.sum()


def _brier(labels: Array, proba: Array, sample_weight: Array, **_: Any) -> Any:
    return (sample_weight * (labels - proba) ** 2).sum() / sample_weight.sum()


def _confusion(truth: Array, flagged: Array, sample_weight: Array, **_: Any) -> Any:
    return np.bincount(2 * truth + flagged, sample_weight, minlength=4)


PLAIN = Tools(plain_isotonic, plain_platt, _roc, _pr, _brier, _confusion)
SCIKIT_LEARN = Tools(
    isotonic,
    platt,
    metrics.roc_auc_score,
    metrics.average_precision_score,
    metrics.brier_score_loss,
    metrics.confusion_matrix,
)


class Arm(NamedTuple):
    """A prefix or the window."""

    counts: dict[str, Any]
    measured: Rows

    @classmethod
    def of(cls, rows: Rows) -> "Arm":
        counts = {
            "rows": len(rows.labels),
            "judged": np.count_nonzero(np.isfinite(rows.labels)),
            "productive": np.count_nonzero(rows.labels == 1),
        }
        return cls(counts, rows.measured().ascending())


def report(
    tools: Tools,
    arm: Arm,
    fit: Map | None,
    threshold: float | None,
    costs: tuple[float, float] | None,
) -> dict[str, Any]:
    found, measured = arm.counts | {"threshold": threshold}, arm.measured
    labels, scores, weights = measured.labels.astype(int), measured.scores, measured.weights
    if not len(labels):
        return found
    flagged = (scores >= (np.inf if threshold is None else threshold)).astype(int)
    cells = tools.confusion(labels, flagged, sample_weight=weights, labels=[0, 1])
    tn, fp, fn, tp = cells.ravel()
    found |= {"tn": tn, "fp": fp, "fn": fn, "tp": tp}
    total, any_positive, any_flagged = weights.sum(), labels.any(), flagged.any()
    found["prevalence"] = (weights * labels).sum() / total
    found["alarm_rate"] = (weights * flagged).sum() / total
    if fit:
        found["brier"] = tools.brier(labels, fit(scores), sample_weight=weights, pos_label=1)
    if any_positive:
        found["pr"] = tools.pr(labels, scores, sample_weight=weights)
        found["recall"] = tp / (tp + fn)
    if any_positive and not labels.all():
        found["roc"] = tools.roc(labels, scores, sample_weight=weights)
    if any_flagged:
        found["precision"] = tp / (tp + fp)
    if any_positive or any_flagged:
        found["f1"] = tp / (tp + (fp + fn) / 2)
    if any_positive and any_flagged:
        found["lift"] = tp / (tp + fp) / found["prevalence"]
    if costs:
        thresholds, totals = cost_of_each_threshold(measured, costs)
        best = np.argmax(totals <= totals.min() * (1 + TIE))
        found["cost"] = costs[0] * fn + costs[1] * fp
        found["lowest_cost"] = totals[best]
        found["lowest_cost_threshold"] = thresholds[best] if best else None
    return found


def cost_of_each_threshold(rows: Rows, costs: tuple[float, float]) -> tuple[Array, Array]:
    """From infinity, which flags nothing, down to the lowest score."""
    scores, positive, negative = rows.pooled()
    missed = np.append(positive.cumsum()[::-1], 0)
    false_alarms = np.append(0, negative[::-1].cumsum())
    return np.append(np.inf, scores[::-1]), costs[0] * missed + costs[1] * false_alarms
