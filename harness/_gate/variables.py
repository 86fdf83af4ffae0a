"""Where a project may change a top-level variable that a kernel reads. No hash would show it."""

import ast
from collections.abc import Collection, Iterator
from pathlib import Path

from .._switch.calls import sources_naming
from .._switch.reading import written_place

CHANGING = {"append", "clear", "extend", "pop", "setdefault", "update"}
Change = tuple[str, str]  # the place, and the variable


def changes_to(project: Path, names: Collection[str], own: Collection[str]) -> Iterator[Change]:
    """`own` are the kernel's files, in which filling a table is the kernel's own work."""
    for file, module in sources_naming(project, names):
        for node in module.scopes:
            changed = node.names if isinstance(node, ast.Global) else []
            changed = changed if file.as_posix() in own else _changed(node)
            for name in (name for name in changed if name in names):
                yield written_place(file, *module.source.place(getattr(node, "lineno", 1))), name


def _changed(node: ast.AST) -> list[str]:
    match node:
        case ast.Attribute(ast.Name("self" | "cls")):
            return []
        case ast.Attribute(holder, name, ast.Store()):
            return [name, *_last_word(holder)]
        case ast.Subscript(holder, _, ast.Store()):
            return _last_word(holder)
        case ast.Attribute(holder, method) if method in CHANGING:
            return _last_word(holder)
    return []


def _last_word(node: ast.AST) -> list[str]:
    match node:
        case ast.Name(word) | ast.Attribute(attr=word):
            return [word]
    return []
