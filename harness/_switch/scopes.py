"""What each name of a module is bound to, scope by scope."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.util import resolve_name
from typing import NamedTuple

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
Position = tuple[int, int]
THE_END: Position = (10**9, 0)


class Binding(NamedTuple):
    node: ast.alias | ast.expr | None  # the import, or what is assigned. None if it is neither
    imported: str  # the dotted name
    since: Position
    is_certain: bool  # it lies in no branch, so it replaces all before it


@dataclass
class Scope:
    node: ast.AST
    outer: "Scope | None" = None
    bindings: dict[str, list[Binding]] = field(default_factory=lambda: defaultdict(list))
    stars: list[Binding] = field(default_factory=list)
    foreign: set[str] = field(default_factory=set)  # declared global or nonlocal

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
    def __init__(self, tree: ast.Module, package: str) -> None:
        self.top, self._package = Scope(tree), package
        self.scopes: dict[ast.AST, Scope] = {}
        self.parents: dict[ast.AST, ast.AST] = {}
        self.imports: list[Binding] = []
        waiting: list[tuple[ast.AST, Scope]] = [(tree, self.top)]
        while waiting:
            node, scope = waiting.pop()
            self.scopes[node] = scope
            self._note(node, scope)
            children = list(_children(node, scope))
            self.parents |= {child: node for child, _ in children}
            waiting += reversed(children)

    def _note(self, node: ast.AST, scope: Scope) -> None:
        parent = self.parents.get(node)
        match node, parent:
            case ast.Global() | ast.Nonlocal(), _:
                scope.foreign.update(node.names)
            case ast.alias(), ast.Import():
                head = node.name.partition(".")[0]
                self._import(node, scope, node.asname or head, node.name if node.asname else head)
            case ast.alias(), ast.ImportFrom():
                self._import(
                    node, scope, node.asname or node.name, f"{self._base(parent)}.{node.name}"
                )
            case ast.Name(ctx=ast.Store()), ast.Assign() | ast.AnnAssign() | ast.NamedExpr():
                self._bind(scope, node.id, parent, parent.value)
            case ast.Name(ctx=ast.Store()), ast.Tuple():
                self._bind(scope, node.id, self._statement(node))
            case ast.Name(ctx=ast.Store()), _:
                self._bind(scope, node.id, node)
            case ast.arg(), _:
                self._bind(scope, node.arg, node)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef(), _:
                self._bind(scope, node.name, node)

    def _statement(self, node: ast.expr) -> ast.expr | ast.stmt:
        """An assignment binds its names only once its right side is worked out."""
        outer = self.parents[self.parents[node]]
        return outer if isinstance(outer, ast.Assign) else node

    def _base(self, node: ast.ImportFrom) -> str:
        try:
            return resolve_name("." * node.level + (node.module or ""), self._package)
        except ImportError:  # a folder of scripts, or one above what was scanned
            return f".{node.module or ''}"

    def _import(self, alias: ast.alias, scope: Scope, name: str, dotted: str) -> None:
        statement = self.parents[alias]
        assert isinstance(statement, ast.stmt)
        self.imports.append(self._bind(scope, name, statement, alias, dotted))
        scope.stars += self.imports[-1:] * (name == "*")

    def _bind(
        self,
        scope: Scope,
        name: str,
        at: ast.stmt | ast.expr | ast.arg,
        value: ast.alias | ast.expr | None = None,
        dotted: str = "",
    ) -> Binding:
        since = (at.end_lineno or 0, at.end_col_offset or 0)
        is_certain = self.parents[at] is scope.node and name not in scope.foreign
        home = self.top if name in scope.foreign else scope
        home.bindings[name].append(binding := Binding(value, dotted, since, is_certain))
        return binding


def _children(node: ast.AST, scope: Scope) -> Iterator[tuple[ast.AST, Scope]]:
    """Decorators, defaults and base classes are worked out in the scope around a definition."""
    if isinstance(node, (*FUNCTIONS, ast.ClassDef, *COMPREHENSIONS)):
        inner = Scope(node, scope)
        body = getattr(node, "body", None)
        inside = {*body} if isinstance(body, list) else {body}
        for child in ast.iter_child_nodes(node):
            is_inside = child in inside or isinstance(child, ast.arguments) or body is None
            yield child, inner if is_inside else scope
    elif isinstance(node, ast.arguments | ast.arg):
        around = scope.outer or scope
        for child in ast.iter_child_nodes(node):
            yield child, scope if isinstance(child, ast.arg) else around
    else:
        yield from ((child, scope) for child in ast.iter_child_nodes(node))
