"""The distance from each point of one set to each of another."""

import math

import numpy as np

from ....model.case import TRUTH, Case
from ....model.outcome import Demand
from ....model.value import WHOLE
from ....oracles.clustering.distances import EUCLIDEAN
from ...checks import Rule, Rules
from ...domains.points import POINT_SETS
from ...option import Option
from ...scope import Scope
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


@METRIC.law("interface", Demand.OBEYS, strict=True)
def float32_far_from_the_origin(scope: Scope) -> Rules:
    """Float32 points that are close together keep their distance, however far out they lie."""
    points = np.array([[0, 0], [3, 4]], np.float32) + 100_001
    both = Case.of(points, points.copy())
    for case in (both, both.without(TRUTH)):
        yield Rule(case, lambda value, *_: np.array_equal(value[WHOLE], [[0, 5], [5, 0]]))
