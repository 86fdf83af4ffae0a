"""The source that a kernel depends on: without comments, docstrings and unrelated functions."""

import ast
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from ...engine.code.digests import digest
from ...engine.code.ownership import shown
from .statements import (
    FINDS_ANY,
    Definition,
    bound_by,
    drop_docstrings,
    names_from_outside,
    names_in,
    run_on_import,
    top_level,
)

Function = tuple[Path, str]
ONLY_WRAP = {
    *("cache", "cached_property", "classmethod", "errstate", "guvectorize", "jit", "lru_cache"),
    *("njit", "overload", "property", "staticmethod", "vectorize"),
}
MUTABLE = ast.Call | ast.Dict | ast.DictComp | ast.List | ast.ListComp | ast.Set | ast.SetComp
PLAIN = (
    *(ast.Attribute, ast.Call, ast.Constant, ast.Dict, ast.List, ast.Name, ast.Tuple),
    *(ast.keyword, ast.Load),
)


class _Defined(NamedTuple):
    function: Function
    node: Definition
    among: list[ast.stmt]


class ReachedCode:
    """All top-level code counts, since it runs on import, and so do the functions that it names.

    A table such as `KERNELS = {"mae": mae}` calls nothing. Its entries count if it is used.
    """

    def __init__(self, sources: Mapping[Path, str], reached: Collection[Function]) -> None:
        self.trees = {file: ast.parse(source) for file, source in sorted(sources.items())}
        defined = [each for file, tree in self.trees.items() for each in _defined(file, tree, "")]
        self._used: dict[Path, set[str]] = {file: set() for file in self.trees}
        for each in (each for each in defined if each.function in reached):
            file = each.function[0]
            self._used[file] |= names_from_outside(each.node, self.trees[file])
        self.used: set[str] = set().union(*self._used.values())  # by the functions that ran
        bodies = {each.node: each.node.body for each in defined}
        for node in bodies:
            node.body = []
        statements = [node for tree in self.trees.values() for node in tree.body]
        tables = [node for node in statements if _only_lists(node)]
        names = names_in(node for node in statements if node not in tables)
        while needed := [
            *(node for node in tables if names & (bound_by(node) | FINDS_ANY)),
            *(
                each.node
                for each in defined
                if not each.node.body
                and (each.function in reached or _may_run(each.node, names, defined))
            ),
        ]:
            tables = [node for node in tables if node not in needed]
            for node in (node for node in needed if isinstance(node, Definition)):
                node.body = bodies[node]
            names |= names_in(needed)
        self._kept = [each for each in defined if each.node.body]
        for each in defined:
            if not each.node.body and not each.node.decorator_list:  # a decorator may register it
                each.among.remove(each.node)
        if "__doc__" not in names:
            for tree in self.trees.values():
                drop_docstrings(tree)

    def digests(self, project: Path) -> dict[str, str]:
        """Of each file, and of each function too, so that an edit can be named."""
        found = {shown(file, project): digest(ast.dump(t)) for file, t in self.trees.items()}
        for (file, name), node, _ in self._kept:
            found[f"{shown(file, project)}:{name}"] = digest(ast.dump(node))
        return found

    def texts(self) -> Iterator[tuple[Path, str]]:
        for file, tree in self.trees.items():
            for node in ast.walk(tree):
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    yield file, node.value

    def variables(self) -> list[str]:
        """The top-level ones that the kernel's functions use."""
        nodes = (node for tree in self.trees.values() for node in top_level(tree))
        assigned = (n for n in nodes if isinstance(n, ast.Assign | ast.AnnAssign) and n.value)
        return sorted({n for node in assigned for n in bound_by(node)} & self.used)

    def holders(self) -> list[str]:
        """Its mutable variables, and the functions that return one or may be registries."""
        nodes = [node for tree in self.trees.values() for node in run_on_import(tree)]
        values = (node for node in nodes if isinstance(node, ast.Assign | ast.AnnAssign))
        made = (
            n for n in values if n.value and any(isinstance(p, MUTABLE) for p in ast.walk(n.value))
        )
        mutable = {name for node in made for name in bound_by(node)}.intersection(self.variables())
        for node in (n for n in nodes if isinstance(n, ast.FunctionDef) and n.name in self.used):
            results = (each.value for each in ast.walk(node) if isinstance(each, ast.Return))
            gives_one = any(isinstance(each, ast.Name) and each.id in mutable for each in results)
            if gives_one or _decorators(node) - ONLY_WRAP:
                mutable.add(node.name)
        return sorted(mutable)

    def constants(self) -> Iterator[tuple[Path, str]]:
        """What the kernel's functions use of the values that top-level code has worked out."""
        own = {file: _constants(tree) for file, tree in self.trees.items()}
        imported = {name for file, used in self._used.items() for name in used - {*own[file]}}
        for file, names in own.items():
            yield from ((file, name) for name in names if name in self._used[file] | imported)


