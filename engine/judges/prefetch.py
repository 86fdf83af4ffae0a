"""Keep the function one batch of calls ahead of the judges, so that both processes work at once.

What is called, and in which order, never depends on how fast either side is.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial

from ...model.case import LARGE, Case
from ...model.outcome import Demand
from ...properties.checks import Check, Item, cases_of
from ..adapt.trial import Key, Trial
from ..process.runner import Runner
from . import Finding, first_failure
from .by_definition import first_opinion

# In small calls. A batch grows with the inputs that have passed, so that little is wasted on a
# function that fails.
FIRST_BATCH, BATCH = 8, 128
CELLS_A_CALL = 2500  # take about as long as one small call


class Prefetcher:
    def __init__(self, trial: Trial, runner: Runner) -> None:
        self._trial, self._runner = trial, runner
        self._planned: dict[Check, deque[Case]] = {}
        self._latest: set[Key] = set()  # the batch that the function is working on
        self._passed = 0

    def plan(self, check: Check, items: Sequence[Item]) -> None:
        if check not in self._planned:
            self._planned[check] = deque(case for item in items for case in cases_of(item))

    def first_failure(self, check: Check, items: Sequence[Item]) -> Finding:
        self.plan(check, items)
        paced = partial(self._paced, check)
        finding = first_failure(self._trial, check.demand, items, past_refusals=True, paced=paced)
        del self._planned[check]
        if finding.differs:
            self._passed = 0
        return finding

    def _paced(self, check: Check, items: Sequence[Item]) -> Iterator[Item]:
        """Each item, once the function has gone on to the batch after the item's own."""
        for item in items:
            for case in cases_of(item):
                if self._is_wanted(check, case):
                    self._begin_next(check)
                if case.key in self._latest:
                    self._begin_next(check)
            yield item
            self._passed += 1

    def _begin_next(self, first: Check) -> None:
        if batch := {case.key: case for case in self._next_batch(first)}:
            calls = list(map(self._trial.adapter.call, batch.values()))
            self._trial.begun.update(zip(batch, self._runner.begin(calls), strict=True))
            self._latest = set(batch)

    def _next_batch(self, first: Check) -> Iterator[Case]:
        room = whole = min(max(self._passed, FIRST_BATCH), BATCH)
        for check in (first, *self._planned):
            cases = self._planned[check]
            while cases:
                if self._is_wanted(check, cases[0]):
                    effort = 1 + cases[0].size // CELLS_A_CALL
                    if effort > room and room < whole:
                        return
                    room -= effort
                    yield cases[0]
                cases.popleft()

    def _is_wanted(self, check: Check, case: Case) -> bool:
        """An input with no bound is not judged, so the function must not meet it."""
        if not self._trial.is_new(case):
            return False
        if check.demand is Demand.REFUSED or case.size > LARGE:
            return True
        has_bound = self._trial.has_bound(case)
        if has_bound and check.demand in (Demand.RIGHT_VALUE, Demand.NO_WORSE):
            first_opinion(self._trial, case)  # now, while the oracle still has the bound's sums
        return has_bound
