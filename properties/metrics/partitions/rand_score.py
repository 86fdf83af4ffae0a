"""The Rand index: the share of pairs of rows that both partitions join, or both part."""

from ....oracles.clustering.partitions import RAND
from ._shared import PAIRS_OVERFLOW, of_partitions

METRIC = of_partitions(
    "rand_score",
    RAND,
    bounds=(0, 1),
    wrong={
        "each row is also paired with itself.": (
            lambda right, case: 1 - (1 - right(case)) * (case.rows - 1) / case.rows
        )
    },
    symptoms=PAIRS_OVERFLOW,
)
