"""What a check is: a function that yields inputs, and a demand on each."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from typing import NamedTuple

from ..model.case import Case
from ..model.errors import OutsideContract
from ..model.outcome import Demand
from ..model.value import Bound, Value
from .groups import GROUPS
from .scope import Scope


class Pair(NamedTuple):
    """Two inputs whose results obey: twin = factor * case + offset, give or take `slack`."""

    case: Case
    twin: Case
    factor: float = 1.0
    offset: float = 0.0
    slack: float = 0.0
    fields: str = ""  # a pattern for the paths of the parts that the law is about
    variant: str = ""  # of the law. A reference may obey some variants and not others


class Rule(NamedTuple):
    """An input whose result obeys a law by itself. The law's docstring explains a failure."""

    case: Case
    holds: Callable[[Value, Case, Bound], bool]


Item = Case | Pair | Rule
Cases = Iterator[Case]
Pairs = Iterator[Pair]
Rules = Iterator[Rule]
# It may raise NotApplicable, to say why it has no input for this function.
Generator = Callable[[Scope], Iterable[Item]]


def cases_of(item: Item) -> tuple[Case, ...]:
    if isinstance(item, Case):
        return (item,)
    return (item.case, item.twin) if isinstance(item, Pair) else (item.case,)


@dataclass(frozen=True)
class Check:
    id: str
    law: str
    cases: Generator
    demand: Demand
    strict: bool = False  # asked of the shipped kernels, and of others only on request

    @property
    def group(self) -> str:
        return self.id.partition(".")[0]

    def matches(self, pattern: str) -> bool:
        return pattern == self.group or fnmatchcase(self.id, pattern)

    def provided(self, condition: Callable[[Case], bool], words: str) -> "Check":
        """The same law, for a metric that obeys it only under a condition, which it then states."""

        def cases(scope: Scope) -> Iterator[Item]:
            return (item for item in self.cases(scope) if all(map(condition, cases_of(item))))

        return replace(self, law=f"{self.law.removesuffix('.')}, provided {words}.", cases=cases)


def _law_of(cases: Generator) -> str:
    return " ".join((inspect.getdoc(cases) or "").split())


class Checklist:
    """Checks by id. Each is a function named for its law, which its docstring states."""

    def __init__(self, *shared: Iterable[Check]) -> None:
        self._checks: dict[str, Check] = {}
        for checks in shared:
            self.extend(checks)

    def extend(self, checks: Iterable[Check]) -> None:
        for check in checks:
            if check.id in self._checks:
                raise ValueError(f"There are two checks called {check.id}.")
            self._checks[check.id] = check

    def add(
        self, group: str, demand: Demand, strict: bool = False
    ) -> Callable[[Generator], Generator]:
        def register(cases: Generator) -> Generator:
            self.extend([Check(f"{group}.{cases.__name__}", _law_of(cases), cases, demand, strict)])
            return cases

        return register

    def add_unusual(self, group: str) -> Callable[[Generator], Generator]:
        """For odd input that the reference takes. A function may refuse it, unless it is strict."""

        def register(cases: Generator) -> Generator:
            def of_a_drop_in(scope: Scope) -> Iterable[Item]:
                if not scope.setting.is_drop_in:
                    raise OutsideContract
                return cases(scope)

            name, law = f"{group}.{cases.__name__}", _law_of(cases)
            lenient = f"{law} Such input may be refused."
            self.extend([Check(name, lenient, of_a_drop_in, Demand.RIGHT_IF_ANSWERED)])
            self.extend([Check(f"{name}_answered", law, of_a_drop_in, Demand.RIGHT_VALUE, True)])
            return cases

        return register

    def only(self, *patterns: str) -> "Checklist":
        for pattern in patterns:
            if not any(check.matches(pattern) for check in self):
                raise ValueError(f"No check matches {pattern}.")
        return Checklist(check for check in self if any(map(check.matches, patterns)))

    def without(self, *patterns: str) -> "Checklist":
        dropped = self.only(*patterns)
        return Checklist(check for check in self if check.id not in dropped)

    def amended(self, check_id: str, change: Callable[[Check], Check]) -> "Checklist":
        """For a metric that obeys a shared law in another form."""
        return Checklist({**self._checks, check_id: change(self._checks[check_id])}.values())

    def __contains__(self, check_id: str) -> bool:
        return check_id in self._checks

    def __iter__(self) -> Iterator[Check]:
        return iter(sorted(self._checks.values(), key=lambda check: GROUPS.index(check.group)))
