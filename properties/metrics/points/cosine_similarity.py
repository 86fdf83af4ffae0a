"""The cosine of the angle between each point of one set and each of another."""

import numpy as np

from ....model.case import Case
from ....model.outcome import Demand
from ....oracles.clustering.distances import COSINE
from ...checks import Cases
from ...domains.points import POINT_SETS
from ...laws.points import moved
from ...scope import Scope
from ._shared import of_points

METRIC = of_points(
    "cosine_similarity",
    POINT_SETS,
    COSINE,
    {
        "this is the cosine distance, which is 1 minus the similarity.": lambda right, c: (
            1 - right(c)
        ),
        "the points are not scaled to length 1.": lambda right, c: 1.0 * c.y_pred @ c.y_true.T,
        "each set is scaled as a whole. Each point is scaled alone.": lambda right, c: (
            1.0 * c.y_pred @ c.y_true.T / np.linalg.norm(c.y_pred) / np.linalg.norm(c.y_true)
        ),
    },
    bounds=(-1, 1),
)


@METRIC.law("degenerate", Demand.SAME_CONVENTION)
def zero_vector(scope: Scope) -> Cases:
    """A point at the origin has a similarity of 0 to every point."""
    cases: list[Case] = scope.ordinary(10)
    return (moved(case, lambda points: np.vstack([0 * points[:1], points[1:]])) for case in cases)
