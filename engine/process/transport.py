"""Requests as messages for a pipe. A long one goes by file, since a pipe would keep us waiting."""

import itertools
import pickle
from contextlib import suppress
from pathlib import Path
from typing import Any

LARGEST_MESSAGE = 150_000  # bytes


class _Parts(list[Any]):
    """A file for pickle, which hands large arrays over as they are, with no copy."""

    write = list.append


class Transport:
    def __init__(self, folder: Path) -> None:
        # One is written while the other may still be read.
        self._files = itertools.cycle([folder / "one", folder / "other"])

    def packed(self, request: object) -> bytes:
        pickle.dump(request, parts := _Parts(), pickle.HIGHEST_PROTOCOL)
        if sum(memoryview(part).nbytes for part in parts) > LARGEST_MESSAGE:
            with suppress(OSError):  # the pipe still works where the disk is full
                # Not truncated, which makes some file systems write it through to the disk.
                (file := next(self._files)).touch()
                with file.open("r+b") as letter:
                    letter.writelines(parts)
                return pickle.dumps(file)
        return b"".join(parts)


def opened(request: Any) -> Any:
    if not isinstance(request, Path):
        return request
    with request.open("rb") as letter:
        return pickle.load(letter)
