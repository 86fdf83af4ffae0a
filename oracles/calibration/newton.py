"""The line through the log-odds that has the least cross-entropy, by Newton's method."""

from typing import NamedTuple

import numpy as np

from ...model.case import Array

NEWTON_STEPS = 100
# Curvature grows by at most exp(d) when a logit moves by d. So a Newton step lowers the loss if no
# logit moves by more than 1.79, where exp(d) = 1 + d + d**2.
SAFE_MOVE = 1.5
BLOCK_ROWS = 8000  # whose temporaries stay in the processor's cache
LARGEST_LOGIT = 700  # whose odds float64 still holds


class Problem(NamedTuple):
    """A line is a slope and an intercept, or the intercept alone if the scores are all 0."""

    scores: Array  # standardised
    targets: Array
    weights: Array  # they sum to 1

    @classmethod
    def of(cls, scores: Array, positive: Array, weights: Array) -> "Problem":
        """With Platt's smoothed targets."""
        positives, negatives = (weights * positive).sum(), (weights * ~positive).sum()
        targets = np.where(positive, (positives + 1) / (positives + 2), 1 / (negatives + 2))
        return cls(scores, targets, weights / weights.sum())

    def loss(self, line: Array) -> float:
        logits = _logits(self.scores, line)
        softplus = np.maximum(logits, 0) + np.log1p(np.exp(-np.abs(logits)))
        return float((self.weights * (softplus - self.targets * logits)).sum())

    def derivatives(self, line: Array) -> tuple[Array, Array]:
        """The gradient and the Hessian. A matrix product would leave BLAS's threads spinning."""
        if len(self.scores) > BLOCK_ROWS:
            starts = range(0, len(self.scores), BLOCK_ROWS)
            blocks = (Problem(*(rows[at : at + BLOCK_ROWS] for rows in self)) for at in starts)
            gradients, hessians = zip(*(block.derivatives(line) for block in blocks), strict=True)
            return np.sum(gradients, axis=0), np.sum(hessians, axis=0)
        odds_against = np.exp(np.minimum(_logits(self.scores, -line), LARGEST_LOGIT))
        chances = 1 / (1 + odds_against)
        against = odds_against * chances
        # As chances - targets, but it keeps its digits where both are near 1.
        gaps = self.weights * (chances * (1 - self.targets) - against * self.targets)
        curvatures = self.weights * chances * against
        moments = curvatures * self.scores
        mixed = moments.sum()
        gradient = np.array([(gaps * self.scores).sum(), gaps.sum()])
        hessian = np.array([[(moments * self.scores).sum(), mixed], [mixed, curvatures.sum()]])
        return gradient[-len(line) :], hessian[-len(line) :, -len(line) :]

    def best_line(self) -> Array | None:
        """None if the steps do not settle."""
        ends = np.array([self.scores.min(), self.scores.max()])
        line = np.zeros(2 if ends.any() else 1)
        for _ in range(NEWTON_STEPS):
            gradient, hessian = self.derivatives(line)
            try:
                step = np.linalg.solve(hessian, gradient)
            except np.linalg.LinAlgError:  # rounding has left curvature at one score alone
                return None
            if step @ gradient < 1e-24:
                return np.asarray(line - step)
            while (
                step @ gradient > 1e-10
                and np.abs(_logits(ends, step)).max() > SAFE_MOVE
                and self.loss(line - step) > self.loss(line)
            ):
                step /= 2
            line = line - step
        return None


def _logits(scores: Array, line: Array) -> Array:
    return np.asarray(line[0] * scores + line[-1])
