"""A kernel that is to be proved, with all that its project says about it."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path

from ..engine.code.targets import Target
from ..engine.options import Options
from ..engine.process.runner import Runner
from ..engine.results import Failure
from ..engine.run import Run
from ..model.case import Case
from ..model.observation import Observation
from .catalogue import Acceptance, Defect
from .results import Gap, Shown
from .run.fate_cache import FateCache


@dataclass(frozen=True, eq=False)
class MutationJob:
    number: int  # its place among the project's kernels
    target: Target
    options: Options
    start: Callable[[Runner], AbstractContextManager[Run]]
    describe: Callable[[Run, Case, Observation, Observation], Gap]  # original first, then mutant
    show: Callable[[Run, Failure], Shown] | None = None  # if a report shows the named defects
    waiver: str = ""
    defects: Sequence[Defect] = ()
    accepted: Sequence[Acceptance] = ()
    better_without: Sequence[str] = ()  # modules that are hidden unless it cannot do without them
    fate_cache: FateCache = field(default_factory=FateCache)
    flaws: Sequence[str] = ()  # mistakes in its table that are known before it is imported
    # One that was not asked for is run only if a mutant in one of these files is still alive.
    is_asked: bool = True
    sources: frozenset[Path] = frozenset()
    against: Target | None = None  # the user's own reference
    is_recorded: bool = False  # for a certificate
    vendored: frozenset[Path] = frozenset()  # unedited copies of our kernels, mutated by us
