"""What a green gate does not say of a kernel, and what makes its pass say too little for one."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from ..engine.code.digests import WHOLE_ENVIRONMENT
from ..engine.options import KERNEL, NUMPY, covers
from .certificate import COPIED
from .config import KernelTable

if TYPE_CHECKING:
    from ..mutation.results import KernelProof

STILL_NEEDS = "still needs scikit-learn"
OF_THE_NUMBERS = ("values", "invariants", "streaming")


def limits_of(kernel: KernelTable, entry: Mapping[str, Any]) -> list[str]:
    """From its table and its entry in the certificate, so that `gate --check` can state them."""
    limits = [STILL_NEEDS] if entry.get("needs_scikit_learn") else []
    options = kernel.candidate.options
    for pattern, reason in options.allow.items():
        is_used = any(covers(pattern, check) for check in entry["allowances"])
        if is_used or not options.shared.has("allow", pattern):
            limits.append(f"allowed: {pattern} ({reason})")
    limits += [f"expected: {check} = {value}" for check, value in entry.get("expected", {}).items()]
    if narrowed := list(_narrowed(kernel)):
        limits.append(f"narrowed: {'; '.join(narrowed)}")
    if called := list(_called(kernel)):
        limits.append(f"called otherwise than what it replaces: {'; '.join(called)}")
    limits += [*entry.get("lacks", ()), *entry.get("untried", ())]
    if entry["waiver"]:
        limits.append(f"waived: {entry['waiver']}")
    if names := entry.get("environment", {}).get("names"):
        which = "all of it" if WHOLE_ENVIRONMENT in names else ", ".join(names)
        limits.append(f"reads the environment: {which}")
    if names := entry.get("missing"):
        limits.append(f"ran without what it looks for: {', '.join(names)}")
    if names := entry.get("passed_over"):
        limits.append(f"never ran, though its code may choose it: {', '.join(names)}")
    if places := entry.get("untested_lines"):
        limits.append(f"never ran, and has no mutant: {', '.join(places)}")
    if entry.get("lines_unwatched"):
        limits.append("it could not be told which of its lines ran")
    if unjudged := entry.get("unjudged"):
        limits.append(f"keywords not judged: {', '.join(unjudged)}")
    if files := entry.get("vendored"):
        limits.append(f"checked, and as an unedited copy not mutated again: {', '.join(files)}")
    if count := sum(each["reason"] == COPIED for each in entry["accepted"]):
        limits.append(
            f"accepted as part of an unedited copy of our kernels: {count} of its mutants"
        )
    if count := entry.get("accepted_but_different"):
        limits.append(f"accepted, though an input tells them apart: {count} of its mutants")
    return [*limits, *(f"not covered: {name}" for name in entry.get("uncovered", ()))]


def objections(proof: "KernelProof") -> Iterator[str]:
    from ..model.outcome import SKIPPED

    result = proof.result
    if result.calls_reference:
        yield (
            "it calls the very function that it is compared with. Name the kernel that will "
            "replace that function, and not the code that chooses between them."
        )
    allow, only = result.options.allow, result.options.only
    judged = [check for check in result.checks if check.status != SKIPPED]
    left = [check for check in judged if not result.options.allowance(check.id)]
    if not left:
        yield "every check is allowed to fail, so none judges it."
        return
    for group in OF_THE_NUMBERS:
        is_whole = group == "values" or not only or group in only or group in allow
        if is_whole and group in {c.group for c in judged} - {c.group for c in left}:
            yield f"every check of {group} is allowed to fail. Allow single checks, or mend it."


def _called(kernel: KernelTable) -> Iterator[str]:
    options = kernel.candidate.options
    if options.swap:
        yield "the predictions come first"
    yield from (f"with {name}={value!r}" for name, value in options.with_.items())
    if options.pick:
        yield f"only part {options.pick} of its result counts"


def _narrowed(kernel: KernelTable) -> Iterator[str]:
    options = kernel.candidate.options
    if options.contract == KERNEL:
        yield "the kernel contract, so only valid, plain arrays"
    if options.only:
        yield f"only {', '.join(options.only)}"
    if options.powers:
        yield f"powers {', '.join(options.powers)}"
    for name, values in options.option.items():
        yield f"{name} at {', '.join(map(repr, values))}"
    if options.ignores:
        yield f"it ignores {', '.join(options.ignores)}"
    if options.classes:
        yield f"{options.classes} classes"
    if options.max_rows:
        yield f"up to {options.max_rows:,} rows"
    if options.float32:
        yield "the precision of float32"
    for name in (name for name in ("rtol", "atol") if getattr(options, name) is not None):
        yield f"{name} {getattr(options, name):g}"
    if options.arrays != NUMPY:
        yield f"arrays as {options.arrays}"
    if options.budget == "quick":
        yield "the quick budget"
