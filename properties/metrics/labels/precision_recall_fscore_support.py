"""Precision, recall, F-beta and support, for each class or averaged."""

from dataclasses import replace
from typing import Any

from ....model.case import Case
from ....oracles.labels import PRECISION_RECALL_FSCORE
from ...domains.class_labels import CLASS_LABELS
from ...laws import multilabel, per_class
from ...metric import Metric
from ...option import Option
from ...wrong import Right
from . import _shared


def _f_of_the_means(right: Right, case: Case) -> Any:
    precision, recall, _, support = right(case)
    averaged = case.given(average=case.options.get("average"))
    return precision, recall, _shared.f_of_the_means(right, averaged), support


METRIC = Metric(
    "precision_recall_fscore_support",
    CLASS_LABELS,
    PRECISION_RECALL_FSCORE,
    _shared.ARGUMENTS,
    options=[
        replace(per_class.AVERAGE, default=None),
        *(per_class.LABELS, per_class.BETA, per_class.POS_LABEL, per_class.ZERO_DIVISION),
        Option("warn_for", ("precision", "recall", "f-score"), [("recall",)], not_judged=True),
    ],
    laws=[
        *(per_class.of_binary_average(None), per_class.of_zero_division(), per_class.with_support),
        *(per_class.of_f, multilabel.checks, *_shared.OF_A_KERNEL),
    ],
    without=_shared.OF_COUNTS,
    labels_option="labels",
    wrong={
        _shared.F_OF_THE_MEANS: _f_of_the_means,
        **_shared.BETA_NOT_SQUARED,
        **_shared.OF_SCORES,
    },
)
