"""Two partitions of the same rows. A label only names a part, and means nothing in the other."""

from dataclasses import replace

import numpy as np

from .. import strategies
from ..checks import Checklist
from ..laws import conventions, every_metric, labels
from . import steps
from .class_labels import BOTH, CLASS_LABELS

PARTITIONS = replace(
    CLASS_LABELS,
    strategy=lambda scope, rows: strategies.partitions(rows, rows, scope.setting.classes or 6),
    # A copy of a row adds a pair, so repeating the rows changes the result.
    checks=Checklist(every_metric.checks, labels.checks, labels.parts, conventions.checks).without(
        "invariants.replication", "interface.columns"
    ),
    bad_cells=[steps.bad_cell(name, np.nan, "errors.nan_label") for name in BOTH],
)
