"""How far down the ranking one must go to meet every true label."""

import math

import numpy as np

from ....model.case import Case
from ....oracles.orderings.rankings import COVERAGE
from ...wrong import Right
from ._shared import of_relevant_labels


def _by_the_best_place(right: Right, case: Case) -> float:
    lowest = np.where(case.y_true == 1, case.y_pred, np.inf).min(axis=1, keepdims=True)
    depths = (1 + (case.y_pred > lowest).sum(axis=1)) * (case.y_true == 1).any(axis=1)
    return float(np.average(depths, weights=case.weights))


METRIC = of_relevant_labels(
    "coverage_error",
    COVERAGE,
    {
        "places are counted from 0. They are counted from 1.": lambda right, case: right(case) - 1,
        "tied labels take the best place of their tie. They take the last.": _by_the_best_place,
    },
    bounds=(0, math.inf),
)
