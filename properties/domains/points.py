"""Points, which stand where other domains have the predictions, with labels or with more points."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from hypothesis.strategies import SearchStrategy

from ...model.case import PREDICTION, ROW, TRUTH, Array, Case
from ...model.errors import CannotRun
from .. import strategies
from ..axes import PLAIN, Axis, feature
from ..checks import Checklist
from ..domain import Domain, Extent, Table
from ..laws import every_metric, points, real_predictions
from ..scope import Scope
from . import binary_scores, steps
from .class_labels import narrowed
from .class_scores import shifted
from .samples import clustered, two_sets

MOST_PAIRED = 1100  # rows of a made input, where every two of them are compared
MOST_READ = {"silhouettes": 20_000, "tables": 5000}  # rows of a user's file
FEATURES = (2, 1, 3, 2, 5)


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


def _axes(scope: Scope) -> list[Axis]:
    grid = feature("points on a grid", steps.rounded, "degenerate", column=PREDICTION, decimals=0)
    whole = feature(
        "int8 points",
        steps.as_type,
        "interface.integer_points",
        column=PREDICTION,
        dtype="int8",
        factor=12,
    )
    return [
        Axis([PLAIN, grid]),
        Axis([PLAIN, *binary_scores.NARROW_FLOATS[:2], whole], "interface"),
    ]


def _with_labels(scope: Scope) -> list[Axis]:
    narrow = feature(
        "uint8 labels", narrowed, "interface.label_types", columns=[TRUTH], dtype="uint8"
    )
    other = feature("other labels", shifted, "interface.other_labels", by=-1)
    return [*_axes(scope), Axis([PLAIN, narrow, other], "interface")]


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
    _drawn_clusters,
    lambda scope, rows: Case.made_by(
        clustered,
        rows=rows,
        seed=scope.seed(),
        features=scope.pick(FEATURES),
        clusters=scope.pick([2, 3, 7]),
    ),
    Checklist(_SHARED, points.of_clusters),
    _with_labels,
    binary_scores.NOT_FINITE,
    _read_clusters(np.inf),
    labels=(TRUTH,),
    extent=Extent("features", (17, 130), 2000, rows=30, owner="extremes.many_features"),
    in_pairs_to=20_000,
)
PAIRED_CLUSTERS = replace(
    CLUSTERS,
    checks=CLUSTERS.checks.without("extremes.large_inputs"),
    read=_read_clusters(MOST_READ["silhouettes"]),
    in_pairs_to=0,
    most_rows=MOST_PAIRED,
)
POINT_SETS = replace(
    PAIRED_CLUSTERS,
    strategy=lambda scope, rows: _drawn_sets(
        min(rows, 30), scope.pick([0, 1, 3]), scope.pick(FEATURES)
    ),
    sample=lambda scope, rows: Case.made_by(
        two_sets, rows=rows, seed=scope.seed(), features=scope.pick(FEATURES)
    ),
    checks=Checklist(_SHARED, points.of_sets).without(
        *("extremes.large_inputs", "errors.unequal_lengths"),
        *("invariants.row_order", "interface.returns_a_number"),
    ),
    axes=_axes,
    read=_read_sets,
    labels=(),
    has_loose_rows=False,
    shared_axes={PREDICTION: (ROW, "feature"), TRUTH: ("other row", "feature")},
)
