"""Keep the function some calls ahead of the judges, so that both processes work at once.

What is called, and in which order, never depends on how fast either side is.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial

from ...model.case import LARGE, Case
from ...model.outcome import Demand
from ...properties.checks import Check, Item, cases_of
from ..process.caller import Caller
from ..trial import Key, Trial
from . import Finding, first_failure
from .values import first_opinion

# Efforts, in small calls. A batch and the lead grow with the inputs that have passed, so that
# little is wasted on a function that fails.
FIRST_BATCH, BATCH, LEAD = 8, 128, 800
CELLS_A_CALL = 2500  # take about as long as one small call


class Ahead:
    def __init__(self, trial: Trial, caller: Caller) -> None:
        self._trial, self._caller = trial, caller
        self._planned: dict[Check, deque[Case]] = {}
        self._effort = 0  # of all the calls that were begun
        self._effort_up_to: dict[Key, int] = {}  # the end of each call's batch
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
        """Each item, once the function has gone far enough past it."""
        to_come = sum(len(cases_of(item)) for item in items)
        for item in items:
            for case in cases_of(item):
                to_come -= 1
                if len(self._planned[check]) > to_come and self._trial.is_new(case):
                    self._begin_next(check)
                while self._is_close_behind(case) and any(self._planned.values()):
                    self._begin_next(check)
            yield item
            self._passed += 1

    def _is_close_behind(self, case: Case) -> bool:
        if case.key not in self._trial.begun:
            return False
        return self._effort - self._effort_up_to[case.key] <= min(self._passed, LEAD)

    def _begin_next(self, first: Check) -> None:
        if batch := {case.key: case for case in self._next_batch(first)}:
            calls = list(map(self._trial.adapter.call, batch.values()))
            self._trial.begun.update(zip(batch, self._caller.begin(calls), strict=True))
            self._effort += sum(map(_effort_of, batch.values()))
            self._effort_up_to |= dict.fromkeys(batch, self._effort)

    def _next_batch(self, first: Check) -> Iterator[Case]:
        room = whole = min(max(self._passed, FIRST_BATCH), BATCH)
        for check in (first, *self._planned):
            cases = self._planned[check]
            while cases:
                is_new = self._trial.is_new(cases[0])
                if is_new and _effort_of(cases[0]) > room and room < whole:
                    return
                case = cases.popleft()
                if is_new and self._is_judged(check, case):
                    self._answer_early(check, case)
                    room -= _effort_of(case)
                    yield case

    def _is_judged(self, check: Check, case: Case) -> bool:
        """An input with no bound is not, so the function must not meet it."""
        return check.demand is Demand.REFUSED or case.size > LARGE or self._trial.has_bound(case)

    def _answer_early(self, check: Check, case: Case) -> None:
        """Only for speed: the oracle still has the sums that it made for the bound."""
        if case.size <= LARGE and check.demand in (Demand.RIGHT_VALUE, Demand.NO_WORSE):
            first_opinion(self._trial, case)


def _effort_of(case: Case) -> int:
    return 1 + case.size // CELLS_A_CALL
