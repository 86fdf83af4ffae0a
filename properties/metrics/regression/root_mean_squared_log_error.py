"""The root of the mean squared difference of log(1 + value)."""

from ....oracles.regression.amounts import ROOT_SQUARED_LOG
from ... import wrong
from ...domains.amounts import POSITIVE_AMOUNTS
from ._shared import POOLED, WITHOUT_THE_ONE, of_amounts, of_logarithms

METRIC = of_amounts(
    "root_mean_squared_log_error",
    ROOT_SQUARED_LOG,
    domain=POSITIVE_AMOUNTS,
    laws=[of_logarithms],
    wrong_formulas={**WITHOUT_THE_ONE, **POOLED, **wrong.OF_WEIGHTS, **wrong.OF_REAL_INPUT},
)
