"""Find a project's source files and notebooks."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..engine.code.ownership import real_path
from ..model.errors import CannotRun

NOTEBOOK = ".ipynb"
SUFFIXES = (".py", ".pyw", NOTEBOOK)
NOT_THE_PROJECTS = ("__pycache__", "node_modules", "site-packages")
OF_AN_ENVIRONMENT = ("pyvenv.cfg", "conda-meta")


class Unread(NamedTuple):
    file: str
    why: str


def is_the_projects(folder: Path) -> bool:
    is_environment = any(os.path.lexists(folder / name) for name in OF_AN_ENVIRONMENT)
    return not (folder.name.startswith(".") or folder.name in NOT_THE_PROJECTS or is_environment)


def source_files(
    paths: Sequence[Path], enters: Callable[[Path], bool] = is_the_projects
) -> tuple[list[Path], list[Unread]]:
    """Each file once, however many links lead to it."""
    for path in (path for path in paths if not path.exists()):
        raise CannotRun(f"There is no file or folder {path}.")
    walk = _Walk(enters)
    files = [file for path in paths for file in walk.files(path)]
    # Links come last, so that a file is listed under its own name if it has one here.
    while walk.links:
        files += walk.behind(walk.links.popleft())
    return files, walk.unread


class _Walk:
    def __init__(self, enters: Callable[[Path], bool]) -> None:
        self._enters, self._seen = enters, set[Path]()
        self.links, self.unread = deque[Path](), list[Unread]()

    def files(self, start: Path) -> Iterator[Path]:
        waiting = [start]
        while waiting:
            if (real := real_path(path := waiting.pop())) in self._seen:
                continue
            self._seen.add(real)
            if path.is_dir():
                waiting += reversed(self._within(path))
            elif path.is_file():
                yield path

    def behind(self, link: Path) -> Iterator[Path]:
        real = real_path(link)
        try:
            link.stat()
        except OSError as error:
            if _is_source(link) or link.name.isidentifier():  # it may stand for a package
                self._note(link, f"the link cannot be followed: {error.strerror}")
            return
        if real not in self._seen and real in real_path(link.parent).parents:
            self._note(link, "it links to a folder above itself")
        elif self._enters(link) if link.is_dir() else _is_source(link):
            yield from self.files(link)

    def _within(self, folder: Path) -> list[Path]:
        """Its source files, and then its folders."""
        files, folders = [], []
        try:
            with os.scandir(folder) as entries:
                for entry in sorted(entries, key=lambda entry: entry.name):
                    path = folder / entry.name
                    if entry.is_symlink():
                        self.links.append(path)
                    elif entry.is_dir():
                        folders.append(path)
                    elif _is_source(path):
                        files.append(path)
            if files or folders:
                (files or folders)[0].stat()  # a folder may be listed, and yet not be entered
        except OSError as error:
            self._note(folder, error.strerror or str(error))
            return []
        return [*files, *filter(self._enters, folders)]

    def _note(self, path: Path, why: str) -> None:
        self.unread.append(Unread(path.as_posix(), why))


def _is_source(file: Path) -> bool:
    return file.suffix.lower() in SUFFIXES
