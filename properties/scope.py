"""What a law makes its inputs with: a seeded generator, a budget, samples, and its needs."""

import math
import zlib
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np
from hypothesis import strategies as st

from ..model.case import Case
from ..model.numbers import Numbers
from ..model.outcome import ALLOWED, FAIL, PASS, Demand
from .drawing import example_of
from .groups import BUDGETS
from .needs import NUMBERS, Need, Status, all_pass
from .setting import Setting

T = TypeVar("T")
Needs = dict[Need, None]  # in the order in which they arose


class Other(NamedTuple):
    """Another check of the same metric."""

    id: str
    demand: Demand
    strict: bool


class Source(Protocol):
    """The `Plan` that a law belongs to. Nothing in it calls a function."""

    setting: Setting
    known: dict[Need, Any]

    def sample(self, scope: "Scope", rows: int) -> Case: ...
    def ordinary(self, count: int, needs: Needs) -> list[Case]: ...
    def others(self, *patterns: str) -> list[Other]: ...
    def inputs_of(self, check_id: str, needs: Needs) -> list[Case]: ...


class Scope:
    """Each check has its own, so its inputs do not depend on which others run."""

    def __init__(self, plan: Source, name: str) -> None:
        self.plan, self.setting, self.name = plan, plan.setting, name
        self.random = np.random.RandomState(zlib.crc32(f"{self.setting.seed} {name}".encode()))
        self.needs: Needs = {}
        self.is_unpromised = False  # no keyword of the function says that it takes such input

    def need(self, need: Need) -> Any:
        """Declares it. Gives the answer, or what is assumed until that is known."""
        self.needs[need] = None
        return self.plan.known.get(need, need.assumed)

    def passes(self, pattern: str) -> bool:
        """Declares that what follows is only for a function that passes these checks."""
        return all_pass([self.need(Status(other.id)) for other in self.plan.others(pattern)])

    def fails(self, pattern: str) -> bool:
        """Whether it fails one of these checks, be that allowed or not."""
        return any(self.need(Status(o.id)) in (FAIL, ALLOWED) for o in self.plan.others(pattern))

    def passed(self, pattern: str, *demands: Demand) -> list[str]:
        """The ids of those among them that make these demands, and that it passes."""
        others = (other for other in self.plan.others(pattern) if other.demand in demands)
        # The reference takes what only a strict kernel refuses, so no variant of that is invalid.
        others = (each for each in others if not (each.strict and each.demand is Demand.REFUSED))
        return [other.id for other in others if self.need(Status(other.id)) == PASS]

    @property
    def numbers(self) -> Numbers:
        numbers: Numbers = self.need(NUMBERS)
        return numbers

    def seed(self) -> int:
        return int(self.random.randint(2**31))

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.random.randint(len(choices))]

    def times(self, count: int) -> range:
        return range(math.ceil(count * BUDGETS[self.setting.budget]))

    def some(self, items: Sequence[T]) -> Sequence[T]:
        """All of a fixed list, or an even share of it under the quick budget."""
        return items[:: math.ceil(1 / BUDGETS[self.setting.budget])]

    def sample(self, rows: int) -> Case:
        """An ordinary input with this many rows."""
        return self.with_options(self.plan.sample(self, rows))

    def with_options(self, case: Case) -> Case:
        """Sets those that every ordinary input sets."""
        for option in (option for option in self.setting.options if option.everywhere):
            values = [*option.values, *(option.more_values if case.rows < 1000 else ())]
            if choices := self.setting.choices(option, values):
                case = option.set(case, self.pick(choices))
            elif steps := option.prepares(option.default):
                case = case.then(*steps)
        return case

    def ordinary(self, count: int) -> list[Case]:
        """Small valid inputs that checks share, so that each is drawn and answered once."""
        return self.plan.ordinary(len(self.times(count)), self.needs)

    def judged_by(self, *demands: Demand, among: Sequence[str] = ("*",)) -> Iterator[Case]:
        """The inputs of other checks, for a law that holds on all of them."""
        for other in self.plan.others(*among):
            if other.demand in demands:
                yield from self.plan.inputs_of(other.id, self.needs)

    def drawn(self, strategy: st.SearchStrategy[T], count: int) -> list[T]:
        return [self.draw(strategy) for _ in self.times(count)]

    def draw(self, strategy: st.SearchStrategy[T]) -> T:
        return example_of(strategy, self.random)
