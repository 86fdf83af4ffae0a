"""What definitions of several families have in common."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..definition import Function, taken
from ..shape import Shape

OF_ROWS = ("row_order", "replication")
PERCENT = {1: "the result as a fraction", 100: "the result in percent"}
ONE_ROW = ("numpy", "query", "list", "row", "torch")  # containers, where a row is a whole input


def but(formula: Function, **changes: Any) -> Function:
    """The same formula with other keywords. A change may be a function of those that are given."""

    def changed(**given: Any) -> Any:
        for name, change in changes.items():
            given[name] = called(change, given) if callable(change) else change
        return called(formula, given)

    return changed


def called(function: Function, given: Mapping[str, Any]) -> Any:
    return function(**{name: given[name] for name in taken(function, [*given])})


def boolean_labels(data: Any) -> Any:
    return {k: v.astype(bool) if k in ("y_true", "event") else v for k, v in data.items()}


def with_booleans(shape: Shape) -> list[Shape]:
    """Some functions index or negate by their labels, which must then be booleans."""
    return [shape, replace(shape, name="booleans", words="booleans", view=[boolean_labels])]


def ranks(values: Any) -> Any:
    """From 0, with no gaps. Equal values share one."""
    return np.unique(values.astype(np.float64), return_inverse=True)[1]


def above_and_lower(keys: Any, values: Any) -> Any:
    """For each row, how many rows have a greater key and a lower value. Both are ranks."""
    order = np.lexsort((values, keys))[::-1]
    seen, counts = values[order], np.zeros(len(order), np.int64)
    # An earlier value is lower if it has a 0 at the first bit in which the two differ.
    for bit in range(int(seen.max(initial=0)).bit_length()):
        alike = np.argsort(seen >> bit + 1, kind="stable")
        prefixes, is_one = seen[alike] >> bit + 1, seen[alike] >> bit & 1
        zeros = np.append(0, np.cumsum(1 - is_one))
        counts[order[alike]] += is_one * (zeros[:-1] - zeros[prefixes.searchsorted(prefixes)])
    return counts
