"""Judges of all but the value: exceptions, warnings and side effects."""

import re
from collections.abc import Sequence
from contextlib import suppress

from ...model.case import LARGE, Case
from ...model.errors import NotApplicable
from ...model.observation import Observation, Signal, is_meant
from ...model.outcome import (
    LOSES_A_PARAMETER,
    OTHER_CONVENTION,
    Demand,
    Differs,
)
from ...model.value import cells
from ...properties.check_ids import EXCEPTION_TYPE
from ..adapt.trial import Trial
from ..plan.conventions import expected_on
from ..plan.example_reading import Example
from .by_definition import accepted, first_opinion, only_if_invalid
from .comparisons import as_the_reference, right_value, same_convention
from .expected import as_expected

FEW_ROWS = 50
LEAKED = "RuntimeWarning"  # numpy's, which the reference does not mean to give


def finishes(trial: Trial, case: Case) -> None:
    trial.observe(case)


def as_the_example(trial: Trial, case: Case) -> Differs | None:
    """No other check sees an example, so the type of its exception is judged here too."""
    if isinstance(case, Example) and case.expected:
        return as_expected(trial, case, case.expected)
    reference = trial.oracle.reference(case)
    if not reference.raised:
        return as_the_reference(trial, case)
    if expected := expected_on(trial.suite, case, Demand.REFUSED):
        return as_expected(trial, case, expected)
    differs = accepted(trial, case)
    if differs or trial.suite.options.allowance(EXCEPTION_TYPE):
        return differs
    with suppress(NotApplicable):
        return refused_with_value_error(trial, case)
    return None


def refused_with_value_error(trial: Trial, case: Case) -> Differs | None:
    got, _ = _refusal(trial, case)
    if expected_on(trial.suite, case, Demand.REFUSED):
        raise NotApplicable
    if expected := trial.suite.options.expect.get(EXCEPTION_TYPE):
        return as_expected(trial, case, expected)
    if got.raised_a(ValueError):
        return None
    if not (trial.strict or trial.oracle.reference(case, as_given=True).raised_a(ValueError)):
        raise NotApplicable  # handed over in this way, the reference raises something else too
    note = "Code that catches ValueError would not catch this."
    return Differs(OTHER_CONVENTION, case, got, Demand.REFUSED_WITH_VALUE_ERROR, note)


def refused_with_sentence(trial: Trial, case: Case) -> Differs | None:
    (got, raised), sentence = _refusal(trial, case), trial.oracle.reference(case).raised
    if not sentence:
        raise NotApplicable
    if _repeats(trial, raised, sentence):
        return None
    note = f"The message must begin with {trial.oracle.label}'s sentence."
    return Differs(OTHER_CONVENTION, case, got, Demand.REFUSED_WITH_SENTENCE, note)


def refused_with_cause(trial: Trial, case: Case) -> Differs | None:
    if not case.says:
        raise NotApplicable
    got, raised = _refusal(trial, case)
    if re.search(case.says, raised.message):
        return None
    note = f"The message must match {case.says!r}."
    return Differs(OTHER_CONVENTION, case, got, Demand.REFUSED_WITH_CAUSE, note)


def same_warning(trial: Trial, case: Case) -> Differs | None:
    got, meant = _announced(trial, case)
    # Without the reference its own classes are out of reach, so any UserWarning will do.
    given = list(filter(is_meant, got.warned))
    same_class = not trial.strict or [w.lineage[0] for w in got.warned] == [meant.lineage[0]]
    if same_class and any(_repeats(trial, warning, meant) for warning in given):
        return None
    note = f"The warning is not {trial.oracle.label}'s."
    return Differs(OTHER_CONVENTION, case, got, Demand.SAME_WARNING, note)


def some_warning(trial: Trial, case: Case) -> Differs | None:
    got, _ = _announced(trial, case)
    theirs = _classes(trial.oracle.reference(case).warned)
    given = list(filter(is_meant, got.warned))
    if any(not trial.strict or warning.lineage[0] in theirs for warning in given):
        return None
    note = "The warning is of another class." if given else "It gives no UserWarning."
    return Differs(OTHER_CONVENTION, case, got, Demand.SOME_WARNING, note)


