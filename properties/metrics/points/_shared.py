"""What the metrics of points have in common."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ....model.case import PREDICTION, TRUTH, Array, Case
from ....model.outcome import Demand
from ....oracles.arithmetic import FLOATS
from ....oracles.clustering.clusters import is_alone, members, own_and_nearest
from ....oracles.clustering.distances import distances
from ....oracles.oracle import OracleSpec
from ... import wrong
from ...checks import Cases, Checklist
from ...domain import Domain
from ...domains.points import PAIRED_CLUSTERS
from ...further import Further
from ...laws.reused import ONE_ROW
from ...metric import Metric
from ...option import Option, main
from ...scope import Scope
from ...wrong import Formula, WrongFormulas

DISTANCE = main(
    "metric",
    "euclidean",
    ("euclidean", "manhattan", "cosine"),
    more_values=("euclidean", "sqeuclidean", "chebyshev"),
    data_values=("euclidean",),
    invalid=("nearest",),
)
of_silhouettes = Checklist()


def of_points(
    name: str,
    domain: Domain,
    oracle: OracleSpec,
    formulas: WrongFormulas,
    *options: Option,
    **settings: Any,
) -> Metric:
    return Metric(
        name,
        domain,
        oracle,
        ("X", "labels" if domain.labels else "Y"),
        options,
        positional=(PREDICTION, TRUTH),
        columns=(),
        without=[*settings.pop("without", ()), *[ONE_ROW] * bool(domain.labels)],
        wrong={**formulas, **wrong.OF_REAL_INPUT},
        symptoms=wrong.wrapping(*{PREDICTION, TRUTH}.difference(domain.labels)),
        **settings,
    )


def _as_distances(scope: Scope) -> Cases:
    for case in scope.ordinary(20):
        table = distances(case.y_pred, case.y_pred, FLOATS)
        yield case.but(y_pred=table).given(metric="precomputed")


@of_silhouettes.add("interface", Demand.RIGHT_VALUE)
@Further("precomputed", _as_distances).if_claimed
def precomputed(scope: Scope) -> Cases:
    """With `metric="precomputed"`, X holds the distances."""
    return _as_distances(scope)


def silhouette(
    name: str, oracle: OracleSpec, summary: Callable[[Array], Any], **settings: Any
) -> Metric:
    def varied(alone: float = 0, counts_itself: bool = False) -> Formula:
        def formula(right: Any, case: Case) -> Any:
            own, nearest = own_and_nearest(case, FLOATS)
            own = own * (1 - counts_itself / (members(case) @ members(case).sum(axis=0)))
            return summary(
                np.where(is_alone(case), alone, (nearest - own) / np.maximum(own, nearest))
            )

        return formula

    formulas: WrongFormulas = {
        "a cluster of one scores 1. It scores 0.": varied(alone=1),
        "a point's distance to itself counts in the mean of its own cluster.": [
            varied(alone, counts_itself=True) for alone in (0, 1)
        ],
    }
    settings |= {"laws": [of_silhouettes], "bounds": (-1, 1)}
    return of_points(name, PAIRED_CLUSTERS, oracle, formulas, DISTANCE, **settings)
