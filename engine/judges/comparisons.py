"""The five comparisons that depend on the kind of oracle. Every other judge is built on them."""

from typing import Protocol

from ...model.case import Case
from ...model.outcome import Differs
from ...properties.checks import Item
from ..adapt.trial import Trial
from . import by_definition, by_old_function


class Comparisons(Protocol):
    def right_value(self, trial: Trial, case: Case) -> Differs | None: ...
    def same_convention(self, trial: Trial, case: Case) -> Differs | None: ...
    def refused(self, trial: Trial, case: Case) -> Differs | None: ...
    def as_the_reference(self, trial: Trial, case: Case) -> Differs | None: ...
    def obeys(self, trial: Trial, item: Item) -> Differs | None: ...


def _of(trial: Trial) -> Comparisons:
    return by_definition if trial.oracle.has_a_definition else by_old_function


def right_value(trial: Trial, case: Case) -> Differs | None:
    return _of(trial).right_value(trial, case)


def same_convention(trial: Trial, case: Case) -> Differs | None:
    return _of(trial).same_convention(trial, case)


def refused(trial: Trial, case: Case) -> Differs | None:
    return _of(trial).refused(trial, case)


def as_the_reference(trial: Trial, case: Case) -> Differs | None:
    return _of(trial).as_the_reference(trial, case)


def obeys(trial: Trial, item: Item) -> Differs | None:
    return _of(trial).obeys(trial, item)
