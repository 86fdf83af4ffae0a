"""Inputs and values as any JSON parser reads them. What JSON cannot say is not applicable."""

import math
from decimal import ROUND_UP, Context
from fractions import Fraction
from typing import Any

import numpy as np

from ..model.case import Array
from ..model.errors import NotApplicable
from ..model.value import WHOLE, Bound, Value
from .model import Type

NOT_FINITE = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}
LARGEST_INTEGER = 2**53 - 1
OF_CELLS: dict[type, Type] = {str: "text", list: "ids", set: "ids", dict: "grades"}
TWO_DIGITS = Context(2, ROUND_UP)


def type_of(values: Array) -> Type:
    """Other widths of numbers are numpy's own affair."""
    if not values.ndim:
        raise NotApplicable
    if values.dtype == np.int64:
        return "bigint" if (np.abs(1.0 * values) > LARGEST_INTEGER).any() else "int"
    if values.dtype == np.float64:
        return "float"
    if values.dtype.kind == "U":
        return "text"
    kinds = {OF_CELLS.get(type(cell)) for cell in values.flat if values.dtype == object}
    if len(kinds) != 1 or not (kind := kinds.pop()):
        raise NotApplicable
    return kind


def column(values: Array) -> list[Any]:
    return list(spelled((values.astype(str) if type_of(values) == "bigint" else values).tolist()))


def spelled(value: Any) -> Any:
    match value:
        case None | bool():
            return value
        case str() if value not in NOT_FINITE.values():
            return value
        case int() if abs(value) <= LARGEST_INTEGER:
            return value
        case float():
            return NOT_FINITE.get(str(value), float(value))
        case list() | tuple():
            return list(map(spelled, value))
        case set():
            return spelled(sorted(value))
        case dict():
            return spelled([*value.items()])
    raise NotApplicable


def value_and_tolerance(value: Value, bound: Bound, is_exact: bool) -> tuple[Any, Any]:
    """The last digits of a computed float depend on the machine, so they are left out."""
    values, tolerances = [], []
    for path, leaf in value.items():
        if isinstance(leaf, float | Fraction | np.ndarray):
            numbers = np.asarray(leaf, float)
            sizes = bound.at(path, numbers if numbers.ndim else float(numbers))
            sizes = np.broadcast_to(sizes if numbers.ndim else np.max(sizes), numbers.shape)
            sizes = _each(_rounded_up, np.where(np.isfinite(numbers), sizes, 0))
            values.append((numbers if is_exact else _each(_shortened, numbers, sizes)).tolist())
            tolerances.append(sizes.tolist())
        elif leaf is None:
            values.append(None)
            tolerances.append(None)
        else:
            raise NotApplicable
    if WHOLE in value:
        return spelled(values[0]), tolerances[0]
    if [*value] == [*map(str, range(len(value)))]:
        return spelled(values), tolerances
    return dict(zip(value, spelled(values), strict=True)), dict(zip(value, tolerances, strict=True))


def _each(change: Any, *arrays: Array) -> Array:
    return np.asarray(np.vectorize(change, [float])(*arrays))


def _rounded_up(size: float) -> float:
    if not math.isfinite(rounded := float(TWO_DIGITS.create_decimal_from_float(float(size)))):
        raise NotApplicable
    return rounded


def _shortened(number: float, size: float) -> float:
    return round(float(number), 2 - math.floor(math.log10(size))) if size else number
