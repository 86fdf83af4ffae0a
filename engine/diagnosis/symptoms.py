"""Causes that show in where a function is right, and not in what it answers."""

from collections.abc import Sequence
from dataclasses import replace

from ...model.case import Case
from ...model.outcome import Agrees, Demand, Differs
from ...properties.option import same_value
from ..adapt.trial import Trial
from ..answering.answers import CANNOT_TELL
from ..judges import outcome_of
from ..plan.suite import Suite

MOST_CLASSES = 10
PANEL = 20


def symptom(trial: Trial, differs: Differs) -> str:
    def is_right(case: Case) -> bool:
        outcomes = (outcome_of(trial, differs.demand, each) for each in trial.suite.fitted([case]))
        return any(isinstance(outcome, Agrees) for outcome in outcomes)

    for cause, shows in trial.suite.metric.symptoms.items():
        try:
            if shows(differs.case, is_right):
                return cause
        except CANNOT_TELL:
            continue
    return ""


def fixed_classes(trial: Trial, differs: Differs) -> str:
    """A number of classes at which it is right, while it is wrong at one more."""
    suite, possible = trial.suite, trial.suite.metric.domain.classes

    def verdicts(count: int, *cases: Case) -> set[bool]:
        narrow = Suite(trial.answers, replace(suite.options, classes=count), suite.profile)
        other = Trial(narrow, trial.adapter, trial.send)
        other.follows_conventions = lambda: True
        return _verdicts(
            other, cases or list(filter(trial.answers.defined, narrow.ordinary(PANEL)))
        )

    for count in () if suite.classes else possible[:-1][:MOST_CLASSES]:
        is_right = False not in verdicts(count, differs.case) and verdicts(count) == {True}
        if is_right and verdicts(count + 1) == {False}:
            return (
                f"it is right where the labels are fixed at 0 to {count - 1}. "
                f"If that is by design, say --classes {count}."
            )
    return ""


def declined_value(trial: Trial, differs: Differs) -> str:
    for name, value in differs.case.options.items():
        if any(same_value(value, other) for other in trial.suite.declined(name)):
            taken = trial.suite.choices(trial.suite.metric.option(name))
            flags = " ".join(f"--option {name}={each}" for each in taken)
            return f"it has no {name}={value!r}. If that is by design, say {flags}."
    return ""


def _verdicts(trial: Trial, cases: Sequence[Case]) -> set[bool]:
    """Whether each that can be judged is right, up to the first that is not."""
    verdicts = set()
    for case in trial.suite.fitted(cases):
        outcome = outcome_of(trial, Demand.RIGHT_VALUE, case)
        if isinstance(outcome, Differs):
            return {False}
        verdicts |= {True} if isinstance(outcome, Agrees) else set()
    return verdicts
