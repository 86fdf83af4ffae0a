"""Write a file. An error names it, which the system's own does not when the disk is full."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OSError(f"Cannot write {path}: {error.strerror or error}.") from None


def write_report(path: Path, text: str) -> None:
    """In place, since the user may name a link, a pipe or /dev/stdout."""
    mode = "a" if path.is_relative_to("/dev") else "w"  # the shell may be appending to a log
    with writing(path), suppress(BrokenPipeError), path.open(mode, encoding="utf-8") as file:
        file.write(text)


def write_atomically(path: Path, content: str | bytes) -> None:
    """So that it is never seen half written."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
