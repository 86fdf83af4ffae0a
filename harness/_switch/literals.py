"""What source text alone says of a call's arguments."""

import ast
from collections.abc import Iterable
from typing import Any

UNKNOWN = "**"  # the key of keywords that cannot be read
NUMPY = ("np", "numpy")
TYPES = {kind.__name__: kind for kind in (bool, float, int, object, str)}
NOT_FINITE = ("nan", "inf")


def literal(node: ast.AST) -> Any:
    """The value of a literal, which may hold `np.array([...])` and NaN. Else a ValueError."""
    try:
        return _value(node)
    except (ArithmeticError, MemoryError, RecursionError, TypeError) as error:
        raise ValueError(f"It is no literal: {error}") from None


def by_name(keywords: Iterable[ast.keyword]) -> dict[str, ast.expr]:
    """With `**{"a": 1}` and `**dict(a=1)` spelled out."""
    found = dict[str, ast.expr]()
    for keyword in keywords:
        found |= {keyword.arg: keyword.value} if keyword.arg else _spelled_out(keyword.value)
    return found


def in_order(arguments: Iterable[ast.expr]) -> list[ast.expr]:
    """With `*[a, b]` spelled out."""
    found = list[ast.expr]()
    for each in arguments:
        match each:
            case ast.Starred(ast.List(parts) | ast.Tuple(parts)):
                found += in_order(parts)
            case _:
                found.append(each)
    return found


def _spelled_out(mapping: ast.expr) -> dict[str, ast.expr]:
    match mapping:
        case ast.Call(ast.Name("dict"), [], keywords):
            return by_name(keywords)
        case ast.Dict(keys, values) if all(key is None or _text(key) for key in keys):
            return by_name(map(ast.keyword, map(_text, keys), values))
    return {UNKNOWN: mapping}


def _text(node: ast.expr | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def _value(node: ast.AST | None) -> Any:
    match node:
        case ast.Constant(value) if value is not Ellipsis:
            return value
        case ast.List(parts):
            return list(map(_value, parts))
        case ast.Tuple(parts):
            return tuple(map(_value, parts))
        case ast.Set(parts):
            return set(map(_value, parts))
        case ast.Dict(keys, values):
            return dict(zip(map(_value, keys), map(_value, values), strict=True))
        case ast.UnaryOp(ast.USub(), operand):
            return -_value(operand)
        case ast.UnaryOp(ast.UAdd(), operand):
            return +_value(operand)
        case ast.Call(ast.Name("float"), [number], []):
            return float(_value(number))
        case ast.Attribute(ast.Name(owner), name) if owner in (*NUMPY, "math"):
            if name in NOT_FINITE:
                return float(name)
        case ast.Call(ast.Attribute(ast.Name(owner), "array" | "asarray"), [rows, *rest], keywords):
            if owner in NUMPY and all(each.arg == "dtype" for each in keywords):
                return _array(_value(rows), *rest, *(each.value for each in keywords))
    raise ValueError("It is no literal.")


def _array(rows: Any, dtype: ast.expr | None = None) -> Any:
    import numpy as np

    match dtype:
        case None:
            return np.array(rows)
        case ast.Name(name) if name in TYPES:
            return np.array(rows, TYPES[name])
        case ast.Attribute(ast.Name(owner), name) if owner in NUMPY:
            return np.array(rows, name)
    return np.array(rows, _value(dtype))
