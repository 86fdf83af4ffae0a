"""The Kolmogorov-Smirnov statistic: the widest gap between the two classes' distributions."""

from typing import Any

import numpy as np

from ...arithmetic import ratio
from ._shared import flagged, of_thresholds


def widest_gap(y_true: Any, y_score: Any, sides: int) -> Any:
    found, false = flagged(y_true, y_score)
    gaps = found * false[-1] - false * found[-1]
    return ratio((np.abs(gaps) if sides == 2 else gaps).max(), found[-1] * false[-1])


def _at_deciles(y_true: Any, y_score: Any, sides: int) -> Any:
    edges = np.quantile(y_score, np.arange(1, 10) / 10)
    return widest_gap(y_true, edges.searchsorted(y_score), sides)


METRIC = of_thresholds(
    "ks_statistic",
    widest_gap,
    conventions={"sides": {2: "a gap either way", 1: "a gap only where positives score higher"}},
    peers={"scipy's ks_2samp": {"sides": 2}},
    wrong={"the gap is read at deciles. It is the widest at any score.": _at_deciles},
)
