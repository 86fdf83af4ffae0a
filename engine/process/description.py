"""What can be told of a function or a class without calling it, as plain data."""

import ast
import inspect
import sys
import textwrap
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import FunctionType, MethodType
from typing import Any, NamedTuple

from ..against.entering import Place, top_level_place
from ..code.further import Further, further_of
from ..code.ownership import home_of, real_path
from ..streams.protocol import Methods, class_of, methods_of

# From 3.14 annotations are evaluated on demand, and may name what only a type checker imports.
UNEVALUATED: dict[str, Any] = {}
if sys.version_info >= (3, 14):
    from annotationlib import Format

    UNEVALUATED["annotation_format"] = Format.STRING


class Description(NamedTuple):
    signature: inspect.Signature | None  # None if it is compiled and does not tell
    methods: Methods | None  # of a streaming class. `signature` is then that of its update
    constructor: inspect.Signature | None
    file: Path | None  # of the module that defines it
    name: str  # as "module:qualname", or empty if that name leads to something else
    further: Further
    place: Place | None  # by which a call of it is recognised in another process
    returns: tuple[str, ...] = ()  # the variables that it returns as a tuple

    def is_the_same_as(self, other: "Description") -> bool:
        if not (self.name and other.name) or self.file != other.file:
            return False
        # One file may have been imported under two names.
        ours, theirs = (each.name.partition(":")[2 if self.file else 0] for each in (self, other))
        return ours == theirs and (bool(self.file) or self.name == other.name)


def description_of(function: Callable[..., Any]) -> Description:
    module = sys.modules.get(home_of(function))
    file = getattr(module, "__file__", None)
    about = real_path(file) if isinstance(file, str) else None, _name(function, module)
    methods = methods_of(function)
    place = _place(function, *about, methods)
    if not methods:
        further, returns = further_of(function), _returned(function)
        return Description(_signature(function), None, None, *about, further, place, returns)
    update = getattr(class_of(function), methods.update)
    is_bound = isinstance(update, MethodType)
    signature = _signature(update if is_bound else partial(update, None))
    return Description(signature, methods, _signature(function), *about, Further(), place)


def _returned(function: Callable[..., Any]) -> tuple[str, ...]:
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
    except (OSError, SyntaxError, TypeError):
        return ()
    returned = (node.value for node in ast.walk(tree) if isinstance(node, ast.Return))
    tuples = (node.elts for node in returned if isinstance(node, ast.Tuple))
    # Arithmetic on a variable is no longer what its name says.
    return tuple(
        str(at) if _is_arithmetic(part) else ast.unparse(part)
        for at, part in enumerate(next(tuples, []))
    )


def _is_arithmetic(node: ast.expr) -> bool:
    """Also inside a call, such as that of `float`."""
    if isinstance(node, ast.Call) and node.args:
        return _is_arithmetic(node.args[0])
    return isinstance(node, ast.BinOp)


def _place(function: object, file: Path | None, name: str, methods: Methods | None) -> Place | None:
    if file and name and (methods or isinstance(function, FunctionType)):
        return Place(file, name.partition(":")[2] + (f".{methods.compute}" if methods else ""))
    return top_level_place(function)


def _name(function: Callable[..., Any], module: object) -> str:
    qualname = str(getattr(function, "__qualname__", ""))
    found = module
    for part in qualname.split("."):
        found = getattr(found, part, None)
    return f"{home_of(function)}:{qualname}" if found is function else ""


def _plain(default: object) -> object:
    is_plain = default is inspect.Parameter.empty or type(default) in (bool, int, float, str)
    return default if is_plain else None


def _names_all(function: object) -> bool:
    """A wrapper with no `*` or `**` parameter takes only its own, whatever it wraps."""
    gathers = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS
    return type(function) is FunctionType and not function.__code__.co_flags & gathers


def _signature(function: Callable[..., Any]) -> inspect.Signature | None:
    """Without annotations and objects, which another process may be unable to read."""
    try:
        outermost = inspect.unwrap(function, stop=_names_all)
        is_plain = _names_all(outermost)
        found = inspect.signature(
            outermost if is_plain else function, follow_wrapped=not is_plain, **UNEVALUATED
        )
        parameters = found.parameters.values()
    except (TypeError, ValueError):
        return None
    return inspect.Signature(
        [inspect.Parameter(p.name, p.kind, default=_plain(p.default)) for p in parameters]
    )
