"""The discounted cumulative gain of each row, over that of its best order."""

from ....model.outcome import Demand
from ....oracles.orderings.rankings import NDCG
from ...checks import Cases
from ...laws.amounts import like
from ...scope import Scope
from ._shared import of_discounted_gain

METRIC = of_discounted_gain("ndcg_score", NDCG, bounds=(0, 1))


@METRIC.law("errors", Demand.REFUSED)
def outside_domain(scope: Scope) -> Cases:
    """Negative relevance is refused, and so are rows of one item."""
    yield from (like(scope, [[1, -1]], [[0.5, 0.2]]), like(scope, [[1], [2]], [[0.5], [0.2]]))
