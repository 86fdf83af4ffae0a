"""An oracle from a metric's definition, which is written once for both kinds of arithmetic."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from ..model.case import PREDICTION, TRUTH, WEIGHTS, Case
from .arithmetic import EXACT, FLOATS, Malformed
from .bounds import FLOAT64, FloatType, Rounding, sums_are_exact
from .oracle import OracleSpec, Reference

# Of a case, an arithmetic and the case's options. It raises ZeroDivisionError if there is no value.
Definition = Callable[..., Any]
Magnitude = Callable[[Case, FloatType, Any], Any]  # is also given the value
ROUND = 64  # numbers that are whole when multiplied by this are added without rounding


def from_definition(
    reference: Callable[..., Any],
    definition: Definition,
    magnitude: Magnitude,
    defined: Callable[[Case], Any] = lambda case: True,
    fragile: Callable[[Case, FloatType], bool] = lambda case, floats: False,
    exact_size: int = 2000,
    rounded: Sequence[str] = (TRUTH, PREDICTION, WEIGHTS),  # the columns that may cause a 0 / 0
    **settings: Any,
) -> OracleSpec:
    """`defined` is needed only by a definition that fills a convention in itself."""

    @lru_cache(maxsize=4)
    def quick(case: Case) -> Any:
        try:
            return _as_result(definition(case, FLOATS, **case.options), np.float64)
        except ZeroDivisionError:
            return None

    def exact(case: Case) -> Any:
        return _as_result(definition(case, EXACT, **case.options), Fraction)

    def scale(case: Case, floats: FloatType) -> Any:
        if (case.rows and not case.weights.any()) or fragile(case, floats):
            return None
        try:
            value = quick(case)
        except Malformed:
            return None
        if value is not None:
            return magnitude(case, floats, value)
        # On other numbers it is up to rounding whether the reference sees its 0 / 0.
        return float(case.size) if is_round(case, *rounded) else None

    return OracleSpec(
        Reference(reference),
        Rounding(scale),
        exact,
        exact_size,
        exact_first=0,
        quick=quick,
        defined=lambda case: quick(case) is not None and bool(defined(case)),
        fills_in=True,
        **settings,
    )


def is_round(case: Case, *columns: str) -> bool:
    floats = (v for name, v in case.arrays.items() if name in columns and v.dtype.kind == "f")
    scaled = (ROUND * np.abs(values.astype(np.float64)) for values in floats)
    return all(
        sums_are_exact(values, FLOAT64) and values.max(initial=0) < 2**20 for values in scaled
    )


def skill_magnitude(loss: Any, null_loss: Any, null: Any, skill: Any) -> Any:
    """The scale of 1 - loss / null, given those of the two losses."""
    if loss is None or null_loss is None:
        return None
    return 1 + (loss + np.abs(1 - skill) * null_loss) / np.abs(null)


def by_form(
    is_further: Callable[[Case], bool], plain: OracleSpec, further: OracleSpec
) -> OracleSpec:
    """For a metric with a second form of input, which has its own definition."""

    def of(case: Case) -> OracleSpec:
        return further if is_further(case) else plain

    def narrow(case: Case, floats: FloatType) -> Any:
        rounding = of(case).rounding
        return (rounding.narrow_magnitude or rounding.magnitude)(case, floats)

    return OracleSpec(
        plain.reference,
        Rounding(
            lambda case, floats: of(case).rounding.magnitude(case, floats),
            plain.rounding.narrow_magnitude and narrow,
        ),
        lambda case: of(case).exact(case),
        plain.exact_size,
        plain.exact_first,
        lambda case: of(case).quick(case),
        lambda case: of(case).defined(case),
    )


def _as_result(result: Any, kind: type) -> Any:
    if isinstance(result, dict):
        return {name: _as_result(part, kind) for name, part in result.items()}
    if isinstance(result, tuple):
        return tuple(_as_result(part, kind) for part in result)
    if isinstance(result, np.ndarray):
        return (
            result.astype(np.float64, copy=False) if result.ndim else _as_result(result[()], kind)
        )
    return result if result is None or isinstance(result, Fraction) else float(result)
