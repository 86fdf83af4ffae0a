"""Send a function to another process so that it runs there as it would here.

An import there makes each module as its file says. The caller may since have changed a setting,
replaced a helper or edited the file, so what the function can read is sent along and put in place.
"""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import is_dataclass
from enum import Enum
from functools import partial
from types import FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import cloudpickle
import numpy as np

from ...model.errors import CannotRun
from ..code.call_graph import CACHED, LARGEST_TABLE, CallGraph, wrapped_by
from ..code.ownership import OwnCode, home_of
from ..code.survey import starts_processes
from .pickler import Needs, Pickler
from .replica import ABSENT, SAME_KIND, SET, WAY_OUT, Binding, Item, Pickled, at, description

Path = tuple[str | Item, ...]
DEEPEST = 12
READS_ANY_GLOBAL = {"globals", "eval", "exec"}


def pickled(function: Callable[..., Any]) -> Pickled:
    own = OwnCode.around(function)
    try:
        content = _without_its_module(function, own) or _Parcel(function, own, None).content()
    except Exception as error:
        raise CannotRun(
            f"The function cannot be sent to another process ({error}). {WAY_OUT}"
        ) from None
    blocked = [name for name, module in sys.modules.items() if module is None]
    # A handler that numpy calls or logs to would have to be sent too, and changes no value.
    errors = {name: how for name, how in np.geterr().items() if how not in ("call", "log")}
    return Pickled(content, own, list(sys.path), blocked, errors)


def _without_its_module(function: Callable[..., Any], own: OwnCode) -> bytes | None:
    """Best if it can be done: the module may be a test or a script, whose import does much else."""
    home = sys.modules.get(home_of(function))
    if not home or not own.has_module(home):
        return None
    graph = CallGraph(own, function)
    if starts_processes(graph) or READS_ANY_GLOBAL & graph.names:
        return None  # a pool finds its task by the name of the module
    was_registered = home.__name__ in cloudpickle.list_registry_pickle_by_value()
    cloudpickle.register_pickle_by_value(home)
    try:
        parcel = _Parcel(function, own, home)
        content = parcel.content()
        return None if id(home) in parcel.needs.holders else content
    except Exception:
        return None
    finally:
        if not was_registered:
            cloudpickle.unregister_pickle_by_value(home)


