"""The CRPS of an ensemble: E|X - y| - E|X - X'| / 2, averaged over the rows."""

from functools import partial
from itertools import product

import numpy as np
from hypothesis import strategies as st

from ....model.case import Case
from ....model.errors import NotApplicable
from ....model.outcome import Demand
from ....oracles.regression.ensembles import CRPS
from ... import strategies, wrong
from ...checks import Cases, Pair, Pairs
from ...domains.ensembles import ENSEMBLES, of_shape
from ...laws import fixed_tolerance
from ...laws.every_metric import INTEGER_TYPES, invalid
from ...metric import Metric
from ...scope import Scope
from ...wrong import Right


def _spread_times(factor: float, right: Right, case: Case) -> float:
    error = np.abs(case.y_pred - 1.0 * case.y_true[:, np.newaxis]).mean()
    return float(error - factor * (error - right(case)))


METRIC = Metric(
    "crps_ensemble",
    ENSEMBLES,
    CRPS,
    ("y_true", "y_pred"),
    columns=(),
    laws=[fixed_tolerance.checks],
    bounds=(0, np.inf),
    wrong={
        "this is the fair estimator, which divides by S (S - 1). The empirical one, by S * S.": (
            lambda right, case: _spread_times(1 + 1 / (case.y_pred.shape[1] - 1), right, case)
        ),
        "the spread of the members is not halved.": partial(_spread_times, 2),
        "the spread of the members is left out.": partial(_spread_times, 0),
        **wrong.SUMMED,
        **wrong.OF_REAL_INPUT,
    },
)


@METRIC.law("values", Demand.EXACTLY_RIGHT)
def small_inputs(scope: Scope) -> Cases:
    """Every place of the truth among two to four members, ties included, is right."""
    rows = [row for size in (3, 4, 5) for row in product([0.0, 1.0, 2.5, -1.0], repeat=size)]
    return (Case.of(row[:1], [row[1:]]) for row in scope.some(rows[:1000]))


@METRIC.law("values", Demand.RIGHT_VALUE)
def ensembles(scope: Scope) -> Cases:
    """N rows by S members give the mean of the empirical CRPS, also where N equals S."""
    shapes = [(2, 2), (5, 2), (5, 5), (2, 7), (5, 10), (50, 10), (5, 100), (50, 51)]
    yield from (of_shape(scope, *shapes[index % len(shapes)]) for index in scope.times(200))
    yield from (of_shape(scope, 5000, 10), of_shape(scope, 500, 100))


@METRIC.law("values", Demand.RIGHT_VALUE)
def tied_members(scope: Scope) -> Cases:
    """Members that equal each other, or the truth, are right."""
    values = st.integers(-20, 20).map(lambda quarters: quarters / 4)
    truth = st.lists(values, min_size=1, max_size=4).map(np.array)
    return (Case.of(*drawn) for drawn in scope.drawn(strategies.ensembles(truth, values), 60))


@METRIC.law("values", Demand.RIGHT_VALUE)
def count_truth(scope: Scope) -> Cases:
    """Truth as int64 gives the same number as floats."""
    return (case.but(y_true=case.y_true.astype(np.int64)) for case in scope.ordinary(10))


@METRIC.law("invariants", Demand.OBEYS)
def member_order(scope: Scope) -> Pairs:
    """The members may be shuffled, or each repeated, which the fair estimator does not allow."""
    for case in scope.ordinary(60):
        shuffled = case.y_pred[:, scope.random.permutation(case.y_pred.shape[1])]
        yield Pair(case, case.but(y_pred=shuffled))
        yield Pair(case, case.but(y_pred=np.tile(case.y_pred, 2)))


@METRIC.law("invariants", Demand.OBEYS)
def homogeneity(scope: Scope) -> Pairs:
    """Scaling truth and members by c scales the score by |c|, and a shift changes nothing."""
    for case in scope.ordinary(80):
        factor, shift = scope.pick([-1.0, 0.25, 4.0, -2.0]), scope.pick([0, 10, -100])
        moved = Case.of(case.y_true * factor + shift, case.y_pred * factor + shift)
        yield Pair(case, moved, abs(factor))


@METRIC.law("extremes", Demand.EXACTLY_RIGHT)
def scales(scope: Scope) -> Cases:
    """Huge, tiny and far-shifted values are right within the bound."""
    for case, size in product(scope.ordinary(4), (1e6, 1e-6, 1e-12, 1e40, 1e-50, 1e150)):
        yield Case.of(case.y_true * size, case.y_pred * size)
        yield Case.of(case.y_true + size, case.y_pred + size)


@METRIC.law("extremes", Demand.RIGHT_VALUE, strict=True)
def no_square_array(scope: Scope) -> Cases:
    """100,000 members need no array of all their pairs."""
    yield of_shape(scope, 1, 100_000)


@METRIC.law("interface", Demand.EXACTLY_RIGHT)
def integer_dtypes(scope: Scope) -> Cases:
    """Integers of any width are computed in float64, and do not wrap."""
    yield Case.of(np.array([1], "uint8"), np.array([[0, 2]], "uint8"))
    for dtype in INTEGER_TYPES:
        low, high = max(np.iinfo(dtype).min, -(2**40)), min(np.iinfo(dtype).max, 2**40)
        for members in ([[0, 2, 9], [7, 3, 3]], [[low, high, 1], [high, high, 0]]):
            yield Case.of(np.array([1, 5], dtype), np.array(members, dtype))


@METRIC.law("interface", Demand.EXACTLY_RIGHT)
def narrow_offset(scope: Scope) -> Cases:
    """float32 members far from 0 keep the digits of their differences."""
    if scope.setting.float32 or not scope.passes("interface.float32"):
        raise NotApplicable("the function is not meant to be more precise than float32")
    for case, offset in product([Case.of([0], [[-1, 1, 2]]), *scope.ordinary(6)], (1e7, -1e5)):
        far = case.each_array(lambda rows, by=offset: (rows + by).astype(np.float32))  # type: ignore[misc]
        yield from (far, far.but(y_true=far.y_true.astype(np.float64)))


@METRIC.law("degenerate", Demand.RIGHT_VALUE)
def one_member(scope: Scope) -> Cases:
    """With a single member the score is the absolute error."""
    return (of_shape(scope, rows, 1) for rows in (1, 2, 5, 50))


@METRIC.law("errors", Demand.REFUSED)
def no_members(scope: Scope) -> Cases:
    """An ensemble with no members is refused."""
    yield invalid(Case.of([1.0, 2.0], np.empty((2, 0))), r"\by_pred is empty")


@METRIC.law("errors", Demand.REFUSED, strict=True)
def not_a_table(scope: Scope) -> Cases:
    """Predictions of any shape but (N, S) are refused."""
    for shape in ((2,), (2, 2, 2)):
        yield invalid(Case.of([1.0, 2.0], np.ones(shape)), r"\by_pred .*\(N, S\).*\(2,")
