"""A proof as plain text: what went wrong, the real gaps first, then a summary and the verdict."""

from collections.abc import Iterator, Sequence

from ..engine.results import ALLOWED, FAIL, PASS, SKIPPED
from ..mutation.catalogue import Change, entry_of
from ..mutation.fates import ACCEPTED, EQUIVALENT, KILLED, REWORDED, SURVIVED, TIMEOUT, UNCHECKED
from ..mutation.results import Breakage, Fate, KernelProof, Problem, Proof
from . import brief, check_text
from .next_step import Spelling, next_step
from .printable import printable

MOST_PROBLEMS = 10
COUNTED = {
    KILLED: "killed",
    TIMEOUT: "timed out",
    REWORDED: "only reword a message",
    EQUIVALENT: "equivalent by rule",
    ACCEPTED: "accepted",
    SURVIVED: "survived",
    UNCHECKED: "unchecked",
}
HOW_TO_ACCEPT = (
    "If a mutant does no harm, accept it with a reason. `metricgate gate --write-accept` writes "
    "the entries,\nor you can paste them below the kernel in pyproject.toml:"
)


def render(
    proof: Proof, spelled: Spelling, tests: Sequence[str], offers_accepting: bool = True
) -> str:
    """`tests` says where each kernel's regression tests are."""
    parts = [
        part
        for kernel, saved in zip(proof.kernels, tests, strict=True)
        for part in _red_section(kernel, spelled, saved)
    ]
    parts += mutants([*open_mutants(proof), *doubted(proof)])
    unlisted = [c for _, c in open_mutants(proof) if not any(e.covers(c) for e in proof.reasonless)]
    if unlisted and offers_accepting:
        entries = (entry_of(change, "tool.metricgate.kernel.accept") for change in unlisted)
        parts += [HOW_TO_ACCEPT, *dict.fromkeys(entries)]
    parts += [part for kernel in proof.kernels for part in _green_section(kernel)]
    parts += ["\n".join(lines)] if (lines := shared_remarks(proof)) else []
    parts += [check_text.table(summary(proof)), mutation_summary(proof)]
    parts += dict.fromkeys(check_text.judges(kernel.result) for kernel in proof.kernels)
    ending = [printable(problem.text) for problem in problems(proof)] + limits(proof)
    return "\n\n".join([*parts, "\n  ".join([verdict(proof), *ending])])


def open_mutants(proof: Proof) -> list[tuple[Fate, Change]]:
    return proof.having(SURVIVED, UNCHECKED)


def doubted(proof: Proof) -> list[tuple[Fate, Change]]:
    """The accepted mutants that an input tells from the original."""
    return [(fate, change) for fate, change in proof.having(ACCEPTED) if fate.gap]


def findings(kernel: KernelProof) -> list[str]:
    return [*check_text.findings(kernel.result), *_remarks(kernel)]


def _remarks(kernel: KernelProof) -> list[str]:
    lines = [f"NOT GREEN {why}" for why in (*kernel.objections, *kernel.unproven)]
    lines += [f"BROKEN CALL {call}" for call in kernel.broken_calls]
    lines += [f"NOT CERTIFIED {why}" for why in kernel.uncertified]
    lines += [f"NOT MUTATED {what}" for what in kernel.unreached]
    lines += [f"WAIVER {kernel.waiver}"] if kernel.waiver else []
    if kernel.lack:
        lines.append(f"NOTE It ran with scikit-learn, since it cannot without: {kernel.lack}")
    lines += [f"NOTE {note}" for note in kernel.notes]
    return ["\n".join(map(printable, lines))] if lines else []


def shared_remarks(proof: Proof) -> list[str]:
    unmutated = sorted({what for kernel in proof.kernels for what in kernel.unmutated})
    lines = [f"NOT MUTATED {what}" for what in unmutated]
    lines += [
        f"NOTE {entry.file}: this mutant needs no entry now: {' '.join(entry.diff.split())}"
        for entry in proof.needless
    ]
    return list(map(printable, lines))


def mutants(found: Sequence[tuple[Fate, Change]]) -> list[str]:
    """An input that tells one mutant after another apart is shown once."""
    inputs = [fate.gap and fate.gap.input for fate, _ in found]
    return [
        mutant(*each, is_repeat=index > 0 and inputs[index] == inputs[index - 1])
        for index, each in enumerate(found)
    ]


