"""Pickle the user's functions by value, and note what else they may read when they run."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from types import CodeType, FunctionType, ModuleType
from typing import IO, Any

import cloudpickle

from ..code.bytecode import imports_in, names_in, texts_in
from ..code.call_graph import CACHED, wrapped_by
from ..code.imports import IMPORTERS
from ..code.ownership import OwnCode
from . import replica

FUNCTION_PARTS = ("__name__", "__qualname__", "__module__", "__doc__", "__dict__")
DEFAULTS = ("__defaults__", "__kwdefaults__")


@dataclass
class Needs:
    """The names that some code uses, and the modules and classes in which it may look them up."""

    own: OwnCode
    package: str  # that of the function, which is looked into even if it is installed
    detached: ModuleType | None  # its functions and classes travel without it
    names: set[str] = field(default_factory=set)
    holders: dict[int, Any] = field(default_factory=dict)
    _seen: dict[int, Any] = field(default_factory=dict)

    def note(self, value: Any) -> None:
        if id(value) in self._seen or not (callable(value) or _is_code_holder(value)):
            return
        self._seen[id(value)] = value
        if isinstance(value, ModuleType):
            if sys.modules.get(value.__name__) is value:
                self.holders[id(value)] = value
        elif isinstance(value, type):
            for kind in value.__mro__:
                if self.own.has_class(kind) and self._is_by_name(kind):
                    self.holders[id(kind)] = kind
        elif isinstance(value, FunctionType):
            self._note_function(value)
        for part in wrapped_by(value):
            self.note(part)

    def module_of(self, function: FunctionType) -> ModuleType | None:
        """The module whose globals it will share in the other process."""
        module = sys.modules.get(function.__globals__.get("__name__", ""))
        is_shared = module and vars(module) is function.__globals__
        return module if is_shared and not self._is_detached(module) else None

    def is_in_package(self, module: object) -> bool:
        return str(module).partition(".")[0] == self.package

    def _note_function(self, function: FunctionType) -> None:
        code, names = function.__code__, function.__globals__
        if not (self.own.has_code(code, names) or self.is_in_package(names.get("__name__"))):
            return
        used, texts = names_in(code), texts_in(code)
        self.names |= used | texts
        imports = list(imports_in(code, names.get("__package__") or ""))
        if not used.isdisjoint([*IMPORTERS, "modules"]):  # the name may be put together
            packages = {text.partition(".")[0] for text in (*texts, names.get("__package__") or "")}
            imports += [name for name in self.own.modules() if name.partition(".")[0] in packages]
        self._note_modules([*imports, *(name.partition(".")[0] for name in imports)])
        self.note(self.module_of(function))

    def _note_modules(self, names: Iterable[str]) -> None:
        for name in names:
            self.note(sys.modules.get(name))

    def _is_by_name(self, kind: type) -> bool:
        module = sys.modules.get(kind.__module__)
        with suppress(AttributeError):
            found = replica.at(module, kind.__qualname__.split("."))
            return found is kind and not self._is_detached(module)
        return False

    def _is_detached(self, module: ModuleType | None) -> bool:
        return module is self.detached or module is sys.modules.get("__main__")


class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: IO[bytes], needs: Needs) -> None:
        super().__init__(file)
        self._needs = needs
        self._bare: dict[int, CodeType] = {}

    def reducer_override(self, value: Any) -> Any:
        needs = self._needs
        needs.note(value)
        if isinstance(value, CodeType) and id(value) not in self._bare:
            # cloudpickle drops the name of the file, by which we know the user's code.
            bare = value.replace(co_consts=())
            self._bare[id(bare)] = bare
            return replica.code_in, (bare, value.co_filename, value.co_consts)
        if id(value) in needs.holders and needs.own.has_module(value):
            return replica.module_from, (value.__name__, vars(value).get("__file__"))
        if type(value) is CACHED and self._is_own(value.__wrapped__):
            return replica.cached, (value.__wrapped__, value.cache_parameters())
        if self._is_own(value) and (module := needs.module_of(value)):
            arguments = value.__code__, module
            return (
                replica.bare_function,
                arguments,
                _state(value),
                None,
                None,
                replica.fill_function,
            )
        return super().reducer_override(value)

    def _is_own(self, value: Any) -> bool:
        is_function = isinstance(value, FunctionType)
        return is_function and self._needs.own.has_code(value.__code__, value.__globals__)


def _is_code_holder(value: Any) -> bool:
    return isinstance(value, ModuleType) or hasattr(type(value), "__get__")


def _state(function: FunctionType) -> tuple[dict[str, Any], dict[int, Any]]:
    cells = {}
    for index, cell in enumerate(function.__closure__ or ()):
        with suppress(ValueError):  # an empty cell
            cells[index] = cell.cell_contents
    return {name: getattr(function, name) for name in (*FUNCTION_PARTS, *DEFAULTS)}, cells
