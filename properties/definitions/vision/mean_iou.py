"""Mean IoU: for each class, the pixels that two masks share over those that either has."""

from typing import Any

from ._masks import of_overlap


def iou(both: Any, true: Any, predicted: Any) -> tuple[Any, Any]:
    return both, true + predicted - both


METRIC = of_overlap(
    "mean_iou",
    iou,
    peer={"pooling": "by_image", "background": "with", "empty": "left_out"},
    wrong={
        "the shared pixels count twice in the union.": lambda both, true, predicted: (
            both,
            true + predicted,
        ),
        "the divisor is the true mask, which gives recall.": lambda both, true, predicted: (
            both,
            true,
        ),
        "classes without a hit are left out. They count as 0.": (
            lambda both, true, predicted: (both, (true + predicted - both) * (both > 0))
        ),
    },
)
