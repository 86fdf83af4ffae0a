"""Hashes of files and of data, which are the same on any machine."""

import hashlib
import json
from pathlib import Path
from typing import Any

JUDGING = ("model", "oracles", "properties", "engine", "mutation")
PACKAGE = Path(__file__).parents[2]


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()


def file_digest(file: Path) -> str | None:
    if not file.is_file():
        return None
    content = file.read_bytes()
    is_text = b"\0" not in content  # as git decides before it changes line endings
    return hashlib.sha256(content.replace(b"\r\n", b"\n") if is_text else content).hexdigest()


def checks_digest() -> str:
    """Of our own code that makes inputs and mutants, and judges them."""
    files = (file for folder in JUDGING for file in (PACKAGE / folder).rglob("*.py"))
    return digest({file.relative_to(PACKAGE).as_posix(): file_digest(file) for file in files})
