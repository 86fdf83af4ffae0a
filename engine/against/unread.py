"""Stand in for the parts of a result that only a call could read, such as a method.

Nobody knows what a call would do, so none is made. Two such parts are the same if their code is,
and all that it names. Otherwise nothing can be told of them.
"""

import hashlib
import inspect
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from ...model.value import Leaf
from ..code.bytecode import nested
from ..code.ownership import is_installed
from ..reproducer import parts as pasted

parts: Callable[..., dict[str, Leaf]] = pasted.parts
MOST = 200  # functions and objects that are followed from one result
AND = " and "  # in a path, between the part and what it rests on


class Unread:
    def __init__(self) -> None:
        self.leaves: dict[str, Leaf] = {}
        self._seen: list[tuple[object, object]] = []

    def __call__(self, result: object, path: str, methods: Sequence[str]) -> None:
        for name in methods:
            step = f"{path}.@{name}" if path else f"@{name}"
            method = inspect.getattr_static(result, name)
            self._follow(getattr(method, "fget", method), step, result)
        if not methods:
            self._follow(result, path, None)

    def _follow(self, value: object, path: str, owner: object) -> None:
        """`owner` is the instance whose attributes a method may name."""
        value = getattr(value, "__func__", value) if owner is not None else value
        if any(value is one and owner is other for one, other in self._seen):
            return
        self._seen.append((value, owner))
        if len(self._seen) > MOST:
            self.leaves[path] = uuid.uuid4().hex
        elif isinstance(value, MethodType):
            self._read(value.__self__, f"{path}{AND}self")
            self._follow(value, path, value.__self__)
        elif isinstance(value, FunctionType) and not is_installed(Path(value.__code__.co_filename)):
            self.leaves[path] = _code_digest(value)
            self._follow_names(value, path, owner)
        elif isinstance(value, type | ModuleType) or inspect.isroutine(value):
            self._follow_library(value, path, owner)
        else:
            self.leaves[path] = uuid.uuid4().hex  # like no other, unless its state can be had
            with suppress(Exception):
                self._read(_state(value), f"{path}{AND}state")
                self.leaves[path] = type(value).__qualname__

    def _follow_names(self, function: FunctionType, path: str, owner: object) -> None:
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        named = {name: cell.cell_contents for name, cell in cells.items() if name != "__class__"}
        named |= {"defaults": function.__defaults__, "keywords": function.__kwdefaults__}
        for name in dict.fromkeys(_names(function.__code__)):
            if name in function.__globals__:
                named[name] = function.__globals__[name]
            if name.startswith("_") and not name.endswith("__") and hasattr(owner, name):
                named[f"self.{name}"] = getattr(owner, name)
        for name, value in named.items():
            if isinstance(value, MethodType) and value.__self__ is owner:
                self._follow(value, f"{path}{AND}{name}", owner)
            else:
                self._read(value, f"{path}{AND}{name}")

    def _follow_library(self, value: Any, path: str, owner: object) -> None:
        """A library's code is the same on both sides. A class of the user's need not be."""
        self.leaves[path] = str(getattr(value, "__qualname__", value.__name__))
        if isinstance(value, type):
            for name, each in vars(value).items():
                file = getattr(getattr(each, "__code__", None), "co_filename", "<")
                if not file.startswith("<") and not is_installed(Path(file)):
                    self._follow(each, f"{path}{AND}{name}", None)
        elif isinstance(value, FunctionType):
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            self._read(cells, f"{path}{AND}cells")
        elif inspect.isbuiltin(value):
            self._read(value.__self__, f"{path}{AND}self")
        if owner is not None:
            self._read(getattr(owner, "__dict__", None), f"{path}{AND}state")

    def _read(self, value: object, path: str) -> None:
        if isinstance(value, ModuleType):
            self.leaves[path] = value.__name__
            return
        try:
            self.leaves |= parts(value, self, path)
        except Exception:  # it is no error of the function's, and nothing is known of this part
            self.leaves[path] = uuid.uuid4().hex


def _state(value: object) -> object:
    reduced = value.__reduce_ex__(2)
    return reduced if isinstance(reduced, str) else reduced[1:]


def _names(code: CodeType) -> Iterator[str]:
    return (name for each in nested(code) for name in each.co_names)


def _code_digest(function: FunctionType) -> str:
    described = [
        (code.co_code, code.co_names, code.co_argcount, _constants(code, function.__doc__))
        for code in nested(function.__code__)
    ]
    return hashlib.sha256(repr(described).encode()).hexdigest()


def _constants(code: CodeType, docstring: str | None) -> list[object]:
    """A set's order differs from one process to the next."""
    kept = (each for each in code.co_consts if not isinstance(each, CodeType))
    return [
        sorted(map(repr, each)) if isinstance(each, frozenset) else each
        for each in (None if each is docstring else each for each in kept)
    ]
