"""Run the unbroken copy, and see which of the user's functions and files the kernel uses."""

import ast
import inspect
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any, NamedTuple

from ..properties.errors import CannotRun
from .forks import Mark
from .mutants import shown, source_of
from .subject import Subject, failures

Function = tuple[Path, str]
NOT_SOURCE = ("__pycache__", "site-packages", "dist-packages", ".egg-info", ".dist-info")
WRAPPED = ("__wrapped__", "__func__", "py_func", "pyfunc", "func")
PLAIN_DECORATORS: list[list[str]] = [[], ["staticmethod"], ["classmethod"]]
FOREIGN = {
    "CDLL",
    "CFuncPtr",
    "Lib",
    "FFILibrary",
}  # the libraries and functions of ctypes and cffi
EXTENSIONS = tuple(EXTENSION_SUFFIXES)


class Reach(NamedTuple):
    functions: set[Function]  # that mutmut can mutate
    unreached: list[str]  # that it cannot, each with the reason
    modules: set[Path]
    read: set[Path]  # other files of the project that were opened
    libraries: list[str]  # modules to import before forking, so that no copy waits for them
    calls_scikit_learn: bool


def baseline(subject: Subject, mark: Mark) -> Reach:
    """Only in a fork. It takes the same road as a broken copy, and must pass."""
    before, watch = set(sys.modules), _Watch()
    sys.addaudithook(watch.audit)
    function = watch.during(subject.load, traced=False)({})
    run = subject.copy(function)
    run.candidate.caller = watch.during(run.candidate.caller, traced=True)
    for inputs in (subject.glance(1), subject.passing):
        for check, failure in failures(run, inputs, mark):
            raise CannotRun(f"it fails {check.id} ({failure.kind})")
    own = subject.target.own_modules()
    finder = _Finder(set(own.values()), subject.target.project)
    finder.follow(function, subject.target.attribute)
    for code, names in watch.called.items():
        finder.enter(code, names)
    if not finder.functions and not finder.unreached:
        finder.unreached.add(f"{subject.target.attribute} has no Python source in this project")
    return Reach(
        finder.functions,
        sorted(finder.unreached),
        finder.files,
        watch.project_files(subject.target.project),
        [name for name in sys.modules if name not in before and name not in own],
        any("/sklearn/metrics/" in code.co_filename for code in watch.called),
    )


class _Watch:
    def __init__(self) -> None:
        self.called: dict[CodeType, dict[str, Any]] = {}
        self.opened: set[str] = set()
        self.written: set[str] = set()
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
        if self.listening and event in ("open", "ctypes.dlopen"):
            writes = event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)
            with suppress(TypeError):  # a descriptor, and not a name
                (self.written if writes else self.opened).add(os.fsdecode(details[0]))

    def project_files(self, project: Path) -> set[Path]:
        files = {Path(name).resolve() for name in self.opened - self.written}
        return {
            file
            for file in files
            if file.is_relative_to(project)
            and file.is_file()
            and not file.is_relative_to(sys.prefix)
            and not any(part.endswith(NOT_SOURCE) for part in file.relative_to(project).parts)
        }

    def _trace(self, frame: FrameType, event: str, argument: Any) -> None:
        if frame.f_code not in self.called:
            self.called[frame.f_code] = frame.f_globals


class _Finder:
    """Collects what was called, and what that names: a helper that no input reaches counts too."""

    def __init__(self, files: set[Path], project: Path) -> None:
        self.files, self.project = files, project
        self.functions: set[Function] = set()
        self.unreached: set[str] = set()
        self._seen: set[int] = set()

    def follow(self, value: Any, name: str) -> None:
        if inspect.isfunction(value):
            self.enter(value.__code__, value.__globals__, named=True)
        elif self._is_compiled(value):
            self.unreached.add(f"{name} is compiled")
        if callable(value) and not inspect.isclass(value):
            for inner in filter(None, (getattr(value, part, None) for part in WRAPPED)):
                self.follow(inner, name)

    def enter(self, code: CodeType, names: dict[str, Any], named: bool = False) -> None:
        file = Path(code.co_filename).resolve()
        if file not in self.files or not code.co_flags & inspect.CO_OPTIMIZED:
            return
        # A nested function that was only seen to run belongs to the one that holds it.
        if named or "<" not in code.co_qualname:
            self._record(file, code.co_qualname)
        if id(code) not in self._seen:
            self._seen.add(id(code))
            for name, value in self._named(code, names):
                self.follow(value, name)

    def _record(self, file: Path, name: str) -> None:
        decorators = _decorators(file).get(name)
        if decorators in PLAIN_DECORATORS:
            self.functions.add((file, name))
        else:
            why = "is decorated" if decorators else "is not a top-level def"
            self.unreached.add(f"{name} in {shown(file, self.project)} {why}")

    def _named(self, code: CodeType, names: dict[str, Any]) -> Iterator[tuple[str, Any]]:
        used = set(_names(code))
        scopes = [names]
        for scope in scopes:
            for name in used & scope.keys():
                yield name, (value := scope[name])
                is_own = isinstance(value, ModuleType) and self._file(value) in self.files
                if is_own and all(vars(value) is not other for other in scopes):
                    scopes.append(vars(value))

    def _is_compiled(self, value: Any) -> bool:
        if FOREIGN.intersection(kind.__name__ for kind in type(value).__mro__):
            return True
        home = value if isinstance(value, ModuleType) else inspect.getmodule(value)
        file = self._file(home)
        return file in self.files and str(file).endswith(EXTENSIONS)

    def _file(self, module: ModuleType | None) -> Path | None:
        file = vars(module).get("__file__") if module else None
        return Path(file).resolve() if file else None


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _decorators(file: Path) -> dict[str, list[str]]:
    """Of each function that is where mutmut looks: at the top level, or in a class there."""
    body = ast.parse(source_of(file)).body
    scopes = [("", body), *((f"{c.name}.", c.body) for c in body if isinstance(c, ast.ClassDef))]
    return {
        prefix + node.name: list(map(ast.unparse, node.decorator_list))
        for prefix, nodes in scopes
        for node in nodes
        if isinstance(node, ast.FunctionDef)
    }
