"""Why a check has judged no input."""

from collections.abc import Sequence

from ...model.case import Case
from ...model.outcome import Demand
from ...properties.checks import Check, Item
from ..adapt.lacks import refused_by
from ..adapt.trial import Trial
from ..against.checks import GATHERING, OF_VALUES
from .example_reading import YOUR_EXAMPLES

NOTHING_TO_JUDGE = "its law applied to no input"


def why_skipped(trial: Trial, check: Check, items: Sequence[Item]) -> str:
    suite = trial.suite
    if check is YOUR_EXAMPLES and not items:
        return "each example falls under a check that has an allowance"
    if len(items) < len(suite.items(check)):
        return "your own convention takes its place"
    tried = [trial.observed.get(item.key) for item in items if isinstance(item, Case)]
    is_refused = tried and all(got and got.raised for got in tried)
    if refused_by(trial, check) or (is_refused and suite.metric.definition):
        return "the function refuses its inputs"
    if not items and (unfit := suite.left_out(check)):
        return unfit
    if check in GATHERING:
        return "no input is of this kind"
    is_compared = check.demand in (Demand.REFUSED, Demand.SAME_CONVENTION, *OF_VALUES)
    if items and is_compared and not trial.oracle.has_a_definition:
        does = "refuses" if check.demand is Demand.REFUSED else "answers"
        return f"{trial.oracle.label} {does} none of its inputs"
    return NOTHING_TO_JUDGE
