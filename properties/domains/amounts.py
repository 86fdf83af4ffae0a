"""Real truth and real predictions: of either sign, or for logarithms above 0."""

from collections.abc import Sequence
from functools import lru_cache

from hypothesis import strategies as st

from ...model.case import PREDICTION, ROW, TRUTH, Array, Case
from .. import strategies
from ..axes import PLAIN, Axis, feature
from ..checks import Checklist
from ..domain import Domain, Table, predictions_of
from ..laws import amounts, every_metric, real_predictions, weighted
from ..scope import Scope
from . import binary_scores, counts, steps
from .samples import real_amounts

SIZES = (0.1, 1.0, 1.0, 10.0, 200.0)


@lru_cache(maxsize=256)  # Hypothesis inspects each new strategy before it draws from it
def _strategy(rows: int, size: float, signed: bool) -> st.SearchStrategy[tuple[Array, Array]]:
    positive = strategies.counts(rows, rows, zeros=False, size=size)
    return strategies.amounts(rows, rows) if signed else positive


def read(table: Table, truth: str, predictions: Sequence[str]) -> Case:
    return Case.of(table.numbers(truth), predictions_of(table, predictions))


def _axes(scope: Scope) -> list[Axis]:
    shapes = ("whole values", "perfect rows", "a long tail", "one prediction")
    owners = ("values.zeros", "degenerate")
    zeros = feature("zeros", steps.mostly, *owners, column=TRUTH, value=0, share=0.4, seed=0)
    return [
        Axis([PLAIN, *(feature(to, counts.reshaped, to=to, seed=0) for to in shapes), zeros]),
        *counts.type_axes(),
        counts.scale_axis(scope, "extremes.common_scales", "extremes.far_scales"),
    ]


def _domain(signed: bool, *bad_values: float) -> Domain:
    return Domain(
        lambda scope, rows: _strategy(
            rows, scope.pick(SIZES), signed and scope.pick([True, False])
        ),
        lambda scope, rows: Case.made_by(
            real_amounts, rows=rows, seed=scope.seed(), size=scope.pick(SIZES), signed=signed
        ),
        Checklist(every_metric.checks, real_predictions.checks, weighted.checks, amounts.checks),
        _axes,
        [
            *binary_scores.NOT_FINITE,
            *(
                steps.bad_cell(name, value, "errors.outside_domain")
                for name in (TRUTH, PREDICTION)
                for value in bad_values
            ),
        ],
        read,
        plainest={"size": 1.0},
        shared_axes=dict.fromkeys((TRUTH, PREDICTION), (ROW, "output")),
    )


AMOUNTS = _domain(True)
POSITIVE_AMOUNTS = _domain(False, -1)
