"""The ROC curve: the false and true positive rates at each distinct score, from the top."""

from functools import partial
from typing import Any

import numpy as np

from ....model.case import Case
from ....oracles.orderings.ranking import ROC_CURVE
from ...laws import weighted
from ...wrong import Right
from ._shared import ONLY_ABOVE, curve, of_one_class, warned


def _starting_above_the_top(right: Right, case: Case) -> Any:
    fpr, tpr, thresholds = right(case)
    return fpr, tpr, np.append(thresholds[1] + 1, thresholds[1:])


def _only_above(has_an_origin: bool, right: Right, case: Case) -> Any:
    *rates, thresholds = right(case.given(drop_intermediate=False))
    curve = *(np.append(0, rate[:-1]) for rate in rates), thresholds
    return [part[not has_an_origin :] for part in curve]


METRIC = curve(
    "roc_curve",
    ROC_CURVE,
    True,
    *(of_one_class, warned, weighted.refuses_negative),
    formulas={
        ONLY_ABOVE: [partial(_only_above, has_an_origin) for has_an_origin in (True, False)],
        "the curve does not start at the origin.": lambda right, c: [v[1:] for v in right(c)],
        "the first threshold is the top score plus 1. It is infinity.": _starting_above_the_top,
    },
)
