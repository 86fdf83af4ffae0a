"""Run tasks in forked processes, which inherit the inputs and answers already worked out."""

import gc
import mmap
import os
import pickle
import signal
import subprocess
import time
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing.connection import Connection, Pipe, wait
from typing import Any, NamedTuple, NoReturn

import psutil

from ...model.errors import CannotRun
from ...model.observation import CRASH, HANG
from .family import Family
from .isolation import LIFELINE, MEGABYTE, ending

POLL_SECONDS = 0.1
MOST_WORKERS = 8
BROKEN = "broken"  # the task itself failed, or was ended from outside, which proves nothing
OWN_SIGNALS = (signal.SIGSEGV, signal.SIGABRT, signal.SIGBUS, signal.SIGFPE, signal.SIGILL)

Mark = Callable[[Any], None]  # tells the parent where the task is, in case it never returns
Task = Callable[[Mark], Any]


class Limits(NamedTuple):
    seconds: float
    megabytes: float


class Ending(NamedTuple):
    value: Any = None
    trouble: str = ""  # HANG, CRASH or BROKEN
    detail: str = ""
    mark: Any = None


def in_forks(tasks: Sequence[Task], limits: Limits, tick: Callable[[int], None]) -> list[Ending]:
    """The endings in the order of the tasks. `tick` is told how many are done."""
    endings: dict[int, Ending] = {}
    running: dict[int, _Fork] = {}
    waiting = list(enumerate(tasks))[::-1]
    with _guard() as guard:
        try:
            while waiting or running:
                while waiting and len(running) < _workers():
                    index, task = waiting.pop()
                    running[index] = _Fork(task, guard, limits)
                tick(len(endings))
                wait([fork.connection for fork in running.values()], POLL_SECONDS)
                for index, fork in list(running.items()):
                    if ended := fork.look():
                        running.pop(index).end()
                        endings[index] = ended._replace(mark=pickle.loads(fork.marked))
        finally:
            for fork in running.values():
                fork.end()
    return [endings[index] for index in range(len(tasks))]


def _workers() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_WORKERS)


@contextmanager
def _guard() -> Iterator["subprocess.Popen[bytes]"]:
    gc.freeze()  # so that a fork's collections do not copy the pages that it shares
    try:
        with subprocess.Popen(LIFELINE, stdin=subprocess.PIPE, process_group=0) as guard:
            yield guard
    finally:
        gc.unfreeze()


class _Fork:
    def __init__(self, task: Task, guard: "subprocess.Popen[bytes]", limits: Limits) -> None:
        self.connection, theirs = Pipe(duplex=False)
        self.limits = limits
        self.marked = mmap.mmap(-1, mmap.PAGESIZE)  # shared, so that a mark wakes nobody
        self._mark(None)
        self.resident = psutil.Process().memory_info().rss
        self.started = self.looked = time.monotonic()
        with warnings.catch_warnings(action="ignore"):  # the other threads are libraries' idle ones
            self.pid = os.fork()
        if not self.pid:
            _work(partial(task, self._mark), theirs, guard)
        theirs.close()
        self.family = Family(self.pid)

    def look(self) -> Ending | None:
        if self.connection.poll():
            try:
                ended: Ending = self.connection.recv()
            except (EOFError, OSError):
                return self._died()
            return ended
        if (now := time.monotonic()) - self.looked < POLL_SECONDS:
            return None
        self.looked = now
        if self.family.resident_bytes() - self.resident > self.limits.megabytes * MEGABYTE:
            return Ending(None, CRASH, f"took more than {self.limits.megabytes:g} MB")
        if now - self.started > self.limits.seconds:
            return Ending(None, HANG, f"took more than {self.limits.seconds:.0f} s")
        return None

    def end(self) -> None:
        self.family.end()
        self.connection.close()
        with suppress(ChildProcessError):
            os.waitpid(self.pid, 0)

    def _mark(self, place: Any) -> None:
        pickled = pickle.dumps(place)
        self.marked[: len(pickled)] = pickled

    def _died(self) -> Ending:
        status = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        trouble = CRASH if status >= 0 or -status in OWN_SIGNALS else BROKEN
        return Ending(None, trouble, ending(status))


def _work(
    task: Callable[[], Any], connection: Connection, guard: "subprocess.Popen[bytes]"
) -> NoReturn:
    try:
        os.setpgid(0, guard.pid)
        assert guard.stdin
        guard.stdin.close()
        nowhere = os.open(os.devnull, os.O_RDWR)
        for descriptor in (0, 1, 2):
            os.dup2(nowhere, descriptor)
        connection.send(Ending(task()))
    except CannotRun as error:
        connection.send(Ending(None, BROKEN, str(error)))
    except BaseException:
        connection.send(Ending(None, BROKEN, traceback.format_exc().splitlines()[-1]))
    finally:
        os._exit(0)
