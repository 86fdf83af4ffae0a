"""The root of the mean squared error."""

from ....oracles.regression.amounts import ROOT_SQUARED
from ... import wrong
from ...laws import amounts
from ._shared import CANCELS, OF_A_KERNEL, POOLED, of_amounts

METRIC = of_amounts(
    "root_mean_squared_error",
    ROOT_SQUARED,
    laws=[amounts.homogeneity(1), amounts.of_differences, *OF_A_KERNEL],
    wrong_formulas={
        "the root is taken of the sum, and then divided by the rows.": (
            lambda right, case: right(case) / case.rows**0.5
        ),
        "the squares are summed, not averaged.": lambda right, case: right(case) * case.rows**0.5,
        **POOLED,
        **wrong.OF_WEIGHTS,
        **wrong.OF_REAL_INPUT,
    },
    symptoms={**wrong.INTEGERS_WRAP, **CANCELS},
)
