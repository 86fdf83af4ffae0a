"""One candidate against one suite. Each input is tried once, however many checks look at it."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ..model.case import Case
from ..model.observation import CUT_SHORT, Observation
from ..oracles.bounds import FLOAT32, FLOAT64, FloatType, float_type
from ..properties.checks import Judge, Pair
from .results import ErrorSample, Failure
from .suite import Item, Suite

Candidate = Callable[[Case], Observation]
LARGEST_ORDINARY = 5000


class NotJudged(Exception):
    """The law says nothing about this input, so it does not count as an example."""


class _Trouble(Exception):
    """The candidate hung or crashed, which fails any check."""


class Trial:
    def __init__(self, suite: Suite, candidate: Candidate) -> None:
        self.suite, self.candidate = suite, candidate
        self.answers, self.strict = suite.answers, suite.options.strict
        self.observed: dict[tuple[object, ...], Observation] = {}
        self.sizes: dict[tuple[object, ...], int] = {}
        self.samples: dict[bytes, ErrorSample] = {}
        self.abandoned: set[tuple[object, ...]] = set()

    def first_failure(self, judge: Judge, items: Sequence[Item]) -> tuple[int, Failure | None]:
        """How many inputs were judged, and the first that failed."""
        examples = 0
        for index, item in enumerate(items):
            try:
                failure = judge(self, item)
            except NotJudged:
                continue
            except _Trouble as trouble:
                case, got = trouble.args
                if got.trouble == CUT_SHORT:
                    self._abandon(items[index:], troubled=True)
                    break
                failure = Failure(got.trouble, case, got, "finishes")
            examples += 1
            if failure:
                self._abandon(items[index:], troubled=bool(failure.got.trouble))
                return examples, failure
        return examples, None

    def observe(self, case: Case) -> Observation:
        if case.key not in self.observed:
            got = self.candidate(case)
            self.observed[case.key] = got._replace(value=self.view(got.value))
            self.sizes[case.key] = case.size
        got = self.observed[case.key]
        if got.trouble:
            raise _Trouble(case, got)
        return got

    def observe_again(self, case: Case) -> Observation:
        """For a law about other checks' inputs, which need not sit through their hangs again."""
        if case.key in self.abandoned:
            raise NotJudged
        return self.observe(case)

    def view(self, value: Any) -> Any:
        view = self.answers.oracle.view
        return view(value, self.strict) if view else value

    def floats(self, case: Case) -> FloatType:
        given = FLOAT64 if self.strict else float_type(case)
        return FLOAT32 if self.suite.options.float32 and given.bits > FLOAT32.bits else given

    def bound(self, case: Case) -> Any:
        bound = self.answers.bound(case, self.floats(case))
        if bound is None or self.answers.fragile(case, self.floats(case), self.strict):
            raise NotJudged
        return bound

    def _abandon(self, items: Iterable[Item], troubled: bool) -> None:
        cases = (item.twin if isinstance(item, Pair) else item for item in items)
        self.abandoned.update(c.key for c in cases if troubled or c.size > LARGEST_ORDINARY)
