"""Imports that work in our process, and may fail in the user's.

Our process has loaded many modules before the kernel, and it always imports the kernel first.
A new Python is started only if the source gives a reason for doubt.
"""

import ast
import subprocess
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from .imports import imported_names, tree_of

SECONDS = 60
HAS_SUBMODULE = """
import contextlib, importlib
for name in {imported}:
    with contextlib.suppress(Exception):
        importlib.import_module(name)
sys.modules[{package!r}].{attribute}
"""


class Unimported(NamedTuple):
    file: str
    module: str
    is_sure: bool  # otherwise the new Python ended in some other way


def unimported(modules: Mapping[str, Path], used: Collection[str]) -> Iterator[Unimported]:
    """Submodules that these files reach through their package, though no import loads them.

    `used` are the names in the functions that count.
    """
    trees = {file: tree_of(file) for file in modules.values()}
    imported = {name for tree in trees.values() for name, _ in imported_names(tree, "")}
    libraries = sorted(name for name in imported if name.partition(".")[0] not in modules)
    for file, tree in trees.items():
        for name in dict.fromkeys(_submodules(tree, {*used, *_top_level_names(tree)})):
            package, _, attribute = name.rpartition(".")
            if name not in modules and not any(f"{n}.".startswith(f"{name}.") for n in imported):
                code = HAS_SUBMODULE.format(
                    imported=libraries, package=package, attribute=attribute
                )
                if error := _error(code, sys.path):
                    yield Unimported(str(file), name, error.startswith("AttributeError"))


def import_cycles(
    module: str, others: Mapping[str, Path], roots: Sequence[Path]
) -> Iterator[tuple[Path, str]]:
    """Of the modules that `module` loads, those that load it too and then cannot come first."""
    for name, file in others.items():
        package = name if file.stem == "__init__" else name.rpartition(".")[0]
        comes_first = f"{module}.".startswith(f"{name}.")
        if not comes_first and module in dict(imported_names(tree_of(file), package)):
            error = _error(f"__import__({name!r})", [*map(str, roots), *sys.path])
            if error and not error.startswith("ModuleNotFoundError"):  # as in a bare environment
                yield file, error.partition(" (")[0]


def _top_level_names(tree: ast.Module) -> Sequence[str]:
    return compile(tree, "", "exec", dont_inherit=True).co_names


def _submodules(tree: ast.AST, used: Collection[str]) -> Iterator[str]:
    """Such as `multiprocessing.pool` for `mp.pool.ThreadPool`."""
    bound = dict(_bindings(tree))

    def dotted(node: ast.expr) -> str:
        if isinstance(node, ast.Attribute):
            return f"{dotted(node.value)}.{node.attr}"
        return bound.get(node.id, "") if isinstance(node, ast.Name) else ""

    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and node.attr in used:
            name = dotted(node)
            module, package = map(sys.modules.get, (name, name.rpartition(".")[0]))
            loads_on_demand = "__getattr__" in getattr(package, "__dict__", ())  # as numpy does
            if isinstance(module, ModuleType) and module.__name__ == name and not loads_on_demand:
                yield name


def _bindings(tree: ast.AST) -> Iterator[tuple[str, str]]:
    """Each name that an import binds, with what it stands for."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            yield from ((a.asname or a.name, f"{node.module}.{a.name}") for a in node.names)
        elif isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                yield (alias.asname, alias.name) if alias.asname else (top, top)


def _error(code: str, path: Sequence[str]) -> str:
    """How the code fails in a new Python, if it does."""
    command = [sys.executable, "-B", "-c", f"import sys; sys.path[:] = sys.argv[1:]\n{code}", *path]
    with suppress(subprocess.TimeoutExpired):
        ran = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=SECONDS,
        )
        last = ran.stderr.strip().rpartition("\n")[2] or f"it ends with status {ran.returncode}"
        return last if ran.returncode else ""
    return f"it does not end in {SECONDS} s"
