"""The adjusted Rand index: how far two partitions agree on pairs of rows, beyond chance."""

from ....oracles.clustering.partitions import ADJUSTED_RAND
from ._shared import PAIRS_OVERFLOW, of_partitions

METRIC = of_partitions(
    "adjusted_rand_score",
    ADJUSTED_RAND,
    bounds=(-0.5, 1),
    wrong={"a result below 0 is raised to 0.": lambda right, case: max(right(case), 0)},
    symptoms=PAIRS_OVERFLOW,
)
