"""Read the options whose value is a list or a table, from Python, TOML or the words of a flag."""

import ast
from collections.abc import Mapping
from typing import Any

from ..model.errors import CannotRun
from ..properties.powers import PowerRange
from .plan.expectations import expectation

IMPORTED_AS = {"scikit-learn": "sklearn"}


def patterns(given: Any) -> tuple[str, ...]:
    return _texts(given, "only", example="values")


def ranges(given: Any) -> tuple[str, ...]:
    texts = _texts(given, "powers", example="1..2")
    for text in texts:
        PowerRange.parse(text)
    return texts


def modules(given: Any) -> tuple[str, ...]:
    names = tuple(IMPORTED_AS.get(n, n) for n in _texts(given, "without", example="sklearn"))
    for name in names:
        if not all(part.isidentifier() for part in name.split(".")):
            raise CannotRun(f"In without, give the name under which {name!r} is imported.")
    return names


def claims(given: Any) -> dict[str, tuple[Any, ...]]:
    pairs = _pairs(given, "option", several=True)
    return {name: tuple(v for other, v in pairs if other == name) for name, _ in pairs}


def constants(given: Any) -> dict[str, Any]:
    pairs = _pairs(given, "with", several=False)
    if len(dict(pairs)) < len(pairs):
        raise CannotRun("In with, each name may have one value only.")
    return dict(pairs)


def key(given: Any) -> Any:
    if isinstance(given, str) and "," in given and not given.strip("_,"):
        raise CannotRun(f"pick {given} would leave no part to judge.")
    return str(given) if type(given) is int else given


def keywords(given: Any) -> tuple[str, ...]:
    return _texts(given, "ignores", example="sample_weight")


def allowances(given: Any) -> dict[str, str]:
    if not isinstance(given, Mapping):
        raise CannotRun(f"allow must be a table of check ids and reasons, not {given!r}.")
    for pattern, reason in given.items():
        if isinstance(reason, Mapping):
            raise CannotRun(f'In allow, put the check id in quotes: "{pattern}.…" = "reason".')
        if not isinstance(reason, str) or not reason.strip():
            raise CannotRun(f"The allowance for {pattern} needs a reason.")
    return dict(given)


def expectations(given: Any) -> dict[str, str]:
    if not isinstance(given, Mapping) or not all(isinstance(check, str) for check in given):
        raise CannotRun(f"expect must be a table of check ids and values, not {given!r}.")
    for check in (check for check, value in given.items() if isinstance(value, Mapping)):
        raise CannotRun(f'In expect, put the check id in quotes: "{check}.…" = "nan".')
    return {c: expectation(value, f"What is expected of {c}") for c, value in given.items()}


def _texts(given: Any, name: str, example: str) -> tuple[str, ...]:
    if isinstance(given, str) or type(given) in (int, float):
        return (str(given),)
    if not isinstance(given, list | tuple) or not all(isinstance(text, str) for text in given):
        raise CannotRun(f'{name} must be text such as "{example}", or a list of it, not {given!r}.')
    return tuple(given)


def _pairs(given: Any, flag: str, several: bool) -> list[tuple[str, Any]]:
    """From a table, or from texts of the form NAME=VALUE. With `several`, a list is many values."""
    pairs: list[tuple[Any, Any]] = []
    if isinstance(given, Mapping):
        for name, value in given.items():
            values = value if several and isinstance(value, list | tuple) and value else [value]
            pairs += [(name, each) for each in values]
    else:
        texts = [given] if isinstance(given, str) else given
        if not isinstance(texts, list | tuple):
            raise CannotRun(f"{flag} must be a table of names and values, not {given!r}.")
        for text in texts:
            name, equals, value = str(text).partition("=")
            if not equals:
                raise CannotRun(f"Write {flag} as NAME=VALUE, not {text!r}.")
            pairs.append((name.strip(), _literal(value.strip())))
    for name, _ in pairs:
        if not (isinstance(name, str) and name.isidentifier()):
            raise CannotRun(f"In {flag}, {name!r} is not the name of a keyword.")
    return pairs


def _literal(text: str) -> Any:
    try:
        return ast.literal_eval(text)
    except (MemoryError, RecursionError, SyntaxError, TypeError, ValueError):
        return text
