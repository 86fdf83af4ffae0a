"""Precision and recall at each distinct score, from the lowest, and then the point (1, 0)."""

from functools import partial
from typing import Any

import numpy as np

from ....model.case import Case
from ....oracles.orderings.curves import PRECISION_RECALL_CURVE
from ...laws import weighted
from ...wrong import Right
from ._shared import ONLY_ABOVE, curve, of_one_class, warned


def _without_the_end(right: Right, case: Case) -> Any:
    precision, recall, thresholds = right(case)
    return precision[:-1], recall[:-1], thresholds


def _cut_at_full_recall(right: Right, case: Case) -> Any:
    return [part[(right(case)[1] == 1).sum() - 1 :] for part in right(case)]


def _only_above(of_none: float, right: Right, case: Case) -> Any:
    precision, recall, thresholds = right(case.given(drop_intermediate=False))
    return np.append(precision[1:-1], [of_none, 1]), np.append(recall[1:], 0), thresholds


METRIC = curve(
    "precision_recall_curve",
    PRECISION_RECALL_CURVE,
    False,
    *(of_one_class, warned, weighted.refuses_negative),
    formulas={
        ONLY_ABOVE: [partial(_only_above, of_none) for of_none in (1, 0)],
        "the last point, of precision 1 at recall 0, is missing.": _without_the_end,
        "the curve stops once recall is 1, as scikit-learn's did before 1.1.": _cut_at_full_recall,
    },
)
