"""True labels, and a probability or a margin for each class, or for the positive one alone."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from hypothesis.strategies import SearchStrategy

from ...model.case import PREDICTION, TRUTH, Array, Case
from ...model.errors import NotApplicable
from .. import strategies
from ..axes import Axis, Feature
from ..checks import Checklist
from ..column import CLASSES, LABEL, PROBABILITY, SCORE, Column
from ..domain import Domain, Table, predictions_of
from ..laws import class_scores, conventions, every_metric, real_predictions, weighted
from ..scope import Scope
from .class_labels import MOST_CLASSES
from .layouts import Layout, Layouts


def read(table: Table, truth: str, predictions: Sequence[str]) -> Case:
    scores = predictions_of(table, table.in_class_order(truth, predictions))
    return Case.of(table.classes(truth)[0], scores)


@cache  # Hypothesis inspects each new strategy before it draws from it
def _drawn(layouts: Layouts, layout: Layout, rows: int, classes: int) -> SearchStrategy[Any]:
    def arranged(drawn: tuple[Array, Array]) -> tuple[Array, ...]:
        return tuple(layouts.step(layout).on(Case.of(*drawn).arrays).values())

    return strategies.class_scores(rows, rows, classes).map(arranged)


def scores_by_class(*every: Layout, are_margins: bool = False, fewest: int = 2) -> Domain:
    layouts = Layouts(every, are_margins)

    def strategy(scope: Scope, rows: int) -> SearchStrategy[tuple[Array, Array]]:
        layout = scope.pick(layouts.claimed(scope))
        classes = layouts.classes(scope, layout, rows)
        return _drawn(layouts, layout, max(rows, classes), classes)

    def laid_out(scope: Scope) -> list[Axis]:
        return [Axis([Feature(start=each.start) for each in layouts.claimed(scope)])]

    def wide(scope: Scope) -> list[Mapping[str, Any]]:
        if not (found := [each.start for each in layouts.claimed(scope) if not each.is_binary]):
            raise NotApplicable("the function has a fixed number of classes")
        return found

    kind = SCORE if are_margins else PROBABILITY
    return Domain(
        [Column(TRUTH, LABEL, dimension=CLASSES), Column(PREDICTION, kind, CLASSES)],
        Checklist(
            *(every_metric.checks, weighted.checks, conventions.checks.only("interface")),
            real_predictions.checks.without("errors.two_columns", "errors.malformed"),
            class_scores.checks(layouts),
        ),
        lambda scope, rows: layouts.made(scope, scope.pick(layouts.claimed(scope)), rows),
        strategy,
        read,
        starts=wide,
        more_axes=laid_out,
        classes=range(fewest, MOST_CLASSES + 1),
        in_pairs_to=20_000,
    )
