"""A harmonic mean in which completeness counts beta times as much as homogeneity."""

from ....oracles.clustering.information import V_MEASURE
from ._shared import BETA, of_partitions

METRIC = of_partitions(
    "v_measure_score",
    V_MEASURE,
    BETA,
    bounds=(0, 1),
    wrong={
        "beta is squared, as in an F-score. Here it is not.": (
            lambda right, case: right(case.given(beta=case.options.get("beta", 1) ** 2))
        )
    },
)
