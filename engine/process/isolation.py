"""Keep a candidate's hangs, crashes and appetite away from the run. This is no sandbox."""

import math
import os
import pickle
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from multiprocessing.connection import Pipe
from pathlib import Path
from typing import Any

from ...model.errors import CannotRun
from ...model.numbers import Numbers
from ...model.observation import CUT_SHORT, HANG, Observation
from ..code.plain_python import Unimported
from ..code.survey import Unreached
from ..observe import Call
from ..options import TORCH, Options
from .description import Description
from .runner import Awaited
from .supervisor import Lifeline, Limits, OutOfMemory, Stopped, Supervisor
from .timeouts import Timeouts
from .transport import Transport
from .worker import Question, Setup, Source

IMPORT_SECONDS, IMPORT_MEGABYTES = 120, 4096
LEAST_OUTPUT = 0.25  # megabytes
SERVE = f"import sys; from {__package__}.worker import serve; serve(int(sys.argv[1]))"


def wanted_early(options: Options) -> list[str]:
    """The modules that a whole run will need in the worker, to hand the arrays over."""
    if options.arrays == TORCH:
        return [TORCH]
    return [] if options.only else ["pandas"]


@dataclass
class _Slot:
    """The answer takes the call's place, which frees its arrays."""

    held: Call | Observation


class Isolated:
    """A `Runner` whose function runs in another process, which is replaced whenever it is lost."""

    is_traced, is_watched = False, True

    def __init__(
        self, source: Source, name: str, options: Options, preload: Sequence[str] = ()
    ) -> None:
        """`preload` names modules that the first process imports while we import ours."""
        self._name, self._options = name, options
        self._timeouts = Timeouts(options.timeout)
        self._patient = Limits(
            max(IMPORT_SECONDS, options.timeout), max(IMPORT_MEGABYTES, options.memory)
        )
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        (log := Path(self._folder.name, "lines")).touch()
        self._setup = Setup(source, log, options.without, (), self.is_traced, self.is_watched)
        self._transport = Transport(log.parent)
        self._begun: deque[_Slot] = deque()
        self._worker: _Worker | None = _Worker(self._setup._replace(preload=preload), self._patient)

    @cached_property
    def description(self) -> Description:
        return self._ready().description

    def __call__(self, call: Call) -> Observation:
        self._catch_up()
        if self._timeouts.is_spent(call.kind, call.size):
            return Observation(trouble=CUT_SHORT, detail="was not called, after so many hangs")
        self._send(self._transport.packed([call]), [slot := _Slot(call)])
        return self._awaited(slot)

    def begin(self, calls: Sequence[Call]) -> list[Awaited]:
        slots, message = list(map(_Slot, calls)), self._transport.packed(list(calls))
        self._catch_up()
        # After trouble, these calls may not be needed, and may well bring more.
        is_sound = self._worker and not self._timeouts.has_hung
        # Text that fits in the pipe may be read late, and would then count against another call.
        if is_sound and self._options.output >= LEAST_OUTPUT:
            self._send(message, slots)
        return [partial(self._awaited, slot) for slot in slots]

    def numbers(self) -> Numbers:
        return Numbers(*self._about_the_code(Question("numbers"), otherwise=()))

    def unreached(self) -> list[Unreached] | None:
        self._catch_up()
        if self._worker and self._worker.supervisor.tree.has_children():
            return None  # no watch sees what runs in them
        lines: list[Unreached] | None = self._about_the_code(Question("unreached"), otherwise=None)
        return lines

    def has_called(self, names: Sequence[str]) -> bool:
        return bool(self._about_the_code(Question("has_called", (names,)), otherwise=False))

    def unimported(self) -> list[Unimported]:
        for _ in range(2):  # the second time in a new process
            if (found := self._about_the_code(Question("unimported"), otherwise=None)) is not None:
                return list(found)
        raise CannotRun(f"The process of {self._name} ended before it told what it imports.")

    def restart(self) -> bool:
        self._end_worker()
        return True

    def close(self) -> None:
        self._end_worker()
        self._folder.cleanup()

    def _about_the_code(self, question: Question, otherwise: Any) -> Any:
        self._catch_up()
        try:
            with self._working() as worker:
                worker.send(self._transport.packed(question), self._patient)
                return worker.supervisor.answer()
        except Stopped:  # as by a thread that an earlier call left behind
            return otherwise

    def _send(self, message: bytes, slots: Sequence[_Slot]) -> None:
        with self._working() as worker:
            worker.send(message, Limits(math.inf, self._options.memory, self._options.output))
            worker.supervisor.leave()
        self._begun.extend(slots)

    def _awaited(self, slot: _Slot) -> Observation:
        while self._begun and isinstance(slot.held, Call):
            self._collect()
        return self(slot.held) if isinstance(slot.held, Call) else slot.held

    def _catch_up(self) -> None:
        while self._begun:
            self._collect()

    def _collect(self) -> None:
        """The next answer. Its time counts from now, so our own work costs the function nothing."""
        slot = self._begun.popleft()
        assert isinstance(slot.held, Call)
        kind, size = slot.held.kind, slot.held.size
        seconds, is_short = self._timeouts.allowance(kind, size)
        try:
            with self._working() as worker:
                got: Observation = worker.supervisor.next_answer(seconds, is_last=not self._begun)
        except Stopped as stopped:
            got = Observation(
                trouble=stopped.trouble,
                detail=stopped.detail,
                is_out_of_memory=isinstance(stopped, OutOfMemory),
            )
            if stopped.trouble == HANG and is_short:
                detail = f"was stopped after {seconds:.3g} s, since earlier calls hung"
                got = Observation(trouble=CUT_SHORT, detail=detail)
        self._timeouts.record(kind, size, got)
        slot.held = self._received(got)

    def _received(self, got: Observation) -> Observation:
        return got

    @contextmanager
    def _working(self) -> Iterator["_Worker"]:
        worker = self._ready()
        try:
            yield worker
        except BaseException:  # also after Ctrl-C, its answer would be taken for the next call's
            self._end_worker()
            raise

    def _ready(self) -> "_Worker":
        worker = self._worker = self._worker or _Worker(self._setup, self._patient)
        try:
            _ = worker.description
        except BaseException as error:
            self._end_worker()
            if isinstance(error, Stopped):
                raise CannotRun(f"Cannot import {self._name}: it {error.detail}.") from None
            raise
        return worker

    def _end_worker(self) -> None:
        worker, self._worker = self._worker, None
        self._begun.clear()
        self._timeouts.process_lost()
        if worker:
            worker.end()


class Unwatched(Isolated):
    """For a function of which only the answers matter."""

    is_watched = False


class _Worker:
    def __init__(self, setup: Setup, limits: Limits) -> None:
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
            self.send(pickle.dumps(setup), limits)
            self.end = stack.pop_all().close

    @cached_property
    def description(self) -> Description:
        """The first answer, which comes when the function has been imported."""
        answer: Description | CannotRun = self.supervisor.answer()
        if isinstance(answer, CannotRun):
            raise answer
        self.supervisor.tree.count()  # a pool that the import started is no call's doing
        return answer

    def send(self, message: bytes, limits: Limits) -> None:
        self.supervisor.expect(limits)
        with suppress(ConnectionError):  # `answer` says how it ended
            self.supervisor.connection.send_bytes(message)
