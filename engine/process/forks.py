"""Run tasks in forked processes, which inherit the inputs and answers already worked out."""

import gc
import mmap
import os
import pickle
import signal
import traceback
import warnings
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from multiprocessing.connection import Connection, Pipe
from typing import Any, NamedTuple, NoReturn

import psutil

from ...model.errors import CannotRun
from .supervisor import Lifeline, Limits, Stopped, Supervisor, finished

POLL_SECONDS = 0.1
MOST_WORKERS = 8
BROKEN = "broken"  # the task itself failed, or was ended from outside, which proves nothing
OWN_SIGNALS = (signal.SIGSEGV, signal.SIGABRT, signal.SIGBUS, signal.SIGFPE, signal.SIGILL)

Mark = Callable[[Any], None]  # tells the parent where the task is, in case it never returns
Task = Callable[[Mark], Any]


class Ending(NamedTuple):
    value: Any = None
    trouble: str = ""  # HANG, CRASH or BROKEN
    detail: str = ""
    mark: Any = None


def in_forks(tasks: Sequence[Task], limits: Limits, tick: Callable[[int], None]) -> list[Ending]:
    """The endings in the order of the tasks. `tick` is told how many are done."""
    endings: dict[int, Ending] = {}
    running: dict[Supervisor, tuple[int, _Marks]] = {}
    waiting = list(enumerate(tasks))[::-1]
    with closing(Lifeline()) as lifeline:
        gc.freeze()  # so that a fork's collections do not copy the pages that it shares
        try:
            while waiting or running:
                while waiting and len(running) < _workers():
                    (index, task), marks = waiting.pop(), _Marks()
                    running[_fork(partial(task, marks.write), lifeline, limits)] = index, marks
                tick(len(endings))
                for fork in finished(list(running), POLL_SECONDS):
                    ending = _ending(fork)
                    index, marks = running.pop(fork)
                    fork.end()
                    endings[index] = ending._replace(mark=marks.last())
        finally:
            gc.unfreeze()
            for fork in running:
                fork.end()
    return [endings[index] for index in range(len(tasks))]


def _workers() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_WORKERS)


class _Marks:
    """In shared memory, so that a mark wakes nobody."""

    def __init__(self) -> None:
        self._page = mmap.mmap(-1, mmap.PAGESIZE)
        self.write(None)

    def write(self, place: Any) -> None:
        pickled = pickle.dumps(place)
        self._page[: len(pickled)] = pickled

    def last(self) -> Any:
        return pickle.loads(self._page)


def _fork(task: Callable[[], Any], lifeline: Lifeline, limits: Limits) -> Supervisor:
    ours, theirs = Pipe(duplex=False)
    resident = psutil.Process().memory_info().rss
    with warnings.catch_warnings(action="ignore"):  # the other threads are libraries' idle ones
        pid = os.fork()
    if not pid:
        _work(task, theirs, lifeline)
    theirs.close()
    fork = Supervisor(pid, ours)
    fork.expect(limits, inherited=resident)
    return fork


def _ending(fork: Supervisor) -> Ending:
    try:
        ending: Ending = fork.collect()
    except Stopped as stopped:
        status = stopped.status or 0
        is_from_outside = status < 0 and -status not in OWN_SIGNALS
        # --timeout limits one call, and is not what a whole fork was held to.
        detail = stopped.detail.removesuffix(" (--timeout)")
        return Ending(None, BROKEN if is_from_outside else stopped.trouble, detail)
    return ending


def _work(task: Callable[[], Any], connection: Connection, lifeline: Lifeline) -> NoReturn:
    try:
        lifeline.join()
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
