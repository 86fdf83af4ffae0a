"""The mean, over the clusters, of the worst ratio of two radii to the distance of two means."""

import numpy as np

from ....model.case import Case
from ....oracles.arithmetic import FLOATS
from ....oracles.clustering.clusters import DAVIES_BOULDIN, centres, members
from ....oracles.clustering.distances import distances
from ...domains.points import CLUSTERS
from ...wrong import Right
from ._shared import of_points


def _root_mean_square(right: Right, case: Case) -> float:
    (points, means, own), is_in = centres(case, FLOATS), members(case)
    radii = np.sqrt(((points - own) ** 2).sum(axis=1) @ is_in / is_in.sum(axis=0))
    apart = distances(means, means, FLOATS) + np.diag(np.full(len(means), np.inf))
    return float((np.add.outer(radii, radii) / apart).max(axis=1).mean())


METRIC = of_points(
    "davies_bouldin_score",
    CLUSTERS,
    DAVIES_BOULDIN,
    {
        "a radius is the root of the mean squared distance. It is the mean distance.": (
            _root_mean_square
        ),
        "the clusters are summed, not averaged.": lambda right, c: right(c) * len(set(c.y_true)),
    },
    bounds=(0, np.inf),
)
