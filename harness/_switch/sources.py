"""The Python files of a project, listed once and parsed only if they hold a word that matters."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from .finding import is_the_projects, source_files
from .importing import Project, absolute, is_package
from .reading import UNREADABLE, contents
from .scopes import Module

COPIES = ("build", "dist", "mutants")


class Sources:
    def __init__(self, folder: Path) -> None:
        self.root = absolute(folder)
        self.files, self.unread = source_files([self.root], self._is_no_copy)
        self.project = Project([self.root], self.files)

    def naming(self, words: Collection[str]) -> Iterator[tuple[Path, Module]]:
        """Those whose text holds one of the words, each with its path from the root."""
        patterns = [re.compile(re.escape(word).encode() + rb"(?!\w)") for word in words]
        for file in self.files if words else ():
            if _holds(file, patterns):
                yield file.relative_to(self.root), self.project.module(file)

    def _is_no_copy(self, folder: Path) -> bool:
        parent = folder.parent
        is_in_a_package = is_package(folder) or (parent != self.root and is_package(parent))
        return is_the_projects(folder) and (folder.name not in COPIES or is_in_a_package)


def _holds(file: Path, patterns: Collection[re.Pattern[bytes]]) -> bool:
    try:
        text = contents(file)
    except UNREADABLE:
        return True  # so that it is named as not read
    return any(pattern.search(text) for pattern in patterns)
