"""The area under a curve, by trapezoids."""

from itertools import product

import numpy as np

from ....model.case import Case
from ....model.outcome import Demand
from ....oracles.orderings.curves import AREA
from ... import wrong
from ...checks import Cases, Pair, Pairs
from ...domains.curves import CURVES
from ...laws import fixed_tolerance
from ...laws.every_metric import INTEGER_TYPES, invalid
from ...laws.reused import ONE_ROW
from ...metric import Metric
from ...scope import Scope

METRIC = Metric(
    "auc",
    CURVES,
    AREA,
    ("x", "y"),
    columns=(),
    laws=[fixed_tolerance.checks],
    without=["errors.malformed", ONE_ROW],
    wrong={
        "the area is negative where x descends. It does not depend on the direction.": (
            lambda right, case: right(case) * (1 if case.y_true[-1] >= case.y_true[0] else -1)
        ),
        "the area is a sum of rectangles. It is one of trapezoids.": [
            lambda right, case: np.abs(np.diff(1.0 * case.y_true)) @ case.y_pred[1:],
            lambda right, case: np.abs(np.diff(1.0 * case.y_true)) @ case.y_pred[:-1],
        ],
        "x is taken as evenly spaced.": lambda right, case: right(
            case.but(y_true=np.linspace(case.y_true[0], case.y_true[-1], case.rows))
        ),
        "the points are sorted, which changes the path where x repeats.": [
            lambda right, case: right(case.take(np.lexsort((case.y_pred, case.y_true)))),
            lambda right, case: right(case.take(np.argsort(case.y_true, kind="stable"))),
        ],
        "an area below 0 loses its sign.": lambda right, case: abs(right(case)),
        **wrong.OF_REAL_INPUT,
    },
    symptoms=wrong.INTEGERS_WRAP,
)


@METRIC.law("values", Demand.RIGHT_VALUE)
def ascending(scope: Scope) -> Cases:
    """The area is right where x ascends, also in steps of unequal width or of none."""
    yield from (*scope.ordinary(200), *map(scope.sample, (200, 1000, 5000)))


@METRIC.law("values", Demand.RIGHT_VALUE)
def any_real_points(scope: Scope) -> Cases:
    """x and y may lie outside 0 to 1, and an area below the axis is negative."""
    for case, shift in product(scope.ordinary(20), (-3, -10)):
        yield Case.of(20 * case.y_true - 5, 8 * case.y_pred + shift)


@METRIC.law("invariants", Demand.OBEYS)
def homogeneity(scope: Scope) -> Pairs:
    """Stretching x by a and y by b stretches the area by a times b."""
    return (Pair(c, Case.of(4 * c.y_true, -c.y_pred / 2), -2) for c in scope.ordinary(60))


@METRIC.law("extremes", Demand.RIGHT_VALUE)
def descending(scope: Scope) -> Cases:
    """x may descend, as recall does, and the area is the same."""
    return (case.take(slice(None, None, -1)) for case in [*scope.ordinary(60), scope.sample(1000)])


@METRIC.law("extremes", Demand.EXACTLY_RIGHT)
def far_scales(scope: Scope) -> Cases:
    """Huge and tiny values are right within the bound."""
    for case, size in product(scope.ordinary(15)[2:5], (1e6, 1e-9, 1e60, 1e-60)):
        yield from (case.but(y_true=case.y_true * size), case.but(y_pred=case.y_pred * size))


@METRIC.law("interface", Demand.EXACTLY_RIGHT)
def integer_dtypes(scope: Scope) -> Cases:
    """Integers of any width are computed in float64, and do not wrap."""
    for dtype, step in product(INTEGER_TYPES, (1, -1)):
        top = min(np.iinfo(dtype).max, 2**40)
        yield Case.of(*np.array([[0, 3, top], [top, top - 1, 2]], dtype)[:, ::step])


@METRIC.law("errors", Demand.REFUSED)
def out_of_order(scope: Scope) -> Cases:
    """x that both ascends and descends is refused, and so is a single point."""
    for x in ([0, 2, 1], [1, 0, 2], [0, 0.5, 0.5 - 1e-12], [1, 0.5, 0.5 + 1e-12]):
        yield invalid(Case.of(x, [1.0, 2.0, 4.0]), r"\bx .*ascend")
    yield invalid(Case.of([1.0], [1.0]), r"\bx .*2 points")
