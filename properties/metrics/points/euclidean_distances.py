"""The distance from each point of one set to each of another."""

import math

from ....oracles.clustering.distances import EUCLIDEAN
from ...domains.points import POINT_SETS
from ...option import Option
from ._shared import of_points

METRIC = of_points(
    "euclidean_distances",
    POINT_SETS,
    EUCLIDEAN,
    {
        "the squares are averaged over the features. They are summed.": (
            lambda right, case: right(case) / case.y_pred.shape[1] ** 0.5
        )
    },
    Option("squared", False, (True,), invalid=("no",), group="values"),
    bounds=(0, math.inf),
)
