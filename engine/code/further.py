"""What a function does with the keywords that its `**` parameter gathers."""

import ast
import inspect
import textwrap
from collections.abc import Callable
from typing import Any, NamedTuple


class Further(NamedTuple):
    name: str = ""  # of the parameter, if it has one
    read: tuple[str, ...] = ()  # the keys that its code spells out
    is_passed_on: bool = False  # or is used in another way that hides which keys count


def further_of(function: Callable[..., Any]) -> Further:
    try:
        parameters = inspect.getfullargspec(inspect.unwrap(function))
    except (TypeError, NameError):  # compiled, or annotated with what only a type checker imports
        return Further()
    if not (name := parameters.varkw):
        return Further()
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
    except (OSError, SyntaxError, TypeError):
        return Further(name, (), True)
    nodes = list(ast.walk(tree))
    keys = [key for node in nodes if (key := _key(node, name))]
    uses = sum(isinstance(node, ast.Name) and node.id == name for node in nodes)
    is_wrapped = hasattr(function, "__wrapped__")  # the wrapper may read some itself
    return Further(name, tuple(dict.fromkeys(keys)), uses > len(keys) or is_wrapped)


def _key(node: ast.AST, name: str) -> str:
    match node:
        case (
            ast.Subscript(ast.Name(holder), ast.Constant(str(key)), ast.Load())
            | ast.Call(ast.Attribute(ast.Name(holder), "get" | "pop"), [ast.Constant(str(key)), *_])
            | ast.Compare(ast.Constant(str(key)), [ast.In() | ast.NotIn()], [ast.Name(holder)])
        ) if holder == name:
            return key
    return ""
