"""The IoU of boxes (x1, y1, x2, y2): the area that two share, over that which either covers."""

from typing import Any

import numpy as np

from ...arithmetic import mean, ratio
from ...definition import define_metric
from ...shape import Shape
from .._shared import but


def iou(
    boxes: Any, others: Any, side: str, pairs: str, clip: str = "sides", union: bool = True
) -> Any:
    if not all(
        each.shape[1:] == (4,) and (each[:, 2:] >= each[:, :2]).all() for each in (boxes, others)
    ):
        raise ValueError("A box is x1, y1, x2, y2, with the lesser corner first.")
    boxes, more = boxes[:, np.newaxis] if pairs == "all" else boxes, int(side != "plain")
    sides = (
        np.minimum(boxes[..., 2:], others[..., 2:])
        - np.maximum(boxes[..., :2], others[..., :2])
        + more
    )
    shared = (np.maximum(sides, 0) if clip == "sides" else sides).prod(axis=-1)
    shared = {"area": np.maximum(shared, 0), "size": np.abs(shared)}.get(clip, shared)
    more = int(side == "inclusive")
    one, other = ((each[..., 2:] - each[..., :2] + more).prod(axis=-1) for each in (boxes, others))
    result = ratio(shared, one + other - shared * union)
    return mean(result) if pairs == "mean" else result


def _magnitude(boxes: Any, others: Any) -> float:
    """A side is a difference of coordinates, which may have been rounded."""
    both = np.concatenate([boxes, others])
    sides = both[:, 2:] - both[:, :2]
    return float(8 * (1 + np.abs(both).max() / sides[sides > 0].min(initial=np.inf)))


def lesser_corner_first(data: Any) -> Any:
    def in_order(boxes: Any) -> Any:
        low, high = np.minimum(boxes[:, :2], boxes[:, 2:]), np.maximum(boxes[:, :2], boxes[:, 2:])
        return np.hstack([low, high + (high == low)])

    return {name: in_order(boxes) for name, boxes in data.items()}


def small_boxes(data: Any) -> Any:
    """Coordinates may be shares of the image."""
    return {name: (boxes + 20) / 64 for name, boxes in data.items()}


def integer_boxes(data: Any) -> Any:
    """Whole pixels, as int64, give the same."""
    return {name: boxes.round().astype(np.int64) for name, boxes in data.items()}


def moved(boxes: Any, others: Any) -> Any:
    """Moving both boxes alike changes nothing."""
    return {"boxes": np.add(boxes, 16), "others": np.add(others, 16)}


def with_sizes(data: Any) -> Any:
    return {name: np.hstack([v[:, :2], v[:, 2:] - v[:, :2]]) for name, v in data.items()}


def with_centres(data: Any) -> Any:
    return {name: np.hstack([v[:, :2] + v[:, 2:] / 2, v[:, 2:]]) for name, v in data.items()}


def each_an_array(data: Any) -> Any:
    return {name: np.fromiter(boxes, object) for name, boxes in data.items()}


BOTH, KINDS = {"boxes": "", "others": ""}, ("row", "numpy", "list", "torch")
METRIC = define_metric(
    "box_iou",
    iou,
    columns={"boxes": "amount[4]:-20..40", "others": "amount[4]:-20..40"},
    conventions={
        "side": {"plain": "a side of x2 - x1", "inclusive": "a side that counts one pixel more"},
        "pairs": {
            "paired": "a result for each pair",
            "all": "each box held against each other one",
            "mean": "the mean over the pairs",
        },
    },
    magnitude=_magnitude,
    shapes=[
        Shape("corners", "boxes as x1, y1, x2, y2", BOTH, arrays=KINDS),
        Shape("corner_arrays", "arrays of x1, y1, x2, y2", BOTH, [each_an_array], arrays=["row"]),
        Shape("sizes", "boxes as x, y, width, height", BOTH, [with_sizes], arrays=KINDS),
        Shape(
            "centres",
            "boxes by centre, width and height",
            BOTH,
            [with_sizes, with_centres],
            arrays=KINDS,
        ),
    ],
    prepare=lesser_corner_first,
    inputs={"values": [small_boxes], "interface": [integer_boxes]},
    most={"rows": 300},
    laws=[moved],
    wrong={
        "two negative sides make an overlap. Each side must be clipped at 0.": [
            but(iou, clip=how) for how in ("area", "size", "none")
        ],
        "the shared area counts twice in the union.": but(iou, union=False),
        "one pixel more is counted in the overlap, and not in the areas.": but(iou, side="mixed"),
    },
)
