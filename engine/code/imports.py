"""Which modules a file names, and where they lie, found without running any of them."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from importlib.machinery import PathFinder
from importlib.util import resolve_name
from pathlib import Path

IMPORTERS = ("import_module", "__import__")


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


def tree_of(file: Path) -> ast.Module:
    """A compiled or broken file imports nothing that can be seen. Its hash still counts."""
    try:
        return ast.parse(file.read_bytes())
    except (OSError, SyntaxError, ValueError):
        return ast.Module([], [])
