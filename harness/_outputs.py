"""Refuse a report's path before the work is done. A report overwrites only another report."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from .engine.code.ownership import real_path
from .engine.files import writing
from .model.errors import CannotRun

CERTIFICATE = "metricgate.lock.json"
SAVED = ".metricgate"  # a folder that git ignores
PLOT_MARK = "metricgate curve"  # in a plot's metadata
HEAD = 200  # bytes, which rule out most files before they are read whole
COLOUR = "(?:GREEN|RED|NO VERDICT)"
# Of each format but JSON: how our reports begin, in every release, and what they hold further on.
MARKS = {
    r"<\?xml [^>]*>\s+<testsuites name=\"metricgate\"": "<testsuite ",
    rf"# metricgate: {COLOUR}\r?\n": r"\n\| --- \|",
    rf"<!doctype html>[\s\S]*<title>metricgate: {COLOUR}<": '<meta name="viewport"',
    r"\x89PNG": rf"tEXtSoftware\0{PLOT_MARK}",
    r"<\?xml [^>]*>\s+<!DOCTYPE svg": f"<dc:title>{PLOT_MARK}</dc:title>",
    "%PDF": rf"/Creator\s\({PLOT_MARK}\)",
}
JSON_HEAD = r'\{\s*"schema": ?1,'
# The keys that the JSON of `check`, of `mutate` and `gate`, of `curve` and of `vectors` always has.
JSON_KEYS = (
    {"verdict", "target", "metric", "options", "inputs", "notes", "checks"},
    {"verdict", "problems", "kernels", "mutation"},
    {"method", "shape", "columns", "steps", "reading"},
    {"metric", "settings", "arguments", "vectors"},
)
KEYS_OF_A_SCAN, KEYS_OF_A_USE = {"schema", "uses", "unread"}, {"file", "line", "name", "status"}


def refuse_bad_outputs(outputs: Mapping[str, Path | None], inputs: Iterable[Path]) -> None:
    taken = dict.fromkeys(inputs, "an input")
    for option, path in outputs.items():
        if path is None:
            continue
        with writing(path), suppress(FileNotFoundError, NotADirectoryError):
            path.stat()  # fails on a loop of links, or a name that is too long
        if path.is_dir() or not real_path(path).parent.is_dir():
            raise CannotRun(f"{option} cannot write {path}. Name a file in a folder that exists.")
        for other, what in taken.items():
            if _same_file(path, other):
                raise CannotRun(f"{option} would overwrite {what}, {other}. Choose another name.")
        with writing(path):
            is_free = not _holds_data(path) or _is_report(path)
        if not is_free:
            raise CannotRun(
                f"{option} would overwrite {path}, which is not known to be a report of "
                "metricgate. Choose another name, or delete the file."
            )
        taken[path] = f"the output of {option}"


def remove_reports(outputs: Mapping[str, Path | None]) -> None:
    """An earlier run's green report must not outlive a run that ends with no verdict."""
    for path in outputs.values():
        if path and path.is_file() and not path.is_symlink() and _is_report(path):
            path.unlink()


def _holds_data(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0 and not _is_our_own_output(path)


def _is_our_own_output(path: Path) -> bool:
    """Such as /dev/stdout, which the shell may have sent to a file."""
    if not any(map(path.is_relative_to, ("/dev", "/proc"))):
        return False
    with suppress(OSError):
        return any(os.path.samestat(path.stat(), os.fstat(stream)) for stream in (1, 2))
    return False


def _is_report(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(HEAD)
        if re.match(JSON_HEAD.encode(), head):
            return _is_our_json(head + file.read())
        mark = next((MARKS[start] for start in MARKS if re.match(start.encode(), head)), None)
        return bool(mark and re.search(mark.encode(), head + file.read()))


def _is_our_json(text: bytes) -> bool:
    try:
        document = json.loads(text)
    except (RecursionError, ValueError):
        return False
    if isinstance(uses := document.get("uses"), list) and document.keys() <= KEYS_OF_A_SCAN:
        return all(isinstance(use, dict) and use.keys() >= KEYS_OF_A_USE for use in uses)
    return any(document.keys() >= keys for keys in JSON_KEYS)


def _same_file(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)
    return real_path(one) == real_path(other)
