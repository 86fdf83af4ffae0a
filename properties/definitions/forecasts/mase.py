"""MASE: the mean absolute error, over that of the seasonal naive forecast on the history."""

from typing import Any

import numpy as np

from ...arithmetic import mean, ratio
from ._shared import changes, of_scaled_error, same_length


def mase(y_true: Any, y_pred: Any, y_train: Any, season: int = 1) -> Any:
    same_length(y_true, y_pred)
    return ratio(mean(np.abs(y_true - y_pred)), mean(np.abs(changes(y_train, season))))


METRIC = of_scaled_error(
    "mase",
    mase,
    peers={"utilsforecast": {}},
    wrong={
        "the sum of the naive errors is not divided by their own number.": [
            lambda y_true, y_pred, y_train, season, less=less: (
                mase(y_true, y_pred, y_train, season)
                * (len(y_train) - less)
                / (len(y_train) - season)
            )
            for less in (0, 1)
        ],
    },
)
