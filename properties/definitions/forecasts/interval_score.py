"""Winkler's score: an interval's width, plus 2 / alpha times how far the truth lies outside it."""

from typing import Any

import numpy as np

from ...arithmetic import ratio
from ._shared import of_intervals


def winkler(y_true: Any, lower: Any, upper: Any, alpha: float) -> Any:
    outside = np.maximum(lower - y_true, 0) + np.maximum(y_true - upper, 0)
    return upper - lower + ratio(2, alpha) * outside


def _magnitude(y_true: Any, lower: Any, upper: Any, alpha: float) -> float:
    """It may be found as the sum of two pinball losses."""
    return float(np.mean(np.abs(y_true - lower) + np.abs(y_true - upper)) * 4 / alpha)


METRIC = of_intervals(
    "interval_score",
    winkler,
    options={"alpha": [0.1, 0.05, 0.2, 0.5]},
    names={"alpha": r"alpha|signif|miscov"},
    peers={"scoringrules": {}},
    magnitude=_magnitude,
    wrong={
        "a miss costs 1 / alpha. It costs 2 / alpha.": [
            lambda y, lower, upper, alpha: winkler(y, lower, upper, 2 * alpha)
        ],
        "a miss on one side costs nothing.": [
            lambda y, lower, upper, alpha: winkler(np.maximum(y, lower), lower, upper, alpha),
            lambda y, lower, upper, alpha: winkler(np.minimum(y, upper), lower, upper, alpha),
        ],
        "the width is left out.": [
            lambda y, lower, upper, alpha: winkler(y, lower, upper, alpha) - (upper - lower)
        ],
    },
)
