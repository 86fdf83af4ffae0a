"""A proof as plain text: what went wrong, the real gaps first, then a summary and the verdict."""

from collections.abc import Iterator, Sequence

from ..engine.results import Result
from ..model.outcome import ALLOWED, FAIL, PASS, SKIPPED
from ..mutation.catalogue import Change
from ..mutation.fates import ACCEPTED, EQUIVALENT, KILLED, REWORDED, SURVIVED, TIMEOUT, UNCHECKED
from ..mutation.results import Breakage, Fate, KernelProof, Problem, Proof
from . import brief, check_text, survivors
from .next_step import Spelling, next_step
from .printable import printable

MOST_PROBLEMS, MOST_LIMITS = 10, 5
OUR_COPY = "is an unedited copy of our kernels, which our own gate has mutated"
COUNTED = {
    KILLED: "killed",
    TIMEOUT: "timed out",
    REWORDED: "only reword a message",
    EQUIVALENT: "equivalent by rule",
    ACCEPTED: "accepted",
    SURVIVED: "survived",
    UNCHECKED: "unchecked",
}


def failed_checks(
    results: Sequence[Result], spelled: Spelling, tests: Sequence[str]
) -> Iterator[str]:
    """These come before `render`. `tests` says where each kernel's regression tests are."""
    failed = [(r, saved) for r, saved in zip(results, tests, strict=True) if not r.passed]
    for result, saved in failed:
        yield f"== {brief.head(result)}"
        yield from brief.findings(result, saved, brief.MOST_LINES // len(failed))
        yield "\n".join(next_step(result, spelled))


def render(proof: Proof, entries: str) -> str:
    """`entries` says where the accept entries are. A red proof is kept to what must be mended."""
    is_verbose = any(kernel.result.options.verbose for kernel in proof.kernels)
    is_brief = not (proof.passed or is_verbose)
    mutants = open_mutants(proof) if is_brief else [*open_mutants(proof), *doubted(proof)]
    parts = (survivors.by_line if is_brief else survivors.each_whole)(mutants)
    parts += [entries] * bool(entries)
    parts += [part for kernel in proof.kernels for part in _section(kernel, is_brief)]
    parts += ["\n".join(lines)] if not is_brief and (lines := shared_remarks(proof)) else []
    parts += [check_text.table(summary(proof)), mutation_summary(proof)]
    parts += ["\n".join(dict.fromkeys(check_text.judges(k.result) for k in proof.kernels))]
    shown = limits(proof)
    if is_brief and len(shown) > MOST_LIMITS:
        shown[MOST_LIMITS:] = [f"(limit) and {len(shown) - MOST_LIMITS} more, with --verbose"]
    ending = [printable(problem.text) for problem in problems(proof)] + shown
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
    lines += [f"NOT MUTATED {what}" for what in kernel.reach.unreached]
    lines += [f"WAIVER {kernel.waiver}"] if kernel.waiver else []
    if kernel.lack:
        lines.append(f"NOTE It ran with scikit-learn, since it cannot without: {kernel.lack}")
    lines += [f"NOTE {note}" for note in kernel.notes]
    return ["\n".join(map(printable, lines))] if lines else []


def shared_remarks(proof: Proof) -> list[str]:
    unmutated = sorted({what for kernel in proof.kernels for what in kernel.reach.unmutated})
    lines = [f"NOT MUTATED {what}" for what in unmutated]
    lines += [
        f"NOTE {entry.file}: this mutant needs no entry now: {' '.join(entry.diff.split())}"
        for entry in proof.needless
    ]
    return list(map(printable, lines))


def summary(proof: Proof) -> list[list[str]]:
    head = ["kernel", "passed", "failed", "allowed", "skipped", "inputs"]
    rows = [head + ["defects", "perturbed", "mutants"] * proof.ran]
    for kernel in proof.kernels:
        result = kernel.result
        counts = [str(result.counts[status] or "-") for status in (PASS, FAIL, ALLOWED, SKIPPED)]
        mutants = str(len(kernel.fates)) if kernel.was_mutated else "-"
        broken = [_caught(kernel.defects), _caught(kernel.perturbations), mutants]
        rows.append([printable(result.target), *counts, f"{result.inputs:,}", *broken * proof.ran])
    return rows


def mutation_summary(proof: Proof) -> str:
    if count := len(proof.unchecked):
        left = f"{count} kernel{'s' * (count > 1)}"
        return f"It stopped at the first failure, left {left} unchecked, and mutated nothing."
    if not proof.ran:
        if any(kernel.result.passed for kernel in proof.kernels):
            return "Nothing was mutated."
        return "Nothing was mutated, since a mutant shows nothing while a check already fails."
    rest = f" The other {proof.left_out:,} were not run." * bool(proof.left_out)
    copies = "".join(printable(f" {file} {OUR_COPY}.") for file in proof.vendored)
    if not proof.fates:
        said = (
            f"None of the {proof.left_out:,} mutants was run." if rest else "There were no mutants."
        )
        return said + copies
    counts = proof.counts
    shown = [status for status in COUNTED if counts[status] or status in (KILLED, SURVIVED)]
    tally = ", ".join(f"{counts[status]:,} {COUNTED[status]}" for status in shown)
    total = len(proof.fates)
    said = f"{total:,} mutants: {tally}. Fates reused: {proof.reused:,} of {total:,}.{rest}"
    if changes := list(proof.changes) * (proof.reused < total):
        more = f", and {len(changes) - MOST_LIMITS} more" * (len(changes) > MOST_LIMITS)
        said += printable(f" Changed since the last run: {', '.join(changes[:MOST_LIMITS])}{more}.")
    return said + copies


def colour(proof: Proof) -> str:
    if proof.passed:
        return "GREEN"
    return "NO VERDICT" if len(proof.problems) == len(proof.mistakes) else "RED"


def verdict(proof: Proof) -> str:
    results = [kernel.result for kernel in proof.kernels]
    if not proof.passed:
        return colour(proof)
    words = "GREEN"
    narrowed = [result.options.only for result in results]  # if only some are, the limits say so
    if only := dict.fromkeys(name for names in narrowed for name in names if all(narrowed)):
        words += printable(f", but only for: {', '.join(only)}")
    if any(kernel.lack for kernel in proof.kernels):
        words += f"{'. It' if only else ', but it'} still needs scikit-learn"
    if not proof.ran:
        words += ". It mutated nothing, so it certifies nothing"
    elif proof.share:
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
    total = len(proof.kernels) + len(proof.unchecked) + len(proof.mistakes)
    lines = [
        f"{'every kernel' if len(names) == total > 1 else ', '.join(names)}: {limit}"
        for limit, names in holders.items()
    ]
    return list(map(printable, lines if proof.passed else (f"(limit) {line}" for line in lines)))


def _section(kernel: KernelProof, is_brief: bool) -> list[str]:
    found = _remarks(kernel) if is_brief or not kernel.result.passed else findings(kernel)
    return [f"== {check_text.title(kernel.result)}", *found] if found else []


def _caught(breakages: Sequence[Breakage]) -> str:
    return f"{sum(not b.problem for b in breakages)}/{len(breakages)}" if breakages else "-"
