"""The project's files that a target may import, found without running any of them."""

import ast
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import metadata
from importlib.machinery import PathFinder
from importlib.util import resolve_name
from pathlib import Path

from .ownership import is_installed
from .targets import Target

IMPORTERS = ("import_module", "__import__")


def source_files(target: Target) -> set[Path]:
    """Imports inside functions count, and so does the `__init__.py` of each package on the way."""
    files: set[Path] = set()
    seen: set[str] = set()
    waiting = [(target.module, target.file)]
    while waiting:
        name, file = waiting.pop()
        if not name or name in seen:
            continue
        seen.add(name)
        waiting.append((name.rpartition(".")[0], None))
        if file := file or module_file(name, target.roots):
            files.add(file)
            package = name if file.stem == "__init__" else name.rpartition(".")[0]
            waiting += [(other, None) for other, _ in imported_names(_tree(file), package)]
    return files


def installed_as(target: Target) -> str:
    """The library that holds it, with its version. Empty if it is the user's own code."""
    if target.file or module_file(target.module, target.roots):
        return ""
    spec = PathFinder.find_spec(target.package)
    places = [spec.origin] if spec and spec.origin else spec and spec.submodule_search_locations
    if target.package not in sys.builtin_module_names and not any(
        is_installed(Path(p)) for p in places or ()
    ):
        return ""
    names = sorted(set(metadata.packages_distributions().get(target.package, ())))
    return ", ".join(f"{name} {metadata.version(name)}" for name in names) or "the standard library"


def imported_names(tree: ast.AST, package: str) -> Iterator[tuple[str, int]]:
    """Each module that the code may import, with the line."""
    for node in ast.walk(tree):
        match node:
            case ast.Import():
                names = [alias.name for alias in node.names]
            case ast.ImportFrom():
                base = "." * node.level + (node.module or "")
                dot = "." if node.module else ""
                names = [base, *(f"{base}{dot}{alias.name}" for alias in node.names)]
            case ast.Call(func=ast.Name(id=called) | ast.Attribute(attr=called)) if (
                called in IMPORTERS
            ):
                given = [*node.args[:1], *(key.value for key in node.keywords if key.arg == "name")]
                names = [str(name.value) for name in given if isinstance(name, ast.Constant)]
            case _:
                continue
        for name in names:
            with suppress(ImportError):  # a relative import with no package to start from
                yield resolve_name(name, package), node.lineno


def module_file(name: str, roots: tuple[Path, ...]) -> Path | None:
    folders, origin = [str(root) for root in roots], None
    for part in name.split("."):
        if not (spec := PathFinder.find_spec(part, folders)):
            return None
        origin = spec.origin
        folders = [folder for folder in (str(Path(f, part)) for f in folders) if not origin]
        if origin and spec.submodule_search_locations:
            folders = [str(Path(origin).parent)]
    return Path(origin) if origin else None


def _tree(file: Path) -> ast.AST:
    """A compiled or broken file imports nothing that can be seen. Its hash still counts."""
    try:
        return ast.parse(file.read_bytes())
    except (SyntaxError, ValueError):
        return ast.Module([], [])
