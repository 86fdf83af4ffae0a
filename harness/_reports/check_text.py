"""The parts of a result as plain text: each distinct failure, the remarks, and the verdict."""

import textwrap
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby

from ..engine.adapt.array_kinds import WORDS
from ..engine.options import NUMPY
from ..engine.plan.expectations import in_words
from ..engine.results import CheckResult, Result, module_of
from ..model.outcome import ALLOWED, FAIL, PASS, SKIPPED
from ..properties.input_names import OWN_DATA
from .evidence import evidence
from .printable import printable
from .severity import by_severity, repeats

WIDTH = 100
MOST_NAMED = 6
COMPARED_WITH_ITSELF = (
    " It calls the very function that it is compared with, so this says little of a replacement."
)


def title(result: Result) -> str:
    if against := result.options.against:
        on = (
            f"on {result.options.inputs or 'your data'}"
            if result.options.inputs or result.metric == OWN_DATA
            else f"as {result.metric}"
        )
        return printable(f"{result.target} against {against}, {on}")
    return printable(f"{result.target} as {result.metric}")


def findings(result: Result) -> list[str]:
    """All of them, with nothing folded."""
    parts = [whole(result, check) for _, check in by_severity(result)]
    if tests := regression_tests(result):
        parts.append(f"Regression tests to paste:\n\n{tests}".rstrip())
    if lines := remarks(result):
        parts.append("\n".join(lines))
    return parts


def failure(check: CheckResult, arguments: Mapping[str, str], also: Sequence[str] = ()) -> str:
    assert check.failure
    lines = [*evidence(check.failure, arguments), *also_fails(also)]
    return "\n  ".join([f"FAIL {check.id}   {check.failure.kind}", *lines])


def also_fails(ids: Sequence[str]) -> list[str]:
    more = f" and {len(ids) - MOST_NAMED} more" if len(ids) > MOST_NAMED else ""
    text = f"Also fails: {', '.join(ids[:MOST_NAMED])}{more}."
    return textwrap.wrap(text, WIDTH - 2) if ids else []


def whole(result: Result, check: CheckResult) -> str:
    return failure(check, result.arguments, [other.id for other in repeats(result, check)])


def regression_tests(result: Result) -> str:
    tests = [check.failure.test for _, check in by_severity(result) if check.failure]
    return module_of([test for test in tests if test]) if any(tests) else ""


def remarks(result: Result, is_brief: bool = False) -> list[str]:
    """Everything that narrows what a pass means."""
    options = result.options
    judged = {check.id for check in result.checks if check.status != SKIPPED}
    lines = [
        f"EXPECTED {check}: {in_words(value)}{' (that check did not run)' * (check not in judged)}"
        for check, value in options.expect.items()
    ]
    for status in (ALLOWED, SKIPPED):
        reasons: dict[str, list[str]] = {}
        for check in result.checks:
            if check.status == status:
                reasons.setdefault(check.reason, []).append(check.id)
        for why, ids in reasons.items():
            line = f"{status.upper()} {_named(result, ids)}: {why}"
            is_counted = is_brief and status == SKIPPED and len(line) > WIDTH and len(ids) > 2
            lines.append(f"SKIPPED {len(ids)} checks: {why}" if is_counted else line)
    if options.only:
        lines.append(f"NOTE Only these checks ran: {', '.join(options.only)}.")
    if options.powers:
        lines.append(f"NOTE Only these powers were tried: {', '.join(options.powers)}.")
    matched = result.inferred.matched
    if matched and (names := [f"{name} takes {each}" for each, name in options.renamed.items()]):
        lines.append(f"NOTE {', '.join(names)}.")
    for name, values in options.option.items():
        if matched and name in matched.settled:
            continue
        lines.append(f"NOTE {name} was only tried at {', '.join(map(repr, values))}.")
    if options.classes:
        lines.append(f"NOTE Only the labels 0 to {options.classes - 1} were tried.")
    if "_" in options.pick.split(","):
        lines.append(f"NOTE The parts marked _ in {options.pick} were not judged.")
    if options.without:
        lines.append(f"NOTE It ran where {' and '.join(options.without)} could not be imported.")
    if options.arrays != NUMPY and not matched:
        lines.append(f"NOTE It was handed {WORDS[options.arrays]}.")
    if options.float32:
        lines.append("NOTE Values were judged to the precision of float32.")
    return list(map(printable, [*lines, *(f"NOTE {note}" for note in result.notes)]))


