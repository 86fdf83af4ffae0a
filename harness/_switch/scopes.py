"""What each name of a module is bound to, scope by scope."""

import ast
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from .literals import literal
from .reading import Source

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef, *COMPREHENSIONS)
TABLES = (ast.List, ast.Tuple, ast.Set, ast.Dict)
LEAVES = (ast.Constant, ast.expr_context)  # they mean nothing, and are most of a table of data
MOST_ENTRIES = 1000
Position = tuple[int, int]
THE_END: Position = (10**9, 0)


class Binding(NamedTuple):
    node: ast.alias | ast.expr | ast.ClassDef | None  # what gives the value, if we can follow it
    origin: str  # the `a.b` or `..b` of a `from` import
    scope: "Scope"
    since: Position
    is_certain: bool  # it lies in no branch, so it replaces all before it
    is_instance: bool = False  # of the class in `node`, as a method's `self` is


@dataclass(eq=False)
class Scope:
    node: ast.AST
    outer: "Scope | None" = None
    bindings: dict[str, list[Binding]] = field(default_factory=lambda: defaultdict(list))
    stars: list[Binding] = field(default_factory=list)
    foreign: set[str] = field(default_factory=set)  # declared global or nonlocal

    @property
    def prefix(self) -> str:
        """What comes before a name that is bound here, in its dotted name within the module."""
        return f"{self.outer.prefix}{getattr(self.node, 'name', '')}." if self.outer else ""

    @property
    def is_local(self) -> bool:
        """Whether its names are out of the reach of other modules."""
        if not self.outer:
            return False
        return self.outer.is_local or not isinstance(self.node, ast.ClassDef)

    def lookup(self, name: str, at: Position) -> list[Binding]:
        """The bindings that may hold at that point, the latest first."""
        if name not in self.bindings:
            outer = self.outer
            while outer and isinstance(outer.node, ast.ClassDef):
                outer = outer.outer
            is_deferred = isinstance(self.node, FUNCTIONS)
            return outer.lookup(name, THE_END if is_deferred else at) if outer else []
        every = sorted(self.bindings[name], key=lambda binding: binding.since, reverse=True)
        earlier = [binding for binding in every if binding.since <= at]
        if not earlier and self.outer and isinstance(self.node, ast.ClassDef):
            return self.outer.lookup(name, at)
        last = next((at for at, each in enumerate(earlier) if each.is_certain), len(earlier))
        # In a loop or a notebook, a name may be bound below its use.
        return earlier[: last + 1] or every


