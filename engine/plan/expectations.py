"""What a user may expect of a call: a number, or an exception's name. Either is kept as text."""

import builtins
from numbers import Real
from typing import Any

from ...model.errors import CannotRun


def expectation(given: Any, where: str) -> str:
    if isinstance(given, type) and issubclass(given, Exception):
        return given.__name__
    if isinstance(given, str | Real) and not isinstance(given, bool):
        text = str(given).strip()
        if (number := number_in(text)) is not None:
            return repr(number)
        if _names_an_exception(name := text.rpartition(".")[2]):
            return name
    raise CannotRun(
        f"{where} must be a number, nan, inf or the name of an exception, not {given!r}."
    )


def number_in(expected: str) -> float | None:
    try:
        return float(expected)
    except ValueError:
        return None


def is_built_in(name: str) -> bool:
    kind = getattr(builtins, name, None)
    return isinstance(kind, type) and issubclass(kind, Exception)


def in_words(expected: str) -> str:
    return f"raises {expected}" if number_in(expected) is None else expected


def _names_an_exception(name: str) -> bool:
    if hasattr(builtins, name):
        return is_built_in(name)
    return name.isidentifier() and name.lstrip("_")[:1].isupper()
