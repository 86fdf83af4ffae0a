"""The zero-one loss: the share of rows that are predicted wrongly."""

from ....oracles.classification.agreement import ZERO_ONE
from ... import wrong
from ...domains.class_labels import CLASS_LABELS
from ...laws import labels, multilabel
from ...metric import Metric
from ._shared import ARGUMENTS, CELLS_FOR_ROWS, NORMALIZE

METRIC = Metric(
    "zero_one_loss",
    CLASS_LABELS,
    ZERO_ONE,
    ARGUMENTS,
    options=[NORMALIZE],
    laws=[labels.symmetric, multilabel.checks],
    bounds=(0, 1),
    wrong={**wrong.PERCENT, **CELLS_FOR_ROWS, **wrong.OF_WEIGHTS},
)
