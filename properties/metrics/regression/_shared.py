"""What the errors and the scores of real predictions have in common."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from ....model.case import PREDICTION, TRUTH, Case
from ....model.outcome import Demand
from ....oracles.oracle import OracleSpec
from ... import wrong
from ...checks import Cases, Check, Checklist
from ...domain import Domain
from ...domains.amounts import AMOUNTS
from ...laws import amounts, fixed_tolerance, weighted
from ...laws.amounts import MULTIOUTPUT, like
from ...laws.real_predictions import spoiled
from ...metric import Metric
from ...option import Option, main
from ...scope import Scope
from ...wrong import Right, Symptoms, WrongFormulas

OF_A_KERNEL = (weighted.refuses_negative, fixed_tolerance.checks)
ALPHA = main(
    "alpha",
    0.5,
    (0.5, 0.1, 0.9),
    more_values=(0, 1, 0.25, 0.75),
    invalid=(-0.1, 1.5, np.nan),
    continuous=True,
)
BY_VARIANCE = replace(MULTIOUTPUT, values=("raw_values", "variance_weighted"))
FORCE_FINITE = Option("force_finite", True, (False,), ("no",), "degenerate")


def _pooled(right: Right, case: Case) -> Any:
    if case.y_true.ndim == 1:
        return right(case)
    return right(replace(Case.of(case.y_true.ravel(), case.y_pred.ravel()), options=case.options))


POOLED: WrongFormulas = {
    "the outputs are pooled. Each is scored alone, and the scores are averaged.": _pooled
}
OTHER_SIDE: WrongFormulas = {
    "alpha weighs predictions above the truth. It weighs those below.": (
        lambda right, case: right(case.given(alpha=1 - case.options.get("alpha", 0.5)))
    )
}
WITHOUT_THE_ONE: WrongFormulas = {
    "the logarithm is taken of the values. It is of 1 plus each.": (
        lambda right, case: right(case.but(y_true=case.y_true - 1, y_pred=case.y_pred - 1))
    ),
    "values below 0 are raised to 0.": (
        lambda right, case: right(case.but(y_true=case.y_true.clip(0), y_pred=case.y_pred.clip(0)))
    ),
}


def _right_near_zero(case: Case, is_right: Callable[[Case], bool]) -> bool:
    offset = case.y_true.min()
    is_far = abs(offset) > 1000 * np.ptp(case.y_true) and case.y_true.dtype == np.float64
    return is_far and is_right(case.but(y_true=case.y_true - offset, y_pred=case.y_pred - offset))


CANCELS: Symptoms = {
    "a sum of squares cancels, as in a one-pass variance. Subtract before you square.": (
        _right_near_zero
    )
}


def of_amounts(
    name: str,
    oracle: OracleSpec,
    *options: Option,
    laws: Sequence[Iterable[Check]] = (),
    wrong_formulas: WrongFormulas = wrong.OF_A_MEAN,
    domain: Domain = AMOUNTS,
    multioutput: Option = MULTIOUTPUT,
    bounds: tuple[float, float] = (0, np.inf),
    symptoms: Symptoms = wrong.INTEGERS_WRAP,
    **settings: Any,
) -> Metric:
    return Metric(
        name,
        domain,
        oracle,
        ("y_true", "y_pred"),
        [*options, multioutput],
        [amounts.of_several_outputs(multioutput), *laws],
        bounds=bounds,
        wrong=wrong_formulas,
        symptoms=symptoms,
        **settings,
    )


of_logarithms, of_skills, of_two_rows, may_be_infinite = (Checklist() for _ in range(4))


@of_logarithms.add("extremes", Demand.EXACTLY_RIGHT)
def above_minus_one(scope: Scope) -> Cases:
    """Values between -1 and 0 are taken as they are."""
    for low in (-0.5, -0.999, -1e-9):
        yield from (Case.of([low, 2.0], [1.0, 3.0]), Case.of([1.0, 2.0], [low, 3.0]))


@of_logarithms.add("extremes", Demand.TO_THE_DIGIT)
def tiny_values(scope: Scope) -> Cases:
    """Values next to 0 keep their digits, which adding 1 would cost them."""
    return (Case.of([size, 8 * size], [5 * size, size]) for size in (1e-12, 1e-20))


@of_logarithms.add("errors", Demand.REFUSED)
def outside_domain(scope: Scope) -> Cases:
    """A value of -1 or less is refused."""
    for name in (TRUTH, PREDICTION):
        yield from spoiled(scope, name, [-1, -3.5], rf"\b{name} .*above -1")


@of_skills.add("extremes", Demand.EXACTLY_RIGHT)
def large_offset(scope: Scope) -> Cases:
    """The spread of large values keeps its digits."""
    return amounts.far_from_zero(scope)


def _constant(scope: Scope) -> Cases:
    for level, gaps in product((2.0, 0.0), ([0, 0, 0], [0, 1, 0], [1, 1, 1])):
        yield like(scope, [level] * 3, level + np.array(gaps))
    yield like(scope, [1.0, 1.0, 5.0], [1.0, 2.0, 5.0]).but(sample_weight=[1.0, 1.0, 0.0])


@of_skills.add("degenerate", Demand.SAME_CONVENTION)
def constant_truth(scope: Scope) -> Cases:
    """If the truth never varies, the result is 1 where nothing is lost, and otherwise 0."""
    yield from _constant(scope)
    for average in BY_VARIANCE.values if scope.setting.takes(MULTIOUTPUT.name) else ():
        for y_true, first in product(([[1, 2], [1, 4]], [[1, 2], [1, 2]]), (1, 3)):
            yield like(scope, y_true, [[first, 2], [1, 3]]).given(multioutput=average)


@may_be_infinite.add("degenerate", Demand.SAME_CONVENTION)
def force_finite(scope: Scope) -> Cases:
    """Without `force_finite`, truth that never varies gives NaN or minus infinity."""
    return (case.given(force_finite=False) for case in (*_constant(scope), *scope.ordinary(5)))


@of_two_rows.add("degenerate", Demand.SAME_CONVENTION)
def one_row(scope: Scope) -> Cases:
    """With a single row the result is NaN."""
    return (like(scope, [2.0], [predicted]) for predicted in (2.0, 3.0))


@of_two_rows.add("warnings", Demand.SOME_WARNING)
def one_row_warning(scope: Scope) -> Cases:
    """A NaN for want of a second row comes with a warning."""
    return scope.judged_by(Demand.SAME_CONVENTION, among=["degenerate.one_row"])


def skill(name: str, oracle: OracleSpec, *options: Option, **settings: Any) -> Metric:
    """A score that is 1 for perfect predictions, and 0 for the best constant."""
    formulas: WrongFormulas = {
        **settings.pop("wrong_formulas", {}),
        "a result below 0 is raised to 0.": lambda right, case: np.maximum(right(case), 0)[()],
        "this is the share that is not explained.": lambda right, case: 1 - right(case),
        **POOLED,
        **wrong.OF_WEIGHTS,
        **wrong.OF_REAL_INPUT,
    }
    return of_amounts(
        name,
        oracle,
        *options,
        laws=[of_skills, amounts.homogeneity(0), *settings.pop("laws")],
        wrong_formulas=formulas,
        bounds=(-np.inf, 1),
        symptoms={**wrong.INTEGERS_WRAP, **CANCELS},
        **settings,
    )
