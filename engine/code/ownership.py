"""Which code is the user's own, and which is a library's."""

import os
import sys
import sysconfig
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from importlib.util import decode_source
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

# Asked once, here: sysconfig imports on first use, which would enter our import hook again.
STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib")).resolve()


@dataclass(frozen=True)
class OwnCode:
    package: str  # is the user's wherever it lies, even if it is installed
    project: Path
    roots: tuple[Path, ...]  # so is all else in these folders, unless it is installed

    @classmethod
    def around(cls, function: Callable[..., Any]) -> "OwnCode":
        """A function that is handed over names no project, so all that is not installed counts."""
        is_shipped = home_of(function).startswith("metricgate.kernels")
        return cls("metricgate" if is_shipped else "", Path.cwd().resolve(), (Path(os.sep),))

    def has_file(self, module: str, file: Path) -> bool:
        package = module.partition(".")[0]
        if package == "metricgate":
            return self.package == "metricgate" and module.startswith("metricgate.kernels")
        if package and package == self.package:
            return True
        return not is_installed(file) and any(map(file.is_relative_to, self.roots))

    def has_code(self, code: CodeType, names: Mapping[str, Any]) -> bool:
        """`names` are its globals. They decide for code with no file, as from `exec`."""
        module = str(names.get("__name__"))
        if not code.co_filename.startswith("<"):
            if _own_file(self, module, code.co_filename):
                return True
            if _exists(code.co_filename):
                return False
        is_generated = module.startswith("namedtuple_") or "__create_fn__" in code.co_qualname
        return not is_generated and not code.co_filename.startswith("<frozen") and self._has(names)

    def has_module(self, module: object) -> bool:
        return isinstance(module, ModuleType) and self._has(vars(module))

    def has_class(self, kind: type) -> bool:
        if module := sys.modules.get(kind.__module__):
            return self.has_module(module) or kind.__module__ == "__main__"
        return self._has({"__name__": kind.__module__})

    def modules(self) -> dict[str, Path]:
        """The user's modules that this process has imported."""
        files = {
            name: _own_file(self, name, file)
            for name, module in list(sys.modules.items())
            if isinstance(file := getattr(module, "__dict__", {}).get("__file__"), str)
            and name not in ("__main__", "__mp_main__")
        }
        return {name: file for name, file in files.items() if file}

    def _has(self, names: Mapping[str, Any]) -> bool:
        name = str(names.get("__name__"))
        if isinstance(file := names.get("__file__"), str):
            return bool(_own_file(self, name, file))
        if spec := names.get("__spec__"):  # built in, or a namespace package
            folders = spec.submodule_search_locations or ()
            return any(_own_file(self, name, folder) for folder in folders)
        package, dot, _ = name.partition(".")
        return not (dot and package in sys.modules) or self.has_module(sys.modules[package])


def home_of(function: Callable[..., Any]) -> str:
    """The name of the module that defines it."""
    while isinstance(function, partial):
        function = function.func
    return getattr(function, "__module__", None) or ""


def is_installed(file: Path) -> bool:
    folders = {"site-packages", "dist-packages"}
    return not folders.isdisjoint(file.parts) or file.is_relative_to(STANDARD_LIBRARY)


def real_path(name: str | Path) -> Path:
    """Unlike `Path.resolve`, this takes a loop of links in every version of Python."""
    return Path(os.path.realpath(name))


def shown(file: Path, project: Path) -> str:
    return Path(os.path.relpath(file, project)).as_posix()


def source_of(file: Path) -> str:
    return decode_source(file.read_bytes())


@cache  # each fork asks about some 2,000 modules
def _own_file(own: OwnCode, module: str, file: str) -> Path | None:
    resolved = real_path(file)
    return resolved if own.has_file(module, resolved) else None


_exists = cache(os.path.exists)
