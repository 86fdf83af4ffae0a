"""RMSSE: the root of the mean squared error, over that of the seasonal naive forecast."""

from typing import Any

from ...arithmetic import mean, ratio, sqrt
from ._shared import changes, of_scaled_error, same_length


def rmsse(y_true: Any, y_pred: Any, y_train: Any, start: str, season: int = 1) -> Any:
    same_length(y_true, y_pred)
    history = y_train[(y_train != 0).argmax() :] if start == "first_sale" else y_train
    return sqrt(ratio(mean((y_true - y_pred) ** 2), mean(changes(history, season) ** 2)))


METRIC = of_scaled_error(
    "rmsse",
    rmsse,
    conventions={
        "start": {
            "first_row": "the whole history",
            "first_sale": "the history from its first value that is not 0",
        }
    },
    peers={"utilsforecast": {"start": "first_row"}},
    wrong={
        "the root is not taken.": lambda **given: rmsse(**given) ** 2,
        "the root is taken of the error alone, and not of the scale.": (
            lambda y_true, y_pred, y_train, season: ratio(
                sqrt(mean((y_true - y_pred) ** 2)), mean(changes(y_train, season) ** 2)
            )
        ),
    },
)
