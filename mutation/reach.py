"""Run the unbroken copy, and see which of the user's functions and files the kernel uses."""

import os
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, FrameType
from typing import Any, NamedTuple

from ..engine.code.call_graph import CallGraph, Function
from ..engine.code.targets import Target
from ..engine.process.forks import Mark
from ..model.errors import CannotRun
from .mutants import shown
from .subject import Subject, failures

Called = dict[int, tuple[CodeType, dict[str, Any]]]  # with the globals of each
NOT_SOURCE = ("__pycache__", "site-packages", "dist-packages", ".egg-info", ".dist-info")
STILL_SCIKIT_LEARN = "It calls scikit-learn's metrics, so this says little of a replacement."


class Reach(NamedTuple):
    functions: set[Function]  # that mutmut can mutate
    unreached: list[str]  # that it cannot, each with the reason
    modules: set[Path]
    read: set[Path]  # other files of the project that were opened
    libraries: list[str]  # modules to import before forking, so that no copy waits for them
    notes: list[str]


def baseline(subject: Subject, mark: Mark) -> Reach:
    """Only in a fork. It takes the same road as a broken copy, and must pass."""
    target, before, watch = subject.target, set(sys.modules), _Watch()
    sys.addaudithook(watch.audit)
    function = watch.during(subject.load, traced=False)({})
    run = subject.copy(function)
    run.candidate.caller = watch.during(run.candidate.caller, traced=True)
    for inputs in (subject.glance(1), subject.passing):
        for check, failure in failures(run, inputs, mark):
            raise CannotRun(f"it fails {check.id} ({failure.kind})")
    graph = CallGraph(target)
    graph.follow(function, target.attribute)
    for code, names in watch.called.values():
        graph.enter(code, names)
    graph.compiled |= {shown(file, target.project) for file in _of(target, watch.linked)}
    own = target.own_modules()
    nothing = (
        [] if graph.functions else [f"{target.attribute} has no Python source in this project"]
    )
    return Reach(
        graph.functions,
        graph.unreached or nothing,
        {*own.values(), *(file for file, _ in graph.functions)},
        _of(target, (watch.opened | watch.linked) - watch.written),
        [name for name in sys.modules if name not in before and name not in own],
        sorted(set(_notes(target, watch.called))),
    )


class _Watch:
    def __init__(self) -> None:
        self.called: Called = {}
        self.opened: set[str] = set()
        self.written: set[str] = set()
        self.linked: set[str] = set()
        self.listening = False

    def during(self, work: Callable[[Any], Any], traced: bool) -> Callable[[Any], Any]:
        def watched(argument: Any) -> Any:
            self.listening = True
            sys.settrace(self._trace if traced else None)
            try:
                return work(argument)
            finally:
                sys.settrace(None)
                self.listening = False

        return watched

    def audit(self, event: str, details: tuple[Any, ...]) -> None:
        if not self.listening or event not in ("open", "ctypes.dlopen"):
            return
        names = self.linked
        if event == "open":
            names = self.written if details[2] & (os.O_WRONLY | os.O_CREAT) else self.opened
        with suppress(TypeError):  # a descriptor, and not a name
            names.add(os.fsdecode(details[0]))

    def _trace(self, frame: FrameType, event: str, argument: Any) -> None:
        # By identity: code objects are slow to hash, and compare equal whatever their file.
        self.called[id(frame.f_code)] = frame.f_code, frame.f_globals


def _of(target: Target, names: set[str]) -> set[Path]:
    """The files among these that belong to the project."""
    return {
        file
        for file in (Path(name).resolve() for name in names)
        if file.is_relative_to(target.project)
        and file.is_file()
        and not file.is_relative_to(sys.prefix)
        and not any(part.endswith(NOT_SOURCE) for part in file.relative_to(target.project).parts)
    }


def _notes(target: Target, called: Called) -> Iterator[str]:
    homes = {(str(names.get("__name__")), code.co_filename) for code, names in called.values()}
    for name, path in homes:
        file = Path(path).resolve()
        is_library = file.is_relative_to(Path(sysconfig.get_path("stdlib")).resolve()) or any(
            part.endswith(NOT_SOURCE) for part in file.parts
        )
        if name.startswith("sklearn.metrics"):
            yield STILL_SCIKIT_LEARN
        elif file.is_file() and not (
            is_library or name.startswith("metricgate") or target.owns(name, file)
        ):
            yield (
                f"It calls {name}, which lies outside the project. That is not mutated, and a "
                "certificate covers it only if it is listed in sources."
            )
