"""Whether the window differs from the past, and in what."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from .._calibration import CalibrationMap
from .._inputs import Array
from .._roc_auc import share_below
from ._history import History
from ._report import tally_of

Z = 3  # three things are compared, so each gets a wider margin than 95% would
LEAST_SHARE = 0.1  # of the rarer class: a smaller change does not matter, however sure it is
LEAST_AREA = 0.02
PREVALENCE, RANKING, CALIBRATION = "prevalence", "ranking", "calibration"


@dataclass(frozen=True)
class Shift:
    """`past` is the figure of that half of the past which is nearer to the window."""

    what: str
    past: float
    ahead: float
    margin: float  # of their difference


class Estimate(NamedTuple):
    value: float
    variance: float
    rows: int


def estimates(rows: History, fit: CalibrationMap) -> dict[str, Estimate]:
    """The share of positives, the ROC AUC, and that share less the mean fitted probability."""
    counts, positive = tally_of(rows), rows.positive()
    place = counts.scores.searchsorted(rows.scores)
    proba = fit(counts.scores, shape=fit.shape)[place]
    # As DeLong found, the area is a mean over either class, and their variances add up.
    area = _mean(share_below(counts.negatives)[place[positive]], rows.weight[positive])
    rest = _mean(share_below(counts.positives)[place[~positive]], rows.weight[~positive])
    return {
        PREVALENCE: _mean(rows.labels, rows.weight),
        RANKING: Estimate(area.value, area.variance + rest.variance, len(place)),
        CALIBRATION: _mean(rows.labels - proba, rows.weight),
    }


def shifts(
    earlier: dict[str, Estimate], later: dict[str, Estimate], window: dict[str, Estimate]
) -> tuple[Shift, ...]:
    """A window that is like either half of the past, or lies between them, has not moved."""
    share = window[PREVALENCE].value
    moved = []
    for what, ahead in window.items():
        halves = earlier[what], later[what]
        low, high = sorted(half.value for half in halves)
        past = min(max(ahead.value, low), high)
        margin = max(_margin(half, ahead) for half in halves)
        least = LEAST_AREA if what == RANKING else LEAST_SHARE * min(share, 1 - share)
        if _is_clear(abs(ahead.value - past), margin, least):
            moved.append(Shift(what, past, ahead.value, margin))
    return tuple(moved)


def ranks_better(before: dict[str, Estimate], after: dict[str, Estimate]) -> bool:
    old, new = before[RANKING], after[RANKING]
    return _is_clear(new.value - old.value, _margin(old, new), LEAST_AREA)


def _is_clear(change: float, margin: float, least: float) -> bool:
    return change > max(margin, least)


def _margin(before: Estimate, after: Estimate) -> float:
    # A few rows may vary little by luck. If nothing has moved, they vary as those before did.
    variance = max(after.variance, before.variance * before.rows / after.rows)
    return Z * math.sqrt(before.variance + variance)


def _mean(values: Array, weight: Array) -> Estimate:
    shares = weight / weight.sum()
    mean = float((shares * values).sum())
    return Estimate(mean, float(((shares * (values - mean)) ** 2).sum()), len(values))
