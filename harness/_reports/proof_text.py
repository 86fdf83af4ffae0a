"""A proof as plain text: what went wrong, then a summary that fits one screen."""

import json
from collections.abc import Sequence

from ..engine.results import ALLOWED, FAIL, PASS, SKIPPED
from ..model.value import Bound
from ..mutation.catalogue import Change
from ..mutation.results import (
    ACCEPTED,
    KILLED,
    REWORDED,
    SURVIVED,
    TIMEOUT,
    UNCHECKED,
    Breakage,
    Fate,
    KernelProof,
    Proof,
)
from . import check_text
from .evidence import aligned, answer, differing_fields, input_lines
from .printable import printable

MOST_PROBLEMS = 10
COUNTED = {
    KILLED: "killed",
    TIMEOUT: "timed out",
    REWORDED: "only reword a message",
    ACCEPTED: "accepted",
    SURVIVED: "survived",
    UNCHECKED: "unchecked",
}


def render(proof: Proof) -> str:
    parts = []
    for kernel in proof.kernels:
        if findings := [*check_text.findings(kernel.result), *remarks(kernel)]:
            parts += [f"== {check_text.title(kernel.result)}", *findings]
    open_mutants = proof.having(SURVIVED, UNCHECKED)
    parts += [mutant(fate, change) for fate, change in open_mutants]
    if open_mutants:
        parts.append(
            "To accept a mutant, add its entry below the kernel in pyproject.toml, with a reason:"
        )
        parts += dict.fromkeys(_entry(change) for _, change in open_mutants)
    parts += [
        printable(f"NOTE {e.file}: a check now catches this accepted mutant: {e.diff}")
        for e in proof.needless
    ]
    parts += [check_text.table(summary(proof)), mutation_summary(proof)]
    parts += dict.fromkeys(check_text.judges(kernel.result) for kernel in proof.kernels)
    return "\n\n".join([*parts, "\n  ".join([verdict(proof), *problems(proof)])])


def remarks(kernel: KernelProof) -> list[str]:
    lines = [f"NOT MUTATED {what}" for what in kernel.unreached]
    lines += [f"WAIVER {kernel.waiver}"] if kernel.waiver else []
    lines += [f"NOTE {note}" for note in kernel.notes]
    return ["\n".join(map(printable, lines))] if lines else []


def mutant(fate: Fate, change: Change) -> str:
    lines = [f"{fate.status.upper()} {change.file}:{change.line} in {change.function}"]
    lines += change.diff.splitlines()
    if gap := fate.gap:
        fields = differing_fields(gap.mutant.value, gap.original.value, Bound.of(1e-12))
        sides = [("original", answer(gap.original, fields)), ("mutant", answer(gap.mutant, fields))]
        lines.append("A gap in the checks. This input tells it from the original:")
        lines += [
            f"  {line}" for line in [*input_lines(gap.case, gap.arguments), *aligned(sides, "  ")]
        ]
    else:
        lines.append(fate.reason or "Not distinguished from the original on any input tried.")
    return "\n  ".join(map(printable, lines))


def summary(proof: Proof) -> list[list[str]]:
    head = ["kernel", "passed", "failed", "allowed", "skipped", "inputs"]
    rows = [head + ["defects", "perturbed", "mutants"] * proof.ran]
    for kernel in proof.kernels:
        result = kernel.result
        counts = [str(result.counts[status] or "-") for status in (PASS, FAIL, ALLOWED, SKIPPED)]
        broken = [_caught(kernel.defects), _caught(kernel.perturbations), str(kernel.mutants)]
        rows.append([printable(result.target), *counts, f"{result.inputs:,}", *broken * proof.ran])
    return rows


def mutation_summary(proof: Proof) -> str:
    if not proof.ran:
        return "Nothing was mutated, since a mutant proves nothing while a check already fails."
    if not proof.fates:
        return "There were no mutants."
    counts = proof.counts
    shown = [status for status in COUNTED if counts[status] or status in (KILLED, SURVIVED)]
    return (
        f"{len(proof.fates):,} mutants: {', '.join(f'{counts[s]:,} {COUNTED[s]}' for s in shown)}."
    )


def verdict(proof: Proof) -> str:
    if not proof.passed:
        return "RED"
    only = dict.fromkeys(name for kernel in proof.kernels for name in kernel.result.options.only)
    green = printable(f"GREEN, but only for: {', '.join(only)}") if only else "GREEN"
    unjudged = check_text.unjudged([kernel.result for kernel in proof.kernels])
    return f"{green}.{unjudged}" if unjudged else green


def problems(proof: Proof) -> list[str]:
    found = list(dict.fromkeys(p for problems in proof.demands.values() for p in problems))
    more = [f"and {len(found) - MOST_PROBLEMS} more"] if len(found) > MOST_PROBLEMS else []
    return [*map(printable, found[:MOST_PROBLEMS]), *more]


def _caught(breakages: Sequence[Breakage]) -> str:
    return f"{sum(not b.problem for b in breakages)}/{len(breakages)}" if breakages else "-"


def _entry(change: Change) -> str:
    """A JSON string is also a TOML string."""
    keys = {"file": change.file, "function": change.function, "diff": change.diff, "reason": ""}
    lines = [f"{key} = {json.dumps(text, ensure_ascii=False)}" for key, text in keys.items()]
    return "\n".join(map(printable, ["[[tool.metricgate.kernel.accept]]", *lines]))
