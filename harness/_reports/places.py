"""The anchors by which a report links each problem to where it is shown. None holds users' text."""

from itertools import zip_longest

from ..engine.code.digests import digest
from ..mutation.catalogue import Change
from ..mutation.results import KernelProof, Problem
from . import proof_text
from .severity import by_severity


def of_kernel(number: int, check: str = "") -> str:
    return f"kernel-{number + 1}" + f"-{digest(check)[:8]}" * bool(check)


def of_mutant(change: Change) -> str:
    return f"mutant-{digest(change)[:10]}"


def of_problem(problem: Problem) -> str:
    if problem.mutant:
        return of_mutant(problem.mutant)
    return "" if problem.kernel is None else of_kernel(problem.kernel, problem.check)


def findings(kernel: KernelProof) -> list[tuple[str, str]]:
    """Each block about a kernel, with its anchor if it has one. The failures come first."""
    anchors = [of_kernel(kernel.number, check.id) for _, check in by_severity(kernel.result)]
    return list(zip_longest(anchors, proof_text.findings(kernel), fillvalue=""))
