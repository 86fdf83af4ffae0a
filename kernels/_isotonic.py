"""Isotonic calibration."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ._calibration import DEFAULT_SHAPE, CalibrationMap, calibration_tally, shrinking_exponent
from ._inputs import Array
from ._tally import Tally

POOLING_PASSES = 5  # each leaves about half of the blocks


@dataclass(frozen=True, eq=False)
class IsotonicMap(CalibrationMap):
    knots: Array
    levels: Array

    def _probabilities(self, scores: Array) -> Array:
        # Not np.interp: its slope overflows between the subnormal scores that naive Bayes gives.
        # Stretch i ends at knot i. Only the first knot itself falls in stretch 0.
        before = np.arange(len(self.knots)) - 1
        lower, upper = self.knots[before], self.knots
        exponent = shrinking_exponent(lower, upper)
        lower, upper = np.ldexp(lower, exponent), np.ldexp(upper, exponent)
        width = np.where(upper > lower, upper - lower, np.inf)
        rise = self.levels - self.levels[before]

        scores = scores.clip(self.knots[0], self.knots[-1])
        stretch = self.knots.searchsorted(scores)
        short = (upper[stretch] - np.ldexp(scores, exponent[stretch])) / width[stretch]
        return np.asarray(self.levels[stretch] - short * rise[stretch])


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
    hits, totals = counts.positives, counts.positives + counts.negatives
    starts = np.arange(len(hits))
    # Neighbours whose rate does not rise end in one block, so numpy can pool them all at once.
    # Passes alone could take quadratic time; the loop below finishes in linear time.
    for _ in range(POOLING_PASSES):
        rates = hits / totals
        rises = np.concatenate(([True], rates[1:] > rates[:-1])).nonzero()[0]
        starts = starts[rises]
        hits, totals = np.add.reduceat(hits, rises), np.add.reduceat(totals, rises)

    blocks: list[tuple[int, float, float]] = []
    for start, hit, total in zip(starts.tolist(), hits.tolist(), totals.tolist()):
        while blocks and blocks[-1][1] / blocks[-1][2] >= hit / total:
            start, earlier_hit, earlier_total = blocks.pop()
            hit, total = hit + earlier_hit, total + earlier_total
        blocks.append((start, hit, total))

    firsts, hits, totals = map(np.array, zip(*blocks))
    lasts = np.append(firsts[1:], len(counts.scores)) - 1
    knots = counts.scores[np.column_stack([firsts, lasts]).ravel()]
    return IsotonicMap(shape, knots, np.repeat(hits / totals, 2))
