"""Balanced accuracy: the mean recall of the classes that occur in the truth."""

import numpy as np

from ....model.case import Case
from ....model.outcome import Demand
from ....oracles.classification.agreement import BALANCED_ACCURACY
from ... import wrong
from ...checks import Cases
from ...domains.class_labels import CLASS_LABELS
from ...metric import Metric
from ...option import Option
from ...scope import Scope
from ._shared import ARGUMENTS, OF_A_KERNEL

ADJUSTED = Option("adjusted", False, (True,), invalid=("yes",), group="values")
METRIC = Metric(
    "balanced_accuracy_score",
    CLASS_LABELS,
    BALANCED_ACCURACY,
    ARGUMENTS,
    options=[ADJUSTED],
    laws=OF_A_KERNEL,
    bounds=(0, 1),
    wrong={
        "a class that is only predicted counts with a recall of 0. It is left out.": (
            lambda right, c: (
                right(c) * len(np.unique(c.y_true)) / len(np.union1d(c.y_true, c.y_pred))
            )
        ),
        "a class that does not occur counts with a recall of 0. It is left out.": [
            lambda right, c, n=n: right(c) * len(np.unique(c.y_true)) / n for n in range(2, 21)
        ],
        **wrong.PERCENT,
        **wrong.OF_WEIGHTS,
    },
)


@METRIC.law("degenerate", Demand.SAME_CONVENTION)
def only_predicted(scope: Scope) -> Cases:
    """A class that is only predicted is left out. Adjusted, one true class has no finite score."""
    cases = [Case.of([0, 1, 1], [0, 2, 1]), Case.of([0, 0, 2, 2, 2], [1, 0, 2, 2, 0])]
    cases += [Case.of([0, 1, 2], [0, 1, 1], sample_weight=[0, 1, 2]), Case.of([0, 0], [0, 1])]
    yield from cases
    yield from (case.given(adjusted=True) for case in cases)


@METRIC.law("warnings", Demand.SOME_WARNING)
def only_predicted_warning(scope: Scope) -> Cases:
    """A class that is left out comes with a warning."""
    return scope.judged_by(Demand.SAME_CONVENTION, among=["degenerate.only_predicted"])
