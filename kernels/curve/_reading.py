"""Read the Brier arms of a learning curve, with a seeded, paired bootstrap over the window."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .._inputs import Array
from ._drift import Shift

RESAMPLES = 200
BATCH = 10  # of resamples: all at once would take 200 copies of the window
SEED = 0
Z_95 = 1.96
FLAT = 0.02  # a change below this share of the last ahead Brier is not worth more labels
# The bootstrap sees only the window's noise. On fewer labels than this, a fit may stall by luck.
LEAST_TO_STALL = 300

MORE_LABELS = "more_labels"
MEMORISING = "memorising"
DRIFT = "drift"
LIMIT = "limit"
TOO_LITTLE_EVIDENCE = "too_little_evidence"


@dataclass(frozen=True)
class Reading:
    """The last fit against the one on `since_judged` labels, at most half as many.

    A gain is a fall in Brier between the two. `gap` is ahead minus train at the last fit.
    """

    verdict: str
    since_judged: int | None = None
    train_gain: float | None = None
    ahead_gain: float | None = None
    ahead_gain_margin: float | None = None
    gap: float | None = None
    moved: tuple[Shift, ...] | None = None  # with the verdict `drift`


class Fit(NamedTuple):
    judged: int
    train_brier: float
    ahead_brier: float
    resampled: Array  # the ahead Brier of each resample


def resampled_briers(losses: Array, weight: Array) -> Array:
    """A row for each row of `losses`, a column for each resample. All rows share the draws."""
    # RandomState's stream, unlike Generator's, is the same in every numpy release.
    draw, size = np.random.RandomState(SEED), len(weight)
    briers = []
    for _ in range(RESAMPLES // BATCH):
        draws = draw.randint(size, size=(BATCH, size))
        drawn = weight * [np.bincount(rows, minlength=size) for rows in draws]
        briers.append(losses @ drawn.T / drawn.sum(axis=1))
    return np.hstack(briers)


def margin(resampled: Array) -> float:
    return float(Z_95 * resampled.std())


def read(fits: list[Fit]) -> Reading:
    halves = [fit for fit in fits if 2 * fit.judged <= fits[-1].judged]
    if not halves:
        return Reading(TOO_LITTLE_EVIDENCE)
    half, last = halves[-1], fits[-1]
    flat = FLAT * last.ahead_brier
    train_gain = half.train_brier - last.train_brier
    gain, doubt = half.ahead_brier - last.ahead_brier, margin(half.resampled - last.resampled)
    gap, level = last.ahead_brier - last.train_brier, margin(last.resampled) + flat

    if gain - doubt > flat:
        verdict = MORE_LABELS
    elif last.judged < LEAST_TO_STALL:
        verdict = TOO_LITTLE_EVIDENCE
    elif abs(gain) + doubt <= flat and abs(gap) <= level:
        verdict = LIMIT
    elif min(flat - gain - doubt, train_gain - flat, gap - level) > 0:
        verdict = MEMORISING
    else:
        verdict = TOO_LITTLE_EVIDENCE
    return Reading(verdict, half.judged, train_gain, gain, doubt, gap)
