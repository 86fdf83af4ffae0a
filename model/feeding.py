"""How the rows of one input are fed to a streaming class: a program of calls on its instances."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

# What happens beside the updates.
TWICE, MIDWAY = "computed twice", "computed midway"
BEFORE_MERGE = "computed before a merge"
RESET, BESIDE, REFILLED = "after a reset", "beside another", "refilled"
PARTLY_WEIGHTED = "with no weights where all are 1"
MERGES = ("merged", "merged backwards", "merged in pairs", "merged into a new one", "merged midway")
# `fed` in engine/reproducer/streams.py acts on these words.
NEW, UPDATE, REFILL, COMPUTE, CLEAR, MERGE = "new", "update", "refill", "compute", "reset", "merge"
LAST = (-1, 0)  # the batch that must not count


class Action(NamedTuple):
    what: str
    on: int  # an instance, which is made when it is first named
    given: tuple[int, ...] = ()  # the start and stop of some batches, or the shards of a merge
    may_refuse: bool = False  # and then adds no rows
    times: int = 1


class Feeding(NamedTuple):
    """With RESET or BESIDE, the delivery's `before` holds the rows that must not count.

    With a `program`, it holds all the batches, and the input is what the last instance was fed.
    """

    cuts: tuple[int, ...] = ()  # the rows at which the later batches begin
    twists: tuple[str, ...] = ()
    program: tuple[Action, ...] = ()

    def spans(self, rows: int) -> list[slice]:
        edges = [0, *(cut for cut in self.cuts if 0 < cut < rows), rows]
        return list(map(slice, edges, edges[1:]))

    @property
    def merge(self) -> str:
        return next((twist for twist in self.twists if twist in MERGES), "")

    @property
    def needs_other_rows(self) -> bool:
        return bool(self.program or {RESET, BESIDE} & {*self.twists})

    def batches(self, rows: int, other_rows: int) -> list[tuple[bool, slice]]:
        """Each with whether it is of the other rows. The last is empty, or must not count."""
        if self.program:
            return [(True, span) for span in (*self.spans(other_rows), slice(0, 0))]
        return [*((False, span) for span in self.spans(rows)), (True, slice(0, other_rows))]

    def actions(self, rows: int) -> list[Action]:
        """The last one gives the result."""
        return list(self.program or self._of_twists(len(self.spans(rows))))

    def _of_twists(self, count: int) -> Iterator[Action]:
        twists, whole, neighbour = self.twists, 0, -1
        yield Action(NEW, whole)
        if RESET in twists:
            yield from (Action(UPDATE, 0, LAST), Action(COMPUTE, 0, (), True), Action(CLEAR, 0))
        yield from [Action(UPDATE, neighbour, LAST)] * (BESIDE in twists)
        if self.merge == MERGES[3]:
            yield from (each for at in range(count) for each in self._fed(at + 1, at, at + 1))
            yield from self._merged(whole, *range(1, count + 1))
        elif count > 1 and self.merge:
            shards = list(range(max(2, count - 1) if self.merge == MERGES[4] else count))
            later = len(shards)
            yield from (each for at in shards for each in self._fed(at, at, at + 1))
            while self.merge == MERGES[2] and len(shards) > 2:
                for pair in zip(shards[::2], shards[1::2], strict=False):
                    yield from self._merged(*pair)
                shards = shards[::2]
            whole, *others = shards[:: -1 if self.merge == MERGES[1] else 1]
            yield from (*self._merged(whole, *others), *self._fed(whole, later, count))
        else:
            yield from self._fed(whole, 0, count)
        yield from [Action(UPDATE, neighbour, LAST), Action(NEW, -2)] * (BESIDE in twists)
        yield from [Action(COMPUTE, whole)] * (1 + (TWICE in twists))

    def _fed(self, on: int, start: int, stop: int) -> Iterator[Action]:
        what = REFILL if REFILLED in self.twists else UPDATE
        if MIDWAY not in self.twists:
            yield from [Action(what, on, (start, stop))] * (start < stop)
        for at in range(start, stop) if MIDWAY in self.twists else ():
            yield from [Action(COMPUTE, on, (), True)] * (at > start)
            yield Action(what, on, (at, at + 1))

    def _merged(self, on: int, *shards: int) -> Iterator[Action]:
        yield from [Action(COMPUTE, on, (), True)] * (BEFORE_MERGE in self.twists)
        yield Action(MERGE, on, shards)


def held_after(program: Sequence[Action]) -> defaultdict[int, list[int]]:
    """The batches that each instance has been fed."""
    held: defaultdict[int, list[int]] = defaultdict(list)
    for what, on, given, may_refuse, times in program:
        if what == CLEAR:
            held[on] = []
        elif what == UPDATE and not may_refuse:
            held[on] += [*range(*given)] * times
        elif what == MERGE:
            held[on] += [batch for shard in given for batch in held[shard]]
    return held
