"""Platt calibration."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ._calibration import DEFAULT_SHAPE, CalibrationMap, calibration_tally, shrinking_exponent
from ._inputs import Array
from ._tally import Tally

MOST_NEWTON_STEPS = 500
LEAP = 2  # in log-odds; from further off, Newton steps on a sigmoid swing ever wider
SETTLED = 1e-8  # the error after a Newton step this short is about its square
ROUNDING = 1 + 1e-12  # a loss that rises by less than this factor has not risen
LARGEST = np.finfo(float).max


@dataclass(frozen=True, eq=False)
class PlattMap(CalibrationMap):
    exponent: int  # the centre and the slope are those of the scores times 2**exponent
    centre: float
    slope: float
    intercept: float

    def _probabilities(self, scores: Array) -> Array:
        # Far outside the fitted scores the logit may be infinite, but it must not be 0 * inf.
        with np.errstate(over="ignore"):
            scaled = np.ldexp(scores, self.exponent).clip(-LARGEST, LARGEST)
            return _sigmoid(self.slope * (scaled - self.centre) + self.intercept)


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
    exponent = int(shrinking_exponent(counts.scores[0], counts.scores[-1]))
    scaled = np.ldexp(counts.scores, exponent)
    # The median, unlike the mean, leaves the bulk of the scores their digits beside an outlier.
    centre = float(scaled[len(scaled) // 2])
    slope, intercept = _newton(scaled - centre, up, down)
    return PlattMap(shape, exponent, centre, slope, intercept)


def _newton(x: Array, up: Array, down: Array) -> tuple[float, float]:
    """The line through the log-odds of `up` against `down` with the least cross-entropy."""
    weight = up + down

    def loss(line: Array) -> float:
        # Several times faster than np.logaddexp, and as safe: no term is negative or overflows.
        logit = line[0] * x + line[1]
        wrong_side = np.maximum(down * logit, -up * logit)
        return float((wrong_side + weight * np.log1p(np.exp(-abs(logit)))).sum())

    line = np.array([0, np.log(up.sum() / down.sum())])
    for _ in range(MOST_NEWTON_STEPS):
        logit = line[0] * x + line[1]
        p, q = _sigmoid(logit), _sigmoid(-logit)
        residual, curvature = up * q - down * p, weight * p * q
        # About this pivot the two parameters do not interact, so there is no system to solve.
        pivot = (curvature * x).sum() / curvature.sum()
        turn = (residual * (x - pivot)).sum() / ((curvature * (x - pivot) ** 2).sum() or np.inf)
        step = np.array([turn, residual.sum() / curvature.sum() - turn * pivot])
        # A long step can lower the loss and yet strand a rare class where the sigmoid is flat,
        # with no curvature to lead back. So no logit moves by more than its own size and a leap.
        reach = (abs(step[0] * x + step[1]) / (abs(logit) + LEAP)).max()
        step /= max(1, reach)
        while loss(line + step) > loss(line + step / 2) * ROUNDING:
            step /= 2
        line += step
        if reach < SETTLED:  # not a test of the loss, which a row of little weight hardly moves
            break
    return float(line[0]), float(line[1])


def _sigmoid(logit: Array) -> Array:
    return np.asarray(np.exp(np.minimum(logit, 0)) / (1 + np.exp(-abs(logit))))
