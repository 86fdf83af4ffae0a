"""The equal error rate: that at which false alarms and misses are equally frequent."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...arithmetic import ratio
from .._shared import but
from ._shared import flagged, of_thresholds


def equal_rate(
    y_true: Any,
    y_score: Any,
    between: str,
    is_later: bool = False,
    of: Any = None,
    corners: bool = False,
) -> Any:
    found, false = flagged(y_true, y_score)
    if corners:
        is_kept = np.r_[
            True,
            True,
            np.diff(found[1:], 2).astype(bool) | np.diff(false[1:], 2).astype(bool),
            True,
        ]
        found, false = found[is_kept[: len(found)]], false[is_kept[: len(found)]]
    positives, negatives = found[-1], false[-1]
    leads = false * positives - (positives - found) * negatives  # of false alarms. They only rise
    after = max(1, int((leads >= 0).argmax()))
    if between == "interpolated":
        share = ratio(-leads[after - 1], leads[after] - leads[after - 1])
        return ratio(
            int(false[after - 1]) + share * int(false[after] - false[after - 1]), negatives
        )
    gap = leads[after] + leads[after - 1]
    at = after if gap < 0 or (gap == 0 and is_later) else after - 1
    rates = ratio(false[at], negatives), ratio(positives - found[at], positives)
    return of(rates) if of else sum(rates) / 2


def _either_point(between: str) -> Iterator[dict[str, bool]]:
    """Two points may be equally near."""
    yield from [{"is_later": True}] * (between == "nearest")


def _least_mean(y_true: Any, y_score: Any) -> Any:
    found, false = flagged(y_true, y_score)
    return (ratio(false, false[-1]) + 1 - ratio(found, found[-1])).min() / 2


METRIC = of_thresholds(
    "equal_error_rate",
    equal_rate,
    conventions={
        "between": {
            "interpolated": "the rates interpolated to where they meet",
            "nearest": "the mean of both rates at the nearest point",
        }
    },
    leeway=_either_point,
    solver_error=1e-11,  # many find the crossing by bisection
    wrong={
        "the least mean of both rates is taken, and not that where they meet.": _least_mean,
        "one rate is taken at the nearest point, and not the mean of both.": [
            lambda pick=pick, **given: equal_rate(**given, of=pick)
            for pick in (lambda rates: rates[0], lambda rates: rates[1], max, min)
        ],
        "the nearest point is sought among corners alone. Say drop_intermediate=False.": (
            but(equal_rate, corners=True)
        ),
    },
)
