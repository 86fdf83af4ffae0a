"""Judges of all but the number: conventions, refusals, warnings and side effects."""

import re

import numpy as np

from ...model.case import Case
from ...model.distance import excess
from ...model.observation import Observation, Signal
from ..results import ACCEPTS_INVALID, OTHER_CONVENTION, WRONG_VALUE, Failure
from ..trial import NotJudged, Trial
from .values import right_value

LEAKED = "RuntimeWarning"  # numpy's, which scikit-learn does not mean to give


def same_convention(trial: Trial, case: Case) -> Failure | None:
    reference = trial.answers.reference(case)
    if reference.raised:
        raise NotJudged
    got, bound = trial.observe(case), trial.bound(case)
    if not got.raised and excess(got.value, trial.view(reference.value), 2 * bound) <= 1:
        return None
    return Failure(OTHER_CONVENTION, case, got, "same_convention", bound=2 * bound)


def refused(trial: Trial, case: Case) -> Failure | None:
    _only_if_invalid(trial, case)
    got = trial.observe(case)
    return None if got.raised else Failure(ACCEPTS_INVALID, case, got, "refused")


def refused_with_value_error(trial: Trial, case: Case) -> Failure | None:
    got, raised = _refusal(trial, case)
    if "ValueError" in raised.lineage:
        return None
    note = "Code that catches ValueError would not catch this."
    return Failure(OTHER_CONVENTION, case, got, "refused_with_value_error", note)


def refused_with_sentence(trial: Trial, case: Case) -> Failure | None:
    (got, raised), sentence = _refusal(trial, case), trial.answers.reference(case).raised
    if not sentence:
        raise NotJudged
    if _repeats(trial, raised, sentence):
        return None
    note = "The message must begin with scikit-learn's sentence."
    return Failure(OTHER_CONVENTION, case, got, "refused_with_sentence", note)


def refused_with_cause(trial: Trial, case: Case) -> Failure | None:
    if not case.says:
        raise NotJudged
    got, raised = _refusal(trial, case)
    if re.search(case.says, raised.message):
        return None
    note = f"The message must match {case.says!r}."
    return Failure(OTHER_CONVENTION, case, got, "refused_with_cause", note)


def same_warning(trial: Trial, case: Case) -> Failure | None:
    """Asked only of a candidate that follows the convention which the warning announces."""
    got = trial.observe_again(case)
    meant = [w for w in trial.answers.reference(case).warned if LEAKED not in w.lineage]
    if not meant or same_convention(trial, case):
        raise NotJudged
    # Without scikit-learn its own classes are out of reach, so any UserWarning will do.
    given = [w for w in got.warned if "UserWarning" in w.lineage]
    same_class = not trial.strict or [w.lineage[0] for w in got.warned] == [meant[0].lineage[0]]
    if same_class and any(_repeats(trial, warning, meant[0]) for warning in given):
        return None
    return Failure(
        OTHER_CONVENTION, case, got, "same_warning", "The warning is not scikit-learn's."
    )


def silent(trial: Trial, case: Case) -> Failure | None:
    trial.bound(case)
    got = _answer(trial, case)
    if not got.warned:
        return None
    shared = {warning.lineage[0] for warning in trial.answers.reference(case).warned}
    stray = [warning for warning in got.warned if warning.lineage[0] not in shared]
    if stray and right_value(trial, case):
        raise NotJudged  # the wrong value is the finding
    note = "Under -W error this warning is an exception."
    return Failure(OTHER_CONVENTION, case, got, "silent", note) if stray else None


def quiet_probabilities(trial: Trial, case: Case) -> Failure | None:
    """For scores at which no bound can be derived."""
    got = trial.observe(case)
    if isinstance(got.value, np.ndarray) and (abs(got.value - 0.5) <= 0.5).all() and not got.warned:
        return None
    return Failure(WRONG_VALUE, case, got, "quiet_probabilities")


def untouched(trial: Trial, case: Case) -> Failure | None:
    got = _answer(trial, case)
    note = "The function changed an array that it was given."
    return Failure(OTHER_CONVENTION, case, got, "untouched", note) if got.changed_input else None


def is_number(trial: Trial, case: Case) -> Failure | None:
    got = _answer(trial, case)
    if got.returned == "float" or (got.is_number and not trial.strict):
        return None
    return Failure(OTHER_CONVENTION, case, got, "is_number", f"The result is a {got.returned}.")


def _answer(trial: Trial, case: Case) -> Observation:
    got = trial.observe_again(case)
    if got.raised:
        raise NotJudged
    return got


def _refusal(trial: Trial, case: Case) -> tuple[Observation, Signal]:
    _only_if_invalid(trial, case)
    got = trial.observe_again(case)
    if not got.raised:
        raise NotJudged
    return got, got.raised


def _only_if_invalid(trial: Trial, case: Case) -> None:
    """scikit-learn sets the contract. A strict kernel also refuses what its own docs rule out."""
    if trial.strict and case.says:
        return
    raised = trial.answers.reference(case).raised
    if not raised or "ValueError" not in raised.lineage:
        raise NotJudged


def _repeats(trial: Trial, said: Signal, sentence: Signal) -> bool:
    if trial.strict:
        return said.message == sentence.message
    return said.message.startswith(sentence.message)
