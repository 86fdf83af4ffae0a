"""The Hamming loss: the share of single labels that are predicted wrongly."""

from ....oracles.classification.agreement import HAMMING
from ... import wrong
from ...domains.class_labels import CLASS_LABELS
from ...laws import labels, multilabel
from ...metric import Metric
from ._shared import ARGUMENTS

METRIC = Metric(
    "hamming_loss",
    CLASS_LABELS,
    HAMMING,
    ARGUMENTS,
    laws=[labels.symmetric, multilabel.checks],
    bounds=(0, 1),
    wrong={
        "the wrong labels of a row are counted, and not divided by the number of labels.": (
            lambda right, case: right(case) * case.y_true.size / case.rows
        ),
        **wrong.SUMMED,
        **wrong.OF_WEIGHTS,
    },
)
