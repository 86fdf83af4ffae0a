"""A true and a predicted 0/1 indicator for each label of a row."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from ...model.case import Case
from ...model.errors import CannotRun
from ...model.outcome import Demand
from .. import strategies
from ..checks import Cases, Checklist
from ..domain import Table, predictions_of
from ..laws import every_metric, labels, weighted
from ..laws.multilabel import INDICATORS
from ..scope import Scope
from .class_labels import BOTH, MOST_CLASSES
from .samples import predicted_indicators

checks = Checklist(
    every_metric.checks.without("interface.columns"), labels.checks.only("errors"), weighted.checks
)
_indicators = cache(strategies.multilabel)


def _width(scope: Scope) -> int:
    return scope.setting.classes or scope.pick([2, 3, 3, 5])


@checks.add("values", Demand.RIGHT_VALUE)
def ordinary_indicators(scope: Scope) -> Cases:
    """Any indicators, also perfect ones and their opposite, give the right result."""
    yield from (*scope.ordinary(300), *map(scope.sample, (200, 1000)))
    for case in scope.ordinary(20):
        yield from (case.but(y_pred=case.y_true), case.but(y_pred=1 - case.y_true))


@checks.add("interface", Demand.RIGHT_VALUE)
def label_types(scope: Scope) -> Cases:
    """Indicators may be booleans, floats, or integers of any width."""
    for dtype in ("bool", "float64", *every_metric.INTEGER_TYPES):
        for case in (scope.sample(8), scope.sample(900)):
            yield case.but(**{name: case.arrays[name].astype(dtype) for name in BOTH})


def _read(table: Table, truth: str, predictions: Sequence[str]) -> Case:
    case = Case.of(table.numbers(truth), predictions_of(table, predictions))
    if case.y_true.ndim != 2 or not all(np.isin(v, (0, 1)).all() for v in case.arrays.values()):
        raise CannotRun("Indicators are arrays of 0 and 1 with two dimensions, in an npz file.")
    return case.each_array(lambda values: values.astype(np.int64))


MULTILABEL = replace(
    INDICATORS,
    checks=checks,
    strategy=lambda scope, rows: _indicators(rows, rows, _width(scope)),
    sample=lambda scope, rows: Case.made_by(
        predicted_indicators, rows=rows, seed=scope.seed(), labels=_width(scope)
    ),
    read=_read,
    classes=range(2, MOST_CLASSES + 1),
)
