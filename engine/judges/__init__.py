"""Judge inputs. A judge returns how the function differs, or None, or raises NotApplicable."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ...model.case import LARGE, Case
from ...model.errors import NotApplicable
from ...model.outcome import AGREES, REFUSES_VALID, Demand, Differs, Outcome
from ...properties.checks import Item, cases_of
from ..against.rival import Rival
from ..trial import Trial, Trouble
from . import against, conduct, values

# Calls go in batches, since waking the other process takes longer than a small call does. A batch
# grows with the inputs that have passed, so that little is wasted on a function that fails early.
FIRST_BATCH, BATCH = 8, 64
BATCH_CELLS = 20_000
MADE_AHEAD = 3  # large inputs
# These look at the calls that other checks have made.
OF_OTHERS = {
    *(Demand.UNTOUCHED, Demand.IS_NUMBER, Demand.SILENT, Demand.SAME_WARNING, Demand.SOME_WARNING),
    *(Demand.REFUSED_WITH_VALUE_ERROR, Demand.REFUSED_WITH_SENTENCE, Demand.REFUSED_WITH_CAUSE),
}

# Each is named for the demand that it judges.
JUDGES: dict[Demand, Callable[[Trial, Any], Differs | None]] = {
    demand: {**vars(values), **vars(conduct)}[demand.name.lower()] for demand in Demand
}


class Finding(NamedTuple):
    examples: int  # how many inputs were judged, up to the one that differs
    differs: Differs | None


def outcome_of(trial: Trial, demand: Demand, item: Item) -> Outcome:
    judge = against.JUDGES.get(demand) if isinstance(trial.answers, Rival) else None
    try:
        return (judge or JUDGES[demand])(trial, item) or AGREES
    except NotApplicable as why:
        return why
    except Trouble as trouble:
        return Differs(trouble.got.trouble, trouble.case, trouble.got, Demand.FINISHES)


def first_failure(
    trial: Trial, demand: Demand, items: Sequence[Item], past_refusals: bool = False
) -> Finding:
    """With `past_refusals`, a loud refusal gives way to any worse failure that comes after it."""
    examples, refusal = 0, None
    for index, item in enumerate(items):
        if trial.begin and demand not in OF_OTHERS and any(map(trial.is_new, cases_of(item))):
            count = min(max(index, FIRST_BATCH), BATCH)
            _look_ahead(trial, demand, items[index : index + count])
            _get_ready(trial, demand, items[index : index + 2 * count])
        outcome = outcome_of(trial, demand, item)
        examples += not isinstance(outcome, NotApplicable)
        if not isinstance(outcome, Differs):
            continue
        if past_refusals and outcome.kind == REFUSES_VALID:
            refusal = refusal or Finding(examples, outcome)
            continue
        trial.abandon(items[index:], troubled=bool(outcome.got.trouble))
        return Finding(examples, replace(outcome, refusal=refusal and refusal.differs))
    return refusal or Finding(examples, None)


def _look_ahead(trial: Trial, demand: Demand, items: Sequence[Item]) -> None:
    cases: list[Case] = []
    total = 0
    for case in _new(trial, items):
        total += case.size
        if cases and total > BATCH_CELLS:
            break
        cases.append(case)
    batch = [case for case in cases if _may_meet(trial, demand, case)]
    if batch and batch[0] is cases[0]:
        trial.look_ahead(batch)
        # The function is now running. All that is worked out here is kept for the judges.
        for case in batch:
            _answer_for(trial, demand, case)


def _get_ready(trial: Trial, demand: Demand, items: Sequence[Item]) -> None:
    """Works on the inputs that come next, for as long as we would only wait for the function."""
    large = 0
    for case in _new(trial, items):
        large += case.size > LARGE
        if large > MADE_AHEAD or not trial.is_waiting():
            return
        dict(case.arrays)
        if _may_meet(trial, demand, case):
            _answer_for(trial, demand, case)


def _new(trial: Trial, items: Sequence[Item]) -> Iterator[Case]:
    return (case for item in items for case in cases_of(item) if trial.is_new(case))


def _may_meet(trial: Trial, demand: Demand, case: Case) -> bool:
    """An input with no bound is not judged, so the function must not meet it."""
    return demand is Demand.REFUSED or case.size > LARGE or trial.has_bound(case)


def _answer_for(trial: Trial, demand: Demand, case: Case) -> None:
    if demand is Demand.EXACTLY_RIGHT:
        trial.answers.exact(case)
    elif demand in (Demand.RIGHT_VALUE, Demand.NO_WORSE):
        values.first_opinion(trial, case)
    elif demand is Demand.REFUSED and case.size <= LARGE and not (trial.strict and case.says):
        trial.answers.reference(case)
