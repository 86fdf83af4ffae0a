"""A proof as JSON: in full for a report, and in the part that stays still for the certificate."""

from collections import Counter
from typing import Any

from ..engine.results import ALLOWED, FAIL, PASS, SKIPPED
from ..engine.stored import LARGEST_SAVED, encoded
from ..mutation.catalogue import Change
from ..mutation.results import (
    ACCEPTED,
    KILLED,
    STATUSES,
    Breakage,
    Fate,
    KernelProof,
    Proof,
)
from .json_report import SCHEMA, of_check, of_failure, of_observation


def of_proof(proof: Proof) -> dict[str, Any]:
    return {
        "schema": SCHEMA,
        "verdict": PASS if proof.passed else FAIL,
        "problems": [problem for problems in proof.demands.values() for problem in problems],
        "kernels": [_kernel(proof, index) for index in range(len(proof.kernels))],
        "mutation": {
            "ran": proof.ran,
            "counts": _counts(proof),
            "mutants": [_mutant(fate, change) for fate, change in proof.having(*STATUSES)],
            "stale": [entry._asdict() for entry in proof.stale],
            "needless": [entry._asdict() for entry in proof.needless],
        },
    }


def evidence(kernel: KernelProof) -> dict[str, Any]:
    result = kernel.result
    return {
        "checks": {status: result.counts[status] for status in (PASS, ALLOWED, SKIPPED)},
        "only": list(result.options.only),
        "allowances": {c.id: c.reason for c in result.checks if c.status == ALLOWED},
        "waiver": kernel.waiver or None,
        "unjudged": list(result.unjudged),
        "notes": list(kernel.notes),
        "mutants": kernel.mutants,
        "defects_caught": len(kernel.defects),
        "perturbations_caught": sum(not each.problem for each in kernel.perturbations),
    }


def mutation_evidence(proof: Proof) -> dict[str, Any]:
    accepted = [
        {"file": c.file, "function": c.function, "diff": c.diff.splitlines(), "reason": fate.reason}
        for fate, c in proof.having(ACCEPTED)
    ]
    return {"counts": _counts(proof), "accepted": accepted}


def _counts(proof: Proof) -> dict[str, int]:
    return {"mutants": len(proof.fates)} | {status: proof.counts[status] for status in STATUSES}


def _kernel(proof: Proof, index: int) -> dict[str, Any]:
    kernel = proof.kernels[index]
    kills = Counter(f.check for f in proof.fates if (f.status, f.kernel) == (KILLED, index))
    return of_check(kernel.result) | {
        "notes": [*kernel.result.notes, *kernel.notes],
        "waiver": kernel.waiver or None,
        "unreached": list(kernel.unreached),
        "mutants": kernel.mutants,
        "kills": dict(kills.most_common()),
        "defects": list(map(_breakage, kernel.defects)),
        "perturbations": list(map(_breakage, kernel.perturbations)),
    }


def _breakage(breakage: Breakage) -> dict[str, Any]:
    return {
        "name": breakage.name,
        "caught_by": list(breakage.caught_by),
        "problem": breakage.problem or None,
        "failure": breakage.failure and of_failure(breakage.failure),
    }


def _mutant(fate: Fate, change: Change) -> dict[str, Any]:
    gap = fate.gap and {
        "input": encoded(fate.gap.case) if fate.gap.case.size <= LARGEST_SAVED else None,
        "original": of_observation(fate.gap.original),
        "mutant": of_observation(fate.gap.mutant),
    }
    return {"status": fate.status, **change._asdict(), "reason": fate.reason or None, "gap": gap}
