"""Prove that the checks can fail: break each kernel in every way we have, and watch them."""

import importlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import CodeType
from typing import Any

from ..engine.code.ownership import source_of
from ..engine.process.forks import Ending, Task, in_forks
from ..engine.process.supervisor import Limits
from ..engine.run import Progress
from ..model.errors import CannotRun
from . import named_defects
from .mutant_run import MutantRun
from .perturbations import perturbed
from .reach import Reach, baseline
from .results import Breakage, KernelProof, Proof
from .subject import Subject

GRACE_SECONDS, SLOWDOWN = 60, 10  # of a whole fork, for a hang that no timer in it can end


def prove(subjects: Sequence[Subject], progress: Progress) -> Proof:
    if not all(subject.result.passed for subject in subjects):
        return Proof(
            [KernelProof(subject.result, subject.waiver) for subject in subjects], ran=False
        )
    for subject in subjects:
        subject.prepare()
    limits = Limits(
        GRACE_SECONDS + SLOWDOWN * sum(subject.result.seconds for subject in subjects),
        max(subject.result.options.memory for subject in subjects),
    )

    def fork(stage: str, tasks: Sequence[Task]) -> list[Ending]:
        return in_forks(tasks, limits, lambda done: progress(stage, done, len(tasks)))

    slowest_first = sorted(subjects, key=lambda subject: -subject.result.seconds)
    endings = fork("unbroken copies", [partial(baseline, subject) for subject in slowest_first])
    reaches: list[Reach] = [_value(s, endings[slowest_first.index(s)]) for s in subjects]
    code = _prepared(reaches)
    for subject in subjects:
        subject.target.own.modules()  # fills a cache for the forks
    endings = fork("perturbations", [partial(perturbed, subject) for subject in subjects])
    perturbations = list(map(_value, subjects, endings))
    named = [(subject, defect) for subject in subjects for defect in subject.defects]
    tasks = [
        partial(named_defects.tried, s, d, code | named_defects.applied(d, s.target.project))
        for s, d in named
    ]
    defects = [
        (subject, ending.value or Breakage(defect.name, [], problem=f"no catch: {ending.detail}"))
        for (subject, defect), ending in zip(named, fork("named defects", tasks), strict=True)
    ]
    mutation = MutantRun(subjects, reaches, code, fork)
    fates = mutation.fates()
    kernels = [
        replace(
            _kernel(subject, reach, len(mutation.of_kernel(index))),
            killed_one=mutation.killed_one(index, fates),
            defects=[defect for owner, defect in defects if owner is subject],
            perturbations=perturbations[index],
        )
        for index, (subject, reach) in enumerate(zip(subjects, reaches, strict=True))
    ]
    return Proof(kernels, fates, *mutation.unused(fates))


def _value(subject: Subject, ending: Ending) -> Any:
    if ending.trouble:
        raise CannotRun(
            f"An unbroken copy of {subject.target.text} does not pass as the original did, so a "
            f"broken one would prove nothing: {ending.detail}"
        )
    return ending.value


def _prepared(reaches: Sequence[Reach]) -> dict[Path, CodeType]:
    """Import the libraries and compile the user's files, which every fork then inherits."""
    for library in dict.fromkeys(name for reach in reaches for name in reach.libraries):
        with suppress(Exception):  # the fork imports it itself
            importlib.import_module(library)
    files = {file for reach in reaches for file in reach.modules if file.suffix == ".py"}
    return {file: compile(source_of(file), file, "exec") for file in files}


def _kernel(subject: Subject, reach: Reach, mutants: int) -> KernelProof:
    notes = list(reach.notes)
    if subject.waiver and mutants and not reach.unreached:
        notes.append("The waiver is not needed, and excuses nothing.")
    files = frozenset(reach.modules | reach.read)
    return KernelProof(
        subject.result, subject.waiver, mutants, unreached=reach.unreached, files=files, notes=notes
    )
