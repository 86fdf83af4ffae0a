"""Whether some proofs cover the project's kernels as they are now."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..engine.code.digests import digest
from ..mutation.catalogue import Change
from . import certificate, fingerprints
from .certificate import COPIED, Entry
from .config import KernelTable
from .limits import limits_of


class Standing(NamedTuple):
    """Of one kernel."""

    kernel: KernelTable
    entry: Entry | None
    problems: list[str]
    limits: list[str]


def standings(entries: Sequence[Entry], kernels: Sequence[KernelTable]) -> list[Standing]:
    """Where a kernel has several entries, the first that still holds counts."""
    found = [_best(kernel, entries) for kernel in kernels]
    chosen = [each.entry for each in found if each.entry]
    return [
        each._replace(problems=each.problems or list(_debts(each.entry, chosen, kernels)))
        if each.entry
        else each
        for each in found
    ]


def no_longer_listed(entries: Sequence[Entry], found: Sequence[Standing]) -> list[str]:
    """A table that stands twice has two entries, and either serves both."""
    listed = {title(each.entry) for each in found if each.entry}
    left = [entry for entry in entries if title(entry) not in listed]
    return [f"{entry['target']} is no longer in pyproject.toml." for entry in left]


def version_changes(entries: Sequence[Entry]) -> list[str]:
    now = certificate.versions()
    changes = (
        f"{name} was {entry['versions'].get(name)} and is {version}."
        for entry in entries
        for name, version in now.items()
        if entry["versions"].get(name) != version
    )
    return list(dict.fromkeys(changes))


def check_changes(entries: Sequence[Entry]) -> list[str]:
    now = certificate.judges()["checks_digest"]
    if not (older := [entry["target"] for entry in entries if entry["checks_digest"] != now]):
        return []
    which = "the certificate was written" if len(older) == len(entries) else f"{older[0]} was gated"
    return [f"metricgate's checks have changed since {which}."]


def title(entry: Entry) -> str:
    """Two tables may have one target, and differ in their options."""
    return f"{entry['target']} (table {entry['configuration'][:8]})"


def is_about(entry: Entry, kernel: KernelTable) -> bool:
    return (entry["target"], entry["metric"]) == (
        kernel.candidate.target.text,
        kernel.candidate.metric,
    )


def _best(kernel: KernelTable, entries: Sequence[Entry]) -> Standing:
    candidate, found = kernel.candidate, []
    own = [entry for entry in entries if is_about(entry, kernel)]
    for entry in sorted(own, key=lambda entry: entry["configuration"] != digest(kernel.table)):
        now = fingerprints.again(kernel, entry)
        unseen = [f"not covered: {name} (not here)" for name in fingerprints.out_of_sight(now)]
        problems = list(fingerprints.differences(entry, now))
        found.append(Standing(kernel, entry, problems, [*limits_of(kernel, entry), *unseen]))
    how = f"against {candidate.against.text}" if candidate.against else f"as {candidate.metric}"
    missing = Standing(kernel, None, [f"{candidate.target.text} has not been gated {how}."], [])
    return min(found, key=lambda each: bool(each.problems), default=missing)


def _debts(entry: Entry, entries: Sequence[Entry], kernels: Sequence[KernelTable]) -> Iterator[str]:
    """A mutant of a shared helper may have been killed by another kernel, or accepted under it."""
    for function, lenders in entry["borrowed"].items():
        for lender in lenders:
            if not any(
                title(other) == lender and function in other["functions"] for other in entries
            ):
                yield (
                    f"{entry['target']} must be gated again: {lender} killed mutants of "
                    f"{function}, and has not shown that it still does."
                )
    reasons = [each for kernel in kernels for each in kernel.accepted if each.reason.strip()]
    for each in entry["accepted"]:
        change = Change(each["file"], each["function"], 0, "\n".join(each["diff"]))
        if each["reason"] != COPIED and not any(reason.covers(change) for reason in reasons):
            yield f"A mutant of {change.function} in {change.file} is no longer accepted."
