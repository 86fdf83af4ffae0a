"""A process and its descendants, also those that have left its process group."""

import time
from collections.abc import Callable
from contextlib import suppress

import psutil

CENSUS_SECONDS = 0.5  # finding the descendants means reading about every process on the machine


class ProcessTree:
    def __init__(self, pid: int) -> None:
        self._head = psutil.Process(pid)
        self._members, self._counted = [self._head], time.monotonic()
        self._before: dict[int, int] = {}

    def mark_memory(self, of_head: int | None = None) -> None:
        """Growth counts from now on. A fork's own figure is not yet what it inherits."""
        self._before = {self._head.pid: of_head} if of_head else self._each(_resident)

    def has_grown_by(self, limit: float) -> bool:
        resident, before = self._each(_resident), self._before
        if sum(size - before.get(pid, 0) for pid, size in resident.items()) <= limit:
            return False
        growth = sum(size - before[pid] for pid, size in resident.items() if pid in before)
        if resident.keys() <= before.keys():
            return True
        # A new fork's resident pages are mostly its parent's. Finding out is slow, so it comes
        # last. The first figure misses pages that new processes share only with each other.
        private = self._each(lambda p: 0 if p.pid in before else _private(p))
        shares = self._each(lambda p: getattr(p.memory_full_info(), "pss", 0))
        in_all = sum(shares.values()) - sum(before.values())
        return max(growth + sum(private.values()), in_all) > limit

    def has_children(self) -> bool:
        self.count()
        return len(self._members) > 1

    def end(self) -> None:
        self.count()
        for member in self._members:
            with suppress(psutil.Error):
                member.kill()

    def count(self) -> None:
        with suppress(psutil.Error):  # if the head is gone, those last seen may still be there
            self._members = [self._head, *self._head.children(recursive=True)]
        self._counted = time.monotonic()

    def _each(self, measure: Callable[[psutil.Process], int]) -> dict[int, int]:
        if time.monotonic() - self._counted > CENSUS_SECONDS:
            self.count()
        sizes = {}
        for member in self._members:
            with suppress(psutil.Error):
                sizes[member.pid] = measure(member)
        return sizes


def _private(process: psutil.Process) -> int:
    try:
        return int(process.memory_full_info().uss)
    except psutil.AccessDenied:  # as on macOS. Counting shared pages is better than counting none
        return _resident(process)


def _resident(process: psutil.Process) -> int:
    return int(process.memory_info().rss)
