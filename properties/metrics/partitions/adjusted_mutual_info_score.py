"""The mutual information, on a scale from what chance gives to a mean of the two entropies."""

import math
from dataclasses import replace

from ....model.outcome import Demand
from ....oracles.clustering.information import ADJUSTED
from ...checks import Cases
from ...column import CLASSES
from ...domains.partitions import PARTITIONS
from ...generator.dimensions import dimensions
from ...laws.sizes import grown
from ...scope import Scope
from ._shared import AVERAGE_METHOD, of_partitions

METRIC = replace(
    of_partitions(
        "adjusted_mutual_info_score",
        ADJUSTED,
        AVERAGE_METHOD,
        bounds=(-math.inf, 1),
        without=["extremes.large_inputs"],
        wrong={"a result below 0 is raised to 0.": lambda right, case: max(right(case), 0)},
    ),
    # What chance gives is a sum over every two parts and every size of their overlap.
    domain=replace(PARTITIONS, most_rows=17_000, in_pairs_to=1000, most={CLASSES: 1030}),
)


@METRIC.law("extremes", Demand.RIGHT_VALUE)
def few_large_parts(scope: Scope) -> Cases:
    """What chance gives is right for parts of very many rows, whose overlaps vary widely."""
    [parts] = dimensions(METRIC.domain)
    for count in scope.some([2, 3]):
        yield scope.with_options(grown(METRIC.domain, scope, parts, count, 140_001))
