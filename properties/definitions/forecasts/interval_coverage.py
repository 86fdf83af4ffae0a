"""Coverage: the share of the true values that lie in their intervals."""

from typing import Any

from .._shared import PERCENT
from ._shared import of_intervals


def is_inside(y_true: Any, lower: Any, upper: Any, ends: str, scale: int) -> Any:
    if ends == "held":
        return scale * ((lower <= y_true) & (y_true <= upper))
    return scale * ((lower < y_true) & (y_true < upper))


METRIC = of_intervals(
    "interval_coverage",
    is_inside,
    conventions={
        "ends": {
            "held": "an interval holding its ends",
            "not_held": "an interval not holding its ends",
        },
        "scale": PERCENT,
    },
    peers={"utilsforecast": {"ends": "held", "scale": 1}},
    magnitude=lambda scale: scale,
    wrong={
        "an interval holds one of its ends, and not the other.": [
            lambda y, lower, upper, scale, **_: scale * ((lower <= y) & (y < upper)),
            lambda y, lower, upper, scale, **_: scale * ((lower < y) & (y <= upper)),
        ],
        "only one end is looked at.": [
            lambda y, lower, upper, scale, **_: scale * (lower <= y),
            lambda y, lower, upper, scale, **_: scale * (y <= upper),
        ],
    },
)
