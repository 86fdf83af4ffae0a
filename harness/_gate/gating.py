"""Run the gate: checks, then mutation, then the certificate if all is green."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from .._job import Job
from .._reports import proof_json
from .._running import started
from ..engine.run import Progress
from ..mutation.named_defects import applied
from ..mutation.proof import prove
from ..mutation.results import Proof
from ..mutation.subject import Subject
from . import certificate
from .config import Kernel


def checked(job: Job, progress: Progress) -> Subject:
    with started(job) as run:
        task = f"checks of {job.target.text}"
        result = run.result(lambda check, done, total: progress(task, done, total))
    return Subject(job.target, run, result)


def gate(kernels: Sequence[Kernel], project: Path, progress: Progress) -> Proof:
    # From here on, only a green end leaves a certificate.
    (project / certificate.NAME).unlink(missing_ok=True)
    for kernel in kernels:
        certificate.refuse_uncoverable(kernel)
        for defect in kernel.defects:
            applied(defect, project)  # an error now, and not minutes later
    began, before = time.time(), list(map(certificate.fingerprint, kernels))
    subjects = [
        replace(checked(k.job, progress), waiver=k.waiver, defects=k.defects, accepted=k.accepted)
        for k in kernels
    ]
    proof = prove(subjects, progress)
    used = [_of_project(each.files, project) for each in proof.kernels]
    after = list(map(certificate.fingerprint, kernels, used))
    # Files that only the run itself revealed have no earlier hash, so their times must do.
    touched = {file for files in used for file in files if _changed_since(began, file)}
    moved = certificate.changes(before, kernels)
    moved += [f"{file.relative_to(project)} has changed." for file in sorted(touched)]
    problems = [f"during the run, {why}" for why in dict.fromkeys(moved)]
    for each, inside, hashes in zip(proof.kernels, used, after, strict=True):
        problems += certificate.stale_copies(each.files.difference(inside), hashes["sources"])
    proof = replace(proof, problems=problems)
    if proof.passed:
        evidence = map(proof_json.evidence, proof.kernels)
        entries = [hashes | more for hashes, more in zip(after, evidence, strict=True)]
        certificate.write(project, entries, proof_json.mutation_evidence(proof))
    return proof


def _of_project(files: Iterable[Path], project: Path) -> list[Path]:
    """Not those of an installed copy, whose place differs from one machine to the next."""
    return [f for f in files if f.is_relative_to(project) and "site-packages" not in f.parts]


def _changed_since(moment: float, file: Path) -> bool:
    return not file.exists() or moment < file.stat().st_mtime <= time.time()
