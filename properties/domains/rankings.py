"""A row for each query, with the relevance and the score of each of its items."""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any

from ...model.case import PREDICTION, TRUTH, Case
from ...model.errors import CannotRun
from .. import strategies
from ..axes import PLAIN, Axis, feature
from ..checks import Checklist
from ..column import COUNT, SCORE, Column
from ..domain import Domain, Table, predictions_of
from ..laws import every_metric, rankings, real_predictions, weighted
from .samples import scored_items

MOST_ROWS = 1100  # the references go through the rows one by one
_relevances = cache(strategies.relevances)


def read(table: Table, truth: str, predictions: Sequence[str]) -> Case:
    case = Case.of(table.numbers(truth), predictions_of(table, predictions))
    if case.y_true.ndim != 2:
        raise CannotRun(
            "This metric takes a relevance for each item of a row, so --truth must name an array "
            "of two dimensions in an npz file."
        )
    return case


def as_shares(data: Any) -> Any:
    return {**data, TRUTH: data[TRUTH] / max(1, data[TRUTH].max())}


def _domain(grades: Sequence[int], highest: float) -> Domain:
    return Domain(
        [Column(TRUTH, COUNT, "items", high=highest), Column(PREDICTION, SCORE, "items")],
        Checklist(
            every_metric.checks,
            real_predictions.checks.without("interface.float16"),
            weighted.checks,
            rankings.checks(grades[0]),
        ).without(
            "interface.columns", "extremes.large_inputs", "weights.many_rows", "errors.malformed"
        ),
        lambda scope, rows: Case.made_by(
            scored_items, rows=rows, seed=scope.seed(), items=scope.pick([3, 12]), grades=grades[0]
        ),
        lambda scope, rows: _relevances(
            rows - 1, rows - 1, scope.pick([2, 3, 4, 5, 12]), scope.pick(grades)
        ),
        read,
        more_axes=lambda scope: (
            [Axis([PLAIN, feature("grades from 0 to 1", as_shares)])] * (highest > 1)
        ),
        in_pairs_to=1000,
        most_rows=MOST_ROWS,
    )


GRADED = _domain([3, 1, 5], math.inf)
RELEVANT_OR_NOT = _domain([1], 1)
