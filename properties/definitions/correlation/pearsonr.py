"""Pearson's correlation: the covariance over the product of the standard deviations."""

from typing import Any

import numpy as np

from ...arithmetic import ratio, sqrt
from ._shared import is_constant, of_correlation, pearson

FURTHEST_OFFSET = 1000  # times the spread. Further out, sums of plain squares cancel too much


def _magnitude(x: Any, y: Any) -> float | None:
    if constant := [each for each in (x, y) if is_constant(each)]:
        # The mean of three times 0.1 is not 0.1, so rounding decides whether a formula meets 0 / 0.
        return (
            1.0
            if all(64 * each[0] % 1 == 0 and abs(each[0]) < 2**10 for each in constant)
            else None
        )
    offsets = (np.sqrt(np.mean(each**2) / each.var()) for each in (x, y))
    return float(sum(offset * min(offset, FURTHEST_OFFSET) for offset in offsets))


METRIC = of_correlation(
    "pearsonr",
    pearson,
    "amount",
    magnitude=_magnitude,
    wrong={
        "the covariance and the variances have different divisors, n and n - 1.": [
            lambda x, y: pearson(x, y) * len(x) / (len(x) - 1),
            lambda x, y: pearson(x, y) * (len(x) - 1) / len(x),
        ],
        "the means are not taken off, which gives the cosine.": [
            lambda x, y: ratio(x @ y, sqrt((x @ x) * (y @ y)))
        ],
    },
)
