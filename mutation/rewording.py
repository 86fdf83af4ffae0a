"""Tell a mutant that only rewords a message from one that changes what the code does."""

import ast
from collections import Counter
from collections.abc import Iterator

SPEAKERS = ("warn", "warning", "print", "debug", "info")


def only_rewords(original: str, mutant: str) -> bool:
    """The two differ only in what an exception, a warning or a log line is given."""
    return _without_messages(original) == _without_messages(mutant)


def only_changes_text(original: str, mutant: str) -> bool:
    """The two differ only in a string, which may or may not end up in a message."""
    return _without_text(original) == _without_text(mutant)


def _without_messages(source: str) -> str:
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            _blank_message_variables(node)
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Assert):
            node.msg = None
    for call in list(_speaking_calls(tree)):
        call.args, call.keywords = [], []
    return ast.dump(tree)


def _blank_message_variables(function: ast.FunctionDef) -> None:
    """As in `message = "..."` followed by `raise ValueError(message)`."""
    reads = _reads(function)
    spoken = sum(map(_reads, _speaking_calls(function)), Counter[str]())
    for node in ast.walk(function):
        match node:
            case ast.Assign(targets=[ast.Name(id=name)]) if reads[name] == spoken[name] > 0:
                node.value = ast.Constant(None)


def _reads(tree: ast.AST) -> Counter[str]:
    names = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return Counter(name.id for name in names if isinstance(name.ctx, ast.Load))


def _speaking_calls(tree: ast.AST) -> Iterator[ast.Call]:
    for node in ast.walk(tree):
        match node:
            case ast.Raise(exc=ast.Call() as call):
                yield call
            case ast.Expr(
                value=ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)) as call
            ) if name in SPEAKERS:
                yield call


def _without_text(source: str) -> str:
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = None
    return ast.dump(tree)
