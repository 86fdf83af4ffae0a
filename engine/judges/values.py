"""Judges of the value that hold for any oracle."""

from dataclasses import replace

from ...model.case import WEIGHTS, Case
from ...model.errors import NotApplicable
from ...model.outcome import Differs
from ...model.value import excess
from ..adapt.trial import Trial
from .comparisons import right_value


def right_if_answered(trial: Trial, case: Case) -> Differs | None:
    if trial.observe(case).raised:
        raise NotApplicable("the function refuses it")
    differs = right_value(trial, case)
    if differs and differs.right and differs.bound and case.delivery.form:
        theirs = trial.oracle.reference(case, as_given=True).value
        plain, bound = trial.oracle.reference(case).value, differs.bound * 2
        is_read_otherwise = theirs and plain and excess(theirs, plain, bound) > 1
        if theirs and is_read_otherwise and excess(differs.got.value, theirs, bound) <= 1:
            raise NotApplicable("scikit-learn too reads this container in another way")
    return differs


def right_with_weights_too(trial: Trial, case: Case) -> Differs | None:
    """An input that is wrong without weights is another check's finding."""
    plain = case.without(WEIGHTS)
    trial.conduct(plain)
    if right_value(trial, plain):
        raise NotApplicable
    return right_value(trial, case)


def however_fed(trial: Trial, case: Case) -> Differs | None:
    """A value that is just as wrong after one update is another check's finding."""
    if not (differs := right_value(trial, case)):
        return None
    whole = trial.observe(case.fed(None))
    if not whole.value:
        raise NotApplicable
    if right_value(trial, case.fed(None)):
        if excess(differs.got.value, whole.value, trial.bound(case) * 2) <= 1:
            return None
        return replace(differs, note="One update gives another result, which is wrong too.")
    return differs
