"""Read binary truth."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._inputs import Array, column, not_empty

Label = float | str
NO_POSITIVES = "No positive class found in y_true, recall is set to one for all thresholds."
LABELS_SHOWN = 5


def binary_truth(y_true: ArrayLike) -> tuple[Array, list[Any]]:
    """The truth as a column, and its one or two labels in ascending order."""
    name = "y_true"
    y = not_empty(column(y_true, name), name)
    if y.dtype == object and not all(isinstance(label, str) for label in y):
        raise ValueError(f"{name} has dtype object, so it must hold strings only.")

    # Two comparisons prove the truth binary, where np.unique would sort it.
    first = y.item(0)
    is_first = y == first
    other = y.item(is_first.argmin())
    if not (_is_label(first) and _is_label(other) and (is_first | (y == other)).all()):
        seen = np.unique(y).tolist()
        raise ValueError(
            f"{name} must be binary, with at most two whole-number or string labels; multiclass "
            f"and continuous truth is not supported here. It has {len(seen)}, starting with "
            f"{seen[:LABELS_SHOWN]}."
        )
    return y, sorted({first, other})


def _is_label(value: object) -> bool:
    return isinstance(value, int | str) or (
        isinstance(value, np.floating | float) and value.is_integer()
    )


def default_positive(labels: list[Any]) -> Any:
    """The greater label, except that a lone 0 or -1 is the negative class."""
    if isinstance(labels[-1], str):
        raise ValueError(f"y_true has the string labels {labels}, so the positive one is unknown.")
    return True if labels in ([0], [-1]) else labels[-1]