class _Parcel:
    def __init__(
        self, function: Callable[..., Any], own: OwnCode, detached: ModuleType | None
    ) -> None:
        self._function, self._own = function, own
        self.needs = Needs(own, home_of(function).partition(".")[0], detached)
        self._bindings: list[Binding] = []

    def content(self) -> bytes:
        root = self._root()
        done: set[tuple[int, str, bool]] = set()
        while waiting := [
            (holder, name, key)
            for holder in list(self.needs.holders.values())
            for name in list(vars(holder))
            if (key := (id(holder), name, name in self.needs.names)) not in done
        ]:
            for holder, name, key in waiting:
                done.add(key)
                self._consider(holder, name, is_named=key[2])
        for holder in filter(self._own.has_module, self.needs.holders.values()):
            absent = {name for name in self.needs.names if name.isidentifier()} - set(vars(holder))
            self._bindings.append(Binding(holder, ("__dict__",), ABSENT, absent))
        return self._dumped((root, self._bindings))

    def _root(self) -> Any:
        try:
            self._dumped(self._function)
        except Exception:
            home = sys.modules.get(home_of(self._function))
            path = tuple(getattr(self._function, "__qualname__", "<unnamed>").split("."))
            with suppress(AttributeError):
                is_importable = home and home.__name__ != "__main__" and not self.needs.detached
                if is_importable and at(home, path) is self._function:
                    self._bind(home, path, self._function)
                    return Binding(home, path, SAME_KIND)
            raise
        return self._function

    def _consider(self, holder: Any, name: str, is_named: bool) -> None:
        value, is_class = vars(holder)[name], isinstance(holder, type)
        is_setting = not name.startswith("_") and _is_plain(value)
        if name.startswith("__") and name.endswith("__"):
            is_wanted = self._is_own_function(value)
        elif is_class and isinstance(value, Enum) and isinstance(value, holder):
            is_wanted = False
        elif is_class or (self._own.has_module(holder) and holder.__name__ != "__main__"):
            # A name may be put together as the function runs, so cheap values go in any case.
            is_wanted = is_named or is_setting or self._is_stand_in(name, value)
            if self._own.has_module(value):
                self.needs.note(value)
        elif not is_named:
            is_wanted = False
        else:  # a library's own state is its own, but its settings and patches are the caller's
            is_settings = is_dataclass(value) and not isinstance(value, type)
            is_wanted = is_setting or is_settings or self._is_stand_in(name, value)
            is_wanted = (is_wanted and holder is not sys) or self._is_own_function(value)
            if isinstance(value, ModuleType) or self.needs.is_in_package(holder.__name__):
                self.needs.note(value)
        if is_wanted:
            self._bind(holder, (name,), value)

    def _bind(self, holder: Any, path: Path, value: Any) -> None:
        try:
            self._dumped(value)
        except Exception:
            if len(path) > DEEPEST:
                raise
            self.needs.note(value)
            self.needs.note(type(value))
            self._bindings.append(Binding(holder, path, SAME_KIND, description(value)))
            for steps, part in self._parts(value):
                self._bind(holder, (*path, *steps), part)
        else:
            self._bindings.append(Binding(holder, path, SET, value))

    def _parts(self, value: Any) -> Iterator[tuple[Path, Any]]:
        """Of a value that cannot be sent whole, such as settings that hold a lock."""
        names: list[str] = []
        if type(value) in (dict, list, tuple):
            pairs = value.items() if isinstance(value, dict) else enumerate(value)
            yield from (((Item(key),), part) for key, part in pairs)
        elif isinstance(value, FunctionType):
            names = ["__defaults__", "__kwdefaults__"]
            for index, cell in enumerate(value.__closure__ or ()):
                if cell.cell_contents is not value:
                    yield ("__closure__", Item(index), "cell_contents"), cell.cell_contents
        elif isinstance(value, partial):
            names = ["func", "args", "keywords"]
        elif isinstance(value, MethodType):
            names = ["__self__"]
        elif type(value) is CACHED:
            names = ["__wrapped__"]
        elif self._own.has_class(type(value)) or type(value) is SimpleNamespace:
            names = [*getattr(value, "__dict__", ()), *getattr(value, "__slots__", ())]
        elif type(value).__name__ == "_local":  # threading.local, a common home of settings
            names = list(vars(value))
        yield from (((name,), getattr(value, name)) for name in names if hasattr(value, name))

    def _is_stand_in(self, name: str, value: Any) -> bool:
        """A mock, or a function under another name than its own, as after a monkeypatch."""
        is_mock = type(value).__module__ == "unittest.mock" or hasattr(type(value), "mock_calls")
        is_function = isinstance(value, FunctionType | np.ufunc | partial | type(len))
        return is_mock or (is_function and getattr(value, "__name__", "") != name)

    def _is_own_function(self, value: Any) -> bool:
        if isinstance(value, FunctionType) and self._own.has_code(
            value.__code__, value.__globals__
        ):
            return True
        return any(map(self._is_own_function, wrapped_by(value)))

    def _dumped(self, value: Any) -> bytes:
        file = io.BytesIO()
        Pickler(file, self.needs).dump(value)
        return file.getvalue()


def _is_plain(value: Any, depth: int = 0) -> bool:
    if type(value) in (dict, list, tuple, set, frozenset):
        parts = [*value, *value.values()] if isinstance(value, dict) else value
        is_small = len(value) <= LARGEST_TABLE and depth < DEEPEST
        return is_small and all(_is_plain(part, depth + 1) for part in parts)
    return value is None or type(value) in (bool, int, float, str) or isinstance(value, np.number)
