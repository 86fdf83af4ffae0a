"""How people hand over images. Regression tests hold the source of these steps."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...shape import Shape
from .._shared import ONE_ROW

POOLING = {"pooled": "the pixels of all images pooled", "by_image": "the mean over the images"}


def as_images(data: Any) -> Any:
    """Each row is cut into lines, as near to a square as can be."""
    pixels = data["y_true"].shape[1]
    height = max(size for size in range(1, int(pixels**0.5) + 1) if not pixels % size)
    return {name: values.reshape(len(values), height, -1) for name, values in data.items()}


def with_a_channel(data: Any) -> Any:
    return {name: values[:, np.newaxis] for name, values in data.items()}


def as_booleans(data: Any) -> Any:
    return {name: values.astype(bool) for name, values in data.items()}


def as_class_scores(data: Any, num_classes: int) -> Any:
    classes = np.arange(num_classes)[:, np.newaxis, np.newaxis]
    return {**data, "y_pred": 1.0 * (data["y_pred"][:, np.newaxis] == classes)}


def as_one_hot(data: Any, num_classes: int) -> Any:
    """A pixel that is ignored has no class in either."""
    classes, truth = (
        np.arange(num_classes)[:, np.newaxis, np.newaxis],
        data["y_true"][:, np.newaxis],
    )
    counts = (truth >= 0) & (truth < num_classes)
    return {name: 1.0 * ((v[:, np.newaxis] == classes) & counts) for name, v in data.items()}


def of_images(arguments: Mapping[str, str]) -> list[Shape]:
    return [
        Shape("images", "images of (height, width)", arguments, [as_images], arrays=ONE_ROW),
        Shape("pixels", "the pixels of each image in one line", arguments, arrays=ONE_ROW),
        Shape(
            "channels",
            "images of (1, height, width)",
            arguments,
            [as_images, with_a_channel],
            arrays=ONE_ROW,
        ),
    ]


def of_masks(arguments: Mapping[str, str]) -> list[Shape]:
    def shape(name: str, words: str, view: Any, **implies: Any) -> Shape:
        return Shape(name, words, arguments, [as_images, view], arrays=ONE_ROW, implies=implies)

    return [
        *of_images(arguments),
        shape("booleans", "masks of booleans", as_booleans, num_classes=2, ignore_index=None),
        shape("class_scores", "a score for each class and pixel", as_class_scores),
        shape("one_hot", "a mask for each class", as_one_hot, ignore_index=None),
    ]
