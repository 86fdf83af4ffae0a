"""The project's files that a target may import, found without running any of them."""

import sys
from importlib import metadata
from importlib.machinery import PathFinder
from pathlib import Path

from .imports import imported_names, module_file, tree_of
from .ownership import is_installed
from .targets import Target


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
            waiting += [(other, None) for other, _ in imported_names(tree_of(file), package)]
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
