"""A cache of right answers on disk, keyed by input. The file can be deleted at any time."""

import hashlib
import io
import pickle
import platform
from contextlib import suppress
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ...oracles.libraries import versions
from ..code.digests import ANSWERING, code_digest, digest
from ..files import write_atomically

Key = tuple[object, ...]

LARGEST_ENTRY, LARGEST_FILE, A_KEY = 2_000_000, 50_000_000, 100  # bytes
# What an answer is made of. A file that names anything else is not ours.
PARTS = {"Observation", "Signal", "Bound", "Fraction", "dtype", "ndarray"}
PARTS |= {"_frombuffer", "_reconstruct", "scalar"}
HOMES = ("numpy", "fractions", "metricgate")


class AnswerCache:
    """Its checksum also covers the code and the libraries that answer, so no stale one is read."""

    def __init__(self, path: Path) -> None:
        libraries: list[object] = [versions(), *map(metadata.version, ("scipy", "mpmath"))]
        spec = find_spec("sklearn")  # another copy may stand before the one that is listed
        libraries.append(spec and spec.origin)
        basis = [path.name, code_digest(ANSWERING), platform.python_version(), libraries]
        self._path, self._basis = path, digest(basis).encode()
        self._entries: dict[Key, bytes] = {}
        self._has_grown = False
        with suppress(OSError, pickle.UnpicklingError):
            if path.is_file() and path.stat().st_size <= 2 * LARGEST_FILE:
                checksum, _, body = path.read_bytes().partition(b"\n")
                if checksum == self._checksum(body):
                    self._entries = _Unpickler(io.BytesIO(body)).load()

    def take(self, key: Key) -> list[Any]:
        """The answer, if it is there."""
        with suppress(KeyError, pickle.UnpicklingError):
            return [_Unpickler(io.BytesIO(self._entries[key])).load()]
        return []

    def put(self, key: Key, answer: Any) -> None:
        if len(packed := pickle.dumps(answer, 5)) <= LARGEST_ENTRY:
            self._entries[key], self._has_grown = packed, True

    def save(self) -> None:
        """The oldest answers give way. If it fails, the next run only takes longer."""
        if not self._has_grown:
            return
        kept, room = {}, LARGEST_FILE
        for key, packed in reversed(self._entries.items()):
            if (room := room - len(packed) - A_KEY) < 0:
                break
            kept[key] = packed
        body = pickle.dumps(dict(reversed(kept.items())), 5)
        with suppress(OSError):
            write_atomically(self._path.parents[1] / ".gitignore", "*\n")
            write_atomically(self._path, self._checksum(body) + b"\n" + body)

    def _checksum(self, body: bytes) -> bytes:
        return hashlib.sha256(self._basis + body).hexdigest().encode()


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if name not in PARTS or module.partition(".")[0] not in HOMES:
            raise pickle.UnpicklingError(name)
        return super().find_class(module, name)
