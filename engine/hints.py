"""Add hints to some settings, just as the flags that they stand for would."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..model.cause import Hint
from .options import SETTINGS, Options

KEYED, LISTED = ("expect", "allow"), ("option", "with", "powers", "ignores")


def as_settings(hints: Sequence[Hint]) -> dict[str, Any]:
    """As a user gives them in Python or in a table."""
    settings: dict[str, Any] = {}
    for name, value in hints:
        if name in KEYED:
            check, _, text = str(value).partition("=")
            settings.setdefault(name, {})[check] = text
        elif name in LISTED:
            settings.setdefault(name, []).append(value)
        else:
            settings[name] = int(value) if name == "classes" else value
    return settings


def with_hints(options: Options, hints: Sequence[Hint]) -> Options:
    changes: dict[str, Any] = {}
    for name, given in as_settings([hint for hint in hints if hint.name != "as"]).items():
        name = "with_" if name == "with" else name
        old, new = getattr(options, name), SETTINGS[name].checked(given)
        changes[name] = {**old, **new} if isinstance(old, Mapping) else new
        if name == "ignores":
            changes[name] = (*old, *new)
    return replace(options, **changes)
