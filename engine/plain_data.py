"""Turn a result into data that another process can read without the function's libraries."""

import dataclasses
from collections.abc import Mapping
from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ..model.case import Array
from ..model.observation import Signal
from ..model.value import Record, Unjudged

LONGEST_TEXT = 1000
DEEPEST_RESULT = 6
AS_THEY_ARE = (float, type(None))


class Probe(NamedTuple):
    """How to read a result that is itself a function."""

    at: Array
    keywords: Mapping[str, Any]


def signal_of(event: object) -> Signal:
    return Signal(tuple(kind.__name__ for kind in type(event).__mro__), str(event)[:LONGEST_TEXT])


def with_gaps(data: Any, pick: str) -> Any:
    """Marks the parts for which `pick` has a `_`."""
    for at, key in enumerate(pick.split(",") if "," in pick else ()):
        if key == "_":
            data[at if isinstance(data, list) else str(at)] = Unjudged("(not returned)")
    return data


def detached(value: Any) -> Any:
    """numpy cannot read a tensor that has a gradient, lies on a device, or is of bfloat16."""
    kind = type(value)
    if not (
        hasattr(kind, "detach") and hasattr(kind, "cpu") and hasattr(kind, "is_floating_point")
    ):
        return value
    value = value.detach().cpu()
    return value.double() if value.is_floating_point() else value


def is_number(result: Any) -> bool:
    if hasattr(type(result), "item") and hasattr(result, "shape") and tuple(result.shape) == ():
        result = result.item()
    return isinstance(result, Real | Decimal) and not isinstance(result, bool)


def plain(result: Any, probe: Probe | None, depth: int = 0) -> Any:
    if type(result) in AS_THEY_ARE:
        return result
    if np.ma.isMaskedArray(result):  # what lies under the mask is no part of it
        result = np.ma.filled(result.astype(np.float64), np.nan)
    if type(result) in (int, np.float64) or is_number(result := detached(result)):
        return float(result)
    if isinstance(result, str | bool) or depth > DEEPEST_RESULT:
        return str(result)[:LONGEST_TEXT]
    if callable(result) and probe:
        try:
            read = result(probe.at.copy() if depth else probe.at, **probe.keywords)
            return np.array(read, dtype=np.float64)
        except Exception as error:
            if not depth:
                raise
            return f"raised {signal_of(error)}"  # one field of a report, which may not count
    if isinstance(result, list) and result and all(map(_is_plain_number, result)):
        result = np.array([float(detached(each)) for each in result])
    if isinstance(result, list) and result and all(isinstance(row, list) for row in result):
        rows = [plain(row, probe, depth + 1) for row in result]
        is_a_table = all(isinstance(row, np.ndarray) and row.shape == rows[0].shape for row in rows)
        return np.stack(rows) if is_a_table else rows
    if hasattr(result, "__array__"):
        if (values := np.asarray(result)).dtype.kind in "biuf":
            return values.astype(np.float64)
        if values.ndim and values.dtype.kind in "OU":  # their text would leave most cells out
            return plain(values.tolist(), probe, depth + 1)
    if dataclasses.is_dataclass(result):
        result = {part.name: getattr(result, part.name) for part in dataclasses.fields(result)}
    elif hasattr(result, "_asdict"):
        return Record(plain(result._asdict(), probe, depth))
    elif not isinstance(result, Mapping | list | tuple) and not callable(result):
        fields = getattr(result, "__dict__", {}).items()
        result = {name: part for name, part in fields if not name.startswith("_")} or result
    if isinstance(result, Mapping):
        return {  # most parts are plain already, and each call is slow while lines are watched
            str(name): part if type(part) in AS_THEY_ARE else plain(part, probe, depth + 1)
            for name, part in result.items()
        }
    if isinstance(result, list | tuple):
        return [plain(part, probe, depth + 1) for part in result]
    return repr(result)[:LONGEST_TEXT]


def _is_plain_number(value: Any) -> bool:
    is_scalar = isinstance(value, float | int | np.floating | np.integer)
    return (is_scalar and type(value) is not bool) or is_number(value)
