"""A true label and a predicted one for each row, of two classes or more."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...model.case import PREDICTION, TRUTH, Case
from ...model.errors import CannotRun
from .. import strategies
from ..checks import Checklist
from ..column import CLASSES, LABEL, Column
from ..domain import Domain, Table
from ..generator.dimensions import MOST_SQUARED
from ..laws import conventions, every_metric, labels, weighted
from ..scope import Scope
from .samples import predicted_labels

BOTH = (TRUTH, PREDICTION)
MOST_CLASSES = 2000


def _classes(scope: Scope, rows: int) -> int:
    return scope.setting.classes or scope.pick([2, 3, 3, 4, 5] if rows < 50 else [2, 3, 7, 12])


def only_prediction(predictions: Sequence[str]) -> str:
    if len(predictions) > 1:
        raise CannotRun("This metric takes one predicted label a row, so give one --prediction.")
    return predictions[0]


def read(table: Table, truth: str, predictions: Sequence[str]) -> Case:
    case = Case.of(*table.classes(truth, only_prediction(predictions)))
    true, predicted = (np.unique(values).tolist() for values in case.arrays.values())
    are_apart = min(len(true), len(predicted)) > 1 and set(true).isdisjoint(predicted)
    if are_apart and case.y_true.dtype.kind == "U":
        raise CannotRun(
            f"The columns {truth!r} and {predictions[0]!r} have no label in common: one has "
            f"{true[0]!r} and {true[1]!r}, the other {predicted[0]!r} and {predicted[1]!r}. This "
            "metric takes predicted labels, spelled as the true ones are."
        )
    return case


CLASS_LABELS = Domain(
    [Column(name, LABEL, dimension=CLASSES) for name in BOTH],
    Checklist(
        every_metric.checks, labels.checks, labels.classes, conventions.checks, weighted.checks
    ),
    lambda scope, rows: Case.made_by(
        predicted_labels, rows=rows, seed=scope.seed(), classes=_classes(scope, rows)
    ),
    lambda scope, rows: strategies.class_labels(rows, rows, min(_classes(scope, rows), rows)),
    read,
    classes=range(2, MOST_CLASSES + 1),
)
# For a metric whose answer holds a table of the classes, or names each of them.
TABLED_LABELS = replace(CLASS_LABELS, most={CLASSES: MOST_SQUARED})
TWO_LABELS = replace(
    CLASS_LABELS,
    columns=[Column(name, LABEL) for name in BOTH],
    strategy=lambda scope, rows: strategies.class_labels(rows, rows, 2),
    sample=lambda scope, rows: Case.made_by(
        predicted_labels, rows=rows, seed=scope.seed(), classes=2
    ),
    classes=range(2, 3),
)
