"""Two partitions of the same rows. A label only names a part, and means nothing in the other."""

from collections.abc import Sequence
from dataclasses import replace

from ...model.case import Case
from .. import strategies
from ..checks import Checklist
from ..domain import Table
from ..laws import conventions, every_metric, labels
from .class_labels import CLASS_LABELS, only_prediction


def read(table: Table, truth: str, predictions: Sequence[str]) -> Case:
    names = truth, only_prediction(predictions)
    columns = [table.classes(name)[0] for name in names]
    if len({values.dtype.kind for values in columns}) > 1:
        columns = [table.text(name).astype(str) for name in names]
    return Case.of(*columns)


PARTITIONS = replace(
    CLASS_LABELS,
    strategy=lambda scope, rows: strategies.partitions(rows, rows, scope.setting.classes or 6),
    # A copy of a row adds a pair, so repeating the rows changes the result.
    checks=Checklist(every_metric.checks, labels.checks, labels.parts, conventions.checks).without(
        "invariants.replication", "interface.columns"
    ),
    read=read,
)
