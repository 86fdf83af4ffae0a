"""The names under which a streaming class is updated, computed, reset and merged."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

# Those of torchmetrics and torcheval come first, and then those of Keras and River.
SPELLINGS = {
    "update": ("update", "update_state"),
    "compute": ("compute", "result", "get"),
    "reset": ("reset", "reset_state", "reset_states"),
    "merge": ("merge_state", "merge"),
}
# How a merge takes its shards. `fed` in engine/reproducer/streams.py acts on these words.
LIST, ONE, SEVERAL = "in a list", "one at a time", "as arguments"
STATIC = (classmethod, staticmethod)
OF_ROWS = "get"  # River's, whose update takes one row
NO_STREAM = "has no `update` and `compute`, nor `update_state` and `result`"


class Methods(NamedTuple):
    """A name is empty if the class has no such method."""

    update: str
    compute: str
    reset: str
    merge: str
    merge_ways: tuple[str, ...] = (LIST,)  # that its signature allows. The first is the one in use
    merge_is_static: bool = False  # or a class method, so its own instance is one of the shards
    merge_returns: bool = False  # a new instance, and leaves its own as it was
    refusing_merge: str = ""  # in place of `merge`, if that says that the class cannot merge
    probe: Callable[..., Any] | None = None  # is given the class and the batches, which are not fed
    settings: frozenset[str] = frozenset()  # the keywords that go to the constructor

    @property
    def roles(self) -> frozenset[str]:
        return frozenset(role for role in (*SPELLINGS, "refusing_merge") if getattr(self, role))


def class_of(function: Callable[..., Any]) -> type | None:
    while isinstance(function, partial):
        function = function.func
    return function if isinstance(function, type) else None


def methods_of(function: Callable[..., Any]) -> Methods | None:
    """None for all but a streaming class."""
    kind = class_of(function)
    found = {
        role: next((name for name in names if callable(getattr(kind, name, None))), "")
        for role, names in SPELLINGS.items()
    }
    if not (found["update"] and found["compute"]):
        return None
    methods = Methods(found["update"], found["compute"], found["reset"], found["merge"])
    if not methods.merge:
        return methods
    is_static = isinstance(inspect.getattr_static(kind, methods.merge, None), STATIC)
    ways = _ways(getattr(kind, methods.merge), is_static)
    return methods._replace(merge_ways=ways, merge_is_static=is_static)


def _ways(merge: Callable[..., Any], is_static: bool) -> tuple[str, ...]:
    """The likeliest first. Its code is read, since a signature may evaluate annotations."""
    if not (code := getattr(inspect.unwrap(merge), "__code__", None)):
        return LIST, ONE
    if code.co_flags & inspect.CO_VARARGS:
        return SEVERAL, LIST, ONE
    required = code.co_argcount - len(inspect.unwrap(merge).__defaults__ or ())
    return (ONE,) if is_static and required - inspect.ismethod(merge) > 1 else (LIST, ONE)


def why_unusable(target: object) -> str:
    """Empty for a function or a streaming class."""
    if not callable(target):
        hint = " If that is a streaming class, name the class" * bool(methods_of(type(target)))
        return f"is a {type(target).__name__}, not a function.{hint and f'{hint}.'}"
    if class_of(target) and not methods_of(target):
        return f"is a class that {NO_STREAM}. Name a function, or a streaming class."
    return ""
