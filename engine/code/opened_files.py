"""The files of the project that some code opens while it runs."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from .ownership import real_path

NOT_SOURCE = ("__pycache__", "site-packages", "dist-packages", ".egg-info", ".dist-info")


class OpenedFiles:
    """Listens inside each `with` block. Only for a fork, since an audit hook stays for good."""

    def __init__(self, project: Path) -> None:
        self._project = project
        self._opened: set[str] = set()
        self._written: set[str] = set()
        self._linked: set[str] = set()
        self._listening = False
        sys.addaudithook(self._audit)

    def __enter__(self) -> None:
        self._listening = True

    def __exit__(self, *error: object) -> None:
        self._listening = False

    @property
    def read(self) -> set[Path]:
        return self._in_project((self._opened | self._linked) - self._written)

    @property
    def linked(self) -> set[Path]:
        """The shared libraries that were loaded with ctypes."""
        return self._in_project(self._linked)

    def _audit(self, event: str, details: tuple[Any, ...]) -> None:
        if not self._listening or event not in ("open", "ctypes.dlopen"):
            return
        names = self._linked
        if event == "open":
            names = self._written if details[2] & (os.O_WRONLY | os.O_CREAT) else self._opened
        with suppress(TypeError):  # a descriptor, and not a name
            names.add(os.fsdecode(details[0]))

    def _in_project(self, names: set[str]) -> set[Path]:
        return {
            file
            for file in (real_path(name) for name in names if "\0" not in name)
            if file.is_relative_to(self._project)
            and file.is_file()
            and not file.is_relative_to(sys.prefix)
            and is_source(file.relative_to(self._project))
        }


def is_source(file: Path) -> bool:
    return not any(part.endswith(NOT_SOURCE) for part in file.parts)
