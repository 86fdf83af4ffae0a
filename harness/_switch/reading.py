"""Read a source file or a notebook. Nothing in it is run."""

import ast
import json
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from .finding import NOTEBOOK, Unread
from .magics import python_in
from .parsing import UNPARSABLE, parsed, why_unparsable

MOST_MEGABYTES, MOST_OF_A_NOTEBOOK = 20, 500
UNREADABLE = (*UNPARSABLE, OSError)
NO_NOTEBOOK = "it is no notebook of format 4"
INSTALLATION = re.compile(r"\binstall\b[^\n;&|]*")


class Source(NamedTuple):
    path: Path
    tree: ast.Module
    cells: dict[int, int]  # of a notebook: each cell's number, by the lines that come before it
    skipped: dict[int, str]  # the text of each cell that is no Python
    faults: list[str]  # why it, or a cell of it, could not be read

    def place(self, line: int) -> tuple[int | None, int]:
        """The cell, and the line within it."""
        start = max((start for start in self.cells if start < line), default=0)
        return self.cells.get(start), line - start

    def unread(self, words: Collection[str]) -> Iterator[Unread]:
        """What is no Python counts only if it holds one of these words."""
        yield from (Unread(self.path.as_posix(), why) for why in self.faults)
        for cell, text in self.skipped.items():
            if held := set(words).intersection(re.findall(r"\w+", INSTALLATION.sub("", text))):
                why = f"cell {cell} mentions {min(held)} in text that is not read as Python"
                yield Unread(self.path.as_posix(), why)


def written_place(file: Path, cell: int | None, line: int) -> str:
    return f"{file.as_posix()}{f':cell {cell}' * bool(cell)}:{line}"


def contents(file: Path) -> bytes:
    most = MOST_OF_A_NOTEBOOK if _is_notebook(file) else MOST_MEGABYTES
    if file.stat().st_size > most * 10**6:
        raise ValueError(f"it is larger than {most} MB")
    return file.read_bytes()


def read(file: Path) -> Source:
    try:
        if _is_notebook(file):
            return _notebook(file, _code_cells(contents(file)))
        return Source(file, parsed(contents(file)), {}, {}, [])
    except UNREADABLE as error:
        return unreadable(file, error)


def unreadable(file: Path, error: Exception) -> Source:
    return Source(file, ast.Module([], []), {}, {}, [why_unparsable(error)])


def _is_notebook(file: Path) -> bool:
    return file.suffix.lower() == NOTEBOOK


def _code_cells(data: bytes) -> dict[int, str]:
    document = json.loads(data)
    try:
        cells = enumerate(document["cells"], 1)
        return {at: "".join(cell["source"]) for at, cell in cells if cell["cell_type"] == "code"}
    except (LookupError, TypeError):
        raise ValueError(NO_NOTEBOOK) from None


def _notebook(file: Path, cells: dict[int, str]) -> Source:
    """Its cells as one module, since they share their names."""
    source, start = Source(file, ast.Module([], []), {}, {}, []), 0
    for number, text in cells.items():
        skipped = list[str]()
        try:
            tree = ast.Module(python_in(text, skipped), [])
            source.tree.body += ast.increment_lineno(tree, start).body
            source.skipped[number] = "\n".join(skipped)
        except UNPARSABLE as error:
            source.faults.append(f"cell {number}, {why_unparsable(error)}")
        source.cells[start] = number
        start += len(text.splitlines()) + 1
    return source
