"""Real truth of shape (N,), and the members of an ensemble, of shape (N, S)."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...model.case import MEMBER, PREDICTION, TRUTH, Case
from .. import strategies
from ..axes import PLAIN, Axis, Feature, feature
from ..checks import Checklist
from ..column import AMOUNT, Column
from ..domain import Domain, Table
from ..laws import every_metric, real_predictions
from ..scope import Scope
from .samples import forecasts

MEMBERS = (2, 3, 5, 8)


def of_shape(scope: Scope, rows: int, members: int) -> Case:
    if rows * members <= every_metric.LARGEST_DRAWN:
        return Case.of(*scope.draw(strategies.forecasts(rows, rows, members)))
    return _made(scope, rows, members)


def _made(scope: Scope, rows: int, members: int) -> Case:
    decimals = scope.pick([0, 1, 15])
    return Case.made_by(forecasts, rows=rows, seed=scope.seed(), members=members, decimals=decimals)


def read(table: Table, truth: str, predictions: Sequence[str]) -> Case:
    members = np.column_stack([table.numbers(name) for name in predictions])
    return Case.of(table.vector(truth), members)


def outside(data: Any) -> Any:
    return {**data, "y_true": data["y_true"] + 9 * (-1) ** np.arange(len(data["y_true"]))}


ENSEMBLES = Domain(
    [Column(TRUTH, AMOUNT), Column(PREDICTION, AMOUNT, "members")],
    Checklist(every_metric.checks, real_predictions.checks).without(
        "interface.columns", "errors.two_columns"
    ),
    lambda scope, rows: _made(scope, rows, scope.pick(MEMBERS) if rows < 100_000 else 2),
    lambda scope, rows: strategies.forecasts(rows, rows, scope.pick(MEMBERS)),
    read,
    plainest={"decimals": 15},
    more_axes=lambda scope: [
        Axis([Feature(start={"members": members}) for members in (2, 3)]),
        Axis([PLAIN, feature("truth outside the members", outside)]),
    ],
    second_axis=MEMBER,
)
