"""The mutual information over a mean of the two entropies."""

import math

from ....oracles.clustering.information import NORMALIZED
from ._shared import AVERAGE_METHOD, of_partitions

METRIC = of_partitions(
    "normalized_mutual_info_score",
    NORMALIZED,
    AVERAGE_METHOD,
    bounds=(0, 1),
    wrong={
        "the divisor is the sum of the entropies. It is their mean.": lambda right, c: right(c) / 2,
        "the information and the entropies use logarithms of different bases.": [
            lambda right, case: right(case) * math.log(2),
            lambda right, case: right(case) / math.log(2),
        ],
    },
)
