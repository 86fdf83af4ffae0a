"""Find the inputs of other checks on which the old function gives no number."""

from collections.abc import Callable

from ...model.case import Case
from ...model.outcome import Demand
from ...properties.checks import Check, Item, cases_of
from ..adapt.trial import Trial
from .checks import NO_NUMBER, OF_VALUES, REFUSED_CONTAINERS, REFUSED_INPUT
from .reference_function import GIVES_NO_NUMBER, REFUSES, ReferenceFunction


def gathered(trial: Trial, check: Check, items_of: Callable[[Check], list[Item]]) -> list[Item]:
    """The smallest first."""
    old_function, suite = trial.oracle, trial.suite
    assert isinstance(old_function, ReferenceFunction)
    # A check of conventions compares NaN and infinity itself.
    demands = OF_VALUES if check is NO_NUMBER else (*OF_VALUES, Demand.SAME_CONVENTION)
    items = (item for c in suite.checks if c.demand in demands for item in items_of(c))
    cases = {case.key: case for item in items for case in cases_of(item)}
    asked = (c for c in cases.values() if c.key not in trial.abandoned and not c.delivery.before)
    found = [case for case in asked if _owner(old_function, case) is check]
    found += old_function.pace.hung * (check is REFUSED_INPUT)
    return [*sorted(found, key=lambda case: case.size)]


def _owner(old_function: ReferenceFunction, case: Case) -> Check | None:
    if (stance := old_function.stance(case)) != REFUSES:
        return NO_NUMBER if stance == GIVES_NO_NUMBER else None
    is_about_the_form = case.delivery.form and not old_function.metric.domain.own
    is_taken = is_about_the_form and old_function.stance(case.delivered()) != REFUSES
    return REFUSED_CONTAINERS if is_taken else REFUSED_INPUT
