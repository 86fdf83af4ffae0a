"""Laws of the metrics whose truth and predictions are real numbers."""

import math
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from ...model.case import PREDICTION, TRUTH, Case
from ...model.numbers import Numbers
from ...model.outcome import Demand
from ..check_ids import BORROWING
from ..checks import Cases, Check, Checklist, Pair, Pairs
from ..column import AMOUNT, Column
from ..domain import Domain
from ..domains.samples import real_amounts
from ..further import Further
from ..option import Option
from ..scope import Scope
from .enlarged import FEW_ROWS, OF_VALUES, can_grow
from .every_metric import INTEGER_TYPES, invalid
from .further_forms import Form
from .real_predictions import long_and_narrow
from .weighted import fractions

checks = Checklist()
of_differences = Checklist()  # where nothing but the difference of a row counts
OUTPUTS = Domain(
    [Column(name, AMOUNT, "outputs", low=0) for name in (TRUTH, PREDICTION)],
    Checklist(),
    lambda scope, rows: Case.made_by(
        real_amounts, rows=rows, seed=scope.seed(), signed=False, outputs=scope.pick([2, 3])
    ),
    most={"outputs": 5000},
    in_pairs_to=20_000,
)


def _output_weights(case: Case, numbers: Numbers) -> list[Any]:
    """Also one of 0."""
    places = np.arange(math.prod(case.outline[TRUTH].shape[1:]))
    return [(1 + places * 7 % 5 / 2).tolist(), ((places + 1) % 2 * (places + 1)).tolist()]


MULTIOUTPUT = Option("multioutput", "uniform_average", ("raw_values",), invalid=("sum", [1, 2]))


def like(scope: Scope, y_true: object, y_pred: object) -> Case:
    """With the options of an ordinary input."""
    return scope.pick(scope.ordinary(50)).but(y_true=np.array(y_true), y_pred=np.array(y_pred))


def _positive(scope: Scope, rows: int, size: float = 1.0, outputs: int = 0) -> Case:
    settings = {"size": size, "signed": False, "outputs": outputs}
    case = Case.made_by(real_amounts, rows=rows, seed=scope.seed(), **settings)
    return scope.with_options(case)


@checks.add("values", Demand.RIGHT_VALUE)
def ordinary_amounts(scope: Scope) -> Cases:
    """Ordinary amounts give the right number, on an odd and an even number of rows."""
    yield from scope.ordinary(200)
    yield from map(scope.sample, scope.some([200, 1001, 5000] * 3))


@checks.add("values", Demand.RIGHT_VALUE)
def small_inputs(scope: Scope) -> Cases:
    """One to four rows are right, from predictions far below the truth to far above it."""
    grid = [1.0, 2.0, 0.5, 3.0, 0.125, 10.0, 100.0]
    return (like(scope, *scope.random.choice(grid, (2, 1 + n % 4))) for n in scope.times(200))


@checks.add("values", Demand.RIGHT_VALUE)
def perfect_and_constant(scope: Scope) -> Cases:
    """Predictions that equal the truth, lie a fixed step above it, or never vary, are right."""
    for case in scope.ordinary(20):
        mean = np.full(case.rows, case.y_true.mean())
        yield from (case.but(y_pred=each) for each in (case.y_true, case.y_true + 2, mean))


@checks.add("values", Demand.RIGHT_VALUE)
def zeros(scope: Scope) -> Cases:
    """A row whose truth or prediction is 0 counts like any other."""
    for case, name in product(scope.ordinary(20), ("y_true", "y_pred")):
        yield case.but(**{name: case.arrays[name] * (np.arange(case.rows) % 3 > 0)})


@checks.add("values", Demand.RIGHT_VALUE)
def whole_numbers(scope: Scope) -> Cases:
    """Counts, as int64, give the same number as floats."""
    for rows in scope.some([2, 3, 8, 21] * 5):
        y_true, y_pred = scope.random.randint(1, 30, (2, rows))
        yield from (like(scope, y_true, y_pred), like(scope, y_true, y_pred + 0.25))


@checks.add("extremes", Demand.EXACTLY_RIGHT)
def common_scales(scope: Scope) -> Cases:
    """Values near 1e6 and near 1e-6 are right to the same relative bound."""
    return (_positive(scope, rows, size) for rows, size in product((2, 3, 8), (1e6, 1e-6)))


@checks.add("extremes", Demand.EXACTLY_RIGHT)
def far_scales(scope: Scope) -> Cases:
    """Huge and tiny values are right, as long as no term overflows or underflows."""
    sizes = (1e12, 1e-12, 1e40, 1e-40, 1e100, 1e-100)
    return (_positive(scope, rows, size) for rows, size in product((2, 5), sizes))


@checks.add("extremes", Demand.EXACTLY_RIGHT)
def outliers(scope: Scope) -> Cases:
    """One truth or prediction far from the others is neither clipped nor dropped."""
    for name, factor in product(("y_true", "y_pred"), (1e3, 1e9, 1e-4, 1e-9)):
        case = _positive(scope, 5)
        yield case.but(**{name: case.arrays[name] * [1, 1, factor, 1, 1]})


def far_from_zero(scope: Scope) -> Cases:
    for offset in (1e8, 1e6, 1e9, 1e12):
        yield like(scope, offset + np.array([0, 1, 2]), offset + np.array([0, 1, 1]))
        for case in (_positive(scope, 3), _positive(scope, 12)):
            yield case.each_array(lambda rows, by=offset: rows + by)  # type: ignore[misc]


