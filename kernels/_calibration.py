"""What the calibration methods share: their input, and a map that knows its scorer."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ._inputs import Array, non_negative_weights, numbers, same_length
from ._labels import binary_truth, default_positive
from ._tally import Tally, tally

DEFAULT_SHAPE = "default"


@dataclass(frozen=True, eq=False)
class CalibrationMap:
    """Turns the scores of one scorer, named by `shape`, into probabilities."""

    shape: str

    def __call__(self, y_score: ArrayLike, *, shape: str = DEFAULT_SHAPE) -> Array:
        if shape != self.shape:
            raise ValueError(
                f"This map was fitted for shape={self.shape!r} and cannot be read under "
                f"shape={shape!r}. Pass the shape of the scorer that made these scores, or refit."
            )
        return self._probabilities(numbers(y_score, "y_score"))

    def _probabilities(self, scores: Array) -> Array:
        raise NotImplementedError


def shrinking_exponent(one_end: Array, other_end: Array) -> Array:
    """The power of two that brings both ends inside (-1, 1), where no difference overflows.

    Unlike a division, scaling by it with np.ldexp loses no digit of scores at a large offset.
    """
    return np.asarray(-np.frexp(np.maximum(abs(one_end), abs(other_end)))[1])


def calibration_tally(
    y_true: ArrayLike, y_score: ArrayLike, sample_weight: ArrayLike | None
) -> Tally:
    y, labels = binary_truth(y_true)
    scores = numbers(y_score, "y_score")
    same_length(y, y_score=scores)
    return tally(y == default_positive(labels), scores, non_negative_weights(sample_weight, y))