def silent(trial: Trial, case: Case) -> Differs | None:
    if case.key not in trial.observed:
        trial.bound(case)
    got = _answer(trial, case)
    if not got.warned:
        return None
    trial.bound(case)
    theirs = trial.oracle.reference(case).warned
    if not _classes(got.warned) <= _classes(theirs):
        theirs += trial.oracle.reference(case, as_given=True).warned
    shared = _classes(theirs)
    # As above, any UserWarning stands for one of the reference's own.
    may_warn = not trial.strict and any(map(is_meant, theirs))
    if shared == {LEAKED} and not trial.oracle.defined(case):
        may_warn = True  # it says in words what the reference lets numpy say
    stray = [w for w in got.warned if w.lineage[0] not in shared and not (may_warn and is_meant(w))]
    if trial.oracle.reference(case).raised or (stray and right_value(trial, case)):
        raise NotApplicable  # the input is not valid, or the wrong value is the finding
    note = "Under -W error this warning is an exception."
    return Differs(OTHER_CONVENTION, case, got, Demand.SILENT, note) if stray else None


def untouched(trial: Trial, case: Case) -> Differs | None:
    got = _answer(trial, case)
    if not got.changed_input:
        return None
    note = "The function changed an array that it was given."
    return Differs(OTHER_CONVENTION, case, got, Demand.UNTOUCHED, note)


def is_number(trial: Trial, case: Case) -> Differs | None:
    got = _answer(trial, case)
    if got.returned == "float" or (got.is_number and not trial.strict):
        return None
    if not got.is_number and _has_parts(trial, case):
        raise NotApplicable
    return Differs(
        OTHER_CONVENTION, case, got, Demand.IS_NUMBER, f"The result is a {got.returned}."
    )


def same_parameters(trial: Trial, case: Case) -> Differs | None:
    note = " ".join(
        f"{trial.oracle.label} takes {name}, and the function does not."
        if place is None
        else f"A call that passes {name} as argument {place + 1} would not set it."
        for name, place in trial.oracle.lost.items()
    )
    differs = Differs(LOSES_A_PARAMETER, case, Observation(), Demand.SAME_PARAMETERS, note)
    return differs if note else None


def _has_parts(trial: Trial, case: Case) -> bool:
    """The right result does, at these options. Our own formula, or a few rows, say so sooner."""
    right = first_opinion(trial, case) or trial.oracle.exact(case) or {}
    if max(len(right), cells(right)) > 1:
        return True
    # Fewer rows of one recipe have the same columns and no more classes, so no more parts.
    if case.size > LARGE and case.recipe:
        few = trial.oracle.reference(case.following(case.recipe.starting_with(rows=FEW_ROWS)))
        if few.value and not few.is_number:
            return True
    return not trial.oracle.reference(case).is_number


def _classes(warned: Sequence[Signal]) -> set[str]:
    return {warning.lineage[0] for warning in warned}


def _answer(trial: Trial, case: Case) -> Observation:
    got = trial.conduct(case)
    if got.raised:
        raise NotApplicable
    return got


def _announced(trial: Trial, case: Case) -> tuple[Observation, Signal]:
    """A warning is asked only of a function that follows the convention which it announces."""
    got = trial.conduct(case)
    meant = [w for w in trial.oracle.reference(case).warned if is_meant(w)]
    if not meant or same_convention(trial, case):
        raise NotApplicable
    return got, meant[0]


def _refusal(trial: Trial, case: Case) -> tuple[Observation, Signal]:
    if case.key in trial.abandoned:
        raise NotApplicable
    only_if_invalid(trial, case)
    got = trial.conduct(case)
    # An exception of the user's own has its own words.
    if not got.raised or expected_on(trial.suite, case, Demand.REFUSED) not in ("", "ValueError"):
        raise NotApplicable
    return got, got.raised


def _repeats(trial: Trial, said: Signal, sentence: Signal) -> bool:
    if trial.strict:
        return said.message == sentence.message
    return said.message.startswith(sentence.message)
