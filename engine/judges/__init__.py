"""Judge inputs. A judge returns how the function differs, or None, or raises NotApplicable."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ...model.errors import CannotTell, NotApplicable, OfAConvention
from ...model.outcome import AGREES, REFUSES_VALID, Demand, Differs, Outcome
from ...properties.checks import Item
from ..adapt.trial import Trial, Trouble
from . import by_definition, comparisons, conduct, values

# These look at the calls that other checks have made.
OF_OTHERS = {
    *(Demand.UNTOUCHED, Demand.IS_NUMBER, Demand.SILENT, Demand.SAME_WARNING, Demand.SOME_WARNING),
    *(Demand.REFUSED_WITH_VALUE_ERROR, Demand.REFUSED_WITH_SENTENCE, Demand.REFUSED_WITH_CAUSE),
    Demand.SAME_PARAMETERS,
}

JUDGES: dict[Demand, Callable[[Trial, Any], Differs | None]] = {
    Demand.RIGHT_VALUE: comparisons.right_value,
    Demand.SAME_CONVENTION: comparisons.same_convention,
    Demand.REFUSED: comparisons.refused,
    Demand.AS_THE_REFERENCE: comparisons.as_the_reference,
    Demand.OBEYS: comparisons.obeys,
    Demand.RIGHT_IF_ANSWERED: values.right_if_answered,
    Demand.RIGHT_WITH_WEIGHTS_TOO: values.right_with_weights_too,
    Demand.HOWEVER_FED: values.however_fed,
    Demand.EXACTLY_RIGHT: by_definition.exactly_right,
    Demand.NO_WORSE: by_definition.no_worse,
    Demand.RIGHT_IF_FINITE: by_definition.right_if_finite,
    Demand.AS_DEFINED: by_definition.as_defined,
    Demand.TO_THE_DIGIT: by_definition.to_the_digit,
    Demand.CONVERGED: by_definition.converged,
    Demand.EXACTLY_ZERO: by_definition.exactly_zero,
    Demand.PARITY: by_definition.parity,
    Demand.QUIET_PROBABILITIES: by_definition.quiet_probabilities,
    Demand.AS_THE_EXAMPLE: conduct.as_the_example,
    Demand.REFUSED_WITH_VALUE_ERROR: conduct.refused_with_value_error,
    Demand.REFUSED_WITH_SENTENCE: conduct.refused_with_sentence,
    Demand.REFUSED_WITH_CAUSE: conduct.refused_with_cause,
    Demand.SAME_WARNING: conduct.same_warning,
    Demand.SOME_WARNING: conduct.some_warning,
    Demand.SILENT: conduct.silent,
    Demand.UNTOUCHED: conduct.untouched,
    Demand.IS_NUMBER: conduct.is_number,
    Demand.SAME_PARAMETERS: conduct.same_parameters,
    Demand.FINISHES: conduct.finishes,
}


class Finding(NamedTuple):
    examples: int  # how many inputs were judged, up to the one that differs
    differs: Differs | None
    doubt: str = ""  # why some input could not be judged
    met_a_convention: bool = False  # of the function's own, which was not held against it


def outcome_of(trial: Trial, demand: Demand, item: Item) -> Outcome:
    try:
        differs = JUDGES[trial.oracle.asks(demand, item)](trial, item)
        return (trial.oracle.excuse(differs) or differs) if differs else AGREES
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
    examples, refusal, doubt, met_a_convention = 0, None, "", False
    for index, item in enumerate(paced(items)):
        outcome = outcome_of(trial, demand, item)
        examples += not isinstance(outcome, NotApplicable)
        doubt = doubt or (str(outcome) if isinstance(outcome, CannotTell) else "")
        met_a_convention |= isinstance(outcome, OfAConvention)
        if not isinstance(outcome, Differs):
            continue
        if past_refusals and outcome.kind == REFUSES_VALID:
            refusal = refusal or Finding(examples, outcome)
            continue
        trial.abandon(items[index:], troubled=bool(outcome.got.trouble))
        return Finding(examples, replace(outcome, refusal=refusal and refusal.differs))
    return refusal or Finding(examples, None, doubt, met_a_convention)
