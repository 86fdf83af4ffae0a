"""The scores of each class and their averages, as a dict."""

import numpy as np

from ....model.outcome import Demand
from ....oracles.classification.labels import REPORT
from ...checks import Cases
from ...domains.class_labels import TABLED_LABELS
from ...laws import multilabel, per_class
from ...metric import Metric
from ...option import Option
from ...scope import Scope
from ._shared import ARGUMENTS, COVERED_BY_ABSENT_CLASSES, OF_COUNTS, OF_SCORES, OF_TOTALS

METRIC = Metric(
    "classification_report",
    TABLED_LABELS,
    REPORT,
    ARGUMENTS,
    options=[
        *(per_class.LABELS, per_class.ZERO_DIVISION),
        *(Option("target_names", None, is_a_list=True), Option("output_dict", False)),
    ],
    laws=[
        *(per_class.of_zero_division(), per_class.with_support, per_class.of_f),
        *(multilabel.checks, *OF_TOTALS),
    ],
    # scikit-learn refuses indicators of -1 and 1 here.
    without=[*OF_COUNTS, *COVERED_BY_ABSENT_CLASSES, "interface.signed_indicators"],
    assumed={"output_dict": True},
    labels_option="labels",
    wrong=OF_SCORES,
)


@METRIC.law("interface", Demand.RIGHT_VALUE)
def target_names(scope: Scope) -> Cases:
    """`target_names` names the classes, in the order of their labels."""
    for case in scope.ordinary(20):
        count = scope.setting.classes or len(np.union1d(case.y_true, case.y_pred))
        yield case.given(target_names=[f"class {count - place}" for place in range(count)])
