"""Causes that show in where a function is right, and not in what it answers."""

from collections.abc import Sequence
from dataclasses import replace

from ...model.case import Case
from ...model.cause import Cause, Hint, by_design, option_hint
from ...model.outcome import Agrees, Demand, Differs
from ...properties.option import same_value
from ..adapt.trial import Trial
from ..answering.oracle import CANNOT_TELL
from ..judges import outcome_of
from ..plan.suite import Suite

MOST_CLASSES = 10
PANEL = 20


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


def fixed_classes(trial: Trial, differs: Differs) -> Cause | None:
    """A number of classes at which it is right, while it is wrong at one more."""
    suite, possible = trial.suite, trial.suite.metric.domain.classes

    def verdicts(count: int, *cases: Case) -> set[bool]:
        options = replace(suite.options, classes=count)
        narrow = Suite(trial.oracle, options, suite.setting.interface)
        narrow.plan.known |= suite.plan.known
        other = Trial(narrow, trial.adapter, trial.send)
        return _verdicts(
            other, cases or list(filter(trial.oracle.defined, narrow.plan.ordinary(PANEL)))
        )

    for count in () if suite.setting.classes else possible[:-1][:MOST_CLASSES]:
        is_right = False not in verdicts(count, differs.case) and verdicts(count) == {True}
        if is_right and verdicts(count + 1) == {False}:
            text = f"it is right where the labels are fixed at 0 to {count - 1}."
            return by_design(text, Hint("classes", str(count)))
    return None


def declined_value(trial: Trial, differs: Differs) -> Cause | None:
    for name, value in differs.case.options.items():
        if any(same_value(value, other) for other in trial.suite.setting.declined(name)):
            taken = trial.suite.setting.choices(trial.suite.metric.option(name))
            return by_design(f"it has no {name}={value!r}.", *(option_hint(name, v) for v in taken))
    return None


def _verdicts(trial: Trial, cases: Sequence[Case]) -> set[bool]:
    """Whether each that can be judged is right, up to the first that is not."""
    verdicts = set()
    for case in trial.suite.fitted(cases):
        outcome = outcome_of(trial, Demand.RIGHT_VALUE, case)
        if isinstance(outcome, Differs):
            return {False}
        verdicts |= {True} if isinstance(outcome, Agrees) else set()
    return verdicts
