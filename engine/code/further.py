"""What a function does with the arguments that its `*` and `**` parameters gather."""

import ast
import inspect
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple


class Further(NamedTuple):
    name: str = ""  # of the `**` parameter, if it has one
    read: tuple[str, ...] = ()  # the keys that its code spells out
    is_passed_on: bool = False  # or is used in another way that hides which keys count
    drops_arguments: bool = False  # its `*` parameter is never used
    defaults: Mapping[str, Any] = {}  # of those keys, where one is written out


def further_of(function: Callable[..., Any]) -> Further:
    try:
        parameters = inspect.getfullargspec(inspect.unwrap(function))
    except (TypeError, NameError):  # compiled, or annotated with what only a type checker imports
        return Further()
    if not (name := parameters.varkw or "") and not parameters.varargs:
        return Further()
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
    except (OSError, SyntaxError, TypeError):
        return Further(name, (), bool(name))
    nodes = list(ast.walk(tree))
    keys = [key for node in nodes if (key := _key(node, name))]
    uses = Counter(node.id for node in nodes if isinstance(node, ast.Name))
    is_wrapped = hasattr(function, "__wrapped__")  # the wrapper may read some itself
    return Further(
        name,
        tuple(dict.fromkeys(keys)),
        bool(name) and (uses[name] > len(keys) or is_wrapped),
        bool(parameters.varargs and not uses[parameters.varargs]) and not is_wrapped,
        dict(pair for node in nodes if _key(node, name) for pair in _default(node)),
    )


def _default(node: ast.AST) -> Iterator[tuple[str, Any]]:
    match node:
        case ast.Call(args=[ast.Constant(str(key)), default]):
            with suppress(ValueError):
                yield key, ast.literal_eval(default)


def _key(node: ast.AST, name: str) -> str:
    match node:
        case (
            ast.Subscript(ast.Name(holder), ast.Constant(str(key)), ast.Load())
            | ast.Call(ast.Attribute(ast.Name(holder), "get" | "pop"), [ast.Constant(str(key)), *_])
            | ast.Compare(ast.Constant(str(key)), [ast.In() | ast.NotIn()], [ast.Name(holder)])
        ) if holder == name:
            return key
    return ""
