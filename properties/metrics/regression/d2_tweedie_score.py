"""1 minus the Tweedie deviance over that of the mean of the truth."""

from dataclasses import replace

import numpy as np

from ....model.outcome import Demand
from ....oracles.regression.deviances import D2_TWEEDIE
from ... import wrong
from ...checks import Cases, Pair, Pairs
from ...domains.counts import COUNTS, POWER
from ...laws import deviances
from ...laws.amounts import like
from ...laws.reused import ONE_ROW
from ...metric import Metric
from ...scope import Scope
from ._shared import of_two_rows

METRIC = Metric(
    "d2_tweedie_score",
    replace(COUNTS, second_axis=""),
    D2_TWEEDIE,
    ("y_true", "y_pred"),
    options=[replace(POWER, also_called=(), may_be_partial=True)],
    laws=[
        deviances.checks.without(
            *("invariants", "degenerate", "values.exact_zero", "*ensembles"),
            *("extremes.large_offset", "extremes.tiny_predictions", "errors.domain_message"),
        ),
        of_two_rows,
    ],
    without=[ONE_ROW],  # it has no value
    bounds=(-np.inf, 1),
    wrong={
        "this is the share that is not explained.": lambda right, case: 1 - right(case),
        **wrong.OF_WEIGHTS,
        **wrong.OF_REAL_INPUT,
    },
    symptoms=wrong.INTEGERS_WRAP,
)


@METRIC.law("invariants", Demand.OBEYS)
def homogeneity(scope: Scope) -> Pairs:
    """Scaling truth and predictions by one number changes nothing."""
    return (Pair(case, case.each_array(lambda rows: 4 * rows)) for case in scope.ordinary(60))


@METRIC.law("degenerate", Demand.SAME_CONVENTION)
def constant_truth(scope: Scope) -> Cases:
    """If the truth never varies, the result is scikit-learn's, where it has one."""
    return (like(scope, [1.0] * 2, [1.0, other]) for other in (1.0, 2.0) for _ in range(4))
