"""The mutual information of two partitions, in nats."""

import math

from ....oracles.clustering.information import MUTUAL
from ._shared import of_partitions

METRIC = of_partitions(
    "mutual_info_score",
    MUTUAL,
    bounds=(0, math.inf),
    wrong={"the result is in bits. It is in nats.": lambda right, case: right(case) / math.log(2)},
)
