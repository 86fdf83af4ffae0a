"""WAPE: the sum of the absolute errors, over that of the truth's sizes."""

from typing import Any

import numpy as np

from ...arithmetic import mean, ratio
from ...definition import define_metric
from .._shared import OF_ROWS, PERCENT, but
from ._shared import NAMES, in_other_units, same_length


def wape(y_true: Any, y_pred: Any, scale: int, whole: Any = None) -> Any:
    same_length(y_true, y_pred)
    return scale * ratio(
        np.abs(y_true - y_pred).sum(), np.abs(y_true).sum() if whole is None else whole
    )


METRIC = define_metric(
    "wape",
    wape,
    columns={"y_true": "amount", "y_pred": "amount"},
    names=NAMES,
    conventions={"scale": PERCENT},
    peers={"utilsforecast's nd": {"scale": 1}},
    magnitude=lambda value: 4 * value,
    laws=[*OF_ROWS, in_other_units],
    wrong={
        "the divisor sums the truth with its signs. It sums the sizes.": [
            but(wape, whole=lambda y_true: y_true.sum()),
            but(wape, whole=lambda y_true: abs(y_true.sum())),
        ],
        "the divisor sums the forecasts. It sums the truth.": but(
            wape, whole=lambda y_pred: np.abs(y_pred).sum()
        ),
        "the errors keep their signs, and cancel.": (
            lambda y_true, y_pred, scale: (
                scale * ratio(abs((y_true - y_pred).sum()), np.abs(y_true).sum())
            )
        ),
        "it is the mean of each row's ratio, which is MAPE.": (
            lambda y_true, y_pred, scale: scale * mean(np.abs(ratio(y_true - y_pred, y_true)))
        ),
    },
)
