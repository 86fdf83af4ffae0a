"""Keep a candidate's hangs, crashes and appetite away from the run. This is no sandbox."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from inspect import Signature
from multiprocessing.connection import Pipe, wait
from pathlib import Path
from typing import Any

from ...model.errors import CannotRun
from ...model.observation import CRASH, HANG, Call, Observation
from ..code.targets import Target
from ..options import Options
from .family import Family
from .worker import OWN_MODULES, Pickled

MEGABYTE = 2**20
POLL_SECONDS = 0.02
ROWS_A_TIMEOUT = 250_000  # each such many rows earn a call the time limit once more
PATIENT_HANGS = 2  # after these, a call gets a tenth of the time
WARM_UP = 5  # times the limit, for a first call that imports or compiles
IMPORT_SECONDS, IMPORT_MEGABYTES = 120, 4096
SERVE = f"import sys; from {__package__}.worker import serve; serve(int(sys.argv[1]))"
# The pipe closes however we end, even by SIGKILL, and this shell then ends its process group.
LIFELINE = ["/bin/sh", "-c", "read _; kill -9 0"]


class _Stopped(Exception):
    """The process ended or passed a limit. Its arguments are the trouble and its detail."""


class Isolated:
    """Calls a function in another process, which is replaced whenever it is lost."""

    def __init__(self, source: Target | Pickled, name: str, options: Options) -> None:
        self.source, self.name, self.options = source, name, options
        self.meanwhile: Iterator[object] = iter(())  # other work, a step at a time, while we wait
        self._hangs = 0
        self._first_call: Observation | None = None
        self._process: _Process | None = _Process(source)  # imports while we do

    @cached_property
    def signature(self) -> Signature | None:
        assert self._process
        seconds = max(IMPORT_SECONDS, self.options.timeout)
        memory = max(IMPORT_MEGABYTES, self.options.memory)
        try:
            answer = self._process.answer(seconds, memory, float("inf"), iter(()))
        except _Stopped as stopped:
            raise CannotRun(f"Cannot import {self.name}: it {stopped.args[1]}.") from None
        if isinstance(answer, CannotRun):
            raise answer
        signature: Signature | None = answer
        return signature

    def __call__(self, call: Call) -> Observation:
        try:
            got: Observation = self._ask(call, self._seconds_for(call))
        except _Stopped as stopped:
            self.close()
            self._hangs += stopped.args[0] == HANG
            got = Observation(trouble=stopped.args[0], detail=stopped.args[1])
        self._first_call = self._first_call or got
        return got

    def own_modules(self) -> dict[str, Path]:
        try:
            modules: dict[str, Path] = self._ask(OWN_MODULES, IMPORT_SECONDS)
        except _Stopped as stopped:
            raise CannotRun(f"Between calls, {self.name} {stopped.args[1]}.") from None
        return modules

    def close(self) -> None:
        if self._process:
            self._process.end()
        self._process = None

    def _seconds_for(self, call: Call) -> float:
        rows: int = max(argument.size for argument in call.arguments[:2])
        seconds = self.options.timeout * (1 + rows / ROWS_A_TIMEOUT)
        seconds /= 1 if self._hangs < PATIENT_HANGS else 10
        if not self._first_call:
            return seconds + WARM_UP * self.options.timeout
        # A new process warms up again.
        return seconds if self._process else seconds + 2 * self._first_call.seconds

    def _ask(self, request: object, seconds: float) -> Any:
        if not self._process:
            self._process = _Process(self.source)
            del self.signature
        _ = self.signature  # waits for the import
        self._process.send(request)
        limits = self.options
        return self._process.answer(seconds, limits.memory, limits.output, self.meanwhile)


class _Process:
    def __init__(self, source: Target | Pickled) -> None:
        # numba's cache misses an edit to a helper, and would run the code as it once was.
        self.cache = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.guard = subprocess.Popen(LIFELINE, stdin=subprocess.PIPE, process_group=0)
        self.connection, theirs = Pipe()
        with theirs:
            self.worker = subprocess.Popen(
                # -P keeps the user's folder from shadowing what the worker itself imports.
                [sys.executable, "-P", "-u", "-c", SERVE, str(theirs.fileno())],
                env=os.environ | {"NUMBA_CACHE_DIR": self.cache.name},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                pass_fds=[theirs.fileno()],
                process_group=self.guard.pid,
            )
        self.family = Family(self.worker.pid)
        self.send(source)

    def send(self, request: object) -> None:
        self.resident = self.family.head.memory_info().rss
        with suppress(ConnectionError):  # `answer` says how it ended
            self.connection.send(request)

    def answer(
        self, seconds: float, memory: float, output: float, meanwhile: Iterator[object]
    ) -> Any:
        assert self.worker.stdout
        printed, pipe = 0, self.worker.stdout.fileno()
        started = looked = time.monotonic()
        sources: list[Any] = [self.connection, pipe]
        while True:
            before = time.monotonic()
            is_busy = next(meanwhile, None) is not None
            started += time.monotonic() - before  # it may have been waiting for us to read
            ready = wait(sources, 0 if is_busy else POLL_SECONDS)
            if pipe in ready:
                chunk = os.read(pipe, MEGABYTE)
                printed += len(chunk)
                sources = sources if chunk else [self.connection]
            if printed > output * MEGABYTE:
                raise _Stopped(CRASH, f"printed more than {output:g} MB (--output)")
            if self.connection in ready:
                try:
                    return self.connection.recv()
                except (EOFError, OSError):
                    raise _Stopped(CRASH, self._ending()) from None
            if (now := time.monotonic()) - looked >= POLL_SECONDS:
                looked = now
                if self.worker.poll() is not None and not self.connection.poll():
                    raise _Stopped(CRASH, self._ending())
                if self.family.resident_bytes() - self.resident > memory * MEGABYTE:
                    raise _Stopped(CRASH, f"took more than {memory:g} MB of memory (--memory)")
                if now - started > seconds:
                    raise _Stopped(HANG, f"gave no answer in {seconds:.3g} s (--timeout)")

    def end(self) -> None:
        self.family.end()
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.guard.pid, signal.SIGKILL)
        self.connection.close()
        with self.cache, self.guard, self.worker:  # closes their pipes and reaps them
            pass

    def _ending(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            self.worker.wait(1)
        return ending(self.worker.returncode)


def ending(status: int | None) -> str:
    if status is not None and status < 0:
        return f"was ended by signal {-status} ({signal.strsignal(-status)})"
    return f"ended its process with status {status}"
