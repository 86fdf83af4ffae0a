"""The maximum calibration error: the widest gap of any bin that holds a row."""

from typing import Any

import numpy as np

from ._shared import CENTRE, Bins, centres, of_calibration


def maximum_error(bins: Bins) -> Any:
    return bins.gaps.max(initial=0)


METRIC = of_calibration(
    "maximum_calibration_error",
    maximum_error,
    wrong={
        "each gap is weighted by its share of the rows.": (
            lambda bins: (bins.rows * bins.gaps).max() / bins.total
        ),
        "the gaps keep their signs.": [
            lambda bins, sign=sign, least=least: np.max(
                sign * (bins.observed - bins.confidence), initial=least
            )
            for sign in (1, -1)
            for least in (0, -1)
        ],
        CENTRE: lambda bins, n_bins: maximum_error(bins._replace(confidence=centres(bins, n_bins))),
    },
)
