"""The share of the predicted partition's entropy that the true one accounts for."""

from ....oracles.clustering.information import COMPLETENESS
from ._shared import of_partitions

METRIC = of_partitions(
    "completeness_score",
    COMPLETENESS,
    is_symmetric=False,
    bounds=(0, 1),
    wrong={"this is the share that is left.": lambda right, case: 1 - right(case)},
)
