"""Send requests to a process that serves them, and wait for several answers at once."""

import asyncio
import itertools
import os
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from .forks import BROKEN, Ending

GONE = Ending(None, BROKEN, "its process ended unexpectedly, perhaps for lack of memory")


class Channel:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._numbers = itertools.count()
        self._waiting: dict[int, asyncio.Future[Ending]] = {}
        self._sending = asyncio.Lock()

    async def ask(self, request: Any) -> Ending:
        loop, number = asyncio.get_running_loop(), next(self._numbers)
        self._waiting[number] = loop.create_future()
        answer = self._waiting[number]
        loop.add_reader(self._connection, self._receive)
        async with self._sending:
            with suppress(OSError):  # the reader finds out that it has ended
                # In a thread, since the other side may be sending a long answer just now.
                await asyncio.to_thread(self._connection.send, (number, request))
        return await answer

    def close(self) -> None:
        self._connection.close()

    def _receive(self) -> None:
        try:
            endings = dict([self._connection.recv()])
        except Exception:  # also an answer that cannot be read, for which we would wait for ever
            asyncio.get_running_loop().remove_reader(self._connection)
            endings = dict.fromkeys(self._waiting, GONE)
        for number, ending in endings.items():
            if not (answer := self._waiting.pop(number)).cancelled():
                answer.set_result(ending)


def cores() -> int:
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return count or 1