def verdict(result: Result) -> str:
    counts = result.counts
    words = {FAIL: "failed", PASS: "passed", ALLOWED: "allowed", SKIPPED: "skipped"}
    tally = ", ".join(
        f"{counts[status]} {word}" for status, word in words.items() if counts[status]
    )
    tally += f", {result.not_run} not run" * bool(result.not_run)
    failed = "FAILED" if counts[FAIL] else "FAILED as it was called"
    return (
        f"{'PASSED' if result.passed else failed}. Checks: {tally}. "
        f"{result.inputs:,} inputs, seed {result.options.seed}. {judges(result)}"
        f"{unjudged([result])}{COMPARED_WITH_ITSELF * result.calls_reference}"
    )


def judges(result: Result) -> str:
    options = result.options
    contract = f"Contract: {options.contract}."
    limits = "".join(f" {limit}." for limit in result.limits)
    limits += f" It was tried on up to {options.max_rows:,} rows." if options.max_rows else ""
    limits += f" It ignores {', '.join(options.ignores)}." if options.ignores else ""
    if options.against or result.is_defined:
        reference = options.against or "its definition"
        numpy = result.versions["numpy"]
        return printable(f"{contract} Compared with {reference}, under numpy {numpy}.{limits}")
    libraries = " and ".join(" ".join(each) for each in result.versions.items())
    return printable(f"{contract} Judged by {libraries}.{limits}")


def unjudged(results: Sequence[Result]) -> str:
    """The end of a verdict, if there are keywords that it does not cover."""
    names = dict.fromkeys(name for result in results for name in result.unjudged)
    return printable(f" Keywords not judged: {', '.join(names)}.") if names else ""


def unreached(result: Result) -> list[str]:
    if result.unreached is None:
        note = "NOTE It could not be told which lines of the function the inputs reached."
        return [] if result.not_run else [note]
    lines = [
        f"NOT REACHED by any input: {each.file}, line{'s' * (len(each.lines) > 1)} "
        f"{_spans(each.lines)}, in {each.function}"
        for each in result.unreached
    ]
    if (more := len(lines) - MOST_NAMED) > 0:
        lines[MOST_NAMED:] = [f"and lines of {more} more functions, which --json lists"]
    return ["\n".join(map(printable, lines))] if lines else []


def _spans(lines: Sequence[int]) -> str:
    runs = [
        [line for _, line in run] for _, run in groupby(enumerate(lines), lambda p: p[1] - p[0])
    ]
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _named(result: Result, ids: list[str]) -> str:
    """A whole group goes by its name."""
    sizes = Counter(check.group for check in result.checks)
    names = []
    for group, members in groupby(ids, lambda check: check.partition(".")[0]):
        some = list(members)
        names += [f"{group} (the whole group)"] if len(some) == sizes[group] > 1 else some
    return ", ".join(names)


def groups(result: Result) -> str:
    rows = [["group", "passed", "failed", "allowed", "skipped", "examples"]]
    for group, members in groupby(result.checks, lambda check: check.group):
        checks = list(members)
        counts = Counter(check.status for check in checks)
        cells = [str(counts[status] or "-") for status in (PASS, FAIL, ALLOWED, SKIPPED)]
        rows.append([group, *cells, f"{sum(check.examples for check in checks):,}"])
    return table(rows)


def table(rows: Sequence[Sequence[str]]) -> str:
    """The first column to the left, and the others to the right."""
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows
    )
