"""What a run tells its listener while it works. The listener alone decides what is shown."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from .results import CheckResult


class Event:
    pass


Listener = Callable[[Event], None]


def unheard(event: Event) -> None:
    """The listener of a run that nobody watches."""


@dataclass(frozen=True)
class Progressed(Event):
    stage: str
    done: int
    total: int
    subject: str = ""  # the check or the kernel that is being worked on


@dataclass(frozen=True)
class CheckFailed(Event):
    """Its input may not have been shrunk yet."""

    target: str
    check: CheckResult
    arguments: Mapping[str, str]  # the reference's name for each positional column
