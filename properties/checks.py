"""What a check is, and what a metric brings to the runner."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Any, NamedTuple

from ..engine.options import GROUPS
from ..model.case import Case
from ..oracles.oracle import Oracle

if TYPE_CHECKING:
    from ..engine.results import Failure
    from ..engine.trial import Trial
    from .scope import Scope


class Pair(NamedTuple):
    """Two inputs whose results obey: twin = factor * case + offset, give or take `slack`."""

    case: Case
    twin: Case
    factor: float = 1.0
    offset: float = 0.0
    slack: float = 0.0
    fields: str = ""  # of a report, a pattern for the fields that the law is about


Cases = Iterator[Case]
Pairs = Iterator[Pair]
Generator = Callable[["Scope"], Iterable[Case | Pair]]
Judge = Callable[["Trial", Any], "Failure | None"]


@dataclass(frozen=True)
class Check:
    id: str
    law: str
    cases: Generator
    judge: Judge
    strict: bool = False  # asked of the shipped kernels, and of others only on request

    @property
    def group(self) -> str:
        return self.id.partition(".")[0]

    def matches(self, pattern: str) -> bool:
        return pattern == self.group or fnmatchcase(self.id, pattern)


class Checklist:
    """The checks of a metric. Each is a function named for its law, which its docstring states."""

    def __init__(self, *shared: Iterable[Check]) -> None:
        self._checks = {check.id: check for checks in shared for check in checks}

    def add(
        self, group: str, judge: Judge, strict: bool = False
    ) -> Callable[[Generator], Generator]:
        def register(cases: Generator) -> Generator:
            law = " ".join((inspect.getdoc(cases) or "").split())
            check = Check(f"{group}.{cases.__name__}", law, cases, judge, strict)
            self._checks[check.id] = check
            return cases

        return register

    def without(self, *patterns: str) -> "Checklist":
        return Checklist(check for check in self if not any(map(check.matches, patterns)))

    def __iter__(self) -> Iterator[Check]:
        return iter(sorted(self._checks.values(), key=lambda check: GROUPS.index(check.group)))


class Fault(NamedTuple):
    """A known wrong formula, in each of the ways that it is written."""

    cause: str
    formulas: Sequence[Callable[[Case], Any]]


@dataclass(frozen=True)
class Metric:
    name: str
    oracle: Oracle
    checks: Checklist
    sample: Callable[["Scope", int], Case]  # an ordinary input with this many rows
    arguments: tuple[str, str]
    keywords: Sequence[str] = ()  # that a candidate may take
    fixed: Mapping[str, Any] = field(default_factory=dict)  # keywords that its name implies
    faults: Sequence[Fault] = ()
    binary: bool = False  # the truth holds labels
    takes_unjudged: bool = False  # a label may be NaN
    flattens: bool = True  # an ensemble stands for its flattened rows
    known_as: str = ""  # the metric whose rows of known_faults.jsonl it shares
