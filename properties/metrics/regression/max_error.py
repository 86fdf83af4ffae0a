"""The greatest absolute error."""

from ....oracles.regression.amounts import MAXIMUM
from ... import wrong
from ...domains.amounts import AMOUNTS
from ...laws import amounts
from ...metric import Metric

METRIC = Metric(
    "max_error",
    AMOUNTS,
    MAXIMUM,
    ("y_true", "y_pred"),
    columns=(),
    laws=[amounts.homogeneity(1), amounts.of_differences],
    without=["weights", "errors.invalid_weights"],
    bounds=(0, float("inf")),
    wrong={
        "the errors keep their sign.": [
            lambda right, case: (1.0 * case.y_true - case.y_pred).max(),
            lambda right, case: (1.0 * case.y_pred - case.y_true).max(),
        ],
        **wrong.OF_REAL_INPUT,
    },
    symptoms=wrong.INTEGERS_WRAP,
)
