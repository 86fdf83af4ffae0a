"""How far down the ranking one must go to meet every true label."""

import math

from ....oracles.orderings.rankings import COVERAGE
from ._shared import of_relevant_labels

METRIC = of_relevant_labels(
    "coverage_error",
    COVERAGE,
    {"places are counted from 0. They are counted from 1.": lambda right, case: right(case) - 1},
    bounds=(0, math.inf),
)
