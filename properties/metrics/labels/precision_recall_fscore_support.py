"""Precision, recall, F-beta and support, for each class or averaged."""

from dataclasses import replace
from typing import Any

from ....model.case import Case
from ....model.outcome import Demand
from ....oracles.classification.labels import PRECISION_RECALL_FSCORE
from ...checks import Cases
from ...domains.class_labels import CLASS_LABELS
from ...laws import multilabel, per_class
from ...metric import Metric
from ...option import Option
from ...scope import Scope
from ...wrong import Right
from . import _shared

SCORES = ("precision", "recall", "f-score")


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
        Option("warn_for", SCORES, is_a_list=True),
    ],
    laws=[
        *(per_class.of_binary_average(None), per_class.of_zero_division(), per_class.with_support),
        *(per_class.of_f, per_class.of_beta, multilabel.checks),
        *(*_shared.OF_TOTALS, *_shared.OF_A_KERNEL),
    ],
    without=_shared.OF_COUNTS + _shared.COVERED_BY_ABSENT_CLASSES,
    labels_option="labels",
    wrong={
        _shared.F_OF_THE_MEANS: _f_of_the_means,
        **_shared.BETA_NOT_SQUARED,
        **_shared.OF_SCORES,
    },
)


@METRIC.law("degenerate", Demand.RIGHT_VALUE)
def warn_for(scope: Scope) -> Cases:
    """`warn_for` changes no score."""
    cases = Case.of([0, 1], [0, 0]), Case.of([0, 0], [0, 1])
    return (case.given(warn_for=[name]) for case in cases for name in SCORES)


@METRIC.law("warnings", Demand.SOME_WARNING)
def asked_for(scope: Scope) -> Cases:
    """A 0 / 0 in a score that `warn_for` names comes with a warning."""
    return scope.judged_by(Demand.RIGHT_VALUE, among=["degenerate.warn_for"])
