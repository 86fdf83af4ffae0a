"""An isolated function whose every call is followed line by line."""

from collections.abc import Sequence

from ...model.errors import CannotRun
from ...model.observation import Observation
from ..code.hiding import misses
from ..code.surroundings import CHILD, CHILD_OF_THE_IMPORT
from ..code.trail import WANTED, Fact, Lines, Named
from ..options import Options
from .isolation import Isolated
from .worker import Question, Source


class Traced(Isolated):
    """The `trail` of each of its observations is the lines that ran."""

    is_traced = True

    def __init__(
        self, source: Source, name: str, options: Options, preload: Sequence[str] = ()
    ) -> None:
        super().__init__(source, name, options, preload)
        self.facts: set[Fact] = set()
        self.missed: list[Observation] = []  # the calls that failed for want of a hidden module
        self._refusals: list[Observation] = []
        self._has_given_a_value = False
        self._paths: dict[Lines, Lines] = {}

    def named(self, name: str) -> Named:
        named: Named | None = self._about_the_code(Question("named", (name,)), otherwise=None)
        if not named:
            raise CannotRun(f"The process of {self._name} ended before it told which code ran.")
        facts = named.facts | self.facts
        if self._worker and self._worker.supervisor.tree.has_children():  # so it may be at work
            facts |= {(CHILD, *rest) for kind, *rest in facts if kind == CHILD_OF_THE_IMPORT}
        return named._replace(facts=facts)

    def all_facts(self) -> set[Fact]:
        self.facts |= self._about_the_code(Question("facts"), otherwise=set())
        return self.facts

    def lack_of(self, modules: Sequence[str]) -> str:
        """How it failed without these modules, if it cannot do without them."""
        failures = [got for got in self.missed if misses(got, modules)]
        if not self._has_given_a_value and any((WANTED, name) in self.facts for name in modules):
            failures += self._refusals
        return f"it raised {failures[0].raised}" if failures else ""

    def _received(self, got: Observation) -> Observation:
        if misses(got, self._options.without):
            self.missed.append(got)
        self._has_given_a_value |= not (got.raised or got.trouble)
        self._refusals = self._refusals or [got] * bool(got.raised)
        if not got.trail:
            return got
        lines, facts = got.trail
        self.facts |= facts
        return got._replace(trail=self._paths.setdefault(lines, lines))
