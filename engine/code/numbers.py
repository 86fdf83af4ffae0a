"""The numbers in a kernel's code. A path for special inputs often begins at one of them."""

import dis
import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from numbers import Integral, Real
from types import ModuleType
from typing import Any

import numpy as np

from ...model.numbers import Numbers
from .bytecode import instructions, nested
from .call_graph import CallGraph
from .ownership import OwnCode

SMALLEST_SIZE, LARGEST_SIZE = 16, 5_000_000
LARGEST_BUDGET = 2**45
# Of the dtypes that no usual size passes, under each of their spellings.
LIMITS = {
    **dict.fromkeys(("int16", "short", "i2"), 2**15),
    **dict.fromkeys(("uint16", "ushort", "u2"), 2**16),
    **dict.fromkeys(("int32", "intc", "i4"), 2**31),
    **dict.fromkeys(("uint32", "uintc", "u4"), 2**32),
    **dict.fromkeys(("float16", "half", "f2"), 2**11),
    **dict.fromkeys(("float32", "single", "f4"), 2**24),
}
ARITHMETIC = ("+", "-", "*", "/", "**")  # `%` and `//` also cut rows into blocks
# Code that uses only these libraries, and none of these names, has no threshold but those written.
TRANSPARENT = (
    *("", "builtins", "collections", "dataclasses", "functools", "itertools", "math", "numbers"),
    *("numpy", "operator", "types", "typing", "warnings"),
)
INDIRECT = {"bit_length", "eval", "exec", "iinfo", "isqrt", "load", "log10", "log2", "open"}
LOGARITHMS = {"log", "log2", "log10"}
FOLDED: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "**": lambda base, exponent: base**exponent if abs(exponent) < 1024 else None,
    "<<": lambda number, places: number << places if places < 1024 else None,
}


def numbers_in(graph: CallGraph) -> Numbers:
    found: list[tuple[Any, bool]] = []  # each with whether it is only used in arithmetic
    only_arithmetic: dict[str, bool] = {}
    for function, names in graph.functions.values():
        for steps in map(instructions, nested(function)):
            for index, number in _written(steps, names, graph.own):
                found.append((number, _feeds_arithmetic(steps, index)))
            for name, feeds in _loads(steps):
                only_arithmetic[name] = only_arithmetic.get(name, True) and feeds
    found += [(number, only_arithmetic.get(name, False)) for name, number in graph.constants]
    found = [(number, arithmetic) for number, arithmetic in found if _is_finite(number)]
    whole = {
        int(number)
        for number, arithmetic in found
        if isinstance(number, Integral) or (number == int(number) and not arithmetic)
    }
    named = (LIMITS[word] for word in (*graph.names, *_texts(graph)) if word in LIMITS)
    return Numbers(
        sorted(size for size in whole if SMALLEST_SIZE <= size <= LARGEST_SIZE),
        sorted({float(number) for number, _ in found}),
        # A larger number may be a threshold on the square of a count, or on its bytes.
        _is_whole(graph) and all(not LARGEST_SIZE < size < LARGEST_BUDGET for size in whole),
        not LOGARITHMS.isdisjoint(graph.names),
        sorted(size for size in whole if SMALLEST_SIZE**2 <= size < LARGEST_BUDGET),
        sorted({*named, *(2**bits for bits in _shifts(graph))}),
    )


def _shifts(graph: CallGraph) -> Iterator[int]:
    """A key that is packed by `a << 16 | b` has so many bits for each part."""
    codes = (code for function, _ in graph.functions.values() for code in nested(function))
    for before, step in (pair for code in codes for pair in pairwise(instructions(code))):
        is_a_shift = step.opname == "BINARY_OP" and step.argrepr.rstrip("=") in ("<<", ">>")
        if is_a_shift and type(before.argval) is int and 10 <= before.argval <= 34:
            yield before.argval


def _texts(graph: CallGraph) -> Iterator[str]:
    codes = (code for function, _ in graph.functions.values() for code in nested(function))
    return (each.lstrip("<=") for code in codes for each in code.co_consts if type(each) is str)


def _is_whole(graph: CallGraph) -> bool:
    own = (str(names.get("__name__")) for _, names in graph.functions.values())
    known = {*TRANSPARENT, *(name.partition(".")[0] for name in own)}
    used = {name.partition(".")[0] for name in graph.libraries}
    is_indirect = graph.compiled or not INDIRECT.isdisjoint(graph.names)
    known |= {f"_{name}" for name in TRANSPARENT}  # their parts in C, as of a named tuple
    return bool(graph.functions) and not is_indirect and used <= known


def _written(
    steps: Sequence[dis.Instruction], names: Mapping[str, Any], own: OwnCode
) -> Iterator[tuple[int, Any]]:
    """The constants, each with its place. Python has folded `2**16`, and this folds `4 * BLOCK`."""
    known: list[Any] = []  # the top of the stack, as far down as it holds known values
    for index, step in enumerate(steps):
        value = None
        if step.opcode in dis.hasconst or step.opname == "LOAD_SMALL_INT":
            value = step.argval
            yield from ((index, part) for part in _flattened(value))
        elif step.opname == "LOAD_GLOBAL":
            value = names.get(step.argval)
        elif step.opname == "LOAD_ATTR" and known and own.has_module(known[-1]):
            value = vars(known.pop()).get(step.argval)
        elif step.opname == "BINARY_OP" and step.argrepr in FOLDED and len(known) > 1:
            with suppress(ArithmeticError, TypeError, ValueError):
                value = FOLDED[step.argrepr](known.pop(-2), known.pop())
                yield index, value
        known = [*known, value] if type(value) in (int, float, ModuleType) else []


def _flattened(constant: Any) -> Iterator[Any]:
    if isinstance(constant, slice):
        constant = constant.start, constant.stop, constant.step
    if isinstance(constant, tuple | frozenset):
        for part in constant:
            yield from _flattened(part)
    elif isinstance(constant, str):  # as in int("50000")
        with suppress(ValueError):
            yield float(constant)
    else:
        yield constant


def _loads(steps: Sequence[dis.Instruction]) -> Iterator[tuple[str, bool]]:
    """Each use of a name, and whether it is in arithmetic. One step may load two names."""
    for index, step in enumerate(steps):
        is_named = step.opcode not in dis.hasconst and isinstance(step.argval, str | tuple)
        if "LOAD_" in step.opname and is_named:
            loaded = step.argval if isinstance(step.argval, tuple) else (step.argval,)
            for depth, name in enumerate(loaded[::-1], 1):
                yield name, _feeds_arithmetic(steps, index, depth)


def _feeds_arithmetic(steps: Sequence[dis.Instruction], index: int, depth: int = 1) -> bool:
    """Follows the height of the stack to the step that takes the value off it."""
    for step in steps[index + 1 :]:
        effect = dis.stack_effect(step.opcode, step.arg, jump=False)
        depth += effect
        if effect < 0 and depth <= 1:
            return step.opname == "BINARY_OP" and step.argrepr.rstrip("=") in ARITHMETIC
    return False


def _is_finite(number: Any) -> bool:
    if isinstance(number, bool | np.timedelta64):  # both count among the integers
        return False
    with suppress(OverflowError):
        return isinstance(number, Real) and math.isfinite(number)
    return False
