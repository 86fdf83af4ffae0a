"""For each class, the matrix [[tn, fp], [fn, tp]] of that class against the rest."""

from ....model.recipe import Step
from ....oracles.classification.labels import CLASS_TABLES
from ...domains.class_labels import CLASS_LABELS
from ...laws import multilabel, per_class
from ...metric import Metric
from ...option import Option
from ._shared import ARGUMENTS, OF_COUNTS, OF_SCORES, OF_TOTALS

METRIC = Metric(
    "multilabel_confusion_matrix",
    CLASS_LABELS,
    CLASS_TABLES,
    ARGUMENTS,
    options=[
        per_class.LABELS,
        Option(
            "samplewise",
            False,
            invalid=(True,),  # unless the input is multilabel
            prepares=lambda value: [Step(multilabel.as_indicators, {})] * bool(value),
        ),
    ],
    laws=[multilabel.checks, *OF_TOTALS],
    without=OF_COUNTS,
    labels_option="labels",
    wrong={
        "each matrix is [[tp, fn], [fp, tn]]. It is [[tn, fp], [fn, tp]].": (
            lambda right, case: right(case)[:, ::-1, ::-1]
        ),
        **OF_SCORES,
    },
)
