"""The answers of a user's definition: in fractions on small input, and in floats on large."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from ...model.case import Case
from ...model.errors import CannotRun
from ...model.observation import Observation
from ...model.outcome import WRONG_VALUE, Demand
from ...model.value import WHOLE, Value
from ...properties.checks import Check, Item, cases_of
from ...properties.defined import keywords
from ...properties.metric import Metric
from ...properties.own_laws import declared_laws
from ..adapt.array_kinds import plain_copy
from ..adapt.result_types import Traits
from ..observe import Call, observe
from ..options import Options
from . import neighbours
from .reference_function import ReferenceFunction
from .tolerance import apart

EXACT_FIRST, EXACT_AT_MOST = 40, 400  # cells. Products of many fractions grow very long


class DefinedMetric(ReferenceFunction):
    """It runs in our own process. No program calls it, so only its values bind a function."""

    mismatch = WRONG_VALUE
    remedy = "Mend it, or the kinds of its columns."

    def __init__(self, metric: Metric, options: Options) -> None:
        assert metric.definition
        super().__init__(metric, options, "the definition")
        self._definition, formula = metric.definition, metric.definition.formula
        self.names = [f"{formula.__module__}:{getattr(formula, '__qualname__', '')}"]
        try:
            self._refuse_useless()
        except CannotRun as error:
            raise CannotRun(f"In {metric.name}, {error}") from None

    def ask(self, case: Case) -> Observation:
        if case.size <= EXACT_FIRST:
            got = self._called(case, is_exact=True)
            if got.value or got.raised_a(ZeroDivisionError):
                return got
        return self._called(case, is_exact=False)

    def exact(self, case: Case) -> Value | None:
        try:
            result = self._formula(case, is_exact=True) if case.size <= EXACT_AT_MOST else None
        except Exception:  # it does not run on fractions
            return None
        return {WHOLE: result} if isinstance(result, Fraction) else None

    def second_opinion(self, case: Case) -> Value:
        """In floats, a value may fall on the other side of an edge. Far from 1 they may cancel."""
        if case.size > EXACT_FIRST:
            return self._called(case, is_exact=True).value if case.size <= EXACT_AT_MOST else {}
        return self._called(case, is_exact=False).value if self._is_usual(case) else {}

    def is_valid(self, case: Case) -> bool:
        """A formula that loses its digits on a few such rows says nothing of very many."""
        if case.size <= EXACT_AT_MOST or self._is_usual(case):
            return super().is_valid(case)
        few = case.take(slice(max(2, EXACT_FIRST * case.rows // case.size)))
        exact, rounded = (self._called(few, is_exact).value for is_exact in (True, False))
        bound = self.tolerance.plain(few.size, self.floats(few))
        return super().is_valid(case) and not (exact and apart(rounded, exact, bound) > 1)

    def kept(self, check: Check, items: Sequence[Item]) -> list[Item]:
        if check.id in declared_laws(self._definition) and not self.laws.hold(check, items):
            broken = self.laws.broken.get(check.id)
            on = f" on {keywords(self._definition, cases_of(broken)[0])}" if broken else ""
            raise CannotRun(f"The definition of {self.metric.name} breaks its law {check.id}{on}.")
        return super().kept(check, items)

    def asks(self, demand: Demand, item: Item) -> Demand:
        is_a_container = isinstance(item, Case) and item.delivery.form
        if is_a_container and demand in (Demand.RIGHT_VALUE, Demand.NO_WORSE):
            return Demand.RIGHT_IF_ANSWERED
        return super().asks(demand, item)

    def parameters(self) -> dict[str, bool]:
        return dict.fromkeys(self._definition.options, True)

    def argument_names(self, columns: Sequence[str]) -> list[str]:
        return []

    def traits(self, case: Case) -> Traits:
        return {}

    def notes(self) -> Iterator[str]:
        yield f"Results were compared within {self.tolerance}; on narrower floats, more widely."
        yield from self._note_on_one_result()

    def _is_usual(self, case: Case) -> bool:
        return neighbours.is_of_usual_size(plain_copy(case, self.metric), self.metric.domain.labels)

    def _called(self, case: Case, is_exact: bool) -> Observation:
        call = Call((), {}, reads_all=True)
        return self.read(observe(lambda: self._formula(case, is_exact), call))

    def _formula(self, case: Case, is_exact: bool) -> Any:
        given = keywords(self._definition, plain_copy(case, self.metric))
        for name in case.arrays:
            given[name] = _copied(given[name], is_exact)
        return self._definition.formula(**given)


def _copied(value: Any, is_exact: bool) -> Any:
    if isinstance(value, list | set):
        is_flat = not is_exact and not any(isinstance(each, list | set) for each in [*value][:1])
        return type(value)(value if is_flat else (_copied(each, is_exact) for each in value))
    return Fraction(value) if is_exact and type(value) is float else value
