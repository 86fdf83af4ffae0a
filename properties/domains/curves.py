"""The points of a curve, in order. Its x stands where other domains have the truth."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from ...model.case import PREDICTION, TRUTH, Case
from .. import strategies
from ..axes import PLAIN, Axis, feature
from ..checks import Checklist
from ..column import AMOUNT, Column
from ..domain import Domain, Table, predictions_of
from ..generator import steps
from ..laws import every_metric, real_predictions
from .samples import curve

_curves = cache(strategies.curves)


def read(table: Table, truth: str, predictions: Sequence[str]) -> Case:
    return Case.of(table.vector(truth), predictions_of(table, predictions))


def from_the_end(data: Any) -> Any:
    return {name: values[::-1].copy() for name, values in data.items()}


def on_a_grid(data: Any, uneven: float) -> Any:
    """This share of the points, in the middle, lies off the grid."""
    x = np.linspace(0, 1, len(data["y_true"]))
    is_inner = np.abs(x - 0.5) < uneven / 2
    return {**data, "y_true": x + is_inner * data["y_pred"].clip(0, 1) / (2 * len(x))}


def with_a_step_back(data: Any, seed: int) -> Any:
    x = data["y_true"].astype(np.float64)
    x[1 + seed % max(1, len(x) - 2)] = x.min() - 1
    return {**data, "y_true": x}


CURVES = Domain(
    [Column(TRUTH, AMOUNT), Column(PREDICTION, AMOUNT)],
    Checklist(every_metric.checks, real_predictions.checks).without("invariants"),
    lambda scope, rows: Case.made_by(curve, rows=rows, seed=scope.seed()),
    lambda scope, rows: _curves(rows, rows),
    read,
    more_axes=lambda scope: [
        Axis([PLAIN, *(feature("x on a grid", on_a_grid, uneven=share) for share in (0, 0.3))]),
        Axis([PLAIN, feature("descending x", from_the_end, "extremes.descending")]),
        Axis([PLAIN, feature("repeated x", steps.rounded, column=TRUTH, decimals=1)]),
        Axis([PLAIN, feature("flat stretches", steps.rounded, column=PREDICTION, decimals=0)]),
    ],
    more_bad_cells=[feature("x out of order", with_a_step_back, "errors.out_of_order", seed=0)],
    has_loose_rows=False,
)
