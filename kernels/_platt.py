"""Platt calibration."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ._calibration import DEFAULT_SHAPE, CalibrationMap, calibration_tally, shrinking_exponent
from ._inputs import Array
from ._mean import BLOCK_ROWS
from ._tally import Tally

MOST_NEWTON_STEPS = 500
LEAP = 2  # in log-odds; from further off, Newton steps on a sigmoid swing ever wider
POOL = 128
SETTLED = 1e-8  # the error after a Newton step this short is about its square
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
            logit = self.slope * (scaled - self.centre) + self.intercept
            return np.asarray(1 / (1 + np.exp(-logit)))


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
    line = _first_guess(x, up, down)
    for _ in range(MOST_NEWTON_STEPS):
        step = _newton_step(line, x, up, down)
        # A long step can lower the loss and yet strand a rare class where the sigmoid is flat,
        # with no curvature to lead back. So no logit moves by more than its own size and a leap.
        reach = (abs(_at(step, x)) / (abs(_at(line, x)) + LEAP)).max()
        line += step / max(1, reach)
        if reach < SETTLED:  # not a test of the loss, which a row of little weight hardly moves
            break
    return float(line[0]), float(line[1])


def _first_guess(x: Array, up: Array, down: Array) -> Array:
    """On long input, the fit to pools of neighbours, which leaves two or three steps to go."""
    if len(x) <= BLOCK_ROWS:
        return np.array([0, np.log(up.sum() / down.sum())])
    firsts = np.arange(0, len(x), POOL)
    return np.array(_newton(x[firsts], np.add.reduceat(up, firsts), np.add.reduceat(down, firsts)))


def _newton_step(line: Array, x: Array, up: Array, down: Array) -> Array:
    blocks = (slice(start, start + BLOCK_ROWS) for start in range(0, len(x), BLOCK_ROWS))
    residual, curvature = np.hstack([_slopes(_at(line, x[b]), up[b], down[b]) for b in blocks])
    # About this pivot the two parameters do not interact, so there is no system to solve.
    mass = curvature.sum()
    pivot = (curvature * x).sum() / mass
    turn = (residual * (x - pivot)).sum() / ((curvature * (x - pivot) ** 2).sum() or np.inf)
    return np.array([turn, residual.sum() / mass - turn * pivot])


def _slopes(logit: Array, up: Array, down: Array) -> Array:
    """The residual and the curvature of each row."""
    with np.errstate(over="ignore", divide="ignore"):  # infinite odds give just 0 and 1
        odds = np.exp(logit)
        p, q = 1 / (1 + 1 / odds), 1 / (1 + odds)
    return np.array([up * q - down * p, (up + down) * p * q])


def _at(line: Array, x: Array) -> Array:
    return np.asarray(line[0] * x + line[1])
