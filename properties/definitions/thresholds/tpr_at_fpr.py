"""The highest true positive rate at which the false positive rate is at most `fpr`."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...arithmetic import number, ratio
from .._shared import but
from ._shared import flagged, of_thresholds

NEAR = 1e-9


def rate_at(y_true: Any, y_score: Any, between: str, fpr: float = 0.1, slack: float = NEAR) -> Any:
    found, false = flagged(y_true, y_score)
    if not false[-1]:
        raise ZeroDivisionError
    at = int(false.searchsorted(fpr * false[-1] + slack, "right")) - 1
    if between == "step" or at == len(false) - 1:
        return ratio(found[at], found[-1])
    share = ratio(number(fpr) * int(false[-1]) - int(false[at]), false[at + 1] - false[at])
    return ratio(int(found[at]) + share * int(found[at + 1] - found[at]), found[-1])


def _just_below(y_true: Any, fpr: float) -> Iterator[dict[str, float]]:
    """A rate that is the limit may be rounded past it, as 1 - 0.7 is past 0.3."""
    negatives = int((y_true == 0).sum())
    allowed = round(fpr * negatives)
    is_past: Any = allowed > fpr * negatives or 1 - (negatives - allowed) / negatives > fpr
    is_past |= float(np.float32(fpr)) != fpr and np.float32(allowed) / np.float32(
        negatives
    ) > np.float32(fpr)
    yield from [{"slack": -NEAR}] * bool(is_past and abs(allowed - fpr * negatives) < NEAR)


def _at(choose: Any) -> Any:
    def formula(y_true: Any, y_score: Any, fpr: float) -> Any:
        found, false = flagged(y_true, y_score)
        return ratio(found[choose(ratio(false, false[-1]) - fpr)], found[-1])

    return formula


METRIC = of_thresholds(
    "tpr_at_fpr",
    rate_at,
    options={"fpr": [0.1, 0.01, 0.05, 0.25, 0.5]},
    names={"fpr": r"fpr|(^|_)far$|^alpha$|false_pos"},
    conventions={
        "between": {
            "step": "the last point within the limit",
            "interpolated": "the curve interpolated at the limit",
        }
    },
    leeway=_just_below,
    wrong={
        "the nearest point is taken, also one past the limit.": _at(
            lambda past: np.abs(past).argmin()
        ),
        "the first point at or past the limit is taken.": [
            _at(lambda past: (past >= 0).argmax()),
            _at(lambda past: (past > 0).argmax()),
        ],
        "a rate that equals the limit is not allowed.": but(rate_at, slack=-NEAR),
    },
)
