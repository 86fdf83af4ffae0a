"""The mean of each absolute error over the size of its truth. It is a fraction, not a percent."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ....model.case import Array, Case
from ....model.outcome import Demand
from ....oracles.regression.amounts import PERCENTAGE
from ... import wrong
from ...checks import Cases
from ...laws import amounts
from ...scope import Scope
from ...wrong import Right
from ._shared import OF_A_KERNEL, of_amounts


def _over(divisor: Callable[[Array, Array], Array], right: Right, case: Case) -> float:
    y, predicted = 1.0 * case.y_true, 1.0 * case.y_pred
    return float(np.average(np.abs(y - predicted) / divisor(y, predicted), weights=case.weights))


def _added(small: float, y: Array, predicted: Array) -> Array:
    return np.asarray(np.abs(y) + small)


def _added_inside(small: float, y: Array, predicted: Array) -> Array:
    return np.asarray(np.abs(y + small))


def _floored(small: float, y: Array, predicted: Array) -> Array:
    return np.asarray(np.maximum(np.abs(y), small))


# A smaller truth is not the divisor: the floor is, and that does not scale.
HOMOGENEITY = [
    check.provided(PERCENTAGE.defined, "no truth is within 2.2e-16 of 0")
    for check in amounts.homogeneity(0, is_shifted=False)
]
METRIC = of_amounts(
    "mean_absolute_percentage_error",
    PERCENTAGE,
    laws=[HOMOGENEITY, *OF_A_KERNEL],
    wrong_formulas={
        **wrong.PERCENT,
        "the divisor keeps the sign of the truth.": partial(_over, lambda y, predicted: y),
        "this is the symmetric error, which divides by the mean size of both.": (
            partial(_over, lambda y, predicted: (np.abs(y) + np.abs(predicted)) / 2)
        ),
        "this is a ratio of means: the mean error over the mean truth. It is a mean of ratios.": [
            partial(_over, lambda y, predicted: np.abs(y).mean()),
            partial(_over, lambda y, predicted: y.mean()),
        ],
        "rows whose truth is 0 are dropped.": lambda right, c: right(c.take(c.y_true != 0)),
        "a small number is added to the divisor, or is its floor. The floor is 2.2e-16.": [
            partial(_over, partial(change, small))
            for change in (_added, _added_inside, _floored)
            for small in wrong.FLOORS
        ],
        **wrong.OF_A_MEAN,
    },
)


@METRIC.law("degenerate", Demand.SAME_CONVENTION)
def zero_truth(scope: Scope) -> Cases:
    """A truth of 0 is taken as 2.2e-16 in the divisor, which makes any error there huge."""
    for y_true, y_pred in (
        ([0, 2], [1, 3]),
        ([0, 2], [0, 3]),
        ([1e-20, 2], [1e-18, 2]),
        ([0], [0]),
    ):
        yield Case.of(np.array(y_true, float), np.array(y_pred, float))
