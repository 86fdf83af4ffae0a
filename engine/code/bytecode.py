"""What a function names, imports and can run. Bytecode tells this also where there is no file."""

import dis
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import resolve_name
from itertools import dropwhile
from types import CodeType

from .imports import IMPORTERS

COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")


def nested(code: CodeType) -> Iterator[CodeType]:
    """It, and the functions, lambdas and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)


def names_in(code: CodeType) -> set[str]:
    """The globals and attributes that it names, also as in `getattr(settings, "FAST")`."""
    names = {name for part in nested(code) for name in part.co_names}
    return names | texts_in(code) if "getattr" in names else names


def texts_in(code: CodeType) -> set[str]:
    return {text for part in nested(code) for text in part.co_consts if isinstance(text, str)}


def imports_in(code: CodeType, package: str) -> Iterator[str]:
    """Each module that it may import when it runs, also on a path that no input took."""
    for name in _written_imports(code):
        with suppress(ImportError):  # a relative import with no package to start from
            parts = resolve_name(name, package).split(".")
            if all(map(str.isidentifier, parts)):
                yield ".".join(parts)


def lines_of(code: CodeType) -> set[int]:
    """Without those of the code inside it. What comes before RESUME only sets up the frame."""
    steps = list(dropwhile(lambda step: step.opname != "RESUME", dis.get_instructions(code)))
    return {step.positions.lineno for step in steps[1:] if step.positions and step.positions.lineno}


def has_loop(code: CodeType) -> bool:
    return any("BACKWARD" in step.opname for step in instructions(code))


def instructions(code: CodeType) -> list[dis.Instruction]:
    return [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]


def _written_imports(code: CodeType) -> Iterator[str]:
    for part in nested(code):
        if not set(IMPORTERS).isdisjoint(part.co_names):
            yield from texts_in(part)
        steps = instructions(part)
        for level, members, step in zip(steps, steps[1:], steps[2:], strict=False):
            if step.opname == "IMPORT_NAME":
                base = "." * level.argval + step.argval
                dot = "." if step.argval else ""
                yield from (base, *(f"{base}{dot}{member}" for member in members.argval or ()))
