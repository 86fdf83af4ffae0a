"""The mean absolute error."""

from ....oracles.regression.amounts import ABSOLUTE
from ... import wrong
from ...laws import amounts
from ._shared import OF_A_KERNEL, of_amounts

METRIC = of_amounts(
    "mean_absolute_error",
    ABSOLUTE,
    laws=[amounts.homogeneity(1), amounts.of_differences, *OF_A_KERNEL],
    wrong_formulas={
        "errors of opposite sign cancel. The absolute value is taken of each.": [
            lambda right, case: abs((1.0 * case.y_true - case.y_pred).mean()),
            lambda right, case: (1.0 * case.y_true - case.y_pred).mean(),
            lambda right, case: (1.0 * case.y_pred - case.y_true).mean(),
        ],
        **wrong.OF_A_MEAN,
    },
)
