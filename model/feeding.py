"""How the rows of one input are fed to a streaming class."""

from typing import NamedTuple

# What happens beside the updates. `fed` in engine/reproducer/streams.py acts on these words.
TWICE, MIDWAY = "computed twice", "computed midway"
BEFORE_MERGE = "computed before a merge"
RESET, BESIDE, REFILLED = "after a reset", "beside another", "refilled"
MERGES = ("merged", "merged backwards", "merged in pairs", "merged into a new one", "merged midway")


class Feeding(NamedTuple):
    """With RESET or BESIDE, the delivery's `before` holds the rows that must not count."""

    cuts: tuple[int, ...] = ()  # the rows at which the later batches begin
    twists: tuple[str, ...] = ()

    def spans(self, rows: int) -> list[slice]:
        edges = [0, *(cut for cut in self.cuts if 0 < cut < rows), rows]
        return list(map(slice, edges, edges[1:]))

    @property
    def merge(self) -> str:
        return next((twist for twist in self.twists if twist in MERGES), "")
