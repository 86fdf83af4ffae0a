"""True labels, and a probability or a margin for each class, or for the positive one alone."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from hypothesis.strategies import SearchStrategy

from ...model.case import PREDICTION, TRUTH, Array, Case
from .. import strategies
from ..axes import PLAIN, Axis, feature
from ..checks import Checklist
from ..domain import Domain, Table, predictions_of
from ..laws import class_scores, conventions, every_metric, real_predictions, weighted
from ..scope import Scope
from . import binary_scores, steps
from .class_labels import MOST_CLASSES, narrowed
from .layouts import Layout, Layouts


def read(table: Table, truth: str, predictions: Sequence[str]) -> Case:
    scores = predictions_of(table, table.in_class_order(truth, predictions))
    return Case.of(table.classes(truth)[0], scores)


def rare(data: Any, seed: int) -> Any:
    """Nearly every row is of the class of the first. The first row of each class stays."""
    y = data["y_true"]
    is_kept = np.random.default_rng(seed).random(len(y)) < 0.02
    is_kept[np.unique(y if y.ndim == 1 else y.argmax(axis=1), return_index=True)[1]] = True
    return {**data, "y_true": y[np.where(is_kept, np.arange(len(y)), 0)]}


def sharpened(data: Any, power: float) -> Any:
    """Probabilities move towards 0 and 1."""
    scores = data["y_pred"]
    table = (np.column_stack([1 - scores, scores]) if scores.ndim == 1 else scores) ** power
    table = table / table.sum(axis=1, keepdims=True)
    return {**data, "y_pred": table[:, 1] if scores.ndim == 1 else table}


def shifted(data: Any, by: int) -> Any:
    return {**data, "y_true": data["y_true"] + by * (data["y_true"].ndim == 1)}


def _axes(scope: Scope, layouts: Layouts) -> list[Axis]:
    if layouts.are_margins:
        content = feature("tied scores", steps.rounded, "degenerate", column=PREDICTION, decimals=0)
    else:
        content = feature("confident predictions", sharpened, "extremes.near_certainty", power=7)
    labels = [
        feature(f"{dtype} labels", narrowed, "interface.label_types", columns=[TRUTH], dtype=dtype)
        for dtype in ("int8", "uint8", "float64")
    ]
    if not scope.setting.classes:
        labels.append(feature("other labels", shifted, "interface.other_labels", by=1))
    return [
        Axis([PLAIN, feature("rare classes", rare, seed=0)]),
        Axis([PLAIN, content]),
        Axis([PLAIN, *labels], "interface"),
        Axis([PLAIN, *binary_scores.NARROW_FLOATS[:2]], "interface"),
    ]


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

    outside = [steps.bad_cell(PREDICTION, p, "errors.outside_unit_interval") for p in (1.5, -0.5)]
    return Domain(
        strategy,
        lambda scope, rows: layouts.made(scope, scope.pick(layouts.claimed(scope)), rows),
        Checklist(
            *(every_metric.checks, weighted.checks, conventions.checks.only("interface")),
            real_predictions.checks.without("errors.two_columns", "errors.malformed"),
            class_scores.checks(layouts),
        ),
        lambda scope: _axes(scope, layouts),
        [*binary_scores.NOT_FINITE, *([] if are_margins else outside)],
        read,
        labels=(TRUTH,),
        classes=range(fewest, MOST_CLASSES + 1),
        in_pairs_to=20_000,
    )
