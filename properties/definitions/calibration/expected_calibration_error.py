"""The expected calibration error: the gap of each bin, weighted by its share of the rows."""

from typing import Any

import numpy as np

from ...arithmetic import mean, ratio
from ._shared import CENTRE, Bins, centres, of_calibration


def expected_error(bins: Bins) -> Any:
    return ratio((bins.rows * bins.gaps).sum(), bins.total)


METRIC = of_calibration(
    "expected_calibration_error",
    expected_error,
    wrong={
        "the bins are not weighted by their rows.": [
            lambda bins: mean(bins.gaps),
            lambda bins: bins.gaps.sum(),
            lambda bins, n_bins: bins.gaps.sum() / n_bins,
        ],
        "the gaps keep their signs, and cancel.": [
            lambda bins, sign=sign: sign(bins.rows @ (bins.observed - bins.confidence) / bins.total)
            for sign in (np.abs, np.negative, np.positive)
        ],
        CENTRE: lambda bins, n_bins: expected_error(
            bins._replace(confidence=centres(bins, n_bins))
        ),
    },
)
