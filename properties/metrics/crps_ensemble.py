"""The CRPS of an ensemble: the laws particular to it, and its known wrong formulas."""

from itertools import product

import numpy as np
from hypothesis import strategies as st

from ...engine.judges import exactly_right, not_negative, obeys, refused, right_value
from ...model.case import Case
from ...oracles.ensembles import ORACLE
from .. import strategies
from .. import wrong as faults
from ..checks import Cases, Checklist, Fault, Metric, Pair, Pairs
from ..domains.samples import forecasts
from ..laws import every_metric, fixed_tolerance
from ..laws.binary import INTEGER_TYPES
from ..laws.every_metric import invalid
from ..scope import Scope

checks = Checklist(every_metric.checks, fixed_tolerance.checks).without(
    "interface.columns", "errors.two_columns"
)


def _forecasts(scope: Scope, rows: int, members: int) -> Case:
    decimals = scope.pick([0, 1, 15])
    return Case.made_by(forecasts, rows=rows, seed=scope.seed(), members=members, decimals=decimals)


def _sample(scope: Scope, rows: int) -> Case:
    return _forecasts(scope, rows, scope.pick([2, 3, 5, 8]) if rows < 100_000 else 2)


@checks.add("values", exactly_right)
def small_inputs(scope: Scope) -> Cases:
    """Every place of the truth among two to four members, ties included, is right."""
    rows = [row for size in (3, 4, 5) for row in product([0.0, 1.0, 2.5, -1.0], repeat=size)]
    return (Case.of(row[:1], [row[1:]]) for row in scope.some(rows[:1000]))


@checks.add("values", right_value)
def ensembles(scope: Scope) -> Cases:
    """N rows by S members give the mean of the empirical CRPS, also where N equals S."""
    shapes = [(2, 2), (5, 2), (5, 5), (2, 7), (5, 10), (50, 10), (5, 100), (50, 51)]
    yield from (_forecasts(scope, *shapes[index % len(shapes)]) for index in scope.times(200))
    yield from (_forecasts(scope, 5000, 10), _forecasts(scope, 500, 100))


@checks.add("values", right_value)
def tied_members(scope: Scope) -> Cases:
    """Members that equal each other, or the truth, are right."""
    values = st.integers(-20, 20).map(lambda quarters: quarters / 4)
    truth = st.lists(values, min_size=1, max_size=4).map(np.array)
    return (Case.of(*drawn) for drawn in scope.drawn(strategies.ensembles(truth, values), 60))


@checks.add("values", right_value)
def count_truth(scope: Scope) -> Cases:
    """Truth as int64 gives the same number as floats."""
    return (case.but(y_true=case.y_true.astype(np.int64)) for case in scope.ordinary(10))


@checks.add("invariants", not_negative)
def bounds(scope: Scope) -> Cases:
    """The score is never negative."""
    return iter(scope.ordinary(200))


@checks.add("invariants", obeys)
def member_order(scope: Scope) -> Pairs:
    """The members may be shuffled, or each repeated, which the fair estimator does not allow."""
    for case in scope.ordinary(60):
        shuffled = case.y_pred[:, scope.random.permutation(case.y_pred.shape[1])]
        yield Pair(case, case.but(y_pred=shuffled))
        yield Pair(case, case.but(y_pred=np.tile(case.y_pred, 2)))


@checks.add("invariants", obeys)
def homogeneity(scope: Scope) -> Pairs:
    """Scaling truth and members by c scales the score by |c|, and a shift changes nothing."""
    for case in scope.ordinary(80):
        factor, shift = scope.pick([-1.0, 0.25, 4.0, -2.0]), scope.pick([0, 10, -100])
        moved = Case.of(case.y_true * factor + shift, case.y_pred * factor + shift)
        yield Pair(case, moved, abs(factor))


@checks.add("extremes", exactly_right)
def scales(scope: Scope) -> Cases:
    """Huge, tiny and far-shifted values are right within the bound."""
    for case, size in product(scope.ordinary(4), (1e6, 1e-6, 1e-12, 1e40, 1e-50, 1e150)):
        yield Case.of(case.y_true * size, case.y_pred * size)
        yield Case.of(case.y_true + size, case.y_pred + size)


@checks.add("extremes", right_value)
def many_members(scope: Scope) -> Cases:
    """Large ensembles are right."""
    yield from (_forecasts(scope, 2, members) for members in (127, 129, 256, 257, 1001, 1025, 4099))
    yield from (_forecasts(scope, rows, members) for rows, members in ((2003, 101), (37, 1000)))


@checks.add("extremes", right_value, strict=True)
def no_square_array(scope: Scope) -> Cases:
    """100,000 members need no array of all their pairs."""
    yield _forecasts(scope, 1, 100_000)


@checks.add("interface", exactly_right)
def integer_dtypes(scope: Scope) -> Cases:
    """Integers of any width are computed in float64, and do not wrap."""
    for dtype in INTEGER_TYPES:
        low, high = max(np.iinfo(dtype).min, -(2**40)), min(np.iinfo(dtype).max, 2**40)
        for members in ([[0, 2, 9], [7, 3, 3]], [[low, high, 1], [high, high, 0]]):
            yield Case.of(np.array([1, 5], dtype), np.array(members, dtype))


@checks.add("degenerate", right_value)
def one_member(scope: Scope) -> Cases:
    """With a single member the score is the absolute error."""
    return (_forecasts(scope, rows, 1) for rows in (1, 2, 5, 50))


@checks.add("errors", refused)
def no_members(scope: Scope) -> Cases:
    """An ensemble with no members is refused."""
    yield invalid(Case.of([1.0, 2.0], np.empty((2, 0))), r"\by_pred is empty")


@checks.add("errors", refused, strict=True)
def not_a_table(scope: Scope) -> Cases:
    """Predictions of any shape but (N, S) are refused."""
    for shape in ((2,), (2, 2, 2)):
        yield invalid(Case.of([1.0, 2.0], np.ones(shape)), r"\by_pred .*\(N, S\).*\(2,")


_right = faults.right_formula(ORACLE)


def _absolute_error(case: Case) -> float:
    return float(np.abs(case.y_pred - 1.0 * case.y_true[:, np.newaxis]).mean())


def _spread_times(case: Case, factor: float) -> float:
    return _absolute_error(case) - factor * (_absolute_error(case) - _right(case))


METRIC = Metric(
    "crps_ensemble",
    ORACLE,
    checks,
    _sample,
    ("y_true", "y_pred"),
    flattens=False,
    faults=[
        Fault(
            "this is the fair estimator, which divides by S (S - 1). The empirical one, by S * S.",
            [lambda case: _spread_times(case, 1 + 1 / (case.y_pred.shape[1] - 1))],
        ),
        Fault("the spread of the members is not halved.", [lambda case: _spread_times(case, 2)]),
        Fault("the spread of the members is left out.", [_absolute_error]),
        *faults.of_a_mean(_right),
        *faults.of_any_metric(_right),
    ],
)
