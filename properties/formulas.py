"""The answers of a definition that has a magnitude: in fractions, in floats, and their bound."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from ..model.case import Array, Case
from ..model.errors import CannotRun
from ..model.value import flattened, has_nan
from ..oracles.arithmetic import EXACT, FLOATS, Arithmetic
from ..oracles.bounds import FloatType, Rounding
from ..oracles.oracle import OracleSpec, Reference
from .arithmetic import using
from .column import AMOUNT, POSITIVE, REALS
from .definition import Definition, Function, taken

LABEL = "the definition"
EXACT_SIZE = 400  # cells


@dataclass(frozen=True, eq=False)
class Formulas:
    """Under one value of each convention."""

    definition: Definition
    conventions: Mapping[str, Any]

    @cached_property
    def spec(self) -> OracleSpec:
        solver_error = self.definition.solver_error
        return OracleSpec(
            Reference(self._reference, LABEL, is_precise=False),
            Rounding(self._magnitude, None, (lambda case: solver_error) if solver_error else None),
            lambda case: self.result(self.definition.formula, case, EXACT),
            EXACT_SIZE,
            exact_first=0,
            quick=self._quick,
            defined=lambda case: not has_nan(flattened(self._quick(case))),
            fills_in=True,
            read=lambda case: case,
        )

    def result(
        self, function: Function, case: Case, number: Arithmetic = FLOATS, /, **more: Any
    ) -> Any:
        """ZeroDivisionError says that there is no value, and ValueError that it is invalid."""
        given = {**self._settings, **self._columns(case, number), **case.options, **more}
        try:
            if not all(map(len, case.arrays.values())):
                raise ValueError("A column is empty.")
            with using(number), np.errstate(all="ignore"):
                result = function(**{name: given[name] for name in taken(function, [*given])})
        except (ZeroDivisionError, OverflowError, ValueError):
            raise
        except Exception as error:  # it must not pass for an input that has no value
            found = self.definition
            is_right = function in (found.formula, found.magnitude, found.leeway, found.may_refuse)
            raise (CannotRun if is_right else ValueError)(
                f"The definition of {self.definition.name} raised {type(error).__name__}: {error}"
            ) from None
        return _as_numbers(result)

    def leeway(self, case: Case, /, **more: Any) -> Iterator[Mapping[str, Any]]:
        """More keywords for the formula, for each reading that rounding or a tie leaves open."""
        with suppress(ArithmeticError, ValueError):
            yield from (
                self.result(leeway, case, **more) if (leeway := self.definition.leeway) else ()
            )

    @cached_property
    def _settings(self) -> dict[str, Any]:
        defaults = {name: self.definition.default(name) for name in self.definition.options}
        return defaults | dict(self.conventions)

    def _columns(self, case: Case, number: Arithmetic) -> dict[str, Array]:
        columns = dict(case.arrays)
        for column in self.definition.columns:
            if column.kind in REALS:
                columns[column.name] = number.of(
                    columns[column.name].astype(np.float64, copy=False)
                )
            elif column.is_whole:
                columns[column.name] = columns[column.name].astype(np.int64, copy=False)
        return columns

    def _reference(self, *columns: Array, **options: Any) -> Any:
        names = (column.name for column in self.definition.columns)
        return self._quick(Case(dict(zip(names, columns, strict=True)), options))

    @lru_cache(maxsize=4)  # noqa: B019
    def _quick(self, case: Case) -> Any:
        return self.result(self.definition.formula, case)

    def _magnitude(self, case: Case, floats: FloatType) -> Any:
        assert self.definition.magnitude
        amounts = (c.name for c in self.definition.columns if c.kind in (AMOUNT, POSITIVE))
        if not all(_can_be_squared(case.arrays[name], floats) for name in amounts):
            return None
        try:
            value = self._quick(case)
            size = self.result(self.definition.magnitude, case, value=value)
        except (ArithmeticError, ValueError):
            return None
        return 1.0 if size != size else size  # NaN is compared as it is


def _can_be_squared(values: Array, floats: FloatType) -> bool:
    """Twice, as in the product of two variances."""
    sizes, most = np.abs(values[values != 0], dtype=np.float64), float(floats.max) ** 0.22
    return bool(sizes.min(initial=1) >= 1 / most and sizes.max(initial=1) <= most)


def _as_numbers(result: Any) -> Any:
    if isinstance(result, tuple):
        return tuple(map(_as_numbers, result))
    if isinstance(result, np.ndarray):
        return result.astype(np.float64) if result.ndim else _as_numbers(result[()])
    is_plain = isinstance(result, int | np.number) and not isinstance(result, bool | Fraction)
    return float(result) if is_plain else result
