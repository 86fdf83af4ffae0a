"""The user's functions that a kernel calls or names. A helper that no input reaches counts too."""

import ast
import importlib
import inspect
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from ...mutation.mutants import shown, source_of
from .sources import imported_names, module_file
from .targets import Target

Function = tuple[Path, str]
WRAPPED = ("__wrapped__", "__func__", "py_func", "pyfunc", "func", "fget")
FOREIGN = {"CDLL", "CFuncPtr", "Lib", "FFILibrary"}  # the types of ctypes and cffi
PLAIN_DECORATORS: list[list[str]] = [[], ["staticmethod"], ["classmethod"]]
COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")
LARGEST_TABLE = 1000  # a longer list or dict is data, and no table of functions


class CallGraph:
    def __init__(self, target: Target) -> None:
        self.target = target
        self.functions: set[Function] = set()  # that mutmut can mutate
        self._others: dict[Function, str] = {}
        self.compiled: set[str] = set()
        self._seen: set[tuple[Path, CodeType]] = set()

    @property
    def unreached(self) -> list[str]:
        """What mutmut cannot mutate, each with the reason."""
        python = [
            f"{name} in {shown(file, self.target.project)} {why}"
            for (file, name), why in self._others.items()
            # A nested function is mutated with the one that holds it, or reported with it.
            if (holder := (file, name.partition(".<locals>")[0])) not in self.functions
            and (holder == (file, name) or holder not in self._others)
        ]
        return sorted([*python, *(f"{name} is compiled" for name in self.compiled)])

    def follow(self, value: Any, name: str) -> None:
        if inspect.isfunction(value):
            self.enter(value.__code__, value.__globals__)
        elif self._is_compiled(value):
            self.compiled.add(name)
        if isinstance(value, property) or (callable(value) and not inspect.isclass(value)):
            for part in WRAPPED:
                if inspect.getattr_static(value, part, None) is not None:
                    self.follow(getattr(value, part), name)

    def enter(self, code: CodeType, names: Mapping[str, Any]) -> None:
        file = Path(code.co_filename).resolve()
        is_function = code.co_flags & inspect.CO_OPTIMIZED and code.co_name not in COMPREHENSIONS
        is_new = is_function and (file, code) not in self._seen
        if not is_new or not self._owns(names.get("__name__"), file):
            return
        self._seen.add((file, code))
        definition = _definitions(file).get(code.co_qualname)
        if definition and list(map(ast.unparse, definition.decorator_list)) in PLAIN_DECORATORS:
            self.functions.add((file, code.co_qualname))
        else:
            why = "is decorated" if definition else "is not a top-level def"
            self._others[file, code.co_qualname] = why
        roots = [*self._imported(definition, names), names.get(code.co_qualname.partition(".")[0])]
        for name, value in self._named(set(_names(code)), names, roots):
            self.follow(value, name)

    def _imported(self, function: ast.AST | None, names: Mapping[str, Any]) -> Iterator[Any]:
        """The user's modules that it imports when it runs, also on a path that no input took."""
        for name, _ in imported_names(function, names.get("__package__") or "") if function else ():
            if name not in sys.modules and module_file(name, self.target.roots):
                with suppress(Exception):  # such as an optional backend that is not installed
                    importlib.import_module(name)
            yield sys.modules.get(name)

    def _named(
        self, used: set[str], names: Mapping[str, Any], roots: list[Any]
    ) -> Iterator[tuple[str, Any]]:
        """Look each name up in the globals, and in the user's modules and classes so found."""
        waiting = [(name, names[name]) for name in used & names.keys()]
        waiting += [("", root) for root in roots]
        opened: set[int] = set()
        while waiting:
            name, value = waiting.pop()
            if name:
                yield name, value
            if id(value) in opened:
                continue
            opened.add(id(value))
            if isinstance(value, dict | list | tuple) and len(value) <= LARGEST_TABLE:
                items = value.values() if isinstance(value, dict) else value
                waiting += [(name, item) for item in items]
            for scope in self._scopes(value):
                waiting += [(part, scope[part]) for part in used & scope.keys()]

    def _scopes(self, value: Any) -> list[Mapping[str, Any]]:
        if isinstance(value, ModuleType):
            is_namespace = "__path__" in vars(value) and not _file(value)
            return [vars(value)] if is_namespace or self._is_own(value) else []
        lineage = (value if inspect.isclass(value) else type(value)).__mro__
        own = [vars(kind) for kind in lineage if self._is_own(sys.modules.get(kind.__module__))]
        return [*own, getattr(value, "__dict__", {})] if own else []

    def _is_compiled(self, value: Any) -> bool:
        if FOREIGN.intersection(kind.__name__ for kind in type(value).__mro__):
            return True
        if not callable(value) and not isinstance(value, ModuleType):
            return False
        home = inspect.getmodule(value)
        return str(_file(home)).endswith(tuple(EXTENSION_SUFFIXES)) and self._is_own(home)

    def _is_own(self, module: ModuleType | None) -> bool:
        return bool(module and (file := _file(module)) and self._owns(module.__name__, file))

    def _owns(self, name: str | None, file: Path) -> bool:
        return file.is_file() and self.target.owns(name or "", file)


def _file(module: ModuleType | None) -> Path | None:
    file = getattr(module, "__dict__", {}).get("__file__")
    return Path(file).resolve() if file else None


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


@cache
def _definitions(file: Path) -> dict[str, ast.FunctionDef]:
    """The functions that are where mutmut looks: at the top level, or in a class there."""
    body = ast.parse(source_of(file)).body
    scopes = [("", body), *((f"{c.name}.", c.body) for c in body if isinstance(c, ast.ClassDef))]
    return {
        prefix + node.name: node
        for prefix, nodes in scopes
        for node in nodes
        if isinstance(node, ast.FunctionDef)
    }
