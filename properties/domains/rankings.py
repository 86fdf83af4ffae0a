"""A row for each query, with the relevance and the score of each of its items."""

from collections.abc import Sequence
from functools import cache

from ...model.case import PREDICTION, ROW, TRUTH, Case
from ...model.errors import CannotRun
from .. import strategies
from ..axes import PLAIN, Axis, feature
from ..checks import Checklist
from ..domain import Domain, Extent, Table, predictions_of
from ..laws import every_metric, rankings, real_predictions, weighted
from ..scope import Scope
from . import binary_scores, steps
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


def _axes(scope: Scope) -> list[Axis]:
    ties = feature(
        "tied scores", steps.rounded, "values.tied_scores", column=PREDICTION, decimals=1
    )
    truth = [
        feature(
            f"{dtype} relevance", steps.as_type, "interface.truth_types", column=TRUTH, dtype=dtype
        )
        for dtype in ("uint8", "float64")
    ]
    return [
        Axis([PLAIN, ties]),
        Axis([PLAIN, *truth], "interface"),
        Axis([PLAIN, *binary_scores.NARROW_FLOATS[:2]], "interface"),
    ]


def _domain(grades: Sequence[int]) -> Domain:
    return Domain(
        lambda scope, rows: _relevances(
            rows - 1, rows - 1, scope.pick([2, 3, 4, 5, 12]), scope.pick(grades)
        ),
        lambda scope, rows: Case.made_by(
            scored_items, rows=rows, seed=scope.seed(), items=scope.pick([3, 12]), grades=grades[0]
        ),
        Checklist(
            every_metric.checks,
            real_predictions.checks.without("interface.float16"),
            weighted.checks,
            rankings.checks(grades[0]),
        ).without(
            "interface.columns", "extremes.large_inputs", "weights.many_rows", "errors.malformed"
        ),
        _axes,
        binary_scores.NOT_FINITE,
        read,
        extent=Extent("items", (130, 300), 5000, rows=5, owner="extremes.many_items"),
        in_pairs_to=1000,
        most_rows=MOST_ROWS,
        shared_axes=dict.fromkeys((TRUTH, PREDICTION), (ROW, "item")),
    )


GRADED = _domain([3, 1, 5])
RELEVANT_OR_NOT = _domain([1])
