"""Refuse a report's path before the work is done, and before it can overwrite an input."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from .engine.code.ownership import real_path
from .engine.files import writing
from .model.errors import CannotRun

CERTIFICATE = "metricgate.lock.json"
SAVED = ".metricgate"  # a folder that git ignores
PROJECT_FILES = ("pyproject.toml", CERTIFICATE)
SOURCE_SUFFIXES = (".py", ".pyi", ".pyx", ".pxd", ".ipynb", ".toml")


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
        if _is_part_of_a_project(path):
            raise CannotRun(f"{option} would overwrite your file {path}. Choose another name.")
        taken[path] = f"the output of {option}"


def remove_reports(outputs: Mapping[str, Path | None]) -> None:
    """An earlier run's green report must not outlive a run that ends with no verdict."""
    for path in outputs.values():
        if path and path.is_file() and not path.is_symlink() and _is_report(path):
            path.unlink()


def _is_part_of_a_project(path: Path) -> bool:
    names = (path, real_path(path))
    is_source = any(name.name == CERTIFICATE or name.suffix in SOURCE_SUFFIXES for name in names)
    is_linked = any(_same_file(path, Path(name)) for name in PROJECT_FILES)
    return (is_source or is_linked) and path.is_file() and not _is_report(path)


def _is_report(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(200)
    return head.startswith((b'{\n  "schema": 1,\n  "verdict"', b"# metricgate: ")) or any(
        mark in head for mark in (b'<testsuites name="metricgate"', b"<title>metricgate: ")
    )


def _same_file(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)
    return real_path(one) == real_path(other)
