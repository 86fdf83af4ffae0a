"""Dice: twice the pixels that two masks share, over the sum of their sizes."""

from typing import Any

from ._masks import of_overlap


def dice(both: Any, true: Any, predicted: Any) -> tuple[Any, Any]:
    return 2 * both, true + predicted


METRIC = of_overlap(
    "dice_score",
    dice,
    peer={"pooling": "by_image", "background": "with", "empty": "left_out"},
    wrong={
        "the shared pixels are not doubled.": lambda both, true, predicted: (
            both,
            true + predicted,
        ),
        "the divisor is the union. It is the sum of both sizes.": [
            lambda both, true, predicted, times=times: (times * both, true + predicted - both)
            for times in (1, 2)
        ],
        "1 is added to both sides of the ratio, which smooths a loss and biases a metric.": (
            lambda both, true, predicted: (2 * both + 1, true + predicted + 1)
        ),
    },
)
