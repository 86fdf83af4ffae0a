"""The geometric mean of precision and recall on pairs of rows."""

import math

from ....model.case import Case
from ....oracles.clustering.partitions import FOWLKES_MALLOWS, pairs
from ...wrong import Right
from ._shared import PAIRS_OVERFLOW, of_partitions


def _with_own_pairs(right: Right, case: Case) -> float:
    right(case)  # it raises where the metric has no value
    both, true, predicted = (2 * count + case.rows for count in pairs(case)[:3])
    return both / math.sqrt(true * predicted)


METRIC = of_partitions(
    "fowlkes_mallows_score",
    FOWLKES_MALLOWS,
    bounds=(0, 1),
    wrong={
        "the root is not taken.": lambda right, case: right(case) ** 2,
        "each row is paired with itself too.": _with_own_pairs,
    },
    symptoms=PAIRS_OVERFLOW,
)
