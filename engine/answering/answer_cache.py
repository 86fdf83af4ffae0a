"""A cache of right answers on disk, keyed by input."""

import io
import pickle
import platform
from contextlib import suppress
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ...oracles.libraries import versions
from ..code.digests import ANSWERING, code_digest
from ..storage.store import Store

Key = tuple[object, ...]

LARGEST_ENTRY, LARGEST_FILE, A_KEY = 2_000_000, 50_000_000, 100  # bytes
# What an answer is made of. A file that names anything else is not ours.
PARTS = {"Observation", "Signal", "Bound", "Fraction", "dtype", "ndarray"}
PARTS |= {"_frombuffer", "_reconstruct", "scalar"}
HOMES = ("numpy", "fractions", "metricgate")


class AnswerCache:
    """It holds only for the code and the libraries that gave the answers."""

    def __init__(self, path: Path) -> None:
        libraries: list[object] = [versions(), *map(metadata.version, ("scipy", "mpmath"))]
        spec = find_spec("sklearn")  # another copy may stand before the one that is listed
        libraries.append(spec and spec.origin)
        self._store = Store(path, [code_digest(ANSWERING), platform.python_version(), libraries])
        self._entries: dict[Key, bytes] = {}
        self._has_grown = False
        with suppress(pickle.UnpicklingError):
            if content := self._store.read():
                self._entries = _Unpickler(io.BytesIO(content)).load()

    def take(self, key: Key) -> list[Any]:
        """The answer, if it is there."""
        with suppress(KeyError, pickle.UnpicklingError):
            return [_Unpickler(io.BytesIO(self._entries[key])).load()]
        return []

    def put(self, key: Key, answer: Any) -> None:
        if len(packed := pickle.dumps(answer, 5)) <= LARGEST_ENTRY:
            self._entries[key], self._has_grown = packed, True

    def save(self) -> None:
        """The oldest answers give way."""
        if not self._has_grown:
            return
        kept, room = {}, LARGEST_FILE
        for key, packed in reversed(self._entries.items()):
            if (room := room - len(packed) - A_KEY) < 0:
                break
            kept[key] = packed
        self._store.write(pickle.dumps(dict(reversed(kept.items())), 5))


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if name not in PARTS or module.partition(".")[0] not in HOMES:
            raise pickle.UnpicklingError(name)
        return super().find_class(module, name)