def named_from(sources: Mapping[Path, str], names: set[str]) -> set[Function]:
    """The top-level functions of these names, and those that they name in turn."""
    defined = [d for file, text in sources.items() for d in _defined(file, ast.parse(text), "")]
    found: set[Function] = set()
    while new := [d for d in defined if d.function[1] in names and d.function not in found]:
        found |= {each.function for each in new}
        names = names_in(statement for each in new for statement in each.node.body)
    return found


def definitions_in(source: str) -> dict[str, list[ast.AST]]:
    """The defs of each function and method, without their docstrings."""
    drop_docstrings(tree := ast.parse(source))
    found: dict[str, list[ast.AST]] = {}
    for each in _defined(Path(), tree, ""):
        found.setdefault(each.function[1], []).append(each.node)
    return found


def _only_lists(node: ast.stmt) -> bool:
    """It binds a name to a dict, a list or a tuple that is made without running any function."""
    match node:
        case ast.Assign([ast.Name(name)], table) | ast.AnnAssign(ast.Name(name), _, table) if (
            table and "__" not in name  # Python itself may use such a name
        ):
            called = (each.func for each in ast.walk(table) if isinstance(each, ast.Call))
            is_plain = all(isinstance(each, PLAIN) for each in ast.walk(table))
            return is_plain and names_in(called) <= {"dict", "functools", "partial"}
    return False


def _may_run(node: Definition, names: set[str], defined: list[_Defined]) -> bool:
    """On import, where no call is watched."""
    own = {each.node.name for each in defined}
    is_registered = bool(_decorators(node) - (ONLY_WRAP - own))
    return is_registered or node.name in names or "__" in node.name or bool(names & FINDS_ANY)


def _decorators(node: Definition) -> set[str]:
    called = (getattr(each, "func", each) for each in node.decorator_list)
    return {ast.unparse(each).rpartition(".")[2] for each in called}


def _constants(tree: ast.AST) -> list[str]:
    return [
        name
        for node in top_level(tree)
        if isinstance(node, ast.Assign | ast.AnnAssign) and _is_worked_out(node.value)
        for name in sorted(
            names_in(node.targets if isinstance(node, ast.Assign) else [node.target])
        )
    ]


def _defined(file: Path, holder: ast.AST, prefix: str) -> Iterator[_Defined]:
    """Functions and methods, also under an `if` or a `try`, but not those inside a function."""
    for _, children in ast.iter_fields(holder):
        for node in children if isinstance(children, list) else ():
            if isinstance(node, Definition):
                yield _Defined((file, prefix + node.name), node, children)
            elif isinstance(node, ast.ClassDef):
                yield from _defined(file, node, f"{prefix}{node.name}.")
            elif isinstance(node, ast.stmt | ast.ExceptHandler | ast.match_case):
                yield from _defined(file, node, prefix)


def _is_worked_out(value: ast.expr | None) -> bool:
    """And no mere alias of a type or a function."""
    parts = ast.walk(value) if value and not isinstance(value, ast.Subscript) else ()
    return any(
        isinstance(part, ast.Call) or (isinstance(part, ast.Constant) and part.value is not None)
        for part in parts
    )
