"""Hashes of files, of data and of our own code, which are the same on any machine."""

import hashlib
import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

WHOLE_ENVIRONMENT = "*"  # in place of the name of a variable
PACKAGE = Path(__file__).parents[2]
SPECIFICATION = ("model/", "oracles/", "properties/")
# The code that a right answer depends on, and the code that a mutant's fate depends on.
ANSWERING = (
    *SPECIFICATION,
    "engine/answering/known_metric.py",
    "engine/answering/oracle.py",
    "engine/observe.py",
    "engine/plain_data.py",
    "engine/plan/fitting.py",
)
JUDGING = (*SPECIFICATION, "engine/", "mutation/")
# These explain a failure, write files or move calls between processes, and decide nothing.
NOT_JUDGING = (
    *("engine/diagnosis/", "engine/inference/", "engine/streams/causes.py"),
    *("engine/reproducer/assertions.py", "engine/reproducer/calls.py"),
    *("engine/reproducer/literals.py", "engine/reproducer/regression.py"),
    *("engine/files.py", "engine/process/", "engine/answering/answer_cache.py"),
    "engine/storage/store.py",
)
# A docstring, a comment, or any other string, which is matched so that a # in it stays.
PROSE = re.compile(
    r"""(?:\A|(?<=:)\n\ +)r?"{3}.*?"{3} | \#[^\n]*
    | (?P<text>"{3}.*?"{3} | '{3}.*?'{3} | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*')""",
    re.DOTALL | re.VERBOSE,
)


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()


def file_digest(file: Path) -> str | None:
    if not file.is_file():
        return None
    content = file.read_bytes()
    is_text = b"\0" not in content  # as git decides before it changes line endings
    return hashlib.sha256(content.replace(b"\r\n", b"\n") if is_text else content).hexdigest()


def environment_digest(names: Sequence[str]) -> str:
    """Of the values of these variables. It is short, so that it gives no secret away."""
    wanted = sorted(os.environ) if WHOLE_ENVIRONMENT in names else names
    return digest([(name, os.environ.get(name)) for name in wanted])[:6]


def checks_digest() -> str:
    """Of our own code that makes inputs and mutants, and judges them."""
    return code_digest(JUDGING)


def code_digest(parts: Sequence[str]) -> str:
    """Of these parts of our own code. Comments and docstrings do not change it."""
    files = {file.relative_to(PACKAGE).as_posix(): file for file in PACKAGE.rglob("*.py")}
    names = (n for n in files if n.startswith(tuple(parts)) and not n.startswith(NOT_JUDGING))
    return digest({name: code_lines(files[name].read_text("utf-8")) for name in names})


def code_lines(source: str) -> list[str]:
    """Only for code that is formatted as ours is. Parsing it would take fifty times as long."""
    code = PROSE.sub(lambda found: found["text"] or "", source)
    return [line.rstrip() for line in code.splitlines() if line.strip()]
