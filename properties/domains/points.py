"""Points, which stand where other domains have the predictions, with labels or with more points."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from hypothesis.strategies import SearchStrategy

from ...model.case import PREDICTION, TRUTH, Array, Case
from ...model.errors import CannotRun
from .. import strategies
from ..checks import Checklist
from ..column import AMOUNT, GROUP, Column
from ..domain import Domain, Table
from ..generator.dimensions import MOST_SQUARED
from ..laws import every_metric, points, real_predictions
from ..scope import Scope
from .samples import clustered, two_sets

MOST_PAIRED = 1100  # rows of a made input, where every two of them are compared
MOST_READ = {"silhouettes": 20_000, "tables": 5000}  # rows of a user's file
FEATURES = (2, 1, 3, 2, 5)
POINTS = Column(PREDICTION, AMOUNT, "features")


def _points(table: Table, names: Sequence[str], most: float = np.inf) -> Array:
    found = np.column_stack([table.numbers(name) for name in names])
    if len(found) > most:
        raise CannotRun(
            f"This metric compares every two points, so it takes up to {most:,} rows, and the file "
            f"has {len(found):,}. Give it a sample."
        )
    return found


def _read_clusters(most: float) -> Any:
    return lambda table, truth, names: Case.of(table.classes(truth)[0], _points(table, names, most))


def _read_sets(table: Table, truth: str, names: Sequence[str]) -> Case:
    """Unless the truth holds more points, the file's are compared with each other."""
    ours = _points(table, names, MOST_READ["tables"])
    if truth in names:
        return Case({PREDICTION: ours, TRUTH: ours.copy()})
    return Case({PREDICTION: ours, TRUTH: _points(table, [truth])})


_clustered = cache(strategies.clustered_points)


def _drawn_clusters(scope: Scope, rows: int) -> SearchStrategy[tuple[Array, Array]]:
    rows = max(rows, 4)
    return _clustered(rows, rows, scope.pick(FEATURES), min(rows // 2, scope.pick([2, 3, 3, 5])))


@cache
def _drawn_sets(rows: int, more: int, features: int) -> SearchStrategy[tuple[Array, Array]]:
    both = strategies.clustered_points(2 * rows + more, 2 * rows + more, features)
    return both.map(lambda drawn: (drawn[0][:rows].copy(), drawn[0][rows:].copy()))


_SHARED = Checklist(every_metric.checks, real_predictions.checks, points.checks).without(
    "invariants.replication", "interface.columns", "errors.two_columns", "errors.malformed"
)
CLUSTERS = Domain(
    [Column(TRUTH, GROUP, dimension="clusters"), POINTS],
    Checklist(_SHARED, points.of_clusters),
    lambda scope, rows: Case.made_by(
        clustered,
        rows=rows,
        seed=scope.seed(),
        features=scope.pick(FEATURES),
        clusters=scope.pick([2, 3, 7]),
    ),
    _drawn_clusters,
    _read_clusters(np.inf),
    most={"clusters": MOST_SQUARED // 2, "features": MOST_SQUARED},
    in_pairs_to=20_000,
)
PAIRED_CLUSTERS = replace(
    CLUSTERS,
    checks=CLUSTERS.checks.without("extremes.large_inputs"),
    read=_read_clusters(MOST_READ["silhouettes"]),
    most={"clusters": MOST_PAIRED // 2, "features": MOST_SQUARED},
    in_pairs_to=0,
    most_rows=MOST_PAIRED,
)
POINT_SETS = replace(
    PAIRED_CLUSTERS,
    strategy=lambda scope, rows: _drawn_sets(
        min(rows, 30), scope.pick([0, 1, 3]), scope.pick(FEATURES)
    ),
    sample=lambda scope, rows: Case.made_by(
        two_sets,
        rows=rows,
        seed=scope.seed(),
        features=scope.pick(FEATURES),
        more=scope.pick([0, 1]),
    ),
    checks=Checklist(_SHARED, points.of_sets).without(
        *("extremes.large_inputs", "errors.unequal_lengths"),
        *("invariants.row_order", "interface.returns_a_number"),
    ),
    columns=[POINTS._replace(name=TRUTH), POINTS],
    read=_read_sets,
    has_rows=False,
    has_loose_rows=False,
)
