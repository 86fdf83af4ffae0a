"""Platt calibration."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ._calibration import DEFAULT_SHAPE, CalibrationMap, calibration_tally
from ._inputs import Array
from ._tally import Tally

MOST_STEPS = 200
SETTLED = 1e-20  # a Newton step that would gain less than this share of the loss is the last
ROUNDING = 1 + 1e-12  # a loss that rises by less than this factor has not risen


@dataclass(frozen=True, eq=False)
class PlattMap(CalibrationMap):
    centre: float
    spread: float
    slope: float
    intercept: float

    def _probabilities(self, scores: Array) -> Array:
        return _sigmoid(self.slope * ((scores - self.centre) / self.spread) + self.intercept)


def platt_calibration(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    shape: str = DEFAULT_SHAPE,
) -> CalibrationMap:
    """Fit a sigmoid to Platt's targets: (P + 1) / (P + 2) for positives, else 1 / (N + 2).

    >>> platt_calibration([0, 1], [0, 1e-6])([0, 1e-6]).round(6).tolist()
    [0.333333, 0.666667]
    """
    return fit_platt(calibration_tally(y_true, y_score, sample_weight), shape)


def fit_platt(counts: Tally, shape: str) -> CalibrationMap:
    positives, negatives = counts.positives.sum(), counts.negatives.sum()
    up = counts.positives * ((positives + 1) / (positives + 2)) + counts.negatives / (negatives + 2)
    down = counts.positives / (positives + 2) + counts.negatives * (
        (negatives + 1) / (negatives + 2)
    )
    # The median, unlike the mean, leaves the bulk of the scores their digits beside an outlier.
    centre = float(np.median(counts.scores))
    spread = float(np.ptp(counts.scores)) or np.inf
    slope, intercept = _newton((counts.scores - centre) / spread, up, down)
    return PlattMap(shape, centre, spread, slope, intercept)


def _newton(x: Array, up: Array, down: Array) -> tuple[float, float]:
    """The line through the log-odds of `up` against `down` with the least cross-entropy."""

    def loss(line: Array) -> float:
        logit = np.polyval(line, x)
        return float((up * np.logaddexp(0, -logit) + down * np.logaddexp(0, logit)).sum())

    line = np.array([0, np.log(up.sum() / down.sum())])
    for _ in range(MOST_STEPS):
        logit = np.polyval(line, x)
        p, q = _sigmoid(logit), _sigmoid(-logit)
        residual, curvature = up * q - down * p, (up + down) * p * q
        # About this pivot the two parameters do not interact, so there is no system to solve.
        pivot = np.average(x, weights=curvature)
        turn = (residual * (x - pivot)).sum() / ((curvature * (x - pivot) ** 2).sum() or np.inf)
        step = np.array([turn, residual.sum() / curvature.sum() - turn * pivot])
        before = loss(line)
        if (residual * np.polyval(step, x)).sum() < SETTLED * before:
            break
        while loss(line + step) > before * ROUNDING:
            step /= 2
        line += step
    return float(line[0]), float(line[1])


def _sigmoid(logit: Array) -> Array:
    return np.asarray(np.exp(-np.logaddexp(0, -logit)))
