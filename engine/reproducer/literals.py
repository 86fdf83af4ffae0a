"""Values as Python source, to full precision."""

import re
from typing import Any

import numpy as np

from ...model.case import Array
from ...model.frame import Frame


def literal(value: Any) -> str:
    """Runs where numpy is `np`."""
    if isinstance(value, Frame):
        return repr(value)
    if isinstance(value, np.ndarray):
        if value.dtype == object and any(isinstance(c, list | np.ndarray) for c in value.flat):
            return f"np.fromiter({literal(value.tolist())}, object)"
        inferred = np.array(values(value)).dtype if value.dtype != object else None
        dtype = "" if value.size and inferred == value.dtype else f', dtype="{dtype_name(value)}"'
        shape = f".reshape{value.shape}" if value.ndim > 1 and not value.size else ""
        return f"np.array({literal(values(value))}{dtype}){shape}"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(literal, value))}{',' * (len(value) == 1)})"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key!r}: {literal(part)}' for key, part in value.items())}}}"
    if isinstance(value, float):
        return re.sub(r"nan|inf", r"np.\g<0>", repr(float(value)))
    return literal(value.item()) if isinstance(value, np.generic) else repr(value)


def values(rows: Array) -> Any:
    if rows.dtype.kind in "mM":
        return (rows.astype(str) if rows.dtype.kind == "M" else rows.astype(np.int64)).tolist()
    return (rows.astype(np.float64) if rows.dtype.kind == "f" else rows).tolist()


def dtype_name(rows: Array) -> str:
    """By its code, since on Apple silicon the dtypes float64 and longdouble compare equal."""
    return "longdouble" if rows.dtype.char == "g" else str(rows.dtype)
