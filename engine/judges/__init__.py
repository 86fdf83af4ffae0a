"""Judge inputs. A judge returns how the function differs, or None, or raises NotApplicable."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ...model.errors import CannotTell, NotApplicable
from ...model.outcome import AGREES, REFUSES_VALID, Demand, Differs, Outcome
from ...properties.checks import Item
from ..adapt.trial import Trial, Trouble
from ..against.old_function import OldFunction
from . import against, conduct, values

# These look at the calls that other checks have made.
OF_OTHERS = {
    *(Demand.UNTOUCHED, Demand.IS_NUMBER, Demand.SILENT, Demand.SAME_WARNING, Demand.SOME_WARNING),
    *(Demand.REFUSED_WITH_VALUE_ERROR, Demand.REFUSED_WITH_SENTENCE, Demand.REFUSED_WITH_CAUSE),
    Demand.SAME_PARAMETERS,
}

# Each is named for the demand that it judges.
JUDGES: dict[Demand, Callable[[Trial, Any], Differs | None]] = {
    demand: {**vars(values), **vars(conduct)}[demand.name.lower()] for demand in Demand
}


class Finding(NamedTuple):
    examples: int  # how many inputs were judged, up to the one that differs
    differs: Differs | None
    doubt: str = ""  # why some input could not be judged


def outcome_of(trial: Trial, demand: Demand, item: Item) -> Outcome:
    judge = against.JUDGES.get(demand) if isinstance(trial.answers, OldFunction) else None
    try:
        return (judge or JUDGES[demand])(trial, item) or AGREES
    except NotApplicable as why:
        return why
    except Trouble as trouble:
        return Differs(trouble.got.trouble, trouble.case, trouble.got, Demand.FINISHES)


def first_failure(
    trial: Trial,
    demand: Demand,
    items: Sequence[Item],
    past_refusals: bool = False,
    paced: Callable[[Sequence[Item]], Iterable[Item]] = iter,
) -> Finding:
    """With `past_refusals`, a loud refusal gives way to any worse failure that comes after it."""
    examples, refusal, doubt = 0, None, ""
    for index, item in enumerate(paced(items)):
        outcome = outcome_of(trial, demand, item)
        examples += not isinstance(outcome, NotApplicable)
        doubt = doubt or (str(outcome) if isinstance(outcome, CannotTell) else "")
        if not isinstance(outcome, Differs):
            continue
        if past_refusals and outcome.kind == REFUSES_VALID:
            refusal = refusal or Finding(examples, outcome)
            continue
        trial.abandon(items[index:], troubled=bool(outcome.got.trouble))
        return Finding(examples, replace(outcome, refusal=refusal and refusal.differs))
    return refusal or Finding(examples, None, doubt)
