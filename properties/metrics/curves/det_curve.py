"""The false positive and false negative rates, at the scores where the two trade off."""

from typing import Any

from ....model.case import Case
from ....model.outcome import Demand
from ....oracles.orderings.curves import DET_CURVE
from ...checks import Cases
from ...scope import Scope
from ...wrong import Right
from ._shared import curve


def _hits_for_misses(right: Right, case: Case) -> Any:
    false, missed, thresholds = right(case)
    return false, 1 - missed, thresholds


METRIC = curve(
    "det_curve",
    DET_CURVE,
    False,
    formulas={"the second rate is of true positives. It is of false negatives.": _hits_for_misses},
)


@METRIC.law("degenerate", Demand.SAME_CONVENTION)
def weightless_class(scope: Scope) -> Cases:
    """The rate of a class that has no weight is NaN."""
    for y_true in ([0, 1, 0], [1, 0, 1]):
        yield Case.of(y_true, [0.25, 0.5, 0.75], sample_weight=[1.0, 0.0, 2.0])


@METRIC.law("errors", Demand.REFUSED)
def one_class(scope: Scope) -> Cases:
    """Truth of one class is refused."""
    return (Case.of([label] * 3, [0.25, 0.5, 0.75]) for label in (0, 1))
