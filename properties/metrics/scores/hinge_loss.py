"""The hinge loss: how far the margin of the true class falls short of 1."""

import numpy as np

from ....model.case import Case
from ....oracles.classification.class_scores import HINGE, indicators
from ... import wrong
from ...domains import layouts
from ...domains.class_scores import scores_by_class
from ...metric import Metric
from ...wrong import Right
from ._shared import LABELS, by_table


def _every_other_class(right: Right, case: Case) -> float:
    own = case.y_pred[indicators(case)][:, np.newaxis]
    return float(np.maximum(1 + case.y_pred - own, 0).sum(axis=1).mean() - 1)


def _labels_as_signs(right: Right, case: Case) -> float:
    if case.y_pred.ndim == 2:
        return float(right(case))
    return float(np.maximum(1 - case.y_true * case.y_pred, 0).mean())


METRIC = Metric(
    "hinge_loss",
    scores_by_class(layouts.SIGNED, layouts.VECTOR, layouts.TABLE, are_margins=True),
    HINGE,
    ("y_true", "pred_decision"),
    options=[LABELS],
    bounds=(0, np.inf),
    labels_option="labels",
    wrong={
        "the losses of all other classes are summed. Only the best of them counts.": (
            by_table(_every_other_class)
        ),
        "labels are used as signs, and not turned into -1 and 1.": _labels_as_signs,
        **wrong.OF_A_MEAN,
    },
    symptoms=wrong.wrapping("y_pred"),
)
