"""Homogeneity, completeness and their harmonic mean."""

from ....oracles.clustering.information import ALL_THREE
from ._shared import BETA, of_partitions

METRIC = of_partitions(
    "homogeneity_completeness_v_measure",
    ALL_THREE,
    BETA,
    is_symmetric=False,
    without=["interface.returns_a_number"],
    wrong={
        "the V-measure comes first. It comes last.": lambda right, c: right(c)[2:] + right(c)[:2]
    },
)
