"""PSNR: 10 log10 of the squared range of the data over the mean squared error, in decibels."""

from typing import Any

import numpy as np

from ...arithmetic import log, mean, number, ratio
from ...definition import define_metric
from ...shape import PREDICTED, TRUE
from .._shared import OF_ROWS, but
from ._shapes import POOLING, of_images


def _errors(y_true: Any, y_pred: Any, pooling: str) -> Any:
    if y_true.shape != y_pred.shape:
        raise ValueError("The images differ in shape.")
    squares = ((y_true - y_pred) ** 2).reshape(1 if pooling == "pooled" else len(y_true), -1)
    return squares.sum(axis=1) / squares.shape[1]


def psnr(y_true: Any, y_pred: Any, pooling: str, data_range: float = 255) -> Any:
    """Equal images have no finite value, so nothing is demanded of them."""
    return (
        10 * mean(log(ratio(number(data_range) ** 2, _errors(y_true, y_pred, pooling)))) / log(10)
    )


def _magnitude(y_true: Any, y_pred: Any, pooling: str, data_range: float, value: float) -> float:
    """The images may be scaled, and so rounded, before they are subtracted."""
    return float(abs(value) + 50 + 9 * data_range / np.sqrt(_errors(y_true, y_pred, pooling).min()))


def within_the_range(data: Any, data_range: float) -> Any:
    if max(values.max() for values in data.values()) <= data_range:
        return data
    return {
        name: np.minimum(values / 255 * data_range, data_range) for name, values in data.items()
    }


def nearly_equal_images(data: Any) -> Any:
    """A good reconstruction differs by a level or two."""
    return {**data, "y_pred": np.abs(data["y_true"] - data["y_pred"] % 3)}


def byte_images(data: Any) -> Any:
    """Images of uint8, as files hold them, give the same."""
    return {name: values.round().astype(np.uint8) for name, values in data.items()}


METRIC = define_metric(
    "psnr",
    psnr,
    columns={"y_true": "amount[pixels]:0..255", "y_pred": "amount[pixels]:0..255"},
    options={"data_range": [255, 1.0]},
    names={"data_range": r"range|max|peak"},
    conventions={"pooling": POOLING},
    peers={"torchmetrics": {"pooling": "pooled"}},
    magnitude=_magnitude,
    shapes=of_images(
        {
            "y_true": rf"{TRUE}|orig|clean|^hr",
            "y_pred": rf"{PREDICTED}|recon|nois|compress|distort|^sr|test",
        }
    ),
    prepare=within_the_range,
    inputs={"values": [nearly_equal_images], "interface": [byte_images]},
    most={"rows": 1100},
    laws=OF_ROWS,
    wrong={
        "the peak is taken from the image. It is the range of the data.": [
            but(psnr, data_range=peak)
            for peak in (
                lambda y_true: y_true.max(),
                lambda y_true: np.ptp(y_true),
                lambda y_true, y_pred: max(y_true.max(), y_pred.max()),
            )
        ],
        "the range is not squared.": but(psnr, data_range=lambda data_range: data_range**0.5),
        "the logarithm is the natural one. It is to the base 10.": lambda **given: (
            psnr(**given) * log(10)
        ),
        "the root of the error is not taken, as 20 log10 needs.": (
            lambda **given: 2 * psnr(**given) - 20 * log(given["data_range"]) / log(10)
        ),
    },
)
