"""A process and its descendants, also those that have left its process group."""

import time
from contextlib import suppress

import psutil

CENSUS_SECONDS = 0.5  # finding the descendants means reading about every process on the machine


class Family:
    def __init__(self, pid: int) -> None:
        self.head = psutil.Process(pid)
        self._members, self._counted = [self.head], time.monotonic()

    def resident_bytes(self) -> int:
        if time.monotonic() - self._counted > CENSUS_SECONDS:
            self._census()
        total = 0
        for member in self._members:
            with suppress(psutil.Error):
                total += member.memory_info().rss
        return total

    def end(self) -> None:
        self._census()
        for member in self._members:
            with suppress(psutil.Error):
                member.kill()

    def _census(self) -> None:
        with suppress(psutil.Error):  # if the head is gone, those last seen may still be there
            self._members = [self.head, *self.head.children(recursive=True)]
        self._counted = time.monotonic()
