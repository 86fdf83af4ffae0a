"""Isotonic calibration."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ._calibration import DEFAULT_SHAPE, CalibrationMap, calibration_tally
from ._inputs import Array
from ._tally import Tally, run_starts


@dataclass(frozen=True, eq=False)
class IsotonicMap(CalibrationMap):
    knots: Array
    levels: Array

    def _probabilities(self, scores: Array) -> Array:
        # Not np.interp: its slope overflows between the subnormal scores that naive Bayes gives.
        scores = np.clip(scores, self.knots[0], self.knots[-1])
        right = np.searchsorted(self.knots, scores)
        short = self.knots[right] - scores
        share = short / np.where(short, self.knots[right] - self.knots[right - 1], np.inf)
        return np.asarray(
            self.levels[right] - share * (self.levels[right] - self.levels[right - 1])
        )


def isotonic_calibration(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    shape: str = DEFAULT_SHAPE,
) -> CalibrationMap:
    """Fit the closest non-decreasing map: linear between fitted points, and level outside them.

    >>> isotonic_calibration([0, 1, 0, 1], [1, 2, 3, 4])([0, 1.5, 2.5, 9]).tolist()
    [0.0, 0.25, 0.5, 1.0]
    """
    return fit_isotonic(calibration_tally(y_true, y_score, sample_weight), shape)


def fit_isotonic(counts: Tally, shape: str) -> CalibrationMap:
    weight = counts.positives + counts.negatives
    # Neighbours with one rate always end in one block, so the loop need not visit each of them.
    starts = run_starts(counts.positives / weight)
    hits, totals = np.add.reduceat(counts.positives, starts), np.add.reduceat(weight, starts)

    blocks: list[tuple[int, float, float]] = []
    for start, hit, total in zip(starts.tolist(), hits.tolist(), totals.tolist()):
        while blocks and blocks[-1][1] / blocks[-1][2] >= hit / total:
            start, earlier_hit, earlier_total = blocks.pop()
            hit, total = hit + earlier_hit, total + earlier_total
        blocks.append((start, hit, total))

    firsts, hits, totals = map(np.array, zip(*blocks))
    lasts = np.append(firsts[1:], len(weight)) - 1
    knots = counts.scores[np.column_stack([firsts, lasts]).ravel()]
    return IsotonicMap(shape, knots, np.repeat(hits / totals, 2))
