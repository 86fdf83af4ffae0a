"""What breaking the code on purpose showed."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..engine.results import Result
from ..engine.storage.recorded import Seen
from .catalogue import Acceptance, Change
from .fates import OF_MUTANTS, SURVIVED, UNCHECKED
from .reach.reach import Reach

OPEN = {SURVIVED: "survived", UNCHECKED: "was not checked"}


class Gap(NamedTuple):
    """An input that tells a mutant from the original, ready for the reports and for storing."""

    input: Sequence[str]  # as lines of text
    answers: Sequence[str]
    document: Mapping[str, Any]
    entry: str  # for pyproject.toml, which makes a check of it


class Mistake(NamedTuple):
    """Why one kernel has no verdict."""

    name: str
    text: str

    def __str__(self) -> str:
        return f"{self.name}: {self.text}"


@dataclass(frozen=True)
class Fate:
    """What became of one mutant."""

    status: str
    function: str = ""  # as "file:name"
    change: Change | None = None  # worked out only if no check killed it
    kernel: int | None = None  # whose check caught it, by its place in the project
    check: str = ""
    reason: str = ""  # why it is accepted or equivalent, or could not be checked or searched
    gap: Gap | None = None
    is_reused: bool = False

    @property
    def is_open(self) -> bool:
        return self.status in OPEN


class Shown(NamedTuple):
    """The smallest failure of a named defect, ready for the reports and for storing."""

    input: str
    lines: Sequence[str]
    document: Mapping[str, Any]


@dataclass(frozen=True)
class Breakage:
    """A named defect or a perturbation, and the checks that failed on it."""

    name: str
    caught_by: Sequence[str]  # for a named defect, the expected check comes first
    failure: Shown | None = None
    problem: str = ""  # why it does not count as seen red


@dataclass(frozen=True)
class KernelProof:
    result: Result
    number: int  # its place in the project
    reach: Reach
    waiver: str = ""
    was_mutated: bool = False
    fates: Sequence[Fate] = ()  # of the mutants in the functions that it calls
    has_mutants: bool = False  # also if a share has left them all out
    vendored: Sequence[str] = ()  # the unedited copies of our kernels that it runs
    killed_none: bool = False
    kills: Counter[str] = field(default_factory=Counter)  # by the check that was first
    unfinished_tries: Sequence[str] = ()  # that fell back on a handler in every call
    untested_lines: Sequence[str] = ()  # that no input ran, and that have no mutant
    seen: Seen = field(default_factory=Seen)  # for the certificate
    defects: Sequence[Breakage] = ()
    perturbations: Sequence[Breakage] = ()
    lack: str = ""  # how it failed without scikit-learn, if it did
    notes: Sequence[str] = ()
    # The gate adds these.
    objections: Sequence[str] = ()  # why a pass says too little
    broken_calls: Sequence[str] = ()  # of the project's own, to the kernel
    uncertified: Sequence[str] = ()  # why what ran is not what would be certified
    limits: Sequence[str] = ()  # what is allowed, narrowed, waived or not covered

    @property
    def unproven(self) -> list[str]:
        """Why the checks have not been seen red on this kernel, if they have not."""
        if not self.was_mutated:
            return []
        problems = [f"named defect {d.name!r}: {d.problem}" for d in self.defects if d.problem]
        if self.reach.unreached or not self.has_mutants:
            is_ours = self.vendored and not self.reach.unreached
            if not (self.waiver or is_ours):
                why = "; ".join(self.reach.unreached) or "there is nothing to mutate"
                return [*problems, f"mutmut cannot reach the code ({why}), and there is no waiver"]
            return problems + [f"{p.name}: {p.problem}" for p in self.perturbations if p.problem]
        return [*problems, "its checks killed no mutant"] if self.killed_none else problems

    @property
    def passed(self) -> bool:
        problems = [*self.unproven, *self.objections, *self.broken_calls, *self.uncertified]
        return self.was_mutated and not problems and not any(f.is_open for f in self.fates)


class Problem(NamedTuple):
    """One reason why a proof is not green."""

    text: str
    kernel: int | None = None  # the number of the one that it is about
    check: str = ""
    mutant: Change | None = None


@dataclass(frozen=True)
class Proof:
    kernels: Sequence[KernelProof]
    fates: Sequence[Fate] = ()
    stale: Sequence[Acceptance] = ()
    # Stronger checks must not turn a green gate red, so these are only pointed out.
    needless: Sequence[Acceptance] = ()
    mistakes: Sequence[Mistake] = ()
    seconds: float = 0.0  # that the breaking took
    reasonless: Sequence[Acceptance] = ()  # entries whose reason is still to be written
    share: str = ""  # in words, if only some of the mutants were to be run
    left_out: int = 0  # the others
    was_stopped: bool = False  # at the first failure, so that no kernel is proved
    unchecked: Sequence[str] = ()  # the kernels that the stop left out
    changes: Sequence[str] = ()  # for which the fates of the last run were not reused

    @property
    def ran(self) -> bool:
        """A kernel is not mutated while one of its checks fails."""
        return any(kernel.was_mutated for kernel in self.kernels)

    @property
    def vendored(self) -> list[str]:
        return sorted({file for kernel in self.kernels for file in kernel.vendored})

    @property
    def counts(self) -> Counter[str]:
        return Counter(fate.status for fate in self.fates)

    @property
    def reused(self) -> int:
        return sum(fate.is_reused for fate in self.fates)

    def having(self, *statuses: str) -> list[tuple[Fate, Change]]:
        """Those that an input tells from the original come first."""
        found = [(f, f.change) for f in self.fates if f.status in statuses and f.change]
        return sorted(found, key=lambda pair: not pair[0].gap)

    @property
    def demands(self) -> Mapping[str, list[Problem]]:
        """Each condition for green, with the ways in which it is not met."""
        demands = {
            "every kernel can be run": [Problem(str(mistake)) for mistake in self.mistakes],
            "checks pass": [
                Problem(f"{kernel.result.target} fails {check.id}", kernel.number, check.id)
                for kernel in self.kernels
                for check in kernel.result.failures
            ],
            "the checks judge the kernel": self._of_kernels("objections"),
            "the project's calls fit the kernel": self._of_kernels("broken_calls"),
        }
        if not self.ran:
            return demands
        return demands | {
            "seen red": self._of_kernels("unproven"),
            OF_MUTANTS: list(self._of_mutants()),
            "what ran is what is certified": self._of_kernels("uncertified"),
        }

    @property
    def problems(self) -> list[Problem]:
        return [problem for problems in self.demands.values() for problem in problems]

    @property
    def passed(self) -> bool:
        return bool(self.kernels) and not (self.problems or self.was_stopped)

    def _of_kernels(self, name: str) -> list[Problem]:
        return [
            Problem(f"{kernel.result.target}: {why}", kernel.number)
            for kernel in self.kernels
            for why in getattr(kernel, name)
        ]

    def _of_mutants(self) -> Iterator[Problem]:
        for fate, change in self.having(*OPEN):
            what = OPEN[fate.status] + ", and an input tells it apart" * bool(fate.gap)
            if any(entry.covers(change) for entry in self.reasonless):
                what += "; its accept entry needs a reason"
            yield Problem(f"{change.file}:{change.line}: a mutant {what}", mutant=change)
        for entry in self.stale:
            diff = " ".join(entry.diff.split())
            yield Problem(f"{entry.file}: this accepted mutant is stale: {diff}")
