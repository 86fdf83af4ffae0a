"""Discounted cumulative gain: each item's relevance over the logarithm of its place plus 1."""

import math

from ....model.outcome import Demand
from ....oracles.orderings.rankings import DCG
from ...checks import Cases
from ...option import Option
from ...scope import Scope
from ._shared import of_discounted_gain

LOG_BASE = Option("log_base", 2, (10, math.e), invalid=(0, -2), group="values")
METRIC = of_discounted_gain("dcg_score", DCG, LOG_BASE, bounds=(0, math.inf))


@METRIC.law("extremes", Demand.RIGHT_VALUE, strict=True)
def any_base(scope: Scope) -> Cases:
    """`log_base` may be any finite number above 0. Below 1, the gain is negative."""
    return (case.given(log_base=0.5) for case in scope.ordinary(5))


@METRIC.law("errors", Demand.REFUSED, strict=True)
def infinite_base(scope: Scope) -> Cases:
    """An infinite `log_base` is refused."""
    return (case.given(log_base=math.inf) for case in scope.ordinary(1))