class Module:
    def __init__(self, source: Source) -> None:
        self.source, self.file, self.folder = source, source.path, source.path.parent
        self.top = Scope(source.tree)
        self.bindings: list[tuple[str, Binding]] = []
        self.scopes: dict[ast.AST, Scope] = {}
        self.parents: dict[ast.AST, ast.AST] = {}
        self.imports: list[Binding] = []
        waiting: list[tuple[ast.AST, Scope]] = [(source.tree, self.top)]
        while waiting:
            node, scope = waiting.pop()
            self.scopes[node] = scope
            if isinstance(node, TABLES):
                _drop_data(node)
            elif not isinstance(node, ast.expr) or isinstance(node, ast.Name):
                self._note(node, scope)
            for child, home in reversed(_children(node, scope)):
                self.parents[child] = node
                waiting.append((child, home))

    @cached_property
    def offered(self) -> list[str] | None:
        """The names in `__all__`. None if there is no such list, or if it may have changed."""
        mentions = [n for n in self.scopes if isinstance(n, ast.Name) and n.id == "__all__"]
        if len(mentions) == 1 and isinstance(line := self.parents[mentions[0]], ast.Assign):
            with suppress(TypeError, ValueError):
                return list(literal(line.value))
        return None

    @cached_property
    def imports_sparse(self) -> bool:
        aliases = ((b.origin, b.node) for b in self.imports if isinstance(b.node, ast.alias))
        return any("scipy.sparse" in f"{origin}.{alias.name}" for origin, alias in aliases)

    def _note(self, node: ast.AST, scope: Scope) -> None:
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Store):
            return
        parent = self.parents.get(node)
        match node, parent:
            case ast.Global() | ast.Nonlocal(), _:
                scope.foreign.update(node.names)
            case ast.alias(), ast.Import():
                self._import(node, scope, node.asname or node.name.partition(".")[0], "")
            case ast.alias(), ast.ImportFrom():
                origin = "." * parent.level + (parent.module or "")
                self._import(node, scope, node.asname or node.name, origin)
            case ast.Name(), ast.Assign() | ast.AnnAssign() | ast.NamedExpr():
                self._bind(scope, node.id, parent, parent.value)
            case ast.Name(), ast.Tuple():
                self._bind(scope, node.id, self._statement(node))
            case ast.Name(), _:
                self._bind(scope, node.id, node)
            case ast.arg(), ast.arguments():
                owner = _class_of_self(node, parent, scope)
                self._bind(scope, node.arg, node, owner, is_instance=bool(owner))
            case ast.ClassDef(), _:
                self._bind(scope, node.name, node, node)
            case ast.FunctionDef() | ast.AsyncFunctionDef(), _:
                self._bind(scope, node.name, node)

    def _statement(self, node: ast.expr) -> ast.expr | ast.stmt:
        """An assignment binds its names only once its right side is worked out."""
        outer = self.parents[self.parents[node]]
        return outer if isinstance(outer, ast.Assign) else node

    def _import(self, alias: ast.alias, scope: Scope, name: str, origin: str) -> None:
        statement = self.parents[alias]
        assert isinstance(statement, ast.stmt)
        self.imports.append(self._bind(scope, name, statement, alias, origin))
        scope.stars += self.imports[-1:] * (name == "*")

    def _bind(
        self,
        scope: Scope,
        name: str,
        at: ast.stmt | ast.expr | ast.arg,
        value: ast.alias | ast.expr | ast.ClassDef | None = None,
        origin: str = "",
        is_instance: bool = False,
    ) -> Binding:
        since = (at.end_lineno or 0, at.end_col_offset or 0)
        is_certain = self.parents[at] is scope.node and name not in scope.foreign
        home = self.top if name in scope.foreign else scope
        binding = Binding(value, origin, home, since, is_certain, is_instance)
        home.bindings[name].append(binding)
        self.bindings.append((name, binding))
        return binding


def _class_of_self(parameter: ast.arg, among: ast.arguments, scope: Scope) -> ast.ClassDef | None:
    is_self = (
        parameter.arg in ("self", "cls") and parameter in [*among.posonlyargs, *among.args][:1]
    )
    around = scope.outer and scope.outer.node
    return around if is_self and isinstance(around, ast.ClassDef) else None


def _drop_data(node: ast.List | ast.Tuple | ast.Set | ast.Dict) -> None:
    """A long table that holds no name is not worth its memory. A name takes its place."""
    entries = node.values if isinstance(node, ast.Dict) else node.elts
    if len(entries) > MOST_ENTRIES and not any(isinstance(n, ast.Name) for n in ast.walk(node)):
        entries[:] = [ast.copy_location(ast.Name("_", ast.Load()), node)]
        if isinstance(node, ast.Dict):
            node.keys = [None]


def _children(node: ast.AST, scope: Scope) -> list[tuple[ast.AST, Scope]]:
    """Decorators, defaults and base classes are worked out in the scope around a definition."""
    if isinstance(node, ast.Name):
        return []
    children = [child for child in ast.iter_child_nodes(node) if not isinstance(child, LEAVES)]
    if isinstance(node, DEFINITIONS):
        inner, body = Scope(node, scope), getattr(node, "body", children)
        inside = {*(body if isinstance(body, list) else [body]), getattr(node, "args", None)}
        return [(child, inner if child in inside else scope) for child in children]
    if isinstance(node, (ast.arguments, ast.arg)):
        around = scope.outer or scope
        return [(child, scope if isinstance(child, ast.arg) else around) for child in children]
    return [(child, scope) for child in children]
