"""Real truth of shape (N,), and the members of an ensemble, of shape (N, S)."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...model.case import MEMBER, Case
from .. import strategies
from ..axes import PLAIN, Axis, Feature, feature
from ..checks import Checklist
from ..domain import Domain, Extent, Table
from ..laws import every_metric, real_predictions
from ..scope import Scope
from . import binary_scores, counts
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


def reshaped(data: Any, to: str) -> Any:
    y, members = data["y_true"], data["y_pred"]
    if to == "tied members":
        y, members = y.round(), members.round()
    elif to == "mostly zeros":
        y, members = np.maximum(y - 2, 0), np.maximum(members - 2, 0)
    elif to == "equal members":
        members = np.repeat(members[:, :1], members.shape[1], axis=1)
    elif to == "truth outside the members":
        y = y + 9 * (-1) ** np.arange(len(y))
    return {**data, "y_true": y, "y_pred": members}


def members_sorted(data: Any, descending: bool, rows: Any = None) -> Any:
    """In every row, or in the first few alone."""
    members = data["y_pred"].copy()
    members[:rows] = np.sort(members[:rows])[:, :: -1 if descending else 1]
    return {**data, "y_pred": members}


def shifted(data: Any, float32: bool = False) -> Any:
    """Floats move far from 0, but keep a few digits of their differences."""
    if any(values.dtype.kind != "f" for values in data.values()):
        return data
    bits = min(32 if float32 else 64, *(values.itemsize * 8 for values in data.values()))
    offset = {16: 100, 32: 1e6, 64: 1e4}[bits]
    return {name: values + values.dtype.type(offset) for name, values in data.items()}


def _axes(scope: Scope) -> list[Axis]:
    shapes = ("tied members", "mostly zeros", "equal members", "truth outside the members")
    owners = ("extremes.scales", "interface.narrow_offset")[: 1 if scope.setting.float32 else 2]
    offset = feature("a large offset", shifted, *owners, float32=scope.setting.float32)
    return [
        Axis([Feature(start={"members": members}) for members in (2, 3)]),
        Axis([PLAIN, *(feature(to, reshaped, "values.tied_members", to=to) for to in shapes)]),
        *counts.type_axes(),
        Axis([*counts.scale_axis(scope, "extremes.scales").features, offset]),
        Axis(
            [
                PLAIN,
                feature("members ascending", members_sorted, descending=False),
                feature("members descending", members_sorted, descending=True),
                feature("the first members ascending", members_sorted, descending=False, rows=1),
            ]
        ),
    ]


ENSEMBLES = Domain(
    lambda scope, rows: strategies.forecasts(rows, rows, scope.pick(MEMBERS)),
    lambda scope, rows: _made(scope, rows, scope.pick(MEMBERS) if rows < 100_000 else 2),
    Checklist(every_metric.checks, real_predictions.checks).without(
        "interface.columns", "errors.two_columns"
    ),
    _axes,
    binary_scores.NOT_FINITE,
    read,
    plainest={"decimals": 15},
    second_axis=MEMBER,
    extent=Extent("members", (65, 128, 257), most=4099, rows=3, owner="extremes.many_members"),
)
