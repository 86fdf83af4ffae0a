"""What the process that runs a kernel can tell about its code."""

import fnmatch
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from types import CodeType
from typing import Any, NamedTuple

from ...model.numbers import Numbers
from .bytecode import COMPREHENSIONS, lines_of
from .call_graph import CallGraph
from .numbers import numbers_in
from .ownership import OwnCode, real_path, shown
from .plain_python import Unimported, unimported
from .tracer import Tracer

PROCESSES = ("multiprocessing", "concurrent.futures.process", "joblib", "loky", "dask", "ray")
STARTS_A_PROCESS = {"ProcessPoolExecutor", "fork"}
THREADS = ("threading", "_thread", "concurrent", "queue", "_queue", "asyncio")


class Unreached(NamedTuple):
    file: str
    function: str
    lines: list[int]


class Survey:
    """Each call of the kernel belongs inside `with survey`."""

    def __init__(self, own: OwnCode, tracer: Tracer) -> None:
        self._own, self.tracer, self._log = own, tracer, tracer.log

    def __enter__(self) -> None:
        self.tracer.__enter__()

    def __exit__(self, *error: object) -> None:
        self.tracer.__exit__()

    def loading(self) -> AbstractContextManager[None]:
        """The kernel is imported inside this."""
        return nullcontext()

    def trail(self) -> Any:
        """What the last call left, if calls are traced."""

    def numbers(self, function: Callable[..., Any]) -> Numbers:
        return numbers_in(self._graph(function))

    def unreached(self, function: Callable[..., Any]) -> list[Unreached] | None:
        if self._log.has_given_up:
            return None
        graph = self._graph(function)
        if starts_processes(graph) or (self.tracer.missed_threads and graph.uses(THREADS)):
            return None
        hidden = {
            (part.co_filename, line)
            for key in graph.hidden
            for _, part in _bodies(graph.functions[key][0])
            for line in lines_of(part)
        }
        found: dict[tuple[str, str], set[int]] = defaultdict(set)
        for code, _ in graph.functions.values():
            file = code.co_filename
            for name, part in _bodies(code):
                lines = (line for line in lines_of(part) if (file, line) not in hidden)
                found[self._shown(file), name] |= self._log.missing(file, lines)
        unreached = [Unreached(*place, sorted(lines)) for place, lines in found.items() if lines]
        return sorted(unreached, key=lambda each: (each.file, each.lines))

    def has_called(self, function: Callable[..., Any], names: Sequence[str]) -> bool:
        """Where the tracer may have missed a call, naming the function is enough."""
        graph = self._graph(function)
        is_blind = self._log.has_given_up or starts_processes(graph)
        called = self.tracer.called | (graph.named if is_blind else set())
        return any(fnmatch.filter(called, name) for name in names)

    def unimported(self, function: Callable[..., Any]) -> list[Unimported]:
        """Each submodule that may be loaded only because we have imported it."""
        found = unimported(self._own.modules(), self._graph(function).names)
        return [each._replace(file=self._shown(each.file)) for each in found]

    def _graph(
        self, function: Callable[..., Any], name: str = "", importing: bool = False
    ) -> CallGraph:
        """What older threads ran counts only if the function has a way to hand them work."""
        entered, aside = list(self.tracer.entered.values()), list(self.tracer.aside.values())
        graph = CallGraph(self._own, function, name, entered, importing)
        if aside and (graph.uses(THREADS) or starts_processes(graph)):
            return CallGraph(self._own, function, name, entered + aside, importing)
        return graph

    def _shown(self, name: str) -> str:
        file, project = real_path(name), self._own.project
        return shown(file, project) if file.is_file() and file.is_relative_to(project) else name


def starts_processes(graph: CallGraph) -> bool:
    return graph.uses(PROCESSES) or not STARTS_A_PROCESS.isdisjoint(graph.names)


def _bodies(code: CodeType, holder: str = "") -> Iterator[tuple[str, CodeType]]:
    """It and the code inside it, each with its function. A comprehension is no function."""
    name = holder if code.co_name in COMPREHENSIONS else code.co_qualname
    yield name, code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _bodies(constant, name)
