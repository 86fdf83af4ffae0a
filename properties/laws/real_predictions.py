"""Laws of every metric whose predictions are real numbers."""

import numpy as np

from ...model.case import PREDICTION, TRUTH, Case
from ...model.outcome import Demand
from ...model.recipe import Step
from .. import forms
from ..checks import Cases, Checklist
from ..generator import steps
from ..scope import Scope
from .enlarged import repeated
from .every_metric import invalid, prediction_name, truth_name, with_value

checks = Checklist()


def long_and_narrow(scope: Scope, **columns: list[float]) -> Cases:
    """These rows again and again, until their losses add up to more than float16 holds."""
    if not scope.passes("extremes.large_inputs"):
        return
    for dtype in ("float16", "float32"):
        if scope.passes(f"interface.{dtype}"):
            case = repeated(Case({}).but(**columns), 140_001)
            yield case.then(Step(steps.all_as_type, {"dtype": dtype}, f"{dtype} throughout"))


@checks.add("interface", Demand.RIGHT_VALUE)
def float32(scope: Scope) -> Cases:
    """float32 input gives the same number, within float32's bound."""
    for case in [*scope.ordinary(15), scope.sample(2000)]:
        yield case.but(y_pred=case.y_pred.astype(np.float32))
        yield case.each_array(lambda rows: rows.astype(np.float32))


@checks.add("interface", Demand.RIGHT_VALUE)
def float16(scope: Scope) -> Cases:
    """float16 input gives the same number, within float16's bound."""
    for case in scope.ordinary(30):
        yield case.but(y_pred=case.y_pred.astype(np.float16))
        yield case.each_array(lambda rows: rows.astype(np.float16))


@checks.add("interface", Demand.RIGHT_VALUE)
def longdouble(scope: Scope) -> Cases:
    """Extended-precision input gives the same number."""
    for case in scope.ordinary(30):
        yield case.each_array(lambda rows: rows.astype(np.longdouble))


def spoiled(scope: Scope, name: str, values: list[float], says: str) -> Cases:
    """One bad value, first, last or inside, in short input and in long."""
    for rows in (2, 3, 5, 9, 40, 40, 9000):
        case = scope.sample(rows)
        size = case.arrays[name].size
        for value in values:
            for row in {0, size - 1, scope.random.randint(size)}:
                yield invalid(with_value(case, name, row, value), says)


@checks.add("errors", Demand.REFUSED)
def nan_prediction(scope: Scope) -> Cases:
    """A NaN prediction is refused."""
    return spoiled(scope, PREDICTION, [np.nan], rf"\b{prediction_name(scope)} .*NaN")


@checks.add("errors", Demand.REFUSED)
def infinite_prediction(scope: Scope) -> Cases:
    """An infinite prediction is refused."""
    return spoiled(scope, PREDICTION, [np.inf, -np.inf], rf"\b{prediction_name(scope)} .*infinity")


@checks.add("errors", Demand.REFUSED)
def non_finite_truth(scope: Scope) -> Cases:
    """NaN or infinity in the truth is refused."""
    return spoiled(scope, TRUTH, [np.nan, np.inf], rf"\b{truth_name(scope)} ")


@checks.add("errors", Demand.REFUSED)
def empty(scope: Scope) -> Cases:
    """Empty input is refused, where scikit-learn means to refuse it."""
    either = f"({truth_name(scope)}|{prediction_name(scope)})"
    yield invalid(scope.sample(2).take(slice(0)), rf"\b{either} is empty")


@checks.add("errors", Demand.REFUSED)
def two_columns(scope: Scope) -> Cases:
    """Two predictions a row are refused, where scikit-learn refuses them."""
    for case in (scope.sample(2), scope.sample(5)):
        doubled = case.but(y_pred=np.column_stack([case.y_pred, case.y_pred]))
        yield invalid(doubled, rf"\b{prediction_name(scope)} .*multi-output")


@checks.add("errors", Demand.REFUSED, strict=True)
def malformed(scope: Scope) -> Cases:
    """Text, complex numbers, scalars and several outputs are refused."""
    case, name = scope.sample(4), rf"\b{prediction_name(scope)} "
    yield invalid(case.but(y_pred=np.full(case.y_pred.shape, "x")), name + "must hold numbers")
    yield invalid(case.but(y_pred=case.y_pred + 1j), name + ".*complex")
    yield invalid(case.but(y_pred=np.array(0.5)), name + ".*shape")
    yield invalid(case.but(y_true=np.array(1)), r"\by_true .*shape")
    yield invalid(case.but(y_true=np.column_stack([case.y_true] * 2)), r"\by_true .*multi-output")
    ragged = np.array([[1.0], [1.0, 0.0], [1.0], [0.0]], dtype=object)
    for argument, says in ((TRUTH, r"\by_true "), (PREDICTION, name)):
        uneven = case.but(**{argument: ragged}).delivered(forms.as_list)
        yield invalid(uneven, says + ".*unequal length")
