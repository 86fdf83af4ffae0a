"""Causes that show in where a function is right, and not in what it answers."""

from ...model.case import Case
from ...model.cause import Cause
from ...model.outcome import Agrees, Differs
from ...properties.option import same_value
from ..adapt.trial import Trial
from ..answering.oracle import CANNOT_TELL
from ..judges import outcome_of


def symptom(trial: Trial, differs: Differs) -> Cause | None:
    def is_right(case: Case) -> bool:
        outcomes = (outcome_of(trial, differs.demand, each) for each in trial.suite.fitted([case]))
        return any(isinstance(outcome, Agrees) for outcome in outcomes)

    for cause, shows in trial.suite.metric.symptoms.items():
        try:
            if shows(differs.case, is_right):
                return Cause(cause)
        except CANNOT_TELL:
            continue
    return None


def declined_value(trial: Trial, differs: Differs) -> Cause | None:
    for name, value in differs.case.options.items():
        if any(same_value(value, other) for other in trial.suite.setting.declined(name)):
            return Cause(f"it has no {name}={value!r}.")
    return None
