"""The share of the true partition's entropy that the predicted one accounts for."""

from ....oracles.clustering.information import HOMOGENEITY
from ._shared import of_partitions

METRIC = of_partitions(
    "homogeneity_score",
    HOMOGENEITY,
    is_symmetric=False,
    bounds=(0, 1),
    wrong={"this is the share that is left.": lambda right, case: 1 - right(case)},
)
