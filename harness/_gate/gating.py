"""Run the gate: prove some kernels, keep the proofs of the rest, and certify if all are proved."""

import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from .._outputs import SAVED
from .._reports import proof_json
from ..engine.code.digests import digest
from ..engine.code.ownership import shown
from ..engine.events import Listener
from ..engine.files import write_atomically
from ..mutation.proof import prove
from ..mutation.results import KernelProof, Mistake, Proof
from ..mutation.share import Share
from . import certificate, coverage, fingerprints, jobs, project_calls
from .behaviour import as_they_run
from .certificate import Entry
from .config import Config, KernelTable
from .limits import limits_of, objections


class Gated(NamedTuple):
    proof: Proof
    unproved: list[str]  # why the kernels that were not asked for leave the project uncertified


def gate(
    config: Config,
    asked: Sequence[KernelTable],
    fresh: bool,
    is_reported: bool,
    listener: Listener,
    share: Share | None,
    checks_only: bool,
) -> Gated:
    """A run of a share, or of the checks alone, leaves the certificate and the kept proofs."""
    kernels, project = config.kernels, asked[0].candidate.target.project
    others = [kernel for kernel in kernels if not any(kernel is each for each in asked)]
    kept = [entry for entry in earlier_proofs(project) if not _is_replaced(entry, asked, others)]
    is_partial = bool(share or checks_only)
    if not is_partial:  # from here on, only a green end leaves a certificate
        _keep(project, kept)
        (project / certificate.NAME).unlink(missing_ok=True)
    began, before = time.time(), list(map(fingerprints.fingerprint, kernels))
    to_prove = jobs.of_kernels(kernels, asked, fresh, is_reported)
    proof = prove(to_prove, listener, share, checks_only)
    reviewed = [_reviewed(each, kernels, before[each.number], began) for each in proof.kernels]
    fitting = project_calls.fits([(kernels[each.number], entry) for each, entry in reviewed])
    reviewed = [
        (replace(each, broken_calls=fit.broken, limits=[*each.limits, *fit.limits]), entry)
        for (each, entry), fit in zip(reviewed, fitting, strict=True)
    ]
    proof = replace(
        proof,
        kernels=[each for each, _ in reviewed],
        mistakes=[*(Mistake(*each) for each in config.mistakes), *proof.mistakes],
        reasonless=[e for kernel in kernels for e in kernel.accepted if not e.reason.strip()],
    )
    if is_partial or proof.was_stopped:
        return Gated(proof, [])
    proved = [
        entry
        for each, entry in reviewed
        if each.passed and set(proof.stale).isdisjoint(kernels[each.number].accepted)
    ]
    kept = [_with_new_lenders(e, proved) for e in _without_stale_lenders(kept, proved, others)]
    entries = [*proved, *kept]
    standings = coverage.standings(entries, kernels)
    earlier = [each for each in standings if not any(each.entry is new for new in proved)]
    problems = (why for each in [*standings, *as_they_run(earlier)] for why in each.problems)
    unproved = list(dict.fromkeys(problems))
    if proof.passed and not unproved:
        certificate.write(project / certificate.NAME, [s.entry for s in standings if s.entry])
        (project / certificate.KEPT).unlink(missing_ok=True)
    else:
        _keep(project, entries)
    return Gated(proof, unproved)


def earlier_proofs(project: Path) -> list[Entry]:
    found = (certificate.read(project / name) for name in (certificate.KEPT, certificate.NAME))
    return [entry for entries in found if not isinstance(entries, str) for entry in entries]


def _is_replaced(entry: Entry, asked: Sequence[KernelTable], others: Sequence[KernelTable]) -> bool:
    """Two tables may have one target, and then differ in their metric or their options."""
    return any(coverage.is_about(entry, k) for k in asked) and not any(
        coverage.is_about(entry, k) for k in others
    )


def _keep(project: Path, entries: Sequence[Entry]) -> None:
    with suppress(OSError):  # the next run then only has more to do
        write_atomically(project / SAVED / ".gitignore", "*\n")
        certificate.write(project / certificate.KEPT, entries)


def _without_stale_lenders(
    kept: Sequence[Entry], proved: Sequence[Entry], others: Sequence[KernelTable]
) -> list[Entry]:
    """One that has just killed mutants for another must not be certified as it once was."""
    lenders = {name for entry in proved for names in entry["borrowed"].values() for name in names}
    current = [each.entry for each in coverage.standings(kept, others) if not each.problems]
    return [entry for entry in kept if entry in current or coverage.title(entry) not in lenders]


def _with_new_lenders(entry: Entry, proved: Sequence[Entry]) -> Entry:
    """A function whose mutants have all just been settled again now rests on that proof."""
    settled = {name: [coverage.title(each)] for each in proved for name in each["functions"]}
    borrowed = {name: settled.get(name, lenders) for name, lenders in entry["borrowed"].items()}
    return entry | {"borrowed": borrowed}


def _reviewed(
    proof: KernelProof, kernels: Sequence[KernelTable], before: Entry, began: float
) -> tuple[KernelProof, Entry]:
    """With what only the gate asks of it, and its entry for the certificate."""
    kernel = kernels[proof.number]
    project = kernel.candidate.target.project
    footprint, mutated = proof.reach.footprint, {file for file, _ in proof.reach.functions}
    entry = fingerprints.after_a_run(kernel, footprint, mutated)
    entry |= proof_json.evidence(proof) | _of_mutants(proof, kernels) | certificate.judges()
    entry["limits"] = limits = limits_of(kernel, entry)
    moved = list(fingerprints.differences(before, fingerprints.again(kernel, before)))
    # Files that only the run itself revealed have no earlier hash, so their times must do.
    moved += [f"{shown(file, project)} has changed." for file in footprint.changed_since(began)]
    uncertified = [
        *(f"during the run, {why}" for why in dict.fromkeys(moved)),
        *fingerprints.stale_copies(footprint.files, project, entry["sources"]),
    ]
    found = [*objections(proof), *fingerprints.unlisted(kernel, proof.reach.unseen)]
    return replace(proof, objections=found, uncertified=uncertified, limits=limits), entry


def _of_mutants(proof: KernelProof, kernels: Sequence[KernelTable]) -> Entry:
    counts, lenders = defaultdict[str, Counter[str]](Counter), defaultdict[str, set[str]](set)
    for fate in proof.fates:
        counts[fate.function][fate.status] += 1
        if fate.kernel not in (None, proof.number):
            lender = kernels[fate.kernel]
            about = {"target": lender.candidate.target.text, "configuration": digest(lender.table)}
            lenders[fate.function].add(coverage.title(about))
    return {
        "functions": {name: dict(sorted(each.items())) for name, each in sorted(counts.items())},
        "borrowed": {name: sorted(each) for name, each in sorted(lenders.items())},
    }
