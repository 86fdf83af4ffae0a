"""The confusion matrix: a row for each true class, and a column for each predicted one."""

import numpy as np

from ....model.outcome import Demand
from ....oracles.classification.agreement import CONFUSION
from ...checks import Cases, Pair, Pairs
from ...domains.class_labels import TABLED_LABELS
from ...metric import Metric
from ...option import Option
from ...scope import Scope
from ._shared import ARGUMENTS, OF_A_KERNEL, OF_A_TABLE, OF_CLASSES, OF_COUNTS, TABLE_LABELS

NORMALIZE = Option(
    "normalize", None, ("true", "pred", "all"), invalid=("rows", True), is_a_variant=True
)
METRIC = Metric(
    "confusion_matrix",
    TABLED_LABELS,
    CONFUSION,
    ARGUMENTS,
    options=[TABLE_LABELS, NORMALIZE],
    laws=[*OF_A_TABLE, *OF_A_KERNEL],
    without=OF_COUNTS,
    labels_option="labels",
    wrong={
        "the classes run from the greatest label, as in [[tp, fn], [fp, tn]].": (
            lambda right, case: right(case)[::-1, ::-1]
        ),
        "the classes run from the greatest label, and each row is a predicted one.": (
            lambda right, case: right(case)[::-1, ::-1].T
        ),
        **OF_CLASSES,
    },
)


@METRIC.law("invariants", Demand.OBEYS)
def doubled_rows(scope: Scope) -> Pairs:
    """Taking every row twice doubles each count."""
    return (Pair(c, c.take(np.tile(np.arange(c.rows), 2)), 2) for c in scope.ordinary(40))


@METRIC.law("degenerate", Demand.SAME_CONVENTION)
def empty_line(scope: Scope) -> Cases:
    """Normalised, the row or column of a class that has no weight there is 0."""
    for normalize in NORMALIZE.values:
        case = scope.sample(2).given(normalize=normalize)
        yield case.but(y_true=[0, 1, 1], y_pred=[0, 0, 2])
        yield case.but(y_true=[0, 1], y_pred=[1, 1]).given(labels=[0])


@METRIC.law("warnings", Demand.SOME_WARNING, strict=True)
def one_label_warning(scope: Scope) -> Cases:
    """A matrix of one cell comes with a warning."""
    yield scope.sample(2).but(y_true=[1, 1], y_pred=[1, 1])
