"""Keep a candidate's hangs, crashes and appetite away from the run. This is no sandbox."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Hashable
from contextlib import ExitStack, closing, suppress
from functools import cached_property
from inspect import Signature
from multiprocessing.connection import Pipe
from pathlib import Path
from typing import Any

import numpy as np

from ...model.errors import CannotRun
from ...model.observation import CUT_SHORT, HANG, Call, Observation
from ..options import Options
from .caller import Meanwhile, Numbers, Unreached
from .patience import Patience
from .supervisor import Lifeline, Limits, Stopped, Supervisor
from .worker import NUMBERS, UNREACHED, Source

IMPORT_SECONDS, IMPORT_MEGABYTES = 120, 4096
SERVE = f"import sys; from {__package__}.worker import serve; serve(int(sys.argv[1]))"


class Isolated:
    """A `Caller` whose function runs in another process, which is replaced whenever it is lost."""

    def __init__(self, source: Source, name: str, options: Options) -> None:
        self._source, self._name, self._options = source, name, options
        self._patience = Patience(options.timeout)
        self._setup = Limits(
            max(IMPORT_SECONDS, options.timeout), max(IMPORT_MEGABYTES, options.memory)
        )
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._log = Path(self._folder.name, "lines")
        self._log.touch()
        self._worker: _Worker | None = _Worker(source, self._log, self._setup)  # imports as we do

    @cached_property
    def signature(self) -> Signature | None:
        return self._ready().signature

    def __call__(self, call: Call, meanwhile: Meanwhile | None = None) -> Observation:
        kind, size = _kind(call), _size(call)
        if self._patience.is_spent(kind, size):
            if meanwhile:
                meanwhile()
            return Observation(trouble=CUT_SHORT, detail="was not called, after so many hangs")
        seconds, is_short = self._patience.allowance(kind, size)
        limits = Limits(seconds, self._options.memory, self._options.output)
        errors: list[Exception] = []
        try:
            got: Observation = self._ask(call, limits, meanwhile, errors)
        except Stopped as stopped:
            got = Observation(trouble=stopped.trouble, detail=stopped.detail)
            if stopped.trouble == HANG and is_short:
                detail = f"was stopped after {seconds:.3g} s, since earlier calls hung"
                got = Observation(trouble=CUT_SHORT, detail=detail)
        self._patience.record(kind, size, got)
        if errors:
            raise errors[0]
        return got

    def numbers(self) -> Numbers:
        return Numbers(*self._about_the_code(NUMBERS, otherwise=([], [])))

    def unreached(self) -> list[Unreached]:
        if self._worker and self._worker.supervisor.family.has_children():
            return []  # no watch sees what runs in them
        return list(self._about_the_code(UNREACHED, otherwise=[]))

    def close(self) -> None:
        self._end_worker()
        self._folder.cleanup()

    def _about_the_code(self, question: str, otherwise: Any) -> Any:
        try:
            return self._ask(question, self._setup, None, [])
        except Stopped:  # as by a thread that an earlier call left behind
            return otherwise

    def _ask(
        self, request: object, limits: Limits, meanwhile: Meanwhile | None, errors: list[Exception]
    ) -> Any:
        """What `meanwhile` raises goes into `errors`, since the answer must still be collected."""
        worker = self._ready()
        try:
            worker.send(request, limits)
            if meanwhile:
                try:
                    with worker.supervisor.unattended():
                        meanwhile()
                except Exception as error:
                    errors.append(error)
            return worker.supervisor.answer()
        except BaseException:  # also after Ctrl-C, its answer would be taken for the next call's
            self._end_worker()
            raise

    def _ready(self) -> "_Worker":
        worker = self._worker = self._worker or _Worker(self._source, self._log, self._setup)
        try:
            _ = worker.signature
        except BaseException as error:
            self._end_worker()
            if isinstance(error, Stopped):
                raise CannotRun(f"Cannot import {self._name}: it {error.detail}.") from None
            raise
        return worker

    def _end_worker(self) -> None:
        worker, self._worker = self._worker, None
        self._patience.process_lost()
        if worker:
            worker.end()


class _Worker:
    def __init__(self, source: Source, log: Path, limits: Limits) -> None:
        ours, theirs = Pipe()
        with theirs, ExitStack() as stack:
            # numba's cache misses an edit to a helper, and would run the code as it once was.
            cache = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
            lifeline = stack.enter_context(closing(Lifeline()))
            process = subprocess.Popen(
                # -P keeps the user's folder from shadowing what the worker itself imports.
                [sys.executable, "-P", "-u", "-c", SERVE, str(theirs.fileno())],
                env=os.environ | {"NUMBA_CACHE_DIR": cache},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                pass_fds=[theirs.fileno()],
                process_group=lifeline.group,
            )
            assert process.stdout
            self.supervisor = Supervisor(process.pid, ours, process.stdout.fileno())
            stack.enter_context(process)
            stack.callback(self.supervisor.end)
            self.send((source, log), limits)
            self.end = stack.pop_all().close

    @cached_property
    def signature(self) -> Signature | None:
        """The first answer, which comes when the function has been imported."""
        answer: Signature | CannotRun | None = self.supervisor.answer()
        if isinstance(answer, CannotRun):
            raise answer
        self.supervisor.family.count()  # a pool that the import started is no call's doing
        return answer

    def send(self, request: object, limits: Limits) -> None:
        self.supervisor.expect(limits)
        with suppress(ConnectionError):  # `answer` says how it ended
            self.supervisor.connection.send(request)


def _size(call: Call) -> int:
    values = (*call.arguments, *call.keywords.values())
    return max((value.size for value in values if isinstance(value, np.ndarray)), default=0)


def _kind(call: Call) -> Hashable:
    """All for which a compiler may start again."""
    types = tuple(
        (value.dtype.num, value.ndim) if isinstance(value, np.ndarray) else type(value).__name__
        for value in (*call.arguments, *call.keywords.values())
    )
    return (*types, *call.keywords, getattr(call.form, "__name__", None))
