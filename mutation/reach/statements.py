"""Which statements of a module run on import, and which names a statement binds and uses."""

import ast
import builtins
import symtable
from collections.abc import Iterable, Iterator

Definition = ast.FunctionDef | ast.AsyncFunctionDef
DOCUMENTED = ast.Module | ast.ClassDef | Definition
FINDS_ANY = {"__dict__", "dir", "eval", "exec", "getmembers", "globals", "locals", "vars"}


def run_on_import(holder: ast.AST) -> Iterator[ast.AST]:
    """Simple statements and defs, also under an `if` or a `try`."""
    for node in ast.iter_child_nodes(holder):
        if isinstance(node, ast.If) and names_in([node.test]) & {"TYPE_CHECKING", "__name__"}:
            yield from run_on_import(ast.Module(node.orelse, []))
        elif isinstance(node, ast.If | ast.Try | ast.ExceptHandler | ast.With):
            yield from run_on_import(node)
        elif isinstance(node, ast.stmt):
            yield node


def bound_by(node: ast.AST) -> set[str]:
    match node:
        case ast.Import() | ast.ImportFrom():
            return {(each.asname or each.name).partition(".")[0] for each in node.names}
        case ast.FunctionDef() | ast.ClassDef():
            return {node.name}
        case ast.Assign():
            return names_in(node.targets)
    return names_in([node.target]) if isinstance(node, ast.AnnAssign) else set()


def top_level(holder: ast.AST) -> Iterator[ast.AST]:
    for node in ast.iter_child_nodes(holder):
        if not isinstance(node, Definition):
            yield node
            yield from top_level(node)


def names_in(trees: Iterable[ast.AST]) -> set[str]:
    return {name for tree in trees for node in ast.walk(tree) for name in _named_by(node)}


def names_from_outside(function: Definition, module: ast.Module) -> set[str]:
    """Its own variables and Python's builtins are no namesakes of other modules' variables."""
    scopes = [symtable.symtable(ast.unparse(function), "", "exec")]
    for scope in scopes:
        scopes += scope.get_children()
    symbols = [symbol for scope in scopes for symbol in scope.get_symbols()]
    outer = {each.get_name() for each in symbols if each.is_global() or each.is_imported()}
    bound = {name for node in run_on_import(module) for name in bound_by(node)}
    if "*" not in bound:
        outer -= vars(builtins).keys() - bound
    nodes = (node for node in ast.walk(function) if not isinstance(node, ast.Name))
    return outer.intersection(names_in([function])).union(*map(_named_by, nodes))


def _named_by(node: ast.AST) -> list[str]:
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name) | ast.alias(name=name, asname=str()):
            return [name]
        case ast.Call(func=ast.Name(id="getattr"), args=[_, ast.Constant(value=str(name)), *_]):
            return [name]
    return []


def drop_docstrings(tree: ast.AST) -> None:
    for node in ast.walk(tree):
        if isinstance(node, DOCUMENTED) and ast.get_docstring(node, clean=False) is not None:
            del node.body[0]
