"""What a check may need to know about the function before its inputs are final.

A law never waits for an answer. It is planned as if the function passed everything, and its plan
lists what it assumed. The engine then finds that out, and plans again if an assumption was wrong.
"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from typing import ClassVar

from ..model.case import Case
from ..model.numbers import Numbers
from ..model.outcome import AGREES, PASS, SKIPPED, Outcome


@dataclass(frozen=True)
class Status:
    """Of another check, be that selected or not."""

    check: str
    assumed: ClassVar[str] = PASS


@dataclass(frozen=True)
class FirstTry:
    """What the function makes of the first of some inputs that can be judged."""

    name: str
    cases: Callable[..., Iterable[Case]] = field(compare=False)  # given a `Scope`
    assumed: ClassVar[Outcome] = AGREES


@dataclass(frozen=True)
class SourceNumbers:
    """They are read as late as possible, since a call may import more of the function's code."""

    assumed: ClassVar[Numbers] = Numbers()


@dataclass(frozen=True)
class UnreachedLines:
    """Whether the function has lines that no input so far has run."""

    assumed: ClassVar[bool] = False


Need = Status | FirstTry | SourceNumbers | UnreachedLines
NUMBERS, UNREACHED = SourceNumbers(), UnreachedLines()


def all_pass(statuses: Collection[str]) -> bool:
    """True also if there are none, since then nothing objects. False if all were skipped."""
    return not statuses or {*statuses} - {SKIPPED} == {PASS}
