"""Run code as if some modules were not installed."""

import importlib.metadata
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from ...model.observation import Observation


class Hidden:
    """Inside a `with` block. Outside it they are back, since a fork also asks the reference."""

    def __init__(self, modules: Sequence[str]) -> None:
        self.modules = tuple(modules)
        self.wanted: set[str] = set()  # those that some code has looked for
        self._loaded: list[str] = []
        self._modules_seen = 0
        self._set_aside: dict[str, ModuleType] = {}

    def __enter__(self) -> None:
        if not self.modules:
            return
        if len(sys.modules) != self._modules_seen:
            self._loaded = [name for name in sys.modules if is_within(name, self.modules)]
        self._set_aside = {n: sys.modules.pop(n) for n in self._loaded if n in sys.modules}
        sys.meta_path[:] = [_Blind(finder, self.modules, self.wanted) for finder in sys.meta_path]

    def __exit__(self, *error: object) -> None:
        if not self.modules:
            return
        sys.meta_path[:] = [f.finder if isinstance(f, _Blind) else f for f in sys.meta_path]
        sys.modules.update(self._set_aside)
        self._modules_seen = len(sys.modules)


class _Blind:
    """Finds nothing, so that `find_spec` gives None and `import` raises, as on a bare machine."""

    def __init__(self, finder: Any, modules: tuple[str, ...], wanted: set[str]) -> None:
        self.finder, self._modules, self._wanted = finder, modules, wanted

    def find_spec(self, name: str, *where: Any) -> ModuleSpec | None:
        if is_within(name, self._modules):
            self._wanted.add(name)
            return None
        spec: ModuleSpec | None = getattr(self.finder, "find_spec", lambda *_: None)(name, *where)
        return spec

    def find_distributions(self, *query: Any) -> Iterator[importlib.metadata.Distribution]:
        found = getattr(self.finder, "find_distributions", lambda *_: ())(*query)
        return (each for each in found if not _provides(each, self._modules))

    def __getattr__(self, name: str) -> Any:
        return getattr(self.finder, name)


def is_within(module: str, packages: Sequence[str]) -> bool:
    return any(module == name or module.startswith(f"{name}.") for name in packages)


def misses(got: Observation, hidden: Sequence[str]) -> bool:
    """The call failed for want of one of these modules."""
    said = got.raised.message if got.raised and got.raised_a(ModuleNotFoundError) else ""
    return any(f"'{name}'" in said for name in hidden)


def _provides(distribution: importlib.metadata.Distribution, modules: tuple[str, ...]) -> bool:
    return not _packages_in(distribution.read_text("RECORD") or "").isdisjoint(modules)


@cache
def _packages_in(record: str) -> set[str]:
    return {row.partition(",")[0].split("/")[0].removesuffix(".py") for row in record.splitlines()}
