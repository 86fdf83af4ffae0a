"""sMAPE: the mean of each row's absolute error, over the sizes of its truth and its forecast."""

from typing import Any

import numpy as np

from ...arithmetic import ratio
from ...definition import define_metric
from .._shared import OF_ROWS, but
from ._shared import NAMES, in_other_units, same_length


def smape(y_true: Any, y_pred: Any, scale: int, zeros: str, sizes: Any = None) -> Any:
    same_length(y_true, y_pred)
    sizes = np.abs(y_true) + np.abs(y_pred) if sizes is None else sizes
    has_a_size = sizes != 0
    total = (np.abs(y_true - y_pred)[has_a_size] / sizes[has_a_size]).sum()
    return scale * ratio(total, len(sizes) if zeros == "zero" else has_a_size.sum())


def _of_sums(y_true: Any, y_pred: Any, scale: int) -> Any:
    return scale * ratio(np.abs(y_true - y_pred).sum(), (np.abs(y_true) + np.abs(y_pred)).sum())


METRIC = define_metric(
    "smape",
    smape,
    columns={"y_true": "amount", "y_pred": "amount"},
    names=NAMES,
    conventions={
        "scale": {each: f"sMAPE running to {each}" for each in (2, 1, 100, 200)},
        "zeros": {"zero": "0 / 0 counted as 0", "left_out": "0 / 0 left out"},
    },
    peers={"utilsforecast": {"scale": 1, "zeros": "zero"}},
    magnitude=lambda scale: 2 * scale,
    laws=[*OF_ROWS, in_other_units],
    wrong={
        "the divisor adds the values with their signs. It adds their sizes.": [
            but(smape, sizes=lambda y_true, y_pred: y_true + y_pred),
            but(smape, sizes=lambda y_true, y_pred: np.abs(y_true + y_pred)),
        ],
        "it is a ratio of sums. It is the mean of each row's ratio.": _of_sums,
    },
)
