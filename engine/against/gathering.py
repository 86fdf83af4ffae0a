"""Find the inputs of other checks on which the rival gives no number."""

from ...model.case import Case
from ...model.outcome import Demand
from ...properties.checks import Check, Item, cases_of
from ..adapt.trial import Trial
from .checks import NO_NUMBER, OF_VALUES, REFUSED_CONTAINERS, REFUSED_INPUT
from .rival import GIVES_NO_NUMBER, REFUSES, Rival


def gathered(trial: Trial, check: Check) -> list[Item]:
    """The smallest first."""
    rival, suite = trial.answers, trial.suite
    assert isinstance(rival, Rival)
    # A check of conventions compares NaN and infinity itself.
    demands = OF_VALUES if check is NO_NUMBER else (*OF_VALUES, Demand.SAME_CONVENTION)
    items = (item for c in suite.checks if c.demand in demands for item in suite.items(c))
    cases = {case.key: case for item in items for case in cases_of(item)}
    asked = (c for c in cases.values() if c.key not in trial.abandoned and not c.delivery.before)
    found = [case for case in asked if _owner(rival, case) is check]
    found += rival.pace.hung * (check is REFUSED_INPUT)
    return [*sorted(found, key=lambda case: case.size)]


def _owner(rival: Rival, case: Case) -> Check | None:
    if (stance := rival.stance(case)) != REFUSES:
        return NO_NUMBER if stance == GIVES_NO_NUMBER else None
    is_about_the_form = case.delivery.form and not rival.metric.domain.own
    is_taken = is_about_the_form and rival.stance(case.delivered()) != REFUSES
    return REFUSED_CONTAINERS if is_taken else REFUSED_INPUT
