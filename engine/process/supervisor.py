"""Hold a child process to limits on time, memory and output, and leave nothing of it behind."""

import math
import os
import select
import signal
import subprocess
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

from ...model.observation import CRASH, HANG
from .process_tree import ProcessTree

MEGABYTE = 2**20
POLL_SECONDS = 0.02
LAST_SECONDS = 1.0  # for a process that has closed its pipe to end


class Limits(NamedTuple):
    seconds: float
    memory: float  # megabytes that it may add
    output: float = math.inf  # megabytes that it may print


class Stopped(Exception):
    """The process passed a limit, or ended without an answer."""

    def __init__(self, trouble: str, detail: str, status: int | None = None) -> None:
        super().__init__(detail)
        self.trouble, self.detail, self.status = trouble, detail, status


class OutOfMemory(Stopped):
    pass


class Lifeline:
    """A process group that ends when we do, even by SIGKILL, since its shell's pipe then closes."""

    def __init__(self) -> None:
        command = ["/bin/sh", "-c", "read _; kill -9 0"]
        self._shell = subprocess.Popen(command, stdin=subprocess.PIPE, process_group=0)
        self.group = self._shell.pid

    def join(self) -> None:
        """For a fork, whose copy of the pipe would keep it open."""
        os.setpgid(0, self.group)
        assert self._shell.stdin
        self._shell.stdin.close()

    def close(self) -> None:
        with self._shell, suppress(ProcessLookupError, PermissionError):
            os.killpg(self.group, signal.SIGKILL)


class Supervisor:
    """Of one child, which answers on `connection` and prints to the descriptor `output`."""

    def __init__(self, pid: int, connection: Connection, output: int | None = None) -> None:
        self.connection, self.tree = connection, ProcessTree(pid)
        self._pid, self._output = pid, output
        self._status: int | None = None
        self._stopped: Stopped | None = None
        self._deputy: threading.Thread | None = None
        self._is_unattended, self._turn, self._ended = False, threading.Lock(), threading.Event()

    def expect(self, limits: Limits, inherited: int | None = None) -> None:
        """The limits hold from now until the answer. A fork starts with `inherited` bytes."""
        self._limits, self._printed = limits, 0
        self.tree.mark_memory(inherited)
        self._started = time.monotonic()
        self._next_look = self._started + POLL_SECONDS

    def answer(self) -> Any:
        """Waits for it, or raises Stopped."""
        while not finished([self]):
            pass
        return self.collect()

    def collect(self) -> Any:
        """The answer of one that has `finished`, or else Stopped is raised."""
        if not self._stopped:
            with suppress(EOFError, OSError):
                return self.connection.recv()
        raise self._stopped or self._ending()

    def leave(self) -> None:
        """While we do other work, a thread watches the memory."""
        if not self._deputy:
            self._deputy = threading.Thread(target=self._stand_in, daemon=True)
            self._deputy.start()
        self._is_unattended = True

    def next_answer(self, seconds: float, is_last: bool) -> Any:
        """One of several. The child works ahead, so a stop counts against the first missing one."""
        with self._turn:
            self._is_unattended = False
        self._limits, self._printed = self._limits._replace(seconds=seconds), 0
        self._started = time.monotonic()
        while not finished([self]):
            pass
        if is_last:
            return self.collect()
        with suppress(EOFError, OSError):
            if not self._stopped or self.connection.poll():
                answer = self.connection.recv()
                self.leave()
                return answer
        raise self._stopped or self._ending()

    def end(self) -> None:
        self._ended.set()
        if self._deputy:
            self._deputy.join()
        self.tree.end()
        self.connection.close()
        self._reap(0)

    def _descriptors(self) -> list[int]:
        return [each for each in (self.connection.fileno(), self._output) if each is not None]

    def _is_finished(self, ready: Sequence[int]) -> bool:
        if self._output is not None and self._output in ready:
            self._read(self._output)
        if self._stopped or self.connection.fileno() in ready:
            return True
        if time.monotonic() >= self._next_look:
            self._look()
        return self._stopped is not None

    def _read(self, output: int) -> None:
        chunk = os.read(output, MEGABYTE)
        self._printed += len(chunk)
        self._output = output if chunk else None
        if self._printed > (limit := self._limits.output) * MEGABYTE:
            self._stopped = Stopped(CRASH, f"printed more than {limit:g} MB (--output)")

    def _look(self) -> None:
        is_late = time.monotonic() - self._started > (seconds := self._limits.seconds)
        has_ended = self._reap(os.WNOHANG)  # a child of its own may hold the pipe open
        self._weigh()
        if self._stopped or self.connection.poll():
            return
        if has_ended:
            self._stopped = self._ending()
        elif is_late:
            self._stopped = Stopped(HANG, f"gave no answer in {seconds:.3g} s (--timeout)")

    def _weigh(self) -> None:
        began, limit = time.monotonic(), self._limits.memory
        if self.tree.has_grown_by(limit * MEGABYTE):
            self._stopped = OutOfMemory(CRASH, f"took more than {limit:g} MB of memory (--memory)")
            self.tree.end()
        # Weighing a large tree is slow, and must not take a core away from it.
        now = time.monotonic()
        self._next_look = now + max(POLL_SECONDS, 2 * (now - began))

    def _stand_in(self) -> None:
        while not self._ended.wait(POLL_SECONDS):
            with self._turn:
                if self._is_unattended and time.monotonic() >= self._next_look:
                    self._weigh()

    def _ending(self) -> Stopped:
        deadline = time.monotonic() + LAST_SECONDS
        while not self._reap(os.WNOHANG) and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS / 10)
        if (status := self._status) is None:
            return Stopped(CRASH, "closed the pipe for its answer")
        if status < 0:
            name = signal.strsignal(-status)
            return Stopped(CRASH, f"was ended by signal {-status} ({name})", status)
        return Stopped(CRASH, f"ended its process with status {status}", status)

    def _reap(self, options: int) -> bool:
        if self._status is None:
            try:
                pid, status = os.waitpid(self._pid, options)
                self._status = os.waitstatus_to_exitcode(status) if pid else None
            except ChildProcessError:  # where SIGCHLD is ignored, nobody keeps the status
                self._status = 0
        return self._status is not None


def finished(
    supervisors: Sequence[Supervisor],
    seconds: float = POLL_SECONDS,
    also: Connection | None = None,
) -> list[Supervisor]:
    """Those that have answered or were stopped, after a wait that a message on `also` ends too."""
    poll = select.poll()  # a selector's set-up would be a tenth of a small call's round trip
    if also:
        poll.register(also, select.POLLIN)
    for each in supervisors:
        for descriptor in each._descriptors():
            poll.register(descriptor, select.POLLIN)
    ready = [descriptor for descriptor, _ in poll.poll(1000 * seconds)]
    return [each for each in supervisors if each._is_finished(ready)]
