"""See which functions and lines run inside a `with` block, at little cost to them."""

import sys
import threading
from types import CodeType, FrameType
from typing import Any, ClassVar

from .bytecode import has_loop, lines_of
from .call_graph import Entered
from .line_log import LineLog
from .ownership import OwnCode

EVENTS_A_CALL = 250_000  # lines and calls of own code: a loop over blocks fits, one over rows not
FREE_TOOL_IDS = (3, 4)  # Python reserves the others of sys.monitoring


def name_of(code: CodeType, names: dict[str, Any]) -> str:
    return f"{names.get('__name__')}:{code.co_qualname}"


class Watch:
    """Sees nothing. Its subclasses do."""

    def __init__(self) -> None:
        self.entered: dict[int, Entered] = {}  # by id: code is slow to hash
        self.aside: dict[int, Entered] = {}  # entered by a thread that is older than the first call
        self._older_threads: set[threading.Thread] | None = None
        self.called: set[str] = set()  # as "module:qualname", of libraries too
        self.missed_threads = False

    def __enter__(self) -> None:
        pass

    def __exit__(self, *error: object) -> None:
        pass

    def adopt_threads(self) -> None:
        """Also see into threads that start outside the block. Only for a process of its own."""

    def close(self) -> None:
        pass

    def _note_older_threads(self) -> None:
        if self._older_threads is None:
            self._older_threads = set(threading.enumerate()) - {threading.current_thread()}

    def _record(self, code: CodeType, names: dict[str, Any]) -> bool:
        """Whether a call has surely led there. An older thread may have work of its own."""
        older = self._older_threads
        is_sure = older is not None and threading.current_thread() not in older
        (self.entered if is_sure else self.aside)[id(code)] = code, names
        return is_sure


class TraceWatch(Watch):
    """By `sys.settrace`, which is slow, so it has a budget."""

    def __init__(self, own: OwnCode, log: LineLog) -> None:
        super().__init__()
        self._own, self._log = own, log
        self._missing: dict[int, set[int]] = {}  # the lines still to be seen, of own code
        self._with_loops: set[int] = set()
        self._events_left = 0
        self._is_on = self._knows_threads = False
        self._trace = self._on_entry  # one bound method, which can be told by identity

    def adopt_threads(self) -> None:
        if not threading.gettrace():
            self._knows_threads = True
            threading.settrace(self._trace)

    def __enter__(self) -> None:
        self._note_older_threads()
        if not self._knows_threads:  # one that is already running cannot be given a tracer
            self._knows_threads, self.missed_threads = True, threading.active_count() > 1
        self._events_left = EVENTS_A_CALL
        if sys.gettrace():
            self._log.give_up()
        self._is_on = not self._log.has_given_up
        if self._is_on:
            self._for_threads = threading.gettrace()
            threading.settrace(self._trace)
            sys.settrace(self._trace)

    def __exit__(self, *error: object) -> None:
        if not self._is_on:
            return
        if sys.gettrace() is self._trace:
            sys.settrace(None)
        else:  # the budget ran out, or the function started a debugger
            self._log.give_up()
        threading.settrace(self._for_threads)

    def _on_entry(self, frame: FrameType, event: str, argument: Any) -> Any:
        key = id(frame.f_code)
        if key not in self.entered:
            self._meet(frame.f_code, frame.f_globals)
        if key not in self._missing:
            return None
        self._spend()
        # A loop is followed even when all its lines have run, so that it uses up the budget.
        return self._on_line if self._missing[key] or key in self._with_loops else None

    def _meet(self, code: CodeType, names: dict[str, Any]) -> None:
        if id(code) not in self.aside and self._own.has_code(code, names):
            self._missing[id(code)] = self._log.missing(code.co_filename, lines_of(code))
            if has_loop(code):
                self._with_loops.add(id(code))
        self._record(code, names)
        self.called.add(name_of(code, names))

    def _on_line(self, frame: FrameType, event: str, argument: Any) -> None:
        missing = self._missing[id(frame.f_code)]
        if frame.f_lineno in missing and event == "line":
            missing.discard(frame.f_lineno)
            self._log.add(frame.f_code.co_filename, [frame.f_lineno])
        self._spend()

    def _spend(self) -> None:
        self._events_left -= 1
        if self._events_left < 0:
            # Even an idle tracer makes a loop up to three times as slow, so none may stay.
            self._log.give_up()
            sys.settrace(None)


if sys.version_info >= (3, 12):
    from sys import monitoring

    class MonitorWatch(Watch):
        """By `sys.monitoring`, which reports each line once. Watches take turns at one tool id."""

        _holder: ClassVar["MonitorWatch | None"] = None
        _tool: ClassVar[int] = 0

        def __init__(self, own: OwnCode, log: LineLog) -> None:
            super().__init__()
            self._own, self._log, self._is_on = own, log, False

        def __enter__(self) -> None:
            self._note_older_threads()
            others = map(monitoring.get_tool, (monitoring.DEBUGGER_ID, monitoring.COVERAGE_ID))
            if sys.gettrace() or any(others):
                self._log.give_up()
            if MonitorWatch._holder is not self and not self._log.has_given_up:
                self._take_over()
            self._is_on = True

        def __exit__(self, *error: object) -> None:
            self._is_on = False

        def close(self) -> None:
            if MonitorWatch._holder is self:
                MonitorWatch._holder = None
                monitoring.set_events(self._tool, 0)
                for code, _ in [*self.entered.values(), *self.aside.values()]:
                    monitoring.set_local_events(self._tool, code, 0)
                for event in (monitoring.events.PY_START, monitoring.events.LINE):
                    monitoring.register_callback(self._tool, event, None)
                monitoring.free_tool_id(self._tool)

        def _take_over(self) -> None:
            if MonitorWatch._holder:
                MonitorWatch._holder.close()
            free = [tool for tool in FREE_TOOL_IDS if not monitoring.get_tool(tool)]
            if not free:
                self._log.give_up()
                return
            MonitorWatch._holder, MonitorWatch._tool = self, free[0]
            monitoring.use_tool_id(self._tool, "metricgate")
            monitoring.register_callback(self._tool, monitoring.events.PY_START, self._on_entry)
            monitoring.register_callback(self._tool, monitoring.events.LINE, self._on_line)
            # They stay on between blocks, since each switch makes Python instrument code again.
            monitoring.set_events(self._tool, monitoring.events.PY_START)
            monitoring.restart_events()

        def _on_entry(self, code: CodeType, offset: int) -> Any:
            names = sys._getframe(1).f_globals
            if not self._is_on:
                return None
            self.called.add(name_of(code, names))
            if not self._own.has_code(code, names):
                return monitoring.DISABLE
            monitoring.set_local_events(self._tool, code, monitoring.events.LINE)
            return monitoring.DISABLE if self._record(code, names) else None

        def _on_line(self, code: CodeType, line: int) -> Any:
            self._log.add(code.co_filename, [line])
            return monitoring.DISABLE

    LineWatch = MonitorWatch
else:
    LineWatch = TraceWatch
