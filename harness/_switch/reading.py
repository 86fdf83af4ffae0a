"""Find a project's source files and notebooks, and parse them. Nothing in them is run."""

import ast
import json
import os
import re
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..model.errors import CannotRun

NOTEBOOK = ".ipynb"
MOST_MEGABYTES = {".py": 20, ".pyw": 20, NOTEBOOK: 500}
NOT_THE_PROJECTS = ("__pycache__", "node_modules", "site-packages")
OF_AN_ENVIRONMENT = ("pyvenv.cfg", "conda-meta")
UNREADABLE = (
    AttributeError,
    LookupError,
    MemoryError,
    OSError,
    RecursionError,
    SyntaxError,
    TypeError,
    ValueError,
)
# These magics of IPython run the Python that follows them.
RUNS_PYTHON = r"(?:time|timeit|prun|capture|memit|debug)\b"
TIMED = re.compile(rf"^([ \t]*(?:[\w, ]+= *)?)%{RUNS_PYTHON}(?: +-[nrp] *\d+| +-\w+)* +", re.M)
MAGIC = re.compile(
    r"^([ \t]*)(?:(?:[\w, ]+= *)?(?:%+[a-z]|!(?!=)|\?)(?:.*\\\n)*.*|[\w.]+\?+)$", re.M
)


class Source(NamedTuple):
    path: Path
    tree: ast.Module
    cells: dict[int, int]  # of a notebook: each cell's number, by the lines that come before it

    def place(self, line: int) -> tuple[int | None, int]:
        """The cell, and the line within it."""
        start = max((start for start in self.cells if start < line), default=0)
        return self.cells.get(start), line - start


class Unread(NamedTuple):
    file: str
    why: str


def read_all(paths: Sequence[Path]) -> tuple[list[Source], list[Unread]]:
    sources, unread = list[Source](), list[Unread]()
    for path in (path for path in paths if not path.exists()):
        raise CannotRun(f"There is no file or folder {path}.")
    files = {file.resolve(): file for path in paths for file in _files(path, unread)}
    for file in files.values():
        try:
            most = MOST_MEGABYTES.get(file.suffix.lower(), MOST_MEGABYTES[".py"])
            if file.stat().st_size > most * 10**6:
                raise ValueError(f"it is larger than {most} MB")
            is_notebook = file.suffix.lower() == NOTEBOOK
            data = file.read_bytes()
            sources.append(
                _notebook(file, data, unread) if is_notebook else Source(file, _tree(data), {})
            )
        except UNREADABLE as error:
            unread.append(Unread(file.as_posix(), _why(error)))
    return sources, unread


def _files(path: Path, unread: list[Unread]) -> Iterator[Path]:
    def note(error: OSError) -> None:
        unread.append(Unread(Path(error.filename).as_posix(), _why(error)))

    if path.is_file():
        yield path
        return
    for folder, folders, names in os.walk(path, onerror=note):
        folders[:] = sorted(name for name in folders if _is_the_projects(Path(folder, name)))
        files = (Path(folder, name) for name in sorted(names))
        yield from (f for f in files if f.suffix.lower() in MOST_MEGABYTES and os.path.isfile(f))  # noqa: PTH113


def _is_the_projects(folder: Path) -> bool:
    is_environment = any(os.path.lexists(folder / name) for name in OF_AN_ENVIRONMENT)
    return not (folder.name.startswith(".") or folder.name in NOT_THE_PROJECTS or is_environment)


def _notebook(file: Path, data: bytes, unread: list[Unread]) -> Source:
    """Its cells as one module, since they share their names."""
    document = json.loads(data)
    if not isinstance(document, dict) or "cells" not in document:
        raise ValueError("it is no notebook of format 4")
    source, start = Source(file, ast.Module([], []), {}), 0
    for number, cell in enumerate(document["cells"], 1):
        if cell["cell_type"] != "code":
            continue
        text = "".join(cell["source"])
        try:
            source.tree.body += ast.increment_lineno(_cell(text), start).body
        except UNREADABLE as error:
            unread.append(Unread(file.as_posix(), f"cell {number}, {_why(error)}"))
        source.cells[start] = number
        start += len(text.splitlines()) + 1
    return source


def _cell(text: str) -> ast.Module:
    if re.match(rf"\s*%%(?!{RUNS_PYTHON})", text):
        return _tree("")
    try:
        return _tree(text)
    except SyntaxError:
        bare = TIMED.sub(r"\1", text)
        return _tree(MAGIC.sub(lambda found: f"{found[1]}pass" + "\n" * found[0].count("\n"), bare))


def _tree(source: bytes | str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(source)


def _why(error: Exception) -> str:
    if isinstance(error, SyntaxError):
        return f"line {error.lineno}: {error.msg}" if error.lineno else error.msg
    if isinstance(error, OSError | ValueError):
        return getattr(error, "strerror", None) or str(error)
    is_deep = isinstance(error, MemoryError | RecursionError)
    return "it is nested too deeply" if is_deep else "it is no notebook of format 4"
