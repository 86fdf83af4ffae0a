"""The geometric mean of precision and recall on pairs of rows."""

from ....oracles.clustering.partitions import FOWLKES_MALLOWS
from ._shared import PAIRS_OVERFLOW, of_partitions

METRIC = of_partitions(
    "fowlkes_mallows_score",
    FOWLKES_MALLOWS,
    bounds=(0, 1),
    wrong={"the root is not taken.": lambda right, case: right(case) ** 2},
    symptoms=PAIRS_OVERFLOW,
)
