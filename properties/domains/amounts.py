"""Real truth and real predictions: of either sign, or for logarithms above 0."""

from collections.abc import Sequence
from functools import lru_cache

from hypothesis import strategies as st

from ...model.case import PREDICTION, TRUTH, Array, Case
from .. import strategies
from ..checks import Checklist
from ..column import AMOUNT, Column
from ..domain import Domain, Table, predictions_of
from ..laws import amounts, every_metric, real_predictions, weighted
from .samples import real_amounts

SIZES = (0.1, 1.0, 1.0, 10.0, 200.0)


@lru_cache(maxsize=256)  # Hypothesis inspects each new strategy before it draws from it
def _strategy(rows: int, size: float, signed: bool) -> st.SearchStrategy[tuple[Array, Array]]:
    positive = strategies.counts(rows, rows, zeros=False, size=size)
    return strategies.amounts(rows, rows) if signed else positive


def read(table: Table, truth: str, predictions: Sequence[str]) -> Case:
    return Case.of(table.numbers(truth), predictions_of(table, predictions))


def _domain(signed: bool, *columns: Column) -> Domain:
    return Domain(
        columns,
        Checklist(every_metric.checks, real_predictions.checks, weighted.checks, amounts.checks),
        lambda scope, rows: Case.made_by(
            real_amounts, rows=rows, seed=scope.seed(), size=scope.pick(SIZES), signed=signed
        ),
        lambda scope, rows: _strategy(
            rows, scope.pick(SIZES), signed and scope.pick([True, False])
        ),
        read,
        plainest={"size": 1.0},
    )


AMOUNTS = _domain(True, Column(TRUTH, AMOUNT), Column(PREDICTION, AMOUNT))
POSITIVE_AMOUNTS = _domain(False, *(Column(name, AMOUNT, low=0) for name in (TRUTH, PREDICTION)))