def mutant(fate: Fate, change: Change, is_repeat: bool = False) -> str:
    lines = [f"{fate.status.upper()} {change.file}:{change.line} in {change.function}"]
    lines += change.diff.splitlines()
    if fate.reason or not fate.gap:
        lines.append(fate.reason or _no_reason(fate))
    if gap := fate.gap:
        lead = "It is not equivalent." if fate.status == ACCEPTED else "A gap in the checks."
        lines.append(
            f"{lead} {'The same' if is_repeat else 'This'} input tells it from the original:"
        )
        lines += [f"  {line}" for line in [*(() if is_repeat else gap.input), *gap.answers]]
        if gap.entry and not is_repeat:
            lines.append("To make a check of it, paste this below the kernel in pyproject.toml:")
            lines += [f"  {line}" for line in gap.entry.splitlines()]
    return "\n  ".join(map(printable, lines))


def summary(proof: Proof) -> list[list[str]]:
    head = ["kernel", "passed", "failed", "allowed", "skipped", "inputs"]
    rows = [head + ["defects", "perturbed", "mutants"] * proof.ran]
    for kernel in proof.kernels:
        result = kernel.result
        counts = [str(result.counts[status] or "-") for status in (PASS, FAIL, ALLOWED, SKIPPED)]
        mutants = str(len(kernel.fates)) if result.passed else "-"
        broken = [_caught(kernel.defects), _caught(kernel.perturbations), mutants]
        rows.append([printable(result.target), *counts, f"{result.inputs:,}", *broken * proof.ran])
    return rows


def mutation_summary(proof: Proof) -> str:
    if not proof.ran:
        return "Nothing was mutated, since a mutant proves nothing while a check already fails."
    rest = f" The other {proof.left_out:,} were not run." * bool(proof.left_out)
    if not proof.fates:
        return (
            f"None of the {proof.left_out:,} mutants was run." if rest else "There were no mutants."
        )
    counts = proof.counts
    shown = [status for status in COUNTED if counts[status] or status in (KILLED, SURVIVED)]
    tally = ", ".join(f"{counts[status]:,} {COUNTED[status]}" for status in shown)
    total = len(proof.fates)
    return f"{total:,} mutants: {tally}. Fates reused: {proof.reused:,} of {total:,}.{rest}"


def colour(proof: Proof) -> str:
    if proof.passed:
        return "GREEN"
    return "NO VERDICT" if len(proof.problems) == len(proof.mistakes) else "RED"


def verdict(proof: Proof) -> str:
    results = [kernel.result for kernel in proof.kernels]
    if not proof.passed:
        return colour(proof)
    words = "GREEN"
    if only := dict.fromkeys(name for result in results for name in result.options.only):
        words += printable(f", but only for: {', '.join(only)}")
    if any(kernel.lack for kernel in proof.kernels):
        words += f"{'. It' if only else ', but it'} still needs scikit-learn"
    if proof.share:
        words += printable(f". It mutated only {proof.share}, so it certifies nothing")
    if limits(proof):
        return f"{words}. Its limits:"
    is_itself = any(result.calls_reference for result in results)
    more = check_text.unjudged(results) + check_text.COMPARED_WITH_ITSELF * is_itself
    return f"{words}.{more}" if more else words


def problems(proof: Proof) -> list[Problem]:
    found = list({problem.text: problem for problem in proof.problems}.values())
    if (more := len(found) - MOST_PROBLEMS) > 0:
        found[MOST_PROBLEMS:] = [Problem(f"and {more} more")]
    return found


def limits(proof: Proof) -> list[str]:
    """All that is allowed, narrowed, waived or not covered. One that all share stands once."""
    holders: dict[str, list[str]] = {}
    for kernel in proof.kernels:
        for limit in kernel.limits:
            holders.setdefault(limit, []).append(kernel.result.target)
    lines = [
        f"{'every kernel' if len(names) == len(proof.kernels) > 1 else ', '.join(names)}: {limit}"
        for limit, names in holders.items()
    ]
    return list(map(printable, lines if proof.passed else (f"(limit) {line}" for line in lines)))


def _red_section(kernel: KernelProof, spelled: Spelling, tests: str) -> Iterator[str]:
    if not (result := kernel.result).passed:
        yield f"== {brief.head(result)}"
        yield from (*brief.findings(result, tests), *_remarks(kernel))
        yield "\n".join(next_step(result, spelled))


def _green_section(kernel: KernelProof) -> Iterator[str]:
    if kernel.result.passed and (found := findings(kernel)):
        yield from (f"== {check_text.title(kernel.result)}", *found)


def _no_reason(fate: Fate) -> str:
    if fate.status == TIMEOUT:
        return f"It gave no answer in time on an input of {fate.check}."
    return "Not distinguished from the original on any input tried."


def _caught(breakages: Sequence[Breakage]) -> str:
    return f"{sum(not b.problem for b in breakages)}/{len(breakages)}" if breakages else "-"
