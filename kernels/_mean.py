"""The weighted mean of a loss, in blocks that keep its temporaries in the processor's cache."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._inputs import Array, weights

BLOCK_ROWS = 16_000  # a float64 block stays under 128 KiB, above which malloc may ask the system


def mean_loss(
    loss: Callable[[Array, Array], Array],
    truth: Array,
    predicted: Array,
    sample_weight: ArrayLike | None = None,
) -> float:
    weight = weights(sample_weight, truth)
    total_weight = len(truth) if weight is None else weight.sum()
    if weight is not None and (shape := np.shape(sample_weight)) != weight.shape:  # type: ignore[arg-type]
        raise ValueError(f"sample_weight must be flat, but has shape {shape}.")
    if not total_weight:
        raise ValueError(f"sample_weight sums to {total_weight}, so there is no mean.")
    return float(total_loss(loss, truth, predicted, weight) / total_weight)


def total_loss(
    loss: Callable[[Array, Array], Array], truth: Array, predicted: Array, weight: Array | None
) -> Any:
    """Over the rows, for each column of the losses."""
    total = 0.0
    for start in range(0, len(truth), BLOCK_ROWS):
        rows = slice(start, start + BLOCK_ROWS)
        losses = loss(truth[rows], predicted[rows]).T
        total += (losses if weight is None else losses * weight[rows]).sum(axis=-1)
    return total