@of_differences.add("extremes", Demand.TO_THE_DIGIT)
def large_offset(scope: Scope) -> Cases:
    """A small error on a large value keeps its digits."""
    return far_from_zero(scope)


@checks.add("interface", Demand.EXACTLY_RIGHT)
def integer_dtypes(scope: Scope) -> Cases:
    """Integers of any width are computed in float64, and do not wrap."""
    yield like(scope, np.array([0], "uint8"), np.array([20], "uint8"))
    for dtype in INTEGER_TYPES:
        low, top = max(np.iinfo(dtype).min, -(2**40)), min(np.iinfo(dtype).max, 2**40)
        for least, most in (
            (1, 100),
            (1, top),
            (low, top),
            (1, math.isqrt(np.iinfo(dtype).max // 3 * 2)),
        ):
            y_true, y_pred = np.array([[least, most, 7], [most, 3, 20]], dtype=dtype)
            yield from (like(scope, y_true, y_pred), like(scope, y_true, [2.5, 0.7, 6.0]))


@checks.add("interface", Demand.NO_WORSE)
def narrow_sums(scope: Scope) -> Cases:
    """Losses of a narrow float type are summed in a wider one."""
    cases = long_and_narrow(scope, y_true=[3.0, 1.0, 2.5], y_pred=[0.75, 4.0, 0.5])
    return (scope.with_options(case) for case in cases)


def homogeneity(degree: int, is_shifted: bool = True) -> list[Check]:
    def pairs(scope: Scope) -> Pairs:
        for case in scope.ordinary(60):
            factor, shift = scope.pick([0.25, 2.0, 8.0]), scope.pick([0, 4, -16]) * is_shifted
            moved = case.each_array(lambda rows, a=factor, b=shift: rows * a + b)  # type: ignore[misc]
            yield Pair(case, moved, factor**degree)

    change = ["changes nothing", "scales the result by c", "scales the result by c ** 2"][degree]
    law = f"Scaling truth and predictions by c {change}{', and a shift nothing' * is_shifted}."
    return [Check("invariants.homogeneity", law, pairs, Demand.OBEYS)]


def _side_by_side(scope: Scope) -> Cases:
    """A small input of each passing check is one output, beside its own mirror or a plain one."""
    demands = (*OF_VALUES, Demand.TO_THE_DIGIT, Demand.SAME_CONVENTION)
    for group in ("values", "extremes", "degenerate"):
        for check in (c for c in scope.passed(group, *demands) if c not in BORROWING):
            cases = list(filter(can_grow, scope.judged_by(*demands, among=[check])))
            cases = [case for case in cases if case.y_true.ndim == case.y_pred.ndim == 1]
            for turn in scope.times(4) if cases else ():
                case, plain = scope.pick(cases), _positive(scope, FEW_ROWS).arrays
                beside = {
                    name: plain[name][: case.rows] if turn % 2 else case.arrays[name][::-1]
                    for name in (TRUTH, PREDICTION)
                }
                order = scope.pick([1, -1])
                pairs = {
                    name: [case.arrays[name], other][::order] for name, other in beside.items()
                }
                yield case.but(**{name: np.column_stack(pair) for name, pair in pairs.items()})


def of_several_outputs(option: Option = MULTIOUTPUT) -> Checklist:
    checks = Checklist()
    further = Further(
        "multi-output",
        lambda scope: [_positive(scope, 5, outputs=3)],
        [option.name],
        owner="interface.several_outputs",
    )

    def averaged(scope: Scope, case: Case) -> Cases:
        yield case
        if scope.setting.takes(option.name):
            own = (1 + scope.random.permutation(case.y_true.shape[1]) / 2).tolist()
            for value in [option.default, *option.values, own]:
                yield case.given(multioutput=value)

    @checks.add("interface", Demand.RIGHT_VALUE)
    @further.if_claimed
    def several_outputs(scope: Scope) -> Cases:
        """With a column for each output, each is scored alone, and `multioutput` averages them."""
        for rows, outputs in scope.some([*product((2, 3, 8, 300), (2, 3, 7))] * 2):
            yield from averaged(scope, _positive(scope, rows, outputs=outputs))

    weighted = replace(option, sized=_output_weights)
    checks.extend(Form(further, OUTPUTS, "outputs", sized=[weighted], more=_side_by_side).checks())

    @checks.add("weights", Demand.RIGHT_VALUE)
    @further.if_claimed
    def with_outputs(scope: Scope) -> Cases:
        """The weight of a row goes to each of its outputs."""
        for rows, outputs in scope.some([*product((2, 3, 8), (2, 3))] * 2):
            case = _positive(scope, rows, outputs=outputs)
            yield from averaged(scope, case.but(sample_weight=fractions(scope, case)))

    @checks.add("errors", Demand.REFUSED)
    @further.if_claimed
    def unequal_outputs(scope: Scope) -> Cases:
        """Columns that do not pair up are refused, and so are weights for other outputs."""
        case = _positive(scope, 4, outputs=3)
        for columns in (slice(2), slice(1)):
            yield invalid(case.but(y_pred=case.y_pred[:, columns]), "multi-output")
        yield invalid(case.each_array(lambda rows: rows[:, :, np.newaxis]), r"\by_true .*shape")
        for weights in ([1, 2], [1], [1, 2, 3, 4], [1, np.nan, 1]):
            yield invalid(case.given(multioutput=weights), r"\bmultioutput ")

    return checks
