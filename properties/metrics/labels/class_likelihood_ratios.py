"""How much likelier a positive, and a negative, prediction is for a positive row."""

from itertools import product

import numpy as np

from ....model.case import Case
from ....model.outcome import Demand
from ....oracles.classification.agreement import LIKELIHOOD_RATIOS
from ... import wrong
from ...checks import Cases
from ...domains.class_labels import TWO_LABELS
from ...metric import Metric
from ...option import Option
from ...scope import Scope
from ._shared import ARGUMENTS

METRIC = Metric(
    "class_likelihood_ratios",
    TWO_LABELS,
    LIKELIHOOD_RATIOS,
    ARGUMENTS,
    options=[
        Option("labels", None, ([1, 0], [0, 1]), group="values"),
        Option("replace_undefined_by", np.nan, (1.0,), (2.0,), "degenerate"),
    ],
    without=["interface.returns_a_number"],
    wrong={
        "the two ratios have changed places.": lambda right, case: right(case)[::-1],
        **wrong.OF_WEIGHTS,
    },
)


@METRIC.law("degenerate", Demand.SAME_CONVENTION)
def no_false_or_true_negatives(scope: Scope) -> Cases:
    """A ratio whose denominator is 0 is NaN."""
    return (Case.of([0, 0, 1, 1], [same, same, 0, 1]) for same in (0, 1))


@METRIC.law("degenerate", Demand.SAME_CONVENTION)
def replace_undefined_by(scope: Scope) -> Cases:
    """A ratio whose denominator is 0 is `replace_undefined_by`, or its entry there."""
    for same, value in product((0, 1), (1.0, {"LR+": 7.0, "LR-": 0.25})):
        yield Case.of([0, 0, 1, 1], [same, same, 0, 1]).given(replace_undefined_by=value)


@METRIC.law("errors", Demand.REFUSED)
def not_binary(scope: Scope) -> Cases:
    """A third class is refused."""
    yield from (Case.of([0, 1, 2], [0, 1, 1]), Case.of([0, 1, 1], [0, 1, 2]))


@METRIC.law("warnings", Demand.SOME_WARNING)
def undefined_warning(scope: Scope) -> Cases:
    """A ratio that is not defined comes with a warning."""
    return scope.judged_by(Demand.SAME_CONVENTION)
