"""All that mutation must know of a kernel: each call's lines, and the code and files it uses."""

import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType, FrameType
from typing import Any, NamedTuple

from .bytecode import has_loop
from .files_used import FilesUsed
from .hiding import Hidden, is_within
from .line_log import Line, LineLog
from .ownership import OwnCode
from .surroundings import CHILD, Surroundings
from .survey import Survey, starts_processes
from .watch import Watch, name_of

LINES_A_CALL = 50_000  # after these, a loop over rows goes on with only its calls watched
RAN, MODULE, WANTED = "ran", "module", "wanted"  # beside the uses of files

Fact = tuple[str, ...]  # its kind comes first
Lines = frozenset[Line] | None  # None if any line may have run
Tracer = Callable[[FrameType, str, Any], None]


class Trail(NamedTuple):
    """What one call left. Facts go out at once, so that they outlive a later crash."""

    lines: Lines
    facts: set[Fact]


class Named(NamedTuple):
    """The user's functions that a kernel calls or names, each as its file and qualified name."""

    functions: set[tuple[str, str]]
    unwatched: set[tuple[str, str]]  # they may run where no line is seen, as under a compiler
    compiled: set[str]
    sealed: set[str]  # such as a ufunc that numba has made of a function
    aside: set[tuple[str, str]]  # others, which ran only in a thread that the import started
    facts: set[Fact]


class TrailWatch(Watch):
    def __init__(self, own: OwnCode, log: LineLog, hidden: Hidden) -> None:
        super().__init__()
        self._own, self._log = own, log
        self.facts: set[Fact] = set()
        self.lines: dict[str, set[int]] = defaultdict(set)  # of this call, by file
        self._of_numpy: set[object] = set()
        self.lines_left = 0
        self.files = FilesUsed(own, lambda *fact: self.facts.add(fact))
        self.surroundings = Surroundings(own, hidden.modules, lambda *fact: self.facts.add(fact))
        self._tracers: dict[int, Tracer | None] = {}
        self._trace = self._on_entry  # one bound method, which can be told by identity

    def adopt_threads(self) -> None:
        threading.settrace(self._trace)

    def __enter__(self) -> None:
        self._note_older_threads()
        self.lines_left = LINES_A_CALL
        for numbers in list(self.lines.values()):
            numbers.clear()
        self.files.__enter__()
        self.surroundings.__enter__()
        sys.settrace(self._trace)

    def __exit__(self, *error: object) -> None:
        was_displaced = sys.gettrace() is not self._trace
        sys.settrace(None)
        self.files.__exit__()
        self.surroundings.__exit__()
        if was_displaced or self.lines_left <= 0:
            self.lines_left = 0
            self._log.give_up()

    def _on_entry(self, frame: FrameType, event: str, argument: Any) -> Tracer | None:
        if frame.f_globals.get("__package__") in self._of_numpy:  # most calls, and quickly told
            return None
        code = frame.f_code
        if (key := id(code)) not in self._tracers:
            self._tracers[key] = self._tracer_of(code, frame.f_globals)
        if key not in self.entered:
            self._meet(code, frame.f_globals)
        return self._tracers[key] if self.lines_left > 0 else None

    def _meet(self, code: CodeType, names: dict[str, Any]) -> None:
        self.called.add(name_of(code, names))
        if self._record(code, names) or not self._tracers[id(code)]:
            self.facts.add((RAN, str(names.get("__name__")), code.co_filename, code.co_qualname))

    def _tracer_of(self, code: CodeType, names: dict[str, Any]) -> Tracer | None:
        if not self._own.has_code(code, names):
            if is_within(str(package := names.get("__package__")), ["numpy"]):
                self._of_numpy.add(package)
            return None
        add = self.lines[code.co_filename].add

        def on_line(frame: FrameType, event: str, argument: Any) -> None:
            add(frame.f_lineno)

        def on_line_of_loop(frame: FrameType, event: str, argument: Any) -> None:
            add(frame.f_lineno)
            self.lines_left -= 1
            if self.lines_left <= 0:
                frame.f_trace = None

        return on_line_of_loop if has_loop(code) else on_line


class TrailSurvey(Survey):
    watch: TrailWatch

    def __init__(self, own: OwnCode, log: LineLog, hidden: Hidden) -> None:
        super().__init__(own, log)
        self.watch = TrailWatch(own, log, hidden)
        self._lines, self._hidden = log, hidden
        self._modules = set(sys.modules)
        self._module_count = 0
        self._told: set[Fact] = set()
        self._paths: set[frozenset[Line]] = set()

    @contextmanager
    def loading(self) -> Iterator[None]:
        with self.watch.files, self.watch.surroundings:
            yield

    def trail(self) -> Trail:
        lines = frozenset(
            (f, n) for f, numbers in list(self.watch.lines.items()) for n in [*numbers]
        )
        if lines not in self._paths:
            self._paths.add(lines)
            for file, line in lines:
                self._lines.add(file, [line or 0])
        return Trail(lines if self.watch.lines_left > 0 else None, self._new_facts())

    def named(self, function: Callable[..., Any], name: str) -> Named:
        with self.loading():
            graph = self._graph(function, name, importing=True)
        # A fork of a pool would start it unheard.
        if graph.uses(["subprocess"]) and not any(fact[0] == CHILD for fact in self._told):
            self.watch.facts.add((CHILD, "through subprocess"))
        places = {key: (c.co_filename, c.co_qualname) for key, (c, _) in graph.functions.items()}
        unwatched = places if starts_processes(graph) else graph.hidden
        ran = (
            code for code, names in [*self.watch.aside.values()] if self._own.has_code(code, names)
        )
        return Named(
            set(places.values()),
            {places[key] for key in unwatched},
            graph.compiled,
            graph.sealed,
            {(code.co_filename, code.co_qualname) for code in ran} - set(places.values()),
            self._new_facts(),
        )

    def facts(self, function: Callable[..., Any]) -> set[Fact]:
        return self._new_facts()

    def _new_facts(self) -> set[Fact]:
        facts, self.watch.facts = self.watch.facts, set()
        self._told |= facts
        if len(sys.modules) != self._module_count:
            self._module_count = len(sys.modules)
            for name in [name for name in list(sys.modules) if name not in self._modules]:
                self._modules.add(name)
                file = getattr(sys.modules.get(name), "__dict__", {}).get("__file__")
                facts.add((MODULE, name, file if isinstance(file, str) else ""))
        return facts | {(WANTED, name) for name in self._hidden.wanted}
