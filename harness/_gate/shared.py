"""Merge the settings in `[tool.metricgate]` into one kernel's table."""

from collections.abc import Mapping
from typing import Any

from ..engine.option_values import claims, constants
from ..engine.options import covers
from ..model.errors import CannotRun

BY_KEY = ("allow", "expect", "with", "option")
JOINED = ("sources", "exclude", "accept")


def inherited(shared: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, Any]:
    """What is left of the shared settings where the kernel's own win."""
    left = {key: value for key, value in shared.items() if key not in own or key in JOINED}
    for key in BY_KEY:
        taken = _entries(own, key)
        if key in shared and taken is not None:
            entries = _entries(shared, key) or {}
            left[key] = {name: value for name, value in entries.items() if name not in taken}
    # For one check, an allowance and an expectation replace each other too.
    for key, rival in (("allow", "expect"), ("expect", "allow")):
        for pattern in (_entries(own, rival) or ()) if key in left else ():
            left[key] = {name: v for name, v in left[key].items() if not covers(pattern, name)}
    return left


def merged(shared: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, Any]:
    left = inherited(shared, own)
    table = left | dict(own)
    for key in left.keys() & own.keys():
        if key in JOINED:
            table[key] = [*several(left, key), *several(own, key)]
        elif left[key]:
            table[key] = left[key] | (_entries(own, key) or {})
    return table


def inherited_names(shared: Mapping[str, Any], own: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Each inherited key, with each name in it if it is a table."""
    left = inherited(shared, own)
    names = [(key, name) for key in BY_KEY for name in _entries(left, key) or ()]
    return sorted([*names, *((key, "") for key in left if key not in BY_KEY)])


def several(table: Mapping[str, Any], key: str) -> list[Any]:
    value = table.get(key, [])
    return value if isinstance(value, list) else [value]


def _entries(table: Mapping[str, Any], key: str) -> dict[str, Any] | None:
    """None if they cannot be read. That mistake is reported when the options are."""
    given = table.get(key, {})
    if key in ("allow", "expect") or isinstance(given, dict):
        return given if isinstance(given, dict) else None
    try:
        return claims(given) if key == "option" else constants(given)
    except CannotRun:
        return None
