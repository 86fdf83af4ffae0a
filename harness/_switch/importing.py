"""Which of the project's files an import leads to. Each is parsed only when it is asked for."""

import os
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from importlib.util import find_spec
from itertools import takewhile
from pathlib import Path

from .reading import read, unreadable
from .scopes import Module

INIT = "__init__.py"
MOST_KEPT = 500  # parsed modules


class Project:
    """A module is known by its file. A package is known by its `__init__.py`, even with none."""

    def __init__(self, paths: Sequence[Path], files: Sequence[Path]) -> None:
        self._tops = defaultdict[str, list[Path]](list)
        for root in _roots(paths, files):
            with suppress(OSError):
                for name in {entry.name.removesuffix(".py") for entry in root.iterdir()}:
                    self._tops[name].append(root)
        self._parsed = lru_cache(MOST_KEPT)(_parsed)

    def module(self, file: Path) -> Module:
        return self._parsed(absolute(file))

    def top_level(self, name: str, folder: Path) -> list[Path]:
        """What `import name` means in that folder. The path is unknown, so the nearest counts."""
        found = {root: file for root in self._tops[name] if (file := module_in(root, name))}
        regular = {root: file for root, file in found.items() if is_file(file)}
        if not found and (sibling := _sibling(folder, name)):
            return [sibling]
        if not regular:  # the portions of a namespace package
            return list(found.values())
        nearest = min(_distance(folder, root) for root in regular)
        return [file for root, file in regular.items() if _distance(folder, root) == nearest]


def module_in(folder: Path, name: str) -> Path | None:
    package = folder / name / INIT
    regular = next(filter(is_file, (package, folder / f"{name}.py")), None)
    return regular or (package if os.path.isdir(package.parent) else None)  # noqa: PTH112


def _sibling(folder: Path, name: str) -> Path | None:
    """A script inside a package finds its neighbours by name, unless a library has that name."""
    file = module_in(folder, name)
    is_a_library = name in sys.stdlib_module_names or name in sys.modules
    return file if file and is_file(file) and not is_a_library and not find_spec(name) else None


def packages_around(file: Path) -> list[Path]:
    """The innermost first."""
    return list(takewhile(is_package, absolute(file).parents))


def is_package(folder: Path) -> bool:
    return is_file(folder / INIT)


def is_file(path: Path) -> bool:
    """Unlike `Path.is_file`, it takes a name that is too long and a folder that is closed."""
    return os.path.isfile(path)  # noqa: PTH113


def absolute(path: Path) -> Path:
    """Links stay, since a relative import starts from where the link is."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def _parsed(file: Path) -> Module:
    try:
        return Module(read(file))
    except MemoryError as error:
        return Module(unreadable(file, error))


def _roots(paths: Sequence[Path], files: Sequence[Path]) -> Iterator[Path]:
    """The folders that may be on the import path: those that were named, and all but packages."""
    named = {absolute(path if path.is_dir() else path.parent) for path in paths}
    above = {package.parent for folder in named for package in packages_around(folder / INIT)}
    folders = {absolute(file).parent for file in files}
    for folder in sorted(above.union(named, folders, *(each.parents for each in folders))):
        is_inside = not named.isdisjoint(folder.parents)
        is_plain = folder.name == "src" or not is_package(folder)
        if folder in named or (is_plain and (is_inside or folder in above)):
            yield folder


def _distance(folder: Path, root: Path) -> tuple[bool, int]:
    """A root above the folder comes first, as does the `src` of one."""
    base = root.parent if root.name == "src" and not folder.is_relative_to(root) else root
    steps = len(Path(os.path.relpath(root, folder)).parts)
    return not folder.is_relative_to(base), steps
