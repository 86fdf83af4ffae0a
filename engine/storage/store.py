"""One cache file under .metricgate/. It can be deleted at any time, so a damaged one is empty."""

import hashlib
from contextlib import suppress
from pathlib import Path

from ..code.digests import digest
from ..files import write_atomically

LARGEST_FILE = 100_000_000  # bytes


class Store:
    """Its checksum also covers `basis`, so nothing is read that was written on another."""

    def __init__(self, path: Path, basis: object = None) -> None:
        self._path, self._basis = path, digest([path.name, basis]).encode()

    def read(self) -> bytes | None:
        with suppress(OSError):
            if self._path.is_file() and self._path.stat().st_size <= LARGEST_FILE:
                checksum, _, content = self._path.read_bytes().partition(b"\n")
                return content if checksum == self._checksum(content) else None
        return None

    def write(self, content: bytes) -> None:
        """If it fails, the next run only takes longer."""
        with suppress(OSError):
            write_atomically(self._path.parents[1] / ".gitignore", "*\n")
            write_atomically(self._path, self._checksum(content) + b"\n" + content)

    def _checksum(self, content: bytes) -> bytes:
        return hashlib.sha256(self._basis + content).hexdigest().encode()
