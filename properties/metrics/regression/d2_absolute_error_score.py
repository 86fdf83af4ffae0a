"""1 minus the mean absolute error over that of the median of the truth."""

import numpy as np

from ....oracles.regression.skills import D2_ABSOLUTE
from ._shared import of_two_rows, skill

METRIC = skill(
    "d2_absolute_error_score",
    D2_ABSOLUTE,
    laws=[of_two_rows],
    wrong_formulas={
        "the baseline is the mean of the truth. It is the median.": lambda right, c: (
            1 - np.abs(1.0 * c.y_true - c.y_pred).sum() / np.abs(c.y_true - c.y_true.mean()).sum()
        )
    },
)
