"""Make a copy of a kernel inside a fork, broken or not, and try it on some inputs."""

import gc
import importlib
import linecache
import os
import signal
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import CodeType, FrameType, FunctionType
from typing import Any, NamedTuple, NoReturn

from ...engine.adapt.trial import Trial
from ...engine.code.bytecode import nested
from ...engine.code.hiding import Hidden
from ...engine.judges import outcome_of
from ...engine.observe import Call, observe
from ...engine.process.forks import Mark, end_after
from ...engine.process.isolation import IMPORT_SECONDS
from ...model.case import LARGE
from ...model.observation import HANG, Observation
from ...model.outcome import Differs
from ..job import MutationJob
from ..reach.reach import Reach
from ..reach.reached_code import Function
from .baseline import Baseline

STALL_SECONDS = 5  # a call that uses no CPU is ended after these, and twice its CPU limit
SLOWER_IMPORT = 5  # times the first, before another import counts as stalled
Loaded = Callable[..., Any]


class Edit(NamedTuple):
    """Other text for one file. An unbroken copy is given the file's own text in the same way."""

    file: Path
    source: str
    function: str = ""  # if only this one need be replaced, and nothing imported again


class Caught(NamedTuple):
    place: int  # in the sequence of inputs
    kind: str


class _Overdue(BaseException):
    """Not an Exception, which the code under test might catch."""


class Copies:
    def __init__(
        self, job: MutationJob, baseline: Baseline, reach: Reach, hidden: Sequence[str]
    ) -> None:
        self.job, self.baseline, self._reach = job, baseline, reach
        self._hidden = Hidden(hidden)
        self._code = {file: _compiled(file, source) for file, source in reach.sources.items()}
        self._import_seconds: float = IMPORT_SECONDS
        self._loaded: Loaded | None = None
        self.replaceable: dict[Function, FunctionType] = {}
        job.target.own.modules()  # fills a cache for the forks

    def warm_up(self) -> None:
        """Import the libraries and the kernel once, for every fork. Threads do not survive one."""
        end_after(IMPORT_SECONDS)
        with self._hidden:
            for library in self._reach.libraries:
                with suppress(Exception):  # the fork imports it itself
                    importlib.import_module(library)
        gc.freeze()  # so that only what is made from here on is listed below
        ran: set[CodeType] = set()

        def note(frame: FrameType, event: str, argument: Any) -> None:
            ran.add(frame.f_code)

        began = time.monotonic()
        sys.settrace(note)
        self._loaded = self.load(None)
        sys.settrace(None)
        self._import_seconds = STALL_SECONDS + SLOWER_IMPORT * (time.monotonic() - began)
        made = defaultdict(list)
        for each in (each for each in gc.get_objects() if type(each) is FunctionType):
            made[Path(each.__code__.co_filename), each.__code__.co_qualname].append(each)
        # One that ran on import may have left its results in the module.
        self.replaceable = {
            function: made[function][0]
            for function in self._reach.plain
            if len(made[function]) == 1 and made[function][0].__code__ not in ran
        }

    def load(self, edit: Edit | None) -> Loaded:
        """Only in a fork. No file of the user's is read or written."""
        code = dict(self._code)
        if edit:
            code[edit.file] = _compiled(edit.file, edit.source)
            lines = edit.source.splitlines(keepends=True)  # some compilers ask for the source
            linecache.cache[str(edit.file)] = len(edit.source), None, lines, str(edit.file)
            if self._loaded and self._replaced((edit.file, edit.function), code[edit.file]):
                return self._loaded
        sys.dont_write_bytecode = True
        self._forget_compiled_code()
        for name in self.job.target.own.modules():
            del sys.modules[name]
        end_after(self._import_seconds)
        with self._hidden:
            kernel = self.job.target.load(code)
        end_after(0)
        return kernel

    def trial(self, kernel: Loaded) -> Trial:
        return self.baseline.run.trial.of(partial(self._timed, kernel))

    def _replaced(self, function: Function, module: CodeType) -> bool:
        new = [code for code in nested(module) if code.co_qualname == function[1]]
        old = self.replaceable.get(function)
        if not old or len(new) != 1 or new[0].co_freevars != old.__code__.co_freevars:
            return False
        old.__code__ = new[0]
        return True

    def _forget_compiled_code(self) -> None:
        """numba's cache misses a changed constant, and must never be given a mutant."""
        if self._reach.unwatched:
            os.environ["NUMBA_CACHE_DIR"] = folder = tempfile.mkdtemp()
            if settings := sys.modules.get("numba.core.config"):
                vars(settings)["CACHE_DIR"] = folder

    def _timed(self, kernel: Loaded, call: Call) -> Observation:
        seconds = self.baseline.time_limits[call.size > LARGE]
        signal.signal(signal.SIGPROF, _interrupt)
        with self._hidden:
            end_after(STALL_SECONDS + 2 * seconds)
            signal.setitimer(signal.ITIMER_PROF, seconds)
            try:
                got = observe(kernel, call)
            finally:
                left, _ = signal.setitimer(signal.ITIMER_PROF, 0)
                end_after(0)
        overdue = not left and _Overdue.__name__ in got.detail
        return Observation(trouble=HANG, detail="gave no answer in time") if overdue else got


def first_catch(
    edit: Edit | None, inputs: Sequence[int], copies: Copies, mark: Mark
) -> Caught | None:
    """Trouble while importing comes before any mark, and is no catch."""
    trial = copies.trial(copies.load(edit))
    for place, index in enumerate(inputs):
        mark(place)
        _, check, item = copies.baseline.inputs[index]
        if isinstance(outcome := outcome_of(trial, check.demand, item), Differs):
            return Caught(place, outcome.kind)
    return None


def replaceable(copies: Copies, mark: Mark) -> set[Function]:
    return set(copies.replaceable)


def _compiled(file: Path, source: str) -> CodeType:
    return compile(source, file, "exec", dont_inherit=True)


def _interrupt(number: int, frame: object) -> NoReturn:
    raise _Overdue
