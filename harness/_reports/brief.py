"""The report that a person reads: the answer, the worst failures, the verdict, the next step."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby

from ..engine.results import CheckResult, Result
from ..model.outcome import OF_THE_VALUE, SKIPPED
from . import check_text, evidence, severity
from .causes import worded
from .check_text import WIDTH
from .next_step import Spelling, as_keywords, next_step
from .printable import printable
from .severity import Severity

MOST_LINES = 50
FEW = 3  # so many failures are shown whole, however mild


def render(
    result: Result,
    spelled: Spelling = as_keywords,
    tests: str = "verbose=True prints a regression test for each failure.",
    last: Sequence[str] = (),
) -> str:
    """`tests` says where the regression tests are, and `last` are lines to end with."""
    table = [check_text.groups(result)] * (not result.failures or result.options.verbose)
    steps = next_step(result, spelled)
    ending = [*check_text.unreached(result), check_text.verdict(result)]
    ending += ["\n".join(steps)] * bool(steps)
    ending += ["\n".join(last)] * bool(last)
    room = MOST_LINES - _height([head(result), *table, *ending])
    return "\n\n".join([head(result), *table, *findings(result, tests, room), *ending])


def head(result: Result) -> str:
    return "\n".join([check_text.title(result), *_wrapped(severity.answer(result))])


def findings(result: Result, tests: str, room: int = MOST_LINES) -> list[str]:
    """The fullest layout that fits in so many lines, or else the shortest."""
    if result.options.verbose:
        return check_text.findings(result)
    if not result.failures:
        return ["\n".join(lines)] if (lines := check_text.remarks(result, is_brief=True)) else []
    layouts = list(_layouts(result, tests))
    return next((parts for parts in layouts if _height(parts) <= room), layouts[-1])


def _layouts(result: Result, tests: str) -> Iterator[list[str]]:
    ranked = severity.by_severity(result)
    serious = sum(not each.is_mild for each, _ in ranked)
    ordinary = sum(each is Severity.ORDINARY for each, _ in ranked)
    least = max(ordinary, min(serious, 1))
    remarks = check_text.remarks(result, is_brief=True)
    fewer = [line for line in remarks if not line.startswith("SKIPPED")]
    if len(remarks) - len(fewer) > 1 and not ordinary:
        fewer.append(f"SKIPPED {result.counts[SKIPPED]} checks. --verbose says why.")
    else:
        fewer = remarks

    def layout(whole: int, remarks: list[str], merged: Severity | None = None) -> list[str]:
        parts = [check_text.whole(result, check) for _, check in ranked[:whole]]
        lines = list(_folded(result, ranked[whole:], merged))
        lines += ["--verbose shows each of these whole."] * bool(lines)
        ending = [*remarks, printable(tests)]
        return [*parts, *["\n".join(lines)] * bool(lines), "\n".join(ending)]

    if len(ranked) <= FEW:
        yield layout(len(ranked), remarks)
    yield layout(serious, remarks)
    yield from (layout(whole, fewer) for whole in range(serious, least - 1, -1))
    yield from (layout(least, fewer, merged) for merged in reversed(Severity) if not ordinary)


def _folded(
    result: Result, ranked: Sequence[tuple[Severity, CheckResult]], merged: Severity | None
) -> Iterator[str]:
    """A line for each. From `merged` on, only their ids."""
    width = max((len(check.id) for _, check in ranked), default=0)
    for kind, pairs in groupby(ranked, lambda pair: pair[0]):
        checks = [check for _, check in pairs]
        if merged and kind >= merged and len(checks) > 1:
            yield from _wrapped(f"FAIL {', '.join(check.id for check in checks)}", "     ")
        else:
            yield from (_line(result, check, width) for check in checks)


def _line(result: Result, check: CheckResult, width: int) -> str:
    failure = check.failure
    assert failure
    more = f" (and {count} more)" if (count := len(severity.repeats(result, check))) else ""
    said = evidence.answer(failure.got)
    said = said if failure.got.trouble or failure.got.raised else f"gives {said}"
    if failure.kind in OF_THE_VALUE:
        said = worded(failure.cause) if failure.cause else failure.depends_on or said
    line = printable(f"FAIL {check.id:{width}}   {failure.kind}: {said}")
    room = WIDTH - len(more)
    return (line if len(line) <= room else f"{line[: room - 3].rstrip()}...") + more


def _wrapped(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(text, WIDTH, subsequent_indent=indent, break_on_hyphens=False)


def _height(parts: Sequence[str]) -> int:
    return sum(part.count("\n") + 2 for part in parts)
