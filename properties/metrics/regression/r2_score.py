"""R squared: 1 minus the mean squared error over the variance of the truth."""

import numpy as np

from ....oracles.regression.skills import R2
from ...checks import Cases, Checklist
from ...scope import Scope
from ._shared import BY_VARIANCE, FORCE_FINITE, OF_A_KERNEL, may_be_infinite, of_two_rows, skill

checks = Checklist()


@checks.add_unusual("interface")
def multioutput_none(scope: Scope) -> Cases:
    """A `multioutput` of None is the uniform average."""
    for case in (scope.sample(8).given(multioutput=None) for _ in scope.times(10)):
        yield case
        yield case.each_array(lambda rows: rows.reshape(4, 2))


METRIC = skill(
    "r2_score",
    R2,
    FORCE_FINITE,
    multioutput=BY_VARIANCE,
    laws=[checks, may_be_infinite, of_two_rows, *OF_A_KERNEL],
    wrong_formulas={
        "this is the squared correlation, which forgives any offset and slope.": (
            lambda right, case: np.corrcoef(case.y_true, case.y_pred)[0, 1] ** 2
        ),
        "this is the regression sum of squares over the total, as for a fitted line.": (
            lambda right, c: ((c.y_pred - c.y_true.mean()) ** 2).mean() / c.y_true.var()
        ),
        "the variance is divided by one less than the rows, and the error is not.": (
            lambda right, case: 1 - (1 - right(case)) * (case.rows - 1) / case.rows
        ),
    },
)
