"""The log loss: the mean of minus the logarithm of the probability of the true class."""

import math

import numpy as np

from ....model.case import Case
from ....model.outcome import Demand
from ....oracles.classification.class_scores import LOG_LOSS, indicators
from ... import wrong
from ...checks import Cases
from ...laws import fixed_tolerance, weighted
from ...metric import Metric
from ...scope import Scope
from ...wrong import Right
from . import _shared


def _each_class_as_binary(right: Right, case: Case) -> float:
    return float(right(Case.of(indicators(case).ravel().astype(int), case.y_pred.ravel())))


def _positives_only(right: Right, case: Case) -> float:
    if case.y_pred.ndim == 2:
        return float(right(case))
    return float(-(indicators(case)[:, 1] * np.log(case.y_pred)).mean())


METRIC = Metric(
    "log_loss",
    _shared.PROBABILITIES_BY_CLASS,
    LOG_LOSS,
    ("y_true", "y_proba"),
    options=[_shared.NORMALIZE, _shared.LABELS],
    laws=[
        *(_shared.of_log_loss, _shared.of_any_rows),
        *(weighted.refuses_negative, fixed_tolerance.checks),
    ],
    bounds=(0, np.inf),
    labels_option="labels",
    wrong={
        "the logarithm is to base 2 or 10. It is the natural one.": [
            lambda right, case: right(case) / math.log(2),
            lambda right, case: right(case) / math.log(10),
        ],
        "the mean is over all cells. The classes of a row are summed.": (
            _shared.by_table(lambda right, case: right(case) / case.y_pred.shape[1])
        ),
        "each column is scored as a binary problem of its own.": (
            _shared.by_table(_each_class_as_binary)
        ),
        "rows of the negative class add nothing.": _positives_only,
        "rows are scaled to sum to 1. scikit-learn takes them as they are.": _shared.by_table(
            lambda right, c: right(c.but(y_pred=c.y_pred / c.y_pred.sum(axis=1, keepdims=True)))
        ),
        **_shared.CLIPPED,
        **wrong.OF_A_MEAN,
    },
)


@METRIC.law("interface", Demand.RIGHT_VALUE, strict=True)
def one_hot_pairs(scope: Scope) -> Cases:
    """One-hot truth of two classes may go with the probability of the second alone."""
    yield Case.of([[1, 0], [0, 1], [0, 1]], scope.random.uniform(0.1, 0.9, 3))
