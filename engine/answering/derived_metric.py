"""The oracle of a definition that has a magnitude. No library sets the contract here."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

from ...model.case import Case
from ...model.errors import CannotRun, NotApplicable
from ...model.observation import Observation
from ...model.outcome import (
    AGREES,
    OTHER_CONVENTION,
    REFUSES_VALID,
    WRONG_VALUE,
    Demand,
    Differs,
    Outcome,
)
from ...model.value import WHOLE, excess
from ...properties import derived
from ...properties.checks import Item
from ...properties.metric import Metric
from ..adapt.result_types import Traits
from ..observe import Call, observe
from ..options import Options
from ..plan.contracts import is_plain
from .known_metric import KnownMetric
from .oracle import Oracle


class DerivedMetric(KnownMetric):
    def __init__(self, metric: Metric) -> None:
        assert metric.formulas
        super().__init__(metric)
        self.formulas, self.definition = metric.formulas, metric.formulas.definition
        self.names = ()
        self._others: dict[str, Oracle] = {}

    def under(self, options: Options) -> Oracle:
        chosen = {**self.formulas.conventions, **self.conventions_in(options)}
        if chosen == self.formulas.conventions:
            return self
        if repr(chosen) not in self._others:
            self._others[repr(chosen)] = DerivedMetric(derived.metric_of(self.definition, chosen))
        return self._others[repr(chosen)]

    def conventions_in(self, options: Options) -> dict[str, Any]:
        found = {}
        for name, listed in self.definition.conventions.items():
            for value in options.option.get(name, ()):
                is_open = type(value) is float and all(type(each) is float for each in listed)
                if name in found or not (is_open or value in [*listed]):
                    choices = ", ".join(map(str, listed))
                    raise CannotRun(f"The convention {name} takes one value, of {choices}.")
                found[name] = value
        return found

    def reference(self, case: Case, as_given: bool = False) -> Observation:
        def ask() -> Observation:
            got = observe(lambda: self.spec.quick(case), Call((), {}))
            if got.raised and got.raised_a(CannotRun):
                raise CannotRun(got.raised.message)
            return self.read(got)

        observation: Observation = self._once(ask, "reference", case.digest)
        return observation

    def asks(self, demand: Demand, item: Item) -> Demand:
        return Demand.RIGHT_VALUE if demand is Demand.NO_WORSE else demand

    def variants(self, case: Case) -> Iterable[Case]:
        return (case.given(**each) for each in self.formulas.leeway(case))

    def excuse(self, differs: Differs) -> Outcome | None:
        case, got = differs.case, differs.got
        if differs.kind not in (WRONG_VALUE, REFUSES_VALID, OTHER_CONVENTION) or differs.expected:
            return None
        gives_nothing = bool(got.raised) or got.value.get(WHOLE, 0) is None
        for turn, right in enumerate(map(self.reference, chain([case], self.variants(case)))):
            if not right.value:
                raise NotApplicable  # a reading that is allowed leaves the value open
            number = right.value.get(WHOLE)
            if gives_nothing and isinstance(number, float) and number != number:
                return AGREES
            if turn and differs.bound and excess(got.value, right.value, differs.bound * 2) <= 1:
                return AGREES
        if gives_nothing and (not is_plain(case, self.metric) or self._may_refuse(case)):
            raise NotApplicable("the function refuses it")
        return None

    def _may_refuse(self, case: Case) -> bool:
        rule = self.definition.may_refuse
        return bool(rule and self.formulas.result(rule, case))

    def parameters(self) -> dict[str, bool]:
        return {}

    def argument_names(self, columns: Sequence[str]) -> list[str]:
        return []

    def traits(self, case: Case) -> Traits:
        return {}
