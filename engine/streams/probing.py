"""Find out by trying how a class merges, and whether its instances share their state."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import islice

from ...model.case import Case
from ...model.feeding import MERGES, Feeding
from ...model.observation import Observation
from ...model.value import Bound, excess
from ..adapt.adapter import Adapter
from ..adapt.signature import Prober
from .protocol import LIST
from .refusing import AlwaysRefuses, try_merges

Ask = Callable[[Adapter, Case], Observation]
ALIKE = Bound({}, share=1e-4)  # threads may add in another order each time


def probed(prober: Prober, adapter: Adapter) -> tuple[Adapter, bool]:
    """The adapter that merges as the class does, and whether the class leaks."""
    one, other, *_ = [*islice(prober.all_answered(adapter), 2), *[prober.sample] * 2]
    leaks = _leaks(adapter, prober.ask, prober.runner.restart, one, other)
    return _with_merging(adapter, prober.ask, one, other), leaks


def _with_merging(adapter: Adapter, ask: Ask, *cases: Case) -> Adapter:
    """A merge takes its shards in one of several ways, and works in place or returns the sum."""
    methods = adapter.methods
    if not methods or not methods.merge:
        return adapter
    halves, errors = [case.fed(Feeding((case.rows // 2,), MERGES[:1])) for case in cases], {}
    for way in methods.merge_ways:
        in_place = replace(adapter, methods=methods._replace(merge_ways=(way,)))
        returning = replace(
            adapter, methods=methods._replace(merge_ways=(way,), merge_returns=True)
        )
        own, returned = ask(in_place, halves[0]), ask(returning, halves[0])
        if returned.value and (methods.merge_is_static or not _is_alike(own, returned)):
            return returning
        if own.value:
            return in_place
        errors[way] = own.raised.message if own.raised else ""
    trying = replace(adapter, methods=methods._replace(probe=partial(try_merges, methods)))
    if all(ask(trying, case).raised_a(AlwaysRefuses) for case in halves):
        return replace(adapter, methods=methods._replace(merge="", refusing_merge=methods.merge))
    # It fails every way. The failure to show is the first that is not about our list.
    ways = sorted(errors, key=lambda way: way == LIST and "list" in errors[way])
    # A static merge has nowhere to put the sum but its result.
    failing = methods._replace(merge_ways=(ways[0],), merge_returns=methods.merge_is_static)
    return replace(adapter, methods=failing)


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
