"""The mean squared error."""

from ....oracles.regression.amounts import SQUARED
from ... import wrong
from ...laws import amounts
from ._shared import CANCELS, OF_A_KERNEL, of_amounts

METRIC = of_amounts(
    "mean_squared_error",
    SQUARED,
    laws=[amounts.homogeneity(2), amounts.of_differences, *OF_A_KERNEL],
    wrong_formulas={
        "the result is halved, as for a gradient.": lambda right, case: right(case) / 2,
        "the sum is divided by one less than the rows.": (
            lambda right, case: right(case) * case.rows / (case.rows - 1)
        ),
        **wrong.OF_A_MEAN,
    },
    symptoms={**wrong.INTEGERS_WRAP, **CANCELS},
)
