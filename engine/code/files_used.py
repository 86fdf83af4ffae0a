"""The files, folders and links that a kernel uses while it runs."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from pathlib import Path
from types import FrameType
from typing import Any

from .ownership import OwnCode, is_installed, real_path

READ, WRITTEN, LISTED, LINK, LOADED = "read", "written", "listed", "link", "loaded"
LOOKED_AT = "looked at"
EVENTS = {"open": READ, "os.listdir": LISTED, "os.scandir": LISTED, "ctypes.dlopen": LOADED}
EVENTS["sqlite3.connect"] = READ
NOT_SOURCE = ("__pycache__", "site-packages", "dist-packages", ".egg-info", ".dist-info")
OF_THE_SYSTEM = ("/dev", "/proc", "/sys", "/usr/share")
SEARCHERS = ("importlib._bootstrap", "_frozen_importlib", "importlib.metadata")


class FilesUsed:
    """Listens inside each `with` block. Only for a process of its own: the hooks stay for good."""

    def __init__(self, own: OwnCode, report: Callable[[str, str], None]) -> None:
        self._own, self._report = own, report
        self._listening = False
        # These have no audit event.
        os.readlink = self._heard(LINK, os.readlink)
        os.stat = self._heard(LOOKED_AT, os.stat)
        sys.addaudithook(self._on_event)

    def __enter__(self) -> None:
        self._listening = True

    def __exit__(self, *error: object) -> None:
        self._listening = False

    def _on_event(self, event: str, details: tuple[Any, ...]) -> None:
        if event in EVENTS and self._listening:
            is_written = event == "open" and details[2] & (os.O_WRONLY | os.O_CREAT)
            name = details[0] or ("." if EVENTS[event] == LISTED else None)
            self._note(WRITTEN if is_written else EVENTS[event], name)

    def _heard(self, use: str, function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def heard(path: Any, **keywords: Any) -> Any:
            if self._listening:
                self._note(use, path)
            return function(path, **keywords)

        return heard

    def _note(self, use: str, name: Any) -> None:
        self._listening = False
        try:
            with suppress(TypeError, ValueError):  # a descriptor, or no possible name
                path = as_named(os.fsdecode(name), self._own.project)
                if self._counts(use, path, sys._getframe(2)):
                    self._report(use, str(path))
        finally:
            self._listening = True

    def _counts(self, use: str, path: Path, frame: FrameType | None) -> bool:
        """Libraries read files of their own all over the machine, above all on import."""
        if not is_source(path, self._own.project):
            return False
        if use in (READ, WRITTEN, LOADED) and path.is_relative_to(self._own.project):
            return True
        while frame and not str(frame.f_globals.get("__name__")).startswith(SEARCHERS):
            if self._own.has_code(frame.f_code, frame.f_globals):
                return True
            frame = frame.f_back
        return False


def as_named(name: str | Path, project: Path) -> Path:
    """With its links kept, if they are the project's, since they can be pointed elsewhere."""
    written, real = Path(os.path.abspath(name)), real_path(name)  # noqa: PTH100
    return written if written.is_relative_to(project) and real_path(written) == real else real


def is_source(path: Path, project: Path) -> bool:
    """Not a part of Python, of an installed library or of the system."""
    environment = Path(sys.prefix)
    if path.is_relative_to(project):
        holds_environment = environment != project and environment.is_relative_to(project)
        if holds_environment and path.is_relative_to(environment):
            return False
        path = path.relative_to(project)
    elif any(map(path.is_relative_to, OF_THE_SYSTEM)):
        return False
    return not is_installed(path) and not any(part.endswith(NOT_SOURCE) for part in path.parts)
