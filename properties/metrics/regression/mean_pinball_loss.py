"""The pinball loss: an absolute error in which alpha weighs the predictions that are too low."""

from ....oracles.regression.amounts import PINBALL
from ... import wrong
from ...laws import amounts
from ._shared import ALPHA, OF_A_KERNEL, OTHER_SIDE, of_amounts

METRIC = of_amounts(
    "mean_pinball_loss",
    PINBALL,
    ALPHA,
    laws=[amounts.homogeneity(1), amounts.of_differences, *OF_A_KERNEL],
    wrong_formulas={
        **OTHER_SIDE,
        "the result is doubled.": lambda right, case: 2 * right(case),
        **wrong.OF_A_MEAN,
    },
)
