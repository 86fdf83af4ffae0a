"""Requests as messages for a pipe. One that could keep us waiting there goes by file."""

import pickle
from pathlib import Path
from typing import Any

LARGEST_MESSAGE = 150_000  # bytes


class _Parts(list[Any]):
    """A file for pickle, which hands large arrays over as they are, with no copy."""

    write = list.append


class Letters:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def packed(self, request: object) -> bytes:
        """For a process that is waiting, so the pipe still serves where the disk is full."""
        parts = _parts_of(request)
        is_long = sum(memoryview(part).nbytes for part in parts) > LARGEST_MESSAGE
        return (is_long and self._written(parts, tray=0)) or b"".join(parts)

    def filed(self, request: object, tray: int) -> bytes | None:
        """For one that is busy. It replaces the tray's last letter, unless the disk is full."""
        return self._written(_parts_of(request), tray)

    def _written(self, parts: _Parts, tray: int) -> bytes | None:
        file = self._folder / f"letter {tray}"
        try:
            # Not truncated, which makes some file systems write it through to the disk.
            file.touch()
            with file.open("r+b") as letter:
                letter.writelines(parts)
        except OSError:
            return None
        return pickle.dumps(file)


def _parts_of(request: object) -> _Parts:
    pickle.dump(request, parts := _Parts(), pickle.HIGHEST_PROTOCOL)
    return parts


def opened(request: Any) -> Any:
    if not isinstance(request, Path):
        return request
    with request.open("rb") as letter:
        return pickle.load(letter)
