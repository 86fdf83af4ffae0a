"""The line tracer: which functions and lines run inside a `with` block."""

import sys
import threading
from collections import defaultdict
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

from .bytecode import has_loop, lines_of
from .call_graph import Entered
from .hiding import is_within
from .line_log import LineLog
from .ownership import OwnCode

EVENTS_A_CALL = 250_000  # of own code: a loop over blocks fits, and one over rows does not
OnLine = Callable[[FrameType, str, Any], None]


class Tracer:
    """Tracing is slow, so each call has a budget. With no log it sees nothing.

    A check only asks which lines never ran, so its tracer ends for good once it has missed some.
    Mutation asks for each call's own lines and for every function, and so is `exhaustive`.
    """

    def __init__(self, own: OwnCode, log: LineLog | None, is_exhaustive: bool = False) -> None:
        self._own, self._is_exhaustive = own, is_exhaustive
        self.log = log or LineLog()
        if not log:
            self.log.give_up()
        self.entered: dict[int, Entered] = {}  # by id: code is slow to hash
        self.aside: dict[int, Entered] = {}  # entered by a thread that is older than the first call
        self.newly_run: list[Entered] = []  # for the reader to empty
        self.called: set[str] = set()  # as "module:qualname", of libraries too
        self.lines: dict[str, set[int]] = defaultdict(set)  # of this call, by file
        self.missed_threads = False
        self._older_threads: set[threading.Thread] | None = None
        self._on_line: dict[int, OnLine | None] = {}
        self._fully_seen: set[int] = set()  # with no loop, which would have to use up the budget
        self._passed_over: set[object] = set()  # packages
        self._events_left = 0
        self._is_on = self._knows_threads = False
        self._trace = self._on_entry  # one bound method, which can be told by identity

    @property
    def saw_every_line(self) -> bool:
        """Of the last call."""
        return self._events_left >= 0

    def adopt_threads(self) -> None:
        """Also see into threads that start outside the block. Only for a process of its own."""
        if self._is_exhaustive or not (threading.gettrace() or self.log.has_given_up):
            self._knows_threads = True
            threading.settrace(self._trace)

    def __enter__(self) -> None:
        if self._older_threads is None:  # one that is already running cannot be given a tracer
            self._older_threads = set(threading.enumerate()) - {threading.current_thread()}
            self.missed_threads = bool(self._older_threads) and not self._knows_threads
        if sys.gettrace() and not self._is_exhaustive:  # a debugger keeps its events
            self.log.give_up()
        self._is_on = self._is_exhaustive or not self.log.has_given_up
        if self._is_on:
            self._events_left, self._for_threads = EVENTS_A_CALL, threading.gettrace()
            for numbers in list(self.lines.values()):
                numbers.clear()
            threading.settrace(self._trace)
            sys.settrace(self._trace)

    def __exit__(self, *error: object) -> None:
        if not self._is_on:
            return
        if sys.gettrace() is self._trace:
            sys.settrace(None)
        else:  # the function has started a debugger
            self._events_left = -1
        threading.settrace(self._for_threads)
        if not self.saw_every_line:
            self.log.give_up()

    def _on_entry(self, frame: FrameType, event: str, argument: Any) -> OnLine | None:
        if frame.f_globals.get("__package__") in self._passed_over:
            return None
        code = frame.f_code
        if (key := id(code)) not in self.entered:
            self._meet(code, frame.f_globals)
        if (on_line := self._on_line[key]) and not self._is_exhaustive:
            self._spend(frame)
            if key in self._fully_seen:
                return None
        return on_line if self._events_left >= 0 else None

    def _meet(self, code: CodeType, names: dict[str, Any]) -> None:
        if (key := id(code)) not in self._on_line:
            self._on_line[key] = self._for_lines(code) if self._own.has_code(code, names) else None
        self.called.add(f"{names.get('__name__')}:{code.co_qualname}")
        # An older thread may have work of its own, to which no call has led.
        older = self._older_threads
        is_sure = older is not None and threading.current_thread() not in older
        (self.entered if is_sure else self.aside)[key] = code, names
        if self._is_exhaustive and (is_sure or not self._on_line[key]):
            self.newly_run.append((code, names))
            # Most calls are numpy's, and under audit hooks even a look at a frame's code is slow.
            package = names.get("__package__")
            if not self._on_line[key] and is_within(str(package), ["numpy"]):
                self._passed_over.add(package)

    def _for_lines(self, code: CodeType) -> OnLine:
        file, is_loop = code.co_filename, has_loop(code)
        add, missing = self.lines[file].add, self.log.missing(file, lines_of(code))

        def on_line(frame: FrameType, event: str, argument: Any) -> None:
            add(line := frame.f_lineno)
            if line in missing and event == "line":
                missing.discard(line)
                self.log.add(file, [line])
                if not (missing or is_loop):
                    self._fully_seen.add(id(code))
            if is_loop:
                self._spend(frame)

        return on_line

    def _spend(self, frame: FrameType) -> None:
        self._events_left -= 1
        if self._events_left < 0:
            frame.f_trace = None
            if not self._is_exhaustive:  # even an idle tracer makes a loop three times as slow
                self.log.give_up()
                sys.settrace(None)
