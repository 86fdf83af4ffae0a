"""A proof as JSON: in full for a report, and in the part that stays still for the certificate."""

from typing import Any

from ..engine.plan.expectations import in_words
from ..engine.storage.stored import plain
from ..model.outcome import ALLOWED, FAIL, PASS, SKIPPED
from ..mutation.catalogue import Change
from ..mutation.fates import ACCEPTED, STATUSES
from ..mutation.results import Breakage, Fate, KernelProof, Proof
from .json_report import SCHEMA, of_check
from .severity import lacks


def of_proof(proof: Proof) -> dict[str, Any]:
    return {
        "schema": SCHEMA,
        "verdict": PASS if proof.passed else FAIL,
        "problems": [problem.text for problem in proof.problems],
        "kernels": list(map(_kernel, proof.kernels)),
        "unchecked_kernels": list(proof.unchecked),
        "mutation": {
            "ran": proof.ran,
            "counts": _counts(proof),
            "reused": proof.reused,
            "changes": list(proof.changes),
            "share": proof.share or None,
            "left_out": proof.left_out,
            "mutants": [_mutant(fate, change) for fate, change in proof.having(*STATUSES)],
            "stale": [entry._asdict() for entry in proof.stale],
            "needless": [entry._asdict() for entry in proof.needless],
        },
    }


def evidence(kernel: KernelProof) -> dict[str, Any]:
    result = kernel.result
    accepted = [(f, f.change) for f in kernel.fates if f.status == ACCEPTED and f.change]
    lacks_some = bool(result.lacks.keywords or result.lacks.renamed)
    of_the_reference = {"lacks_some": lacks_some, "needs": result.lacks.required}
    of_the_reference |= {"misread": result.lacks.misread} if result.lacks.misread else {}
    return {
        "checks": {status: result.counts[status] for status in (PASS, ALLOWED, SKIPPED)},
        "contract": result.options.contract,
        "only": list(result.options.only),
        "allowances": {c.id: c.reason for c in result.checks if c.status == ALLOWED},
        "expected": {check: in_words(value) for check, value in result.options.expect.items()},
        "waiver": kernel.waiver or None,
        "unjudged": list(result.unjudged),
        "lacks": lacks(result),
        "takes": result.takes and plain(result.takes._asdict() | of_the_reference),
        **({"untried": list(result.limits)} if result.limits else {}),
        "needs_scikit_learn": bool(kernel.lack),
        "notes": list(kernel.notes),
        "not_mutated": [*kernel.reach.unreached, *kernel.reach.unmutated],
        **({"vendored": list(kernel.vendored)} if kernel.vendored else {}),
        "passed_over": [*kernel.reach.passed_over, *kernel.unfinished_tries],
        "untested_lines": list(kernel.untested_lines),
        **({"lines_unwatched": True} if result.unreached is None else {}),
        "variables": list(kernel.reach.variables),
        "holders": list(kernel.reach.holders),
        "loaded": dict(kernel.seen.modules),
        "read": list(kernel.seen.read),
        "missing_in_the_calls": list(kernel.seen.missing),
        "calls": list(kernel.seen.calls),
        "mutants": len(kernel.fates),
        "accepted": [
            {
                "file": c.file,
                "function": c.function,
                "diff": c.diff.splitlines(),
                "reason": f.reason,
            }
            for f, c in accepted
        ],
        "accepted_but_different": sum(bool(fate.gap) for fate, _ in accepted),
        "defects_caught": len(kernel.defects),
        "perturbations_caught": sum(not each.problem for each in kernel.perturbations),
    }


def _counts(proof: Proof) -> dict[str, int]:
    return {"mutants": len(proof.fates)} | {status: proof.counts[status] for status in STATUSES}


def _kernel(kernel: KernelProof) -> dict[str, Any]:
    return of_check(kernel.result) | {
        "notes": [*kernel.result.notes, *kernel.notes],
        "waiver": kernel.waiver or None,
        "unreached": list(kernel.reach.unreached),
        "unmutated": list(kernel.reach.unmutated),
        "vendored": list(kernel.vendored),
        "needs_scikit_learn": bool(kernel.lack),
        "limits": list(kernel.limits),
        "mutants": len(kernel.fates),
        "kills": dict(kernel.kills.most_common()),
        "defects": list(map(_breakage, kernel.defects)),
        "perturbations": list(map(_breakage, kernel.perturbations)),
    }


def _breakage(breakage: Breakage) -> dict[str, Any]:
    return {
        "name": breakage.name,
        "caught_by": list(breakage.caught_by),
        "problem": breakage.problem or None,
        "failure": breakage.failure and breakage.failure.document,
    }


def _mutant(fate: Fate, change: Change) -> dict[str, Any]:
    gap = fate.gap and {**fate.gap.document, "entry": fate.gap.entry or None}
    return {"status": fate.status, **change._asdict(), "reason": fate.reason or None, "gap": gap}
