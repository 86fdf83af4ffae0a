"""Where a project may change a top-level variable that a kernel reads. No hash would show it."""

import ast
from collections.abc import Collection, Iterator
from pathlib import Path

from .._switch.reading import written_place
from .._switch.resolving import called
from .._switch.scopes import THE_END, Scope
from .._switch.sources import Sources
from ..mutation.reach.choices import IMPORTS_BY_NAME

CHANGING = {"append", "clear", "extend", "pop", "register", "set", "setdefault", "update"}
Change = tuple[str, str]  # the place, and the variable or its module


def changes_to(
    sources: Sources, names: Collection[str], holders: Collection[str], own: Collection[str]
) -> Iterator[Change]:
    """`own` are the kernel's files, whose top-level code has run before any check.

    Of the names, `holders` give access to something mutable, so whoever gets one may change it.
    """
    stems = set(map(module_name, own))
    for file, module in sources.naming({*names, *stems}):
        for node, scope in module.scopes.items():
            is_own = file.as_posix() in own
            changed = [*node.names] if isinstance(node, ast.Global) and is_own else _changed(node)
            changed = [] if is_own and not scope.is_local else changed
            changed += [] if is_own else [name for name in _taken(node, stems) if name in holders]
            changed = [name for name in changed if name in names]
            for name in changed or [
                name for name in _patched(node, scope) if name in stems and not is_own
            ]:
                yield written_place(file, *module.source.place(getattr(node, "lineno", 1))), name


def module_name(file: str) -> str:
    return Path(file.removesuffix("/__init__.py")).stem


def _patched(node: ast.AST, scope: Scope) -> list[str]:
    match node:
        case (
            ast.Attribute(holder, _, ast.Store())
            | ast.Attribute(holder, "__dict__")
            | ast.Call(ast.Name("setattr" | "vars"), [holder, *_])
        ):
            return [] if _is_of_an_object(holder, scope) else _last_word(holder)
    return []


def _is_of_an_object(node: ast.AST, scope: Scope) -> bool:
    """As `project.backend` after `project = Project()`. It only shares a module's name."""
    match node:
        case ast.Attribute(ast.Name(name)):
            values = [binding.node for binding in scope.lookup(name, THE_END)]
            calls = (each for each in values if isinstance(each, ast.Call))
            made = [each for each in calls if called(each) not in IMPORTS_BY_NAME]
            return bool(values) and made == values
    return False


def _taken(node: ast.AST, modules: Collection[str]) -> list[str]:
    match node:
        case ast.ImportFrom(names=aliases):
            return [alias.name for alias in aliases]
        case ast.Attribute(holder, name) if {*_last_word(holder)}.intersection(modules):
            return [name]
    return []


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
