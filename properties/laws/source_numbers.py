"""Inputs next to the numbers in a function's own source, any of which may be a threshold."""

from collections.abc import Sequence

import numpy as np

from ...model.case import WEIGHTS, Array, Case
from ..checks import Cases
from ..column import REALS
from ..domain import Domain
from ..option import Option
from ..scope import Scope

MOST_NUMBERS = 30
USUAL = (0, 0.5, 1, 2)  # every check meets these
# Further from 1 than this, a weight is lost in a sum with the others, by any right formula too.
WIDEST_WEIGHT = 1e9
WIDEST_OPTION = 10


def near_source_numbers(
    scope: Scope, domain: Domain, options: Sequence[Option], of_weights: bool
) -> Cases:
    # A function that is allowed to fail at some magnitude would fail here for the same reason.
    if not scope.passes("weights" if of_weights else "extremes"):
        return
    # The value of an option, such as a threshold, may be compared with the cells too.
    given = [v for option in options for v in scope.setting.choices(option) if type(v) is float]
    numbers = sorted({abs(n) for n in (*scope.numbers.values, *given) if np.isfinite(n)})
    numbers = [n for n in numbers if domain.is_named or n not in USUAL]
    for number in numbers[:: 1 + len(numbers) // MOST_NUMBERS]:
        if of_weights:
            if 1 / WIDEST_WEIGHT <= number <= WIDEST_WEIGHT:
                case = scope.sample(8)
                weights = scope.random.uniform(0.5, 2, case.rows)
                yield from _around(case.but(sample_weight=weights), WEIGHTS, number)
            continue
        for column in (c for c in domain.columns if c.kind in REALS):
            # Past the ends of a known metric's column, its reference has the say.
            low, high = column.ends if domain.is_named else (-np.inf, np.inf)
            for value in (number, -number):
                cases = _around(scope.sample(8), column.name, value) if low <= value <= high else ()
                yield from (
                    c.but(**{column.name: c.arrays[column.name].clip(low, high)}) for c in cases
                )
        if all(c.kind in REALS for c in domain.columns) and not domain.is_named:
            case = scope.sample(4)
            yield case.but(y_true=_straddling(case.y_true, number))
            yield case.each_array(lambda values, number=number: _straddling(values, number))  # type: ignore[misc]
        for option in options if 1 / WIDEST_OPTION**3 <= number <= WIDEST_OPTION else ():
            for factor in (1, 0.999, 1.001, -1) if option.continuous else ():
                yield option.set(scope.sample(6), number * factor)


def _around(case: Case, name: str, number: float) -> Cases:
    """Some cells at the number, just either side of it and well past it; then the whole column."""
    for factors in ([1, 1], [0.999, 1.001], [0.3, 0.6], [1.5, 3]):
        values = case.arrays[name].astype(np.float64)
        values.flat[:4] = number * np.repeat(factors, 2)
        yield case.but(**{name: values})
    yield case.but(**{name: _straddling(case.arrays[name], number)})


def _straddling(values: Array, number: float) -> Array:
    return np.asarray(values * (number / (np.abs(values).mean() or 1)))
