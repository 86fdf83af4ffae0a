"""Serve each request in a fork, which inherits the inputs and answers already worked out."""

import faulthandler
import gc
import math
import mmap
import os
import pickle
import signal
import traceback
import warnings
from collections.abc import Callable
from contextlib import closing
from functools import partial
from multiprocessing.connection import Connection, Pipe
from typing import Any, NamedTuple, NoReturn

import psutil

from ...model.errors import CannotRun
from ...model.observation import HANG
from .supervisor import Lifeline, Limits, Stopped, Supervisor, finished

POLL_SECONDS = 0.1
BROKEN = "broken"  # the task itself failed, or was ended from outside, which proves nothing
OWN_SIGNALS = (signal.SIGSEGV, signal.SIGABRT, signal.SIGBUS, signal.SIGFPE, signal.SIGILL)

Mark = Callable[[Any], None]  # tells the parent where the task is, in case it never returns
Handler = Callable[[Any, Mark], Any]


class Ending(NamedTuple):
    value: Any = None
    trouble: str = ""  # HANG, CRASH or BROKEN
    detail: str = ""
    mark: Any = None
    fault: str = ""  # the traceback, if the fault is ours


def forked(work: Callable[[], object]) -> int:
    """The id of a process that does this work, in silence, and then ends."""
    with warnings.catch_warnings(action="ignore"):  # the other threads are libraries' idle ones
        pid = os.fork()
    if not pid:
        _work(work)
    return pid


def ending_of(work: Callable[[], Any]) -> Ending:
    try:
        return Ending(work())
    except (CannotRun, OSError) as error:
        return Ending(None, BROKEN, str(error))
    except BaseException:
        fault = traceback.format_exc()
        return Ending(None, BROKEN, fault.splitlines()[-1], fault=fault)


def end_after(seconds: float) -> None:
    """By the clock, and whatever the code is waiting for, so it also ends a deadlock. 0 cancels."""
    signal.setitimer(signal.ITIMER_REAL, seconds)


def serve(connection: Connection, handle: Handler, megabytes: float) -> None:
    """Answers each numbered request with its number and its `Ending`, until the pipe closes."""
    running: dict[Supervisor, tuple[int, _Marks]] = {}
    limits = Limits(math.inf, megabytes)
    gc.freeze()  # so that a fork's collections do not copy the pages that it shares
    with closing(Lifeline()) as lifeline:
        while True:
            while not running or connection.poll():
                (number, request), marks = connection.recv(), _Marks()
                task = partial(handle, request, marks.write)
                running[_fork(task, lifeline, limits, connection)] = number, marks
            for fork in finished(list(running), POLL_SECONDS, also=connection):
                number, marks = running.pop(fork)
                ending = _ending(fork)
                connection.send((number, ending._replace(mark=marks.last())))
                fork.end()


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


def _fork(
    task: Callable[[], Any], lifeline: Lifeline, limits: Limits, requests: Connection
) -> Supervisor:
    ours, theirs = Pipe(duplex=False)
    resident = psutil.Process().memory_info().rss

    def answer() -> None:
        requests.close()
        lifeline.join()
        theirs.send(ending_of(task))

    fork = Supervisor(forked(answer), ours)
    theirs.close()
    fork.expect(limits, inherited=resident)
    return fork


def _ending(fork: Supervisor) -> Ending:
    try:
        ending: Ending = fork.collect()
    except Stopped as stopped:
        status = stopped.status or 0
        if status == -signal.SIGALRM:
            return Ending(None, HANG, "gave no answer in time")
        is_from_outside = status < 0 and -status not in OWN_SIGNALS
        return Ending(None, BROKEN if is_from_outside else stopped.trouble, stopped.detail)
    return ending


def _work(work: Callable[[], object]) -> NoReturn:
    try:
        nowhere = os.open(os.devnull, os.O_RDWR)
        for descriptor in (0, 1, 2):
            os.dup2(nowhere, descriptor)
        os.close(nowhere)
        faulthandler.disable()
        for number in (signal.SIGALRM, signal.SIGTERM):
            signal.signal(number, signal.SIG_DFL)
        work()
    finally:
        os._exit(0)
