"""The adjusted Rand index: how far two partitions agree on pairs of rows, beyond chance."""

import numpy as np

from ....model.case import Case
from ....model.outcome import Demand
from ....oracles.partitions import ADJUSTED_RAND, pairs
from ...checks import Cases, Pair, Pairs
from ...domains.partitions import PARTITIONS
from ...metric import Metric
from ...scope import Scope
from ...wrong import Right


def _unadjusted(right: Right, case: Case) -> float:
    counts = pairs(case)
    return 1 - (counts.in_truth + counts.in_prediction - 2 * counts.in_both) / counts.all


METRIC = Metric(
    "adjusted_rand_score",
    PARTITIONS,
    ADJUSTED_RAND,
    ("labels_true", "labels_pred"),
    columns=(),
    bounds=(-0.5, 1),
    wrong={
        "this is the plain Rand index, which is not adjusted for chance.": _unadjusted,
        "a result below 0 is raised to 0.": lambda right, case: max(right(case), 0),
    },
)


@METRIC.law("invariants", Demand.OBEYS)
def symmetry(scope: Scope) -> Pairs:
    """The two partitions may change places."""
    return (Pair(case, Case.of(case.y_pred, case.y_true)) for case in scope.ordinary(60))


@METRIC.law("degenerate", Demand.SAME_CONVENTION)
def no_room_for_chance(scope: Scope) -> Cases:
    """If both have one part, or both a part for each row, or there is no pair, the result is 1."""
    for rows in (2, 20, 1, 0):
        yield Case.of(np.zeros(rows, int), np.ones(rows, int))
    yield from (Case.of(np.arange(rows), np.arange(rows)[::-1]) for rows in (2, 20))
