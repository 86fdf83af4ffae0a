"""Mean Tweedie deviance. Its laws are in laws/deviances.py, since two more metrics share them."""

from dataclasses import replace

import numpy as np

from ....model.case import PREDICTION, TRUTH
from ....oracles.regression.deviances import TWEEDIE
from ... import wrong
from ...domains.counts import COUNTS, POWER
from ...laws import deviances, fixed_tolerance, weighted
from ...metric import Metric

METRIC = Metric(
    "mean_tweedie_deviance",
    COUNTS,
    TWEEDIE,
    ("y_true", "y_pred"),
    options=[POWER],
    laws=[
        deviances.checks,
        weighted.accepts_negative,
        weighted.mean_of_rows,
        fixed_tolerance.checks,
    ],
    bounds=(0, np.inf),
    wrong={
        "the factor 2 is missing.": lambda right, case: right(case) / 2,
        "the factor 2 is missing, and the rows are summed.": (
            lambda right, case: right(case) * case.weights.sum() / 2
        ),
        "rows whose truth is 0 add nothing to the sum.": lambda right, case: right(
            case.but(y_pred=np.where(case.y_true == 0, 1e-300, case.y_pred))
        ),
        "rows whose truth is 0 are dropped.": lambda right, case: right(
            case.take(case.y_true != 0)
        ),
        "the power is rounded to float32.": lambda right, case: right(
            case.given(power=float(np.float32(case.options.get("power", 0))))
        ),
        **wrong.OF_A_MEAN,
        **wrong.clipping("predictions are", PREDICTION),
        **wrong.clipping("the truth is", TRUTH),
        **wrong.clipping("truth and predictions are", TRUTH, PREDICTION),
    },
)


def at_power(name: str, power: int, *void: str) -> Metric:
    """The same checks at one power, less those that would have no input."""
    branches = {"values.power_0", "values.power_1", "values.power_2"} - {f"values.power_{power}"}
    void += ("values.power_*_*", "values.negative_truth", "invariants.continuity_in_power")
    void += ("extremes.large_offset", "extremes.powers_near_edges", "*.invalid_power")
    return replace(METRIC, name=name, without=[*branches, *void], fixed={POWER.name: power})
