"""The user's functions that a kernel calls or names. A helper that no input reaches counts too."""

import importlib
import inspect
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from functools import lru_cache, partial
from importlib.machinery import EXTENSION_SUFFIXES
from numbers import Real
from types import CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

from ..streams.protocol import class_of, methods_of
from .bytecode import COMPREHENSIONS, imports_in, names_in
from .imports import module_file
from .ownership import OwnCode

Entered = tuple[CodeType, dict[str, Any]]  # with its globals
Named = tuple[str, Any]
WRAPPED = ("__wrapped__", "__func__", "py_func", "pyfunc", "func", "fget")
FOREIGN = {"CDLL", "CFuncPtr", "Lib", "FFILibrary"}  # the types of ctypes and cffi
COMPILERS = ("numba", "jax", "jaxlib", "torch.jit", "taichi", "triton", "cython", "Cython")
CACHED = type(lru_cache(len))
LARGEST_TABLE = 1000  # a longer list or dict is data, and no table of functions or settings


class CallGraph:
    """Starts from a function, and from all that was seen to run in its calls.

    With `importing`, it imports the user's modules that a function would import when it ran.
    """

    def __init__(
        self,
        own: OwnCode,
        function: Callable[..., Any],
        name: str = "",
        entered: Iterable[Entered] = (),
        importing: bool = False,
    ) -> None:
        self.own, self._importing = own, importing
        self.functions: dict[int, Entered] = {}  # by id: equal code may lie in different files
        self.hidden: set[int] = set()  # those that may run where no watch sees them
        self.compiled: set[str] = set()  # the names of the user's functions in other languages
        self.constants: list[Named] = []  # numbers that are held outside the bytecode
        self.libraries: set[str] = set()  # the modules of all that it names
        self.names: set[str] = set()
        self.named: set[str] = set()  # each function, as "module:qualname"
        self.sealed: set[str] = set()  # the names of callables that do not show what they wrap
        self._instances: dict[int, Any] = {}
        self._seen: dict[tuple[int, bool], Any] = {}  # holds each value, so that its id stays
        self._waiting: list[tuple[str, Any, bool]] = [(name, function, False)]
        self._waiting += [(name, method, False) for method in _driven(function)]
        self._entered = {id(code): (code, names) for code, names in list(entered)}
        self._drain()
        for code, names in self._entered.values():
            self._enter(code, names, [], hidden=False)
            self._drain()

    def holds(self, value: object) -> bool:
        return any(each is value for each in self._seen.values())

    def plain_functions(self) -> list[FunctionType]:
        """Those of the user's that no cache or compiler stands in front of."""
        found = (each for each in self._seen.values() if type(each) is FunctionType)
        own = self.functions.keys() - self.hidden
        return list(dict.fromkeys(each for each in found if id(each.__code__) in own))

    def uses(self, packages: Iterable[str]) -> bool:
        return _any_within(self.libraries, packages)

    def _drain(self) -> None:
        while self._waiting:
            name, value, hidden = self._waiting.pop()
            if issubclass(type(value), Real):
                self.constants.append((name, value))
            elif (id(value), hidden) not in self._seen:
                self._seen[id(value), hidden] = value
                with suppress(Exception):  # a proxy may raise whatever it is asked
                    self._follow(name, value, hidden)

    def _follow(self, name: str, value: Any, hidden: bool) -> None:
        self.libraries.add(_home(value))
        if self._is_compiled(value):
            self.compiled.add(name)
        hidden = hidden or _is_compiler(value) or self._was_cached_before(value)
        parts = list(_parts(name, value))
        if isinstance(value, FunctionType):
            self.named.add(f"{value.__module__}:{value.__qualname__}")
            held = list(_held_by(value))
            if self.own.has_code(value.__code__, value.__globals__):
                self._enter(value.__code__, value.__globals__, held, hidden)
            else:  # a library's decorator holds the user's function, among things of its own
                inside = (each for _, part in held for each in (part, *_items(part)))
                parts += [(name, each) for each in inside if callable(each)]
        elif self._is_instance(value):
            self._instances[id(value)] = value
            parts += _picked(self.names, _attributes(value))
            calls = [scope["__call__"] for scope in self._scopes(value) if "__call__" in scope]
            parts += [(name, call) for call in calls[:1]]
        elif callable(value) and not parts and not inspect.isclass(value):
            self.sealed |= {name, str(getattr(value, "__name__", name))}
        self._waiting += [(label, part, hidden) for label, part in parts]

    def _enter(
        self, code: CodeType, names: dict[str, Any], held: list[Named], hidden: bool
    ) -> None:
        is_function = code.co_flags & inspect.CO_OPTIMIZED and code.co_name not in COMPREHENSIONS
        if not is_function or not self.own.has_code(code, names):
            return
        self.functions[id(code)] = code, names
        if hidden:
            self.hidden.add(id(code))
        used = names_in(code)
        self.names |= used
        imports = list(imports_in(code, names.get("__package__") or ""))
        holders = [*map(self._module, imports), names.get(code.co_qualname.partition(".")[0])]
        found = list(self._named(used, [*held, *_picked(used, names)], holders))
        for instance in self._instances.values():  # any of them may be its `self`, or be passed in
            found += _picked(used, _attributes(instance))
        self.libraries.update(imports)
        # It may hand what it names to a compiler, as in `njit(helper)`.
        modules = [v for _, v in found if isinstance(v, ModuleType | FunctionType)]
        compiles = _any_within([*imports, *map(_home, modules)], COMPILERS)
        self._waiting += [(name, value, hidden or compiles) for name, value in found]

    def _module(self, name: str) -> ModuleType | None:
        if self._importing and name not in sys.modules and module_file(name, self.own.roots):
            with suppress(Exception):  # such as an optional backend that is not installed
                importlib.import_module(name)
        return sys.modules.get(name)

    def _named(self, used: set[str], found: list[Named], holders: list[Any]) -> Iterator[Named]:
        """Look each name up in the user's modules, classes and objects that have been found."""
        waiting = [*found, *(("", holder) for holder in holders)]
        opened: dict[int, Any] = {}
        while waiting:
            name, value = waiting.pop()
            if name:
                yield name, value
            if id(value) not in opened:
                opened[id(value)] = value
                with suppress(Exception):  # a proxy may raise whatever it is asked
                    waiting += [(name, item) for item in _items(value)]
                    for scope in self._scopes(value):
                        waiting += _picked(used, scope)

    def _scopes(self, value: Any) -> list[Mapping[str, Any]]:
        if isinstance(value, ModuleType):
            is_namespace = "__path__" in vars(value) and not vars(value).get("__file__")
            return [vars(value)] if is_namespace or self.own.has_module(value) else []
        lineage = (value if inspect.isclass(value) else type(value)).__mro__
        own: list[Mapping[str, Any]] = [vars(kind) for kind in lineage if self._is_own(kind)]
        return [*own, _attributes(value)] if self._is_instance(value) else own

    def _is_instance(self, value: Any) -> bool:
        is_own = any(map(self._is_own, type(value).__mro__))
        return (is_own or type(value) is SimpleNamespace) and not inspect.isclass(value)

    def _is_own(self, kind: type) -> bool:
        # A class from `exec` takes its module's name from the builtins.
        is_homeless = kind.__module__ == "builtins" and "__module__" in vars(kind)
        return is_homeless or self.own.has_class(kind)

    def _was_cached_before(self, value: Any) -> bool:
        """It then ran before anybody watched, as during the import, and need never run again."""
        if type(value) is not CACHED or not value.cache_info().currsize:
            return False
        return id(getattr(value.__wrapped__, "__code__", None)) not in self._entered

    def _is_compiled(self, value: Any) -> bool:
        if FOREIGN.intersection(kind.__name__ for kind in type(value).__mro__):
            return True
        if not callable(value) and not isinstance(value, ModuleType):
            return False
        home = sys.modules.get(_home(value))
        file = str(getattr(home, "__dict__", {}).get("__file__"))
        return file.endswith(tuple(EXTENSION_SUFFIXES)) and self.own.has_module(home)


