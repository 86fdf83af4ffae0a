"""The names under which a streaming class is updated, computed, reset and merged."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

# Those of torchmetrics and torcheval come first, and then those of Keras.
SPELLINGS = {
    "update": ("update", "update_state"),
    "compute": ("compute", "result"),
    "reset": ("reset", "reset_state", "reset_states"),
    "merge": ("merge_state", "merge"),
}
NO_STREAM = "has no `update` and `compute`, nor `update_state` and `result`"


class Methods(NamedTuple):
    """A name is empty if the class has no such method."""

    update: str
    compute: str
    reset: str
    merge: str
    merges_a_list: bool = True  # of shards, and not one at a time
    merge_returns: bool = False  # a new instance, and leaves its own as it was
    settings: frozenset[str] = frozenset()  # the keywords that go to the constructor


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
    return Methods(found["update"], found["compute"], found["reset"], found["merge"])


def why_unusable(target: object) -> str:
    """Empty for a function or a streaming class."""
    if not callable(target):
        hint = " If that is a streaming class, name the class" * bool(methods_of(type(target)))
        return f"is a {type(target).__name__}, not a function.{hint and f'{hint}.'}"
    if class_of(target) and not methods_of(target):
        return f"is a class that {NO_STREAM}. Name a function, or a streaming class."
    return ""
