"""The mean squared difference of log(1 + value)."""

from ....oracles.regression.amounts import SQUARED_LOG
from ... import wrong
from ...domains.amounts import POSITIVE_AMOUNTS
from ._shared import OF_A_KERNEL, WITHOUT_THE_ONE, of_amounts, of_logarithms

METRIC = of_amounts(
    "mean_squared_log_error",
    SQUARED_LOG,
    domain=POSITIVE_AMOUNTS,
    laws=[of_logarithms, *OF_A_KERNEL],
    wrong_formulas={**WITHOUT_THE_ONE, **wrong.OF_A_MEAN},
)