def wrapped_by(value: Any) -> Iterator[Any]:
    """The function under a decorator, a method, a property or a partial."""
    if not inspect.isclass(value) and (callable(value) or hasattr(type(value), "__get__")):
        for part in WRAPPED:
            if inspect.getattr_static(value, part, None) is not None:
                yield getattr(value, part)


def _driven(function: Callable[..., Any]) -> list[Any]:
    """The methods of a streaming class that the checks call."""
    if not (methods := methods_of(function)):
        return []
    names = ("__init__", methods.update, methods.compute, methods.reset, methods.merge)
    return [getattr(class_of(function), name) for name in names if name]


def _parts(name: str, value: Any) -> Iterator[Named]:
    yield from ((name, part) for part in (*wrapped_by(value), *_items(value)))
    if isinstance(value, partial):
        yield from (*((name, argument) for argument in value.args), *value.keywords.items())
    elif isinstance(value, MethodType):
        yield name, value.__self__
    elif isinstance(value, Enum):
        yield name, value.value


def _items(value: Any) -> list[Any]:
    if isinstance(value, slice | range):
        return [value.start, value.stop, value.step]
    if isinstance(value, dict | list | tuple | set | frozenset) and len(value) <= LARGEST_TABLE:
        return [*value, *value.values()] if isinstance(value, dict) else list(value)
    return []


def _held_by(function: FunctionType) -> Iterator[Named]:
    """Its default arguments and closure."""
    code, defaults = function.__code__, function.__defaults__ or ()
    yield from zip(code.co_varnames[: code.co_argcount][::-1], defaults[::-1], strict=False)
    yield from (function.__kwdefaults__ or {}).items()
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # an empty cell
            yield name, cell.cell_contents


def _attributes(instance: Any) -> dict[str, Any]:
    """What it holds, and the constants of its class."""
    found: dict[str, Any] = {}
    for kind in type(instance).__mro__[::-1]:
        for name, value in vars(kind).items():
            if inspect.ismemberdescriptor(value) and hasattr(instance, name):
                found[name] = getattr(instance, name)
            elif isinstance(value, Real):
                found[name] = value
    return found | getattr(instance, "__dict__", {})


def _picked(names: set[str], scope: Mapping[str, Any]) -> list[Named]:
    return [(name, scope[name]) for name in names & scope.keys()]


def _is_compiler(value: Any) -> bool:
    """Such a wrapper runs none of the function's Python."""
    is_known = _any_within([type(value).__module__], COMPILERS)
    return is_known or inspect.getattr_static(value, "py_func", None) is not None


def _home(value: Any) -> str:
    if isinstance(value, ModuleType):
        return str(vars(value).get("__name__"))
    return str(getattr(value if callable(value) else type(value), "__module__", ""))


def _any_within(modules: Iterable[str], packages: Iterable[str]) -> bool:
    prefixes = tuple(f"{package}." for package in packages)
    return any(f"{module}.".startswith(prefixes) for module in modules)
