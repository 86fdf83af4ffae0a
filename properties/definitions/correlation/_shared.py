"""What the correlations have in common."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from ...arithmetic import mean, ratio, sqrt
from ...definition import Definition, Function, define_metric
from ...shape import Shape

BOTH = {"x": "", "y": ""}
CONSTANT = {"nan": "no number for a constant column", "zero": "0 for a constant column"}


def is_constant(values: Any) -> bool:
    return bool((values == values[0]).all())


def unless_constant(correlation: Function) -> Function:
    def formula(x: Any, y: Any, constant: str, **conventions: Any) -> Any:
        if len(x) != len(y):
            raise ValueError("The columns differ in length.")
        if len(x) < 2:
            raise ZeroDivisionError
        if is_constant(x) or is_constant(y):
            return 0 if constant == "zero" else math.nan
        return correlation(x, y, **conventions)

    return formula


def pearson(x: Any, y: Any) -> Any:
    x, y = x - mean(x), y - mean(y)
    return ratio((x * y).sum(), sqrt((x * x).sum() * (y * y).sum()))


def exchanged(x: Any, y: Any) -> Any:
    """The two columns may change places."""
    return {"x": y, "y": x}


def both_negated(x: Any, y: Any) -> Any:
    """Turning both columns round changes nothing."""
    return {"x": np.negative(x), "y": np.negative(y)}


def of_correlation(
    name: str,
    correlation: Function,
    kind: str,
    wrong: Mapping[str, Any],
    conventions: Mapping[str, Any] = {},
    **more: Any,
) -> Definition:
    """scipy has the first value of each convention."""
    every = {**conventions, "constant": CONSTANT}
    return define_metric(
        name,
        unless_constant(correlation),
        columns={"x": kind, "y": kind},
        shapes=[
            Shape("columns", "", BOTH),
            Shape("dicts", "two dicts with the same keys", BOTH, arrays=["numpy"], spread="keyed"),
        ],
        conventions=every,
        peers={f"scipy's {name}": {name: next(iter(values)) for name, values in every.items()}},
        laws=["row_order", exchanged, both_negated],
        wrong={cause: [*map(unless_constant, each), *each] for cause, each in wrong.items()},
        **more,
    )
