"""All that mutation must know of a kernel: each call's lines, and the code and files it uses."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from .files_used import FilesUsed
from .hiding import Hidden
from .line_log import Line, LineLog
from .ownership import OwnCode
from .surroundings import CHILD, Surroundings
from .survey import Survey, starts_processes
from .tracer import Tracer

RAN, MODULE, WANTED = "ran", "module", "wanted"  # beside the uses of files

Fact = tuple[str, ...]  # its kind comes first
Lines = frozenset[Line] | None  # None if any line may have run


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


class TrailSurvey(Survey):
    def __init__(self, own: OwnCode, log: LineLog, hidden: Hidden) -> None:
        super().__init__(own, Tracer(own, log, is_exhaustive=True))
        self._hidden, self._facts, self._told = hidden, set[Fact](), set[Fact]()
        self._files = FilesUsed(own, self._note)
        self._surroundings = Surroundings(own, hidden.modules, self._note)
        self._modules, self._module_count = set(sys.modules), 0

    def __enter__(self) -> None:
        self._files.__enter__()
        self._surroundings.__enter__()
        self.tracer.__enter__()

    def __exit__(self, *error: object) -> None:
        for listener in (self.tracer, self._files, self._surroundings):
            listener.__exit__()

    @contextmanager
    def loading(self) -> Iterator[None]:
        with self._files, self._surroundings:
            yield

    def trail(self) -> Trail:
        by_file = list(self.tracer.lines.items())
        lines = frozenset((file, n) for file, numbers in by_file for n in [*numbers])
        return Trail(lines if self.tracer.saw_every_line else None, self._new_facts())

    def named(self, function: Callable[..., Any], name: str) -> Named:
        with self.loading():
            graph = self._graph(function, name, importing=True)
        # A fork of a pool would start it unheard.
        if graph.uses(["subprocess"]) and not any(fact[0] == CHILD for fact in self._told):
            self._note(CHILD, "through subprocess")
        places = {key: (c.co_filename, c.co_qualname) for key, (c, _) in graph.functions.items()}
        unwatched = places if starts_processes(graph) else graph.hidden
        ran = (
            code for code, names in [*self.tracer.aside.values()] if self._own.has_code(code, names)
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

    def _note(self, *fact: str) -> None:
        self._facts.add(fact)

    def _new_facts(self) -> set[Fact]:
        facts, self._facts = self._facts, set()
        while self.tracer.newly_run:
            code, names = self.tracer.newly_run.pop()
            facts.add((RAN, str(names.get("__name__")), code.co_filename, code.co_qualname))
        self._told |= facts
        if len(sys.modules) != self._module_count:
            self._module_count = len(sys.modules)
            for name in [name for name in list(sys.modules) if name not in self._modules]:
                self._modules.add(name)
                file = getattr(sys.modules.get(name), "__dict__", {}).get("__file__")
                facts.add((MODULE, name, file if isinstance(file, str) else ""))
        return facts | {(WANTED, name) for name in self._hidden.wanted}
