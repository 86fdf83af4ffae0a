"""What a check is: a function that yields inputs, and a demand on each."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import NamedTuple

from ..model.case import Case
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
            law = " ".join((inspect.getdoc(cases) or "").split())
            self.extend([Check(f"{group}.{cases.__name__}", law, cases, demand, strict)])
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

    def __contains__(self, check_id: str) -> bool:
        return check_id in self._checks

    def __iter__(self) -> Iterator[Check]:
        return iter(sorted(self._checks.values(), key=lambda check: GROUPS.index(check.group)))
