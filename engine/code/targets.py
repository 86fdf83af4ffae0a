"""Find and import the function that a user names."""

import importlib
import importlib.util
import os
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import reduce
from importlib.machinery import PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from ...model.errors import CannotRun, NotInstalled
from ..streams.protocol import why_unusable
from .imports import imported_names, module_file, tree_of
from .ownership import OwnCode, is_installed, real_path, shown

SPELLING = "Write package.module:function, path/to/file.py:function or module:Class.method."
CACHED_CODE = SourceFileLoader.get_code
UNCHECKED = importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little")  # how such a .pyc starts


@dataclass(frozen=True)
class Target:
    text: str
    module: str
    attribute: str
    project: Path
    roots: tuple[Path, ...]  # searched before the rest of sys.path
    file: Path | None = None

    @classmethod
    def parse(cls, text: str, project: Path) -> "Target":
        place, _, attribute = text.strip().rpartition(":")
        if not place or not all(part.isidentifier() for part in attribute.split(".")):
            raise CannotRun(f"Cannot read the target {text!r}. {SPELLING}")
        project = project.resolve()
        roots = tuple(root for root in (project, project / "src") if root.is_dir())
        if not place.endswith(".py"):
            if not all(part.isidentifier() for part in place.split(".")):
                raise CannotRun(f"Cannot read the target {text!r}. {SPELLING}")
            return cls(text, place, attribute, project, roots)
        file = real_path(project / place)
        if not file.is_file():
            raise CannotRun(f"There is no file {place}.")
        root = next(folder for folder in file.parents if not (folder / "__init__.py").exists())
        module = ".".join([*file.relative_to(root).parts[:-1], file.stem.replace(".", "_")])
        roots = tuple(dict.fromkeys([root, *roots]))
        return cls(text, module.removesuffix(".__init__"), attribute, project, roots, file)

    @property
    def package(self) -> str:
        return self.module.partition(".")[0]

    @property
    def own(self) -> OwnCode:
        return OwnCode(self.package, self.project, self.roots)

    def is_the_same_as(self, other: "Target") -> bool:
        places = [(each.file or each.module, each.attribute) for each in (self, other)]
        return places[0] == places[1]

    def load(self, replaced: Mapping[Path, CodeType] | None = None) -> Callable[..., Any]:
        """Import it, with the code of some files replaced. Only for a process of its own."""
        function: Callable[..., Any] = self._found(replaced or {})
        if why := why_unusable(function):
            raise CannotRun(f"{self.text} {why}")
        return function

    def borrow(self) -> Any:
        """Import it into this process, whose path and modules are then put back."""
        path, get_code, modules = sys.path[:], SourceFileLoader.get_code, dict(sys.modules)
        try:
            return self._found({})
        finally:
            sys.path[:], SourceFileLoader.get_code = path, get_code  # type: ignore[method-assign]
            for name, file in self.own.modules().items():
                if not is_installed(file) and sys.modules[name] is not modules.get(name):
                    del sys.modules[name]
            sys.modules.update(modules)

    def _found(self, replaced: Mapping[Path, CodeType]) -> Any:
        sys.path[:0] = map(str, self.roots)
        self._import_from_source(replaced)
        self._forget_namesakes()
        self._refuse_another_copy()
        try:
            module = self._import()
        except KeyboardInterrupt:
            raise
        except CannotRun as error:  # a mistake in a definition
            raise CannotRun(f"{self.text.rpartition(':')[0]}: {error}") from None
        except BaseException as error:
            problem = f"{type(error).__name__}: {error}"
            if self.file and "relative import" in problem:
                problem += ". Its folder has no __init__.py, so write package.module:function."
            kind = NotInstalled if isinstance(error, ModuleNotFoundError) else CannotRun
            raise kind(f"Cannot import {self.text.rpartition(':')[0]}: {problem}") from None
        try:
            return reduce(getattr, self.attribute.split("."), module)
        except AttributeError as error:
            raise CannotRun(f"Cannot find {self.text}: {error}.") from None

    def _import(self) -> ModuleType:
        if not self.file or self.file.parent != self.roots[0]:
            return importlib.import_module(self.module)
        spec = importlib.util.spec_from_file_location(self.module, self.file)
        assert spec and spec.loader
        module = sys.modules[self.module] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module

    def _forget_namesakes(self) -> None:
        """The user's statistics.py must not be answered by a library's that is already loaded."""
        spec = PathFinder.find_spec(self.package, [str(root) for root in self.roots])
        if spec and spec.origin and self.package != "metricgate":
            for name in [name for name in sys.modules if name.partition(".")[0] == self.package]:
                del sys.modules[name]

    def _refuse_another_copy(self) -> None:
        """With no `__init__.py`, a file of an old checkout would import the new one's helpers."""
        for name, _ in imported_names(tree_of(self.file), "") if self.file else ():
            for folder in self.roots[0].parents:
                package = folder / name.partition(".")[0]
                beside = self.roots[0].is_relative_to(package) and module_file(name, (folder,))
                used = beside and module_file(name, tuple(map(Path, sys.path)))
                if beside and used and real_path(used) != real_path(beside):
                    raise CannotRun(
                        f"{self.text} would import {name} from {shown(used, self.project)}, and "
                        f"not from {shown(beside, self.project)}. If it means the second, add an "
                        f"__init__.py to {shown(package, self.project)}. If not, move the file."
                    )

    def _import_from_source(self, replaced: Mapping[Path, CodeType]) -> None:
        """A cached .pyc misses an edit made within the same second, so none is read."""

        def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            file = Path(loader.path).resolve()
            if file in replaced:
                return replaced[file]
            if self.own.has_file(name, file) and any(map(file.is_relative_to, self.roots)):
                _refuse_stale_bytecode(file, self.project)
                return compile(file.read_bytes(), file, "exec", dont_inherit=True)
            return CACHED_CODE(loader, name)

        SourceFileLoader.get_code = get_code  # type: ignore[assignment]


def _refuse_stale_bytecode(file: Path, project: Path) -> None:
    """Python runs an unchecked .pyc whatever its source now says."""
    cached = Path(importlib.util.cache_from_source(str(file)))
    start = cached.read_bytes()[:16] if os.access(cached, os.R_OK) else b""
    if start[:8] == UNCHECKED and start[8:] != importlib.util.source_hash(file.read_bytes()):
        raise ImportError(
            f"Python would run {shown(cached, project)}, which was compiled from an older "
            f"{file.name}. Delete it."
        )
