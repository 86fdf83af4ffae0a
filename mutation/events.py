"""What a mutation run tells its listener, beside the events of the checks."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..engine.events import Event
from ..engine.results import Result
from .catalogue import Change
from .results import Fate, Mistake


@dataclass(frozen=True)
class CannotBeRun(Event):
    """Of one kernel. The others are still proved."""

    mistake: Mistake


@dataclass(frozen=True)
class ChecksEnded(Event):
    """Nothing has been mutated yet."""

    results: Sequence[Result]


@dataclass(frozen=True)
class MutantLeftOpen(Event):
    fate: Fate
    change: Change
