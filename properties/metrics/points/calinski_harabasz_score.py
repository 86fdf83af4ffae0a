"""The variance between the clusters over that within them."""

import numpy as np

from ....model.case import Case
from ....oracles.clustering.clusters import VARIANCE_RATIO
from ...domains.points import CLUSTERS
from ...wrong import Right
from ._shared import of_points


def _without_degrees_of_freedom(right: Right, case: Case) -> float:
    clusters = len(np.unique(case.y_true))
    return float(right(case) * (clusters - 1) / (case.rows - clusters))


METRIC = of_points(
    "calinski_harabasz_score",
    CLUSTERS,
    VARIANCE_RATIO,
    {"the sums are not divided by their degrees of freedom.": _without_degrees_of_freedom},
    bounds=(0, np.inf),
)
