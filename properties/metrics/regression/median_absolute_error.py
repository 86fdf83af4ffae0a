"""The median absolute error."""

import numpy as np

from ....model.case import Case
from ....model.outcome import Demand
from ....oracles.regression.amounts import MEDIAN
from ... import wrong
from ...checks import Cases
from ...laws import amounts
from ...scope import Scope
from ._shared import POOLED, of_amounts

METRIC = of_amounts(
    "median_absolute_error",
    MEDIAN,
    laws=[amounts.homogeneity(1), amounts.of_differences],
    wrong_formulas={
        "of two middle errors one is taken. The median is their mean.": [
            lambda right, c: np.sort(np.abs(1.0 * c.y_true - c.y_pred))[c.rows // 2],
            lambda right, c: np.sort(np.abs(1.0 * c.y_true - c.y_pred))[(c.rows - 1) // 2],
        ],
        **POOLED,
        **wrong.OF_WEIGHTS,
        **wrong.OF_REAL_INPUT,
    },
)


@METRIC.law("degenerate", Demand.SAME_CONVENTION)
def even_split(scope: Scope) -> Cases:
    """Where the weight splits evenly between two errors, the result is scikit-learn's."""
    for weights in ([1.0, 1.0, 1.0, 1.0], [3.0, 1.0, 1.0, 1.0], [1.0, 0.0, 0.0, 1.0]):
        yield Case.of([1.0, 2.0, 4.0, 8.0], [0.0] * 4, sample_weight=weights)
