"""Rebuild a function in another process, along with the state that its caller's modules had."""

import importlib
import importlib.util
import pickle
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple, cast

import numpy as np

from ...model.errors import CannotRun
from ..code.ownership import OwnCode

WAY_OUT = "Pass isolate=False to run it in this one."
SET, SAME_KIND, ABSENT = "set", "same kind", "absent"


class Item(NamedTuple):
    """A step into a container. Any other step is the name of an attribute."""

    key: Any


class Binding(NamedTuple):
    """What a name held in the caller's process.

    A value that cannot be sent, such as a lock, is left as the import makes it. It must then be
    of the SAME_KIND, and `value` is its `description`.
    """

    holder: Any  # a module or a class
    path: tuple[str | Item, ...]
    demand: str
    value: Any = None


class Pickled(NamedTuple):
    """A function that was handed over as an object."""

    content: bytes  # the function, or a Binding that leads to it, and then a list of Bindings
    own: OwnCode
    path: list[str]
    blocked: list[str]  # the modules that the caller has set to None, so that none imports them
    float_errors: dict[str, Any]

    def load(self) -> Callable[..., Any]:
        sys.path[:] = self.path
        sys.modules.update(dict.fromkeys(self.blocked))  # type: ignore[arg-type]
        try:
            function, bindings = pickle.loads(self.content)
            for binding in bindings:
                _restore(binding)
            np.seterr(**self.float_errors)
            if isinstance(function, Binding):
                function = at(function.holder, function.path)
        except Exception as error:
            raise CannotRun(
                f"The function cannot be rebuilt in another process ({error}). {WAY_OUT}"
            ) from None
        return cast(Callable[..., Any], function)


def at(value: Any, path: Sequence[str | Item]) -> Any:
    for step in path:
        value = value[step.key] if isinstance(step, Item) else getattr(value, step)
    return value


def description(value: Any) -> tuple[object, ...]:
    """As much as can be compared of a value that cannot be sent."""
    kind = type(value).__qualname__
    if isinstance(value, FunctionType):
        code = value.__code__
        constants = [repr(c) for c in code.co_consts if not isinstance(c, CodeType | frozenset)]
        return kind, code.co_qualname, code.co_code, code.co_names, constants
    if type(value) in (dict, list, tuple):
        return kind, len(value)
    names = getattr(value, "__dict__", {})
    return kind, str(names.get("__name__")), str(names.get("_name"))  # as ctypes keeps them


def module_from(name: str, file: str | None) -> ModuleType:
    """The module, even if the caller did not get it by a plain import, or its file is gone."""
    with suppress(Exception):
        module = importlib.import_module(name)
        if vars(module).get("__file__") == file or name == "__main__":
            return module
    with suppress(Exception):
        spec = importlib.util.spec_from_file_location(name, file)
        assert file and spec and spec.loader
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module
    sys.modules[name] = ModuleType(name)
    return sys.modules[name]


def bare_function(code: CodeType, module: ModuleType) -> FunctionType:
    cells = tuple(CellType() for _ in code.co_freevars)
    return FunctionType(code, vars(module), closure=cells)


def fill_function(function: FunctionType, state: tuple[dict[str, Any], dict[int, Any]]) -> None:
    """A second step, since a closure may hold the function itself."""
    attributes, cells = state
    for name, value in attributes.items():
        setattr(function, name, value)
    for index, value in cells.items():
        assert function.__closure__
        function.__closure__[index].cell_contents = value


def code_in(code: CodeType, file: str, constants: tuple[Any, ...]) -> CodeType:
    return code.replace(co_filename=file, co_consts=constants)


def cached(function: Callable[..., Any], parameters: dict[str, Any]) -> object:
    return lru_cache(parameters["maxsize"], parameters["typed"])(function)


def _restore(binding: Binding) -> None:
    *way, last = binding.path
    holder, missing = at(binding.holder, way), object()
    try:
        fresh = at(holder, [last])
    except (AttributeError, LookupError):
        fresh = missing
    if binding.demand == ABSENT:
        for name in binding.value & vars(holder).keys():
            if not isinstance(vars(holder)[name], ModuleType):
                delattr(holder, name)
    elif binding.demand == SAME_KIND:
        if description(fresh) != binding.value:
            raise ValueError(f"{_name(binding)} was changed to something that cannot be sent")
    elif fresh is not binding.value:
        try:
            if isinstance(last, Item):
                holder[last.key] = binding.value
            elif isinstance(holder, type | ModuleType):
                setattr(holder, last, binding.value)
            else:
                object.__setattr__(holder, last, binding.value)  # also if it is frozen
        except (AttributeError, TypeError):  # as in a tuple
            is_function = isinstance(fresh, FunctionType)
            look = description if is_function else pickle.dumps
            if look(fresh) != look(binding.value):
                raise ValueError(f"{_name(binding)} was changed, and cannot be set") from None


def _name(binding: Binding) -> str:
    steps = (f"[{step.key!r}]" if isinstance(step, Item) else f".{step}" for step in binding.path)
    return str(binding.holder.__name__) + "".join(steps)
