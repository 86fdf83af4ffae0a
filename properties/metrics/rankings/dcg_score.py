"""Discounted cumulative gain: each item's relevance over the logarithm of its place plus 1."""

import math

from ....oracles.orderings.rankings import DCG
from ...option import Option
from ._shared import of_discounted_gain

LOG_BASE = Option("log_base", 2, (10, math.e), invalid=(0, -2), group="values")
METRIC = of_discounted_gain("dcg_score", DCG, LOG_BASE, bounds=(0, math.inf))
