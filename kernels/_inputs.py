"""Turn arguments into checked arrays, or say which argument is wrong and why."""

from collections.abc import Callable, Iterable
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
        rows = np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} has rows of unequal length.") from None
    if not rows.ndim:  # numpy reads a sparse matrix as one object
        raise ValueError(
            f"{name} must be a dense array, but numpy reads this {type(values).__name__} with the "
            "shape (). Sparse input is not supported: pass its .toarray()."
        )
    return rows


def is_table(rows: Array) -> bool:
    return rows.shape[1:] > (1,)


def column(values: ArrayLike, name: str) -> Array:
    """One value a row, from shape (n,) or (n, 1)."""
    rows = array(values, name)
    if rows.shape[1:] not in ((), (1,)):
        raise ValueError(
            f"{name} must be one column, but has shape {rows.shape}. Multiclass, multilabel and "
            f"multi-output input is not supported here: give {name} one value a row."
        )
    return rows.reshape(len(rows))


def matrix(values: ArrayLike, name: str) -> Array:
    rows = not_empty(array(values, name), name)
    if rows.ndim != 2:
        raise ValueError(f"{name} must have two dimensions, but has shape {rows.shape}.")
    return rows


def indicators(values: ArrayLike, name: str) -> Array:
    """Which labels each row has."""
    rows = matrix(values, name)
    if not ((is_set := rows == 1) | (rows == 0)).all():
        raise ValueError(f"{name} has shape {rows.shape}, so it must hold 0 or 1 for each label.")
    return np.asarray(is_set)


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


def ranks(values: ArrayLike, name: str, read: Callable[[ArrayLike, str], Array] = column) -> Array:
    """Finite scores in their own dtype, since a cast would merge large integers."""
    scores = read(values, name)
    if scores.dtype == object:
        scores = read(scores.tolist(), name)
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


def same_shape(y_true: Array, **others: Array) -> None:
    same_length(y_true, **others)
    for name, other in others.items():
        if other.shape != y_true.shape:
            raise ValueError(
                f"y_true has shape {y_true.shape} and {name} has shape {other.shape}, but "
                "multilabel and multi-output input needs as many columns in each."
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
