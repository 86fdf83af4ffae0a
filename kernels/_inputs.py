"""Turn arguments into checked arrays, or say which argument is wrong and why."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
BOOLEANS = (True, False)


class UndefinedMetricWarning(UserWarning):
    """The metric has no value on this input. It stands in for scikit-learn's class of this name."""


def one_of(choices: Iterable[object], **option: object) -> None:
    for name, value in option.items():
        if value not in list(choices):
            raise ValueError(f"{name} must be one of {list(choices)}, not {value!r}.")


def array(values: ArrayLike, name: str) -> Array:
    try:
        return np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} has rows of unequal length.") from None


def column(values: ArrayLike, name: str) -> Array:
    """One value a row, from shape (n,) or (n, 1)."""
    rows = array(values, name)
    if rows.shape[1:] == (1,):
        return rows.ravel()
    if rows.ndim != 1:
        raise ValueError(
            f"{name} must be one column, but has shape {rows.shape}. Multiclass, multilabel and "
            f"multi-output input is not supported: give {name} one value a row."
        )
    return rows


def as_float(values: Array, name: str) -> Array:
    if values.dtype.kind == "c":
        raise ValueError(f"{name} must hold real numbers, not complex ones.")
    try:
        return np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must hold numbers only.") from None


def finite(values: Array, name: str) -> Array:
    floats = as_float(values, name)
    if not np.isfinite(floats).all():
        raise ValueError(f"{name} contains NaN or infinity.")
    return floats


def numbers(values: ArrayLike, name: str) -> Array:
    """A finite float64 column."""
    return finite(column(values, name), name)


def ranks(values: ArrayLike, name: str) -> Array:
    """A finite column in its own dtype, since a cast would merge large integers."""
    scores = column(values, name)
    if scores.dtype == object:
        scores = column(scores.tolist(), name)
    if issubclass(scores.dtype.type, np.character):
        raise ValueError(f"{name} must hold numbers, not text.")
    floats = finite(scores, name)
    if scores.dtype == np.float16:  # on some processors numpy's sort misorders its tied negatives
        return floats
    return scores


def same_length(y_true: Array, called: str = "y_true", /, **others: Array | None) -> None:
    for name, other in others.items():
        if other is not None and len(other) != len(y_true):
            raise ValueError(
                f"{name} has length {len(other)}, but {called} has {len(y_true)} rows."
            )


def not_empty(values: Array, name: str) -> Array:
    if not values.size:
        raise ValueError(f"{name} is empty.")
    return values


def weights(sample_weight: ArrayLike | None, y_true: Array) -> Array | None:
    if sample_weight is None:
        return None
    name = "sample_weight"
    weight = numbers(sample_weight, name)
    same_length(y_true, sample_weight=weight)
    if weight.size and not weight.any():
        raise ValueError(f"{name} is zero in every row.")
    return weight


def optional_weights(sample_weight: ArrayLike | None, y_true: Array) -> Array | None:
    """For kernels in which a negative weight has no meaning."""
    weight = weights(sample_weight, y_true)
    if weight is not None and (weight < 0).any():
        raise ValueError(f"sample_weight must not be negative, but holds {weight.min()}.")
    return weight


def non_negative_weights(sample_weight: ArrayLike | None, y_true: Array) -> Array:
    """The same, with ones if none are given."""
    weight = optional_weights(sample_weight, y_true)
    if weight is None:
        return np.full(len(y_true), 1)  # integers, so that counts stay whole
    return weight
