"""Find out by trying how a class merges, and whether its instances share their state."""

from collections.abc import Callable
from dataclasses import replace
from itertools import islice

from ...model.case import Case
from ...model.feeding import MERGES, Feeding
from ...model.observation import Observation
from ...model.value import Bound, excess
from ..adapter import Adapter
from ..signature import Interview

Ask = Callable[[Adapter, Case], Observation]
ALIKE = Bound({}, share=1e-4)  # threads may add in another order each time


def probed(interview: Interview, adapter: Adapter) -> tuple[Adapter, bool]:
    """The adapter that merges as the class does, and whether the class leaks."""
    one, other, *_ = [*islice(interview.all_answered(adapter), 2), *[interview.sample] * 2]
    leaks = _leaks(adapter, interview.ask, interview.caller.restart, one, other)
    return _with_merging(adapter, interview.ask, one), leaks


def _with_merging(adapter: Adapter, ask: Ask, case: Case) -> Adapter:
    """A merge takes a list of shards or a single one, and works in place or returns the sum."""
    methods = adapter.methods
    if not methods or not methods.merge:
        return adapter
    halves, refusals = case.fed(Feeding((case.rows // 2,), MERGES[:1])), []
    for merges_a_list in (True, False):
        in_place = methods._replace(merges_a_list=merges_a_list)
        returning = in_place._replace(merge_returns=True)
        own, returned = (ask(replace(adapter, methods=m), halves) for m in (in_place, returning))
        if returned.value and not _is_alike(own, returned):
            return replace(adapter, methods=returning)
        if own.value:
            return replace(adapter, methods=in_place)
        refusals.append(own)
    if any(got.raised_a(NotImplementedError) for got in refusals):
        return replace(adapter, methods=methods._replace(merge=""))
    # It fails either way. The failure to show is the one that is not about our argument.
    said = refusals[0].raised.message if refusals[0].raised else ""
    return replace(adapter, methods=methods._replace(merges_a_list="list" not in said))


def _leaks(adapter: Adapter, ask: Ask, restart: Callable[[], bool], one: Case, other: Case) -> bool:
    """Whether a new instance starts with what earlier ones were fed."""
    first, _, again = (ask(adapter, case) for case in (one, other, one))
    if _is_alike(first, again):
        return False
    if not restart():
        return True
    first = ask(adapter, one)
    restart()
    return _is_alike(first, ask(adapter, one))  # otherwise it is random


def _is_alike(one: Observation, other: Observation) -> bool:
    return excess(one.value, other.value, ALIKE) <= 1
