"""The calibration curve: for each bin, the share of positives and the mean probability."""

import math
from typing import Any

import numpy as np

from ._shared import CENTRE, Bins, centres, of_calibration


def curve(bins: Bins, n_bins: int, empty: str) -> tuple[Any, ...]:
    if empty == "left_out":
        return bins.observed, bins.confidence
    filled = np.full(
        (2, max(n_bins, bins.places.max(initial=0) + 1)), math.nan if empty == "nan" else 0.0
    )
    filled[:, bins.places] = bins.observed, bins.confidence
    return tuple(filled)


METRIC = of_calibration(
    "calibration_curve",
    curve,
    conventions={
        "empty": {
            "left_out": "empty bins left out",
            "nan": "NaN for an empty bin",
            "zero": "0 for an empty bin",
        }
    },
    wrong={
        CENTRE: lambda bins, n_bins, empty: curve(
            bins._replace(confidence=centres(bins, n_bins)), n_bins, empty
        ),
    },
)
