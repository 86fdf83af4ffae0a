"""What breaking the code on purpose showed."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..engine.results import Failure, Result
from ..model.case import Case
from ..model.observation import Observation
from .catalogue import Acceptance, Change

KILLED, TIMEOUT, REWORDED, ACCEPTED = "killed", "timeout", "reworded", "accepted"
SURVIVED, UNCHECKED = "survived", "unchecked"
STATUSES = (KILLED, TIMEOUT, REWORDED, ACCEPTED, SURVIVED, UNCHECKED)
OPEN = {SURVIVED: "survived", UNCHECKED: "was not checked"}


class Gap(NamedTuple):
    """An input that tells a survivor from the original."""

    case: Case
    arguments: Mapping[str, str]
    original: Observation
    mutant: Observation


@dataclass(frozen=True)
class Fate:
    """What became of one mutant."""

    status: str
    change: Change | None = None  # worked out only if no check killed it
    kernel: int | None = None  # whose check caught it, by position
    check: str = ""
    reason: str = ""  # why it is accepted, or why it could not be checked or searched
    gap: Gap | None = None


@dataclass(frozen=True)
class Breakage:
    """A named defect or a perturbation, and the checks that failed on it."""

    name: str
    caught_by: Sequence[str]  # for a named defect, the expected check comes first
    failure: Failure | None = None
    problem: str = ""  # why it does not count as seen red


@dataclass(frozen=True)
class KernelProof:
    result: Result
    waiver: str = ""
    mutants: int = 0  # in the functions that it calls
    killed_one: bool = False
    unreached: Sequence[str] = ()
    defects: Sequence[Breakage] = ()
    perturbations: Sequence[Breakage] = ()
    files: frozenset[Path] = frozenset()  # that it was seen to import or read
    notes: Sequence[str] = ()

    @property
    def unproven(self) -> list[str]:
        """Why the checks have not been seen red on this kernel, if they have not."""
        problems = [f"named defect {d.name!r}: {d.problem}" for d in self.defects if d.problem]
        if self.unreached or not self.mutants:
            if not self.waiver:
                why = "; ".join(self.unreached) or "there is nothing to mutate"
                return [*problems, f"mutmut cannot reach the code ({why}), and there is no waiver"]
            return problems + [f"{p.name}: {p.problem}" for p in self.perturbations if p.problem]
        return problems if self.killed_one else [*problems, "its checks killed no mutant"]


@dataclass(frozen=True)
class Proof:
    kernels: Sequence[KernelProof]
    fates: Sequence[Fate] = ()
    stale: Sequence[Acceptance] = ()
    # Stronger checks must not turn a green gate red, so these are only pointed out.
    needless: Sequence[Acceptance] = ()
    ran: bool = True  # nothing is mutated while a check fails
    problems: Sequence[str] = ()  # found by whoever asked for the proof

    @property
    def counts(self) -> Counter[str]:
        return Counter(fate.status for fate in self.fates)

    def having(self, *statuses: str) -> list[tuple[Fate, Change]]:
        return [(f, f.change) for f in self.fates if f.status in statuses and f.change]

    @property
    def demands(self) -> Mapping[str, list[str]]:
        """Each condition for green, with the ways in which it is not met."""
        checks = [
            f"{kernel.result.target} fails {check.id}"
            for kernel in self.kernels
            for check in kernel.result.failures
        ]
        if not self.ran:
            return {"checks pass": checks}
        mutants = [
            f"{change.file}:{change.line}: a mutant {OPEN[f.status]}"
            for f, change in self.having(*OPEN)
        ]
        stale = [
            f"{entry.file}: this accepted mutant is stale: {' '.join(entry.diff.split())}"
            for entry in self.stale
        ]
        return {
            "checks pass": checks,
            "seen red": [f"{k.result.target}: {why}" for k in self.kernels for why in k.unproven],
            "every mutant is killed or accepted": mutants + stale,
            "what ran is what is certified": list(self.problems),
        }

    @property
    def passed(self) -> bool:
        return self.ran and not any(self.demands.values())
