"""Accuracy: the share of rows that are predicted rightly."""

from ....oracles.classification.agreement import ACCURACY
from ... import wrong
from ...domains.class_labels import CLASS_LABELS
from ...laws import labels, multilabel
from ...metric import Metric
from ._shared import ARGUMENTS, CELLS_FOR_ROWS, NORMALIZE, OF_A_KERNEL

METRIC = Metric(
    "accuracy_score",
    CLASS_LABELS,
    ACCURACY,
    ARGUMENTS,
    options=[NORMALIZE],
    laws=[labels.symmetric, multilabel.checks, *OF_A_KERNEL],
    bounds=(0, 1),
    wrong={**wrong.PERCENT, **CELLS_FOR_ROWS, **wrong.OF_WEIGHTS},
)
