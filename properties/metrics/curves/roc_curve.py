"""The ROC curve: the false and true positive rates at each distinct score, from the top."""

from typing import Any

import numpy as np

from ....model.case import Case
from ....model.outcome import Demand
from ....oracles.ranking import ROC_CURVE
from ... import wrong
from ...checks import Cases
from ...domains.binary_scores import POS_LABEL, ranked
from ...laws import binary
from ...metric import Metric
from ...option import Option
from ...scope import Scope
from ...wrong import Right


def _a_point_a_row(right: Right, case: Case) -> Any:
    order = np.argsort(-case.y_pred.astype(np.float64), kind="stable")
    fpr, tpr, places = right(case.take(order).but(y_pred=-np.arange(case.rows)))
    return fpr, tpr, np.append(np.inf, case.y_pred[order][-places[1:].astype(int)])


def _starting_above_the_top(right: Right, case: Case) -> Any:
    fpr, tpr, thresholds = right(case)
    return fpr, tpr, np.append(thresholds[1] + 1, thresholds[1:])


METRIC = Metric(
    "roc_curve",
    ranked((-1, 1)),
    ROC_CURVE,
    ("y_true", "y_score"),
    options=[POS_LABEL, Option("drop_intermediate", True, (False, True), group="values")],
    laws=[binary.named_positive],
    without=["interface.returns_a_number", "errors.object_labels"],
    wrong={
        "tied scores give a point each. They must form one threshold.": _a_point_a_row,
        "the curve does not start at the origin.": lambda right, c: [v[1:] for v in right(c)],
        "the first threshold is the top score plus 1. It is infinity.": _starting_above_the_top,
        "the points run from the lowest score.": lambda right, c: [v[::-1] for v in right(c)],
        "the two rates have changed places.": lambda right, c: [right(c)[i] for i in (1, 0, 2)],
        **wrong.OF_WEIGHTS,
    },
)


@METRIC.law("interface", Demand.RIGHT_VALUE)
def other_labels(scope: Scope) -> Cases:
    """Of the labels -1 and 1, the second is the positive class."""
    for labels in ((-1, 1), (-1.0, 1.0)):
        yield from (binary.relabelled(case, *labels) for case in scope.ordinary(6))
    yield binary.many_labelled(scope, -1, 1)


@METRIC.law("degenerate", Demand.SAME_CONVENTION)
def one_class(scope: Scope) -> Cases:
    """The rate of a class that does not occur is NaN at every point."""
    for rows in (2, 1, 20):
        yield from (Case.of([label] * rows, scope.random.rand(rows).round(1)) for label in (0, 1))
    yield Case.of([0, 1, 0], [0.2, 0.5, 0.7], sample_weight=[1.0, 0.0, 2.0])


@METRIC.law("errors", Demand.REFUSED)
def positive_label_unknown(scope: Scope) -> Cases:
    """Labels other than 0 and 1, or -1 and 1, are refused unless `pos_label` is given."""
    return (binary.relabelled(scope.sample(4), *labels) for labels in ((1, 2), (0, 2), ("a", "b")))


@METRIC.law("warnings", Demand.SOME_WARNING)
def one_class_warning(scope: Scope) -> Cases:
    """A rate of NaN comes with a warning."""
    return scope.judged_by(Demand.SAME_CONVENTION)
