"""What a kernel uses beside files: the environment, other programs, and modules that it lacks."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import wraps
from importlib.machinery import ExtensionFileLoader, SourceFileLoader
from pathlib import Path
from types import FrameType
from typing import Any

from .digests import WHOLE_ENVIRONMENT
from .hiding import is_within
from .ownership import OwnCode, real_path

ENVIRONMENT, MISSING, FAILED = "environment", "missing", "failed"
CHILD, CHILD_OF_THE_IMPORT = "child", "child of the import"
# Audit events, each with the place of the argument that names the other process.
STARTS = {"subprocess.Popen": 0, "os.system": 0, "os.posix_spawn": 0, "os.spawn": 1}
CONNECTS = "socket.connect"


class Surroundings:
    """Listens inside each `with` block. Only for a process of its own: the hooks stay for good."""

    def __init__(self, own: OwnCode, hidden: Sequence[str], report: Callable[..., None]) -> None:
        self._own, self._hidden, self._report = own, hidden, report
        self._listening = False
        self._started = Counter[str]()
        environment: Any = type(os.environ)
        environment.__getitem__ = self._reading(environment.__getitem__)
        environment.__iter__ = self._reading(environment.__iter__)
        for loader, step in (
            (SourceFileLoader, "exec_module"),
            (ExtensionFileLoader, "create_module"),
        ):
            setattr(loader, step, self._loading(getattr(loader, step)))
        sys.meta_path.append(self)
        sys.addaudithook(self._on_event)

    def __enter__(self) -> None:
        self._listening = True

    def __exit__(self, *error: object) -> None:
        self._listening = False

    def find_spec(self, name: str, *where: object) -> None:
        """As the last finder, it is asked only for what no other has found."""
        if self._listening and not is_within(name, self._hidden):
            asking = next((f for f in _frames() if not _is_standard(f)), None)
            if asking and self._is_own(asking):
                self._report(MISSING, name)

    def _reading(self, method: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(method)
        def heard(environment: object, *name: Any) -> Any:
            if self._listening and (asker := self._asker()):
                own, is_direct = asker
                # A library reads its own settings in a call. On import it may read the user's.
                if is_direct or own.f_code.co_name == "<module>":
                    with suppress(TypeError):
                        self._report(ENVIRONMENT, os.fsdecode(*name or [WHOLE_ENVIRONMENT]))
            return method(environment, *name)

        return heard

    def _loading(self, method: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(method)
        def heard(loader: Any, *arguments: Any) -> Any:
            try:
                return method(loader, *arguments)
            except Exception as error:
                lacked = str(getattr(error, "name", None) if isinstance(error, ImportError) else "")
                is_meant = is_within(lacked, self._hidden)  # that code will not ship either
                if self._own.has_file(loader.name, real_path(loader.path)) and not is_meant:
                    self._report(FAILED, loader.path, f"{type(error).__name__}: {error}")
                raise

        return heard

    def _on_event(self, event: str, details: tuple[Any, ...]) -> None:
        if not (self._listening and (event in STARTS or event == CONNECTS)):
            return
        if asker := self._asker():
            words = (
                ["a server"] if event == CONNECTS else os.fsdecode(details[STARTS[event]]).split()
            )
            name = " ".join(words) if event == CONNECTS else Path(*words[:1]).name
            self._started[name] += 1
            if any(frame.f_code.co_name == "<module>" for frame in self._own_frames()):
                self._report(CHILD if event == CONNECTS and asker[1] else CHILD_OF_THE_IMPORT, name)
            elif asker[1] or self._started[name] > 1:  # a library may ask about the machine once
                self._report(CHILD, name)

    def _asker(self) -> tuple[FrameType, bool] | None:
        """The user's code on whose behalf this happens, and whether no library stands between."""
        is_direct = True
        for frame in _frames():
            if frame.f_code.co_filename.startswith("<frozen importlib"):
                return None
            if self._is_own(frame):
                return frame, is_direct
            is_direct = is_direct and _is_standard(frame)
        return None

    def _own_frames(self) -> Iterator[FrameType]:
        return filter(self._is_own, _frames())

    def _is_own(self, frame: FrameType) -> bool:
        was_listening, self._listening = self._listening, False
        try:
            return self._own.has_code(frame.f_code, frame.f_globals)
        finally:
            self._listening = was_listening


def _frames() -> Iterator[FrameType]:
    """Those of the stack, from the innermost, but for our own hooks."""
    frame: FrameType | None = sys._getframe()
    while frame:
        if not str(frame.f_globals.get("__name__")).startswith(f"{__package__}."):
            yield frame
        frame = frame.f_back


def _is_standard(frame: FrameType) -> bool:
    name = str(frame.f_globals.get("__name__")).partition(".")[0]
    file = frame.f_code.co_filename
    return name in sys.stdlib_module_names and (
        file.startswith("<frozen") or Path(file).is_relative_to(Path(os.__file__).parent)
    )
