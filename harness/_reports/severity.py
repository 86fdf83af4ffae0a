"""How much each failure matters, and the answer that a report opens with."""

from collections import Counter
from collections.abc import Sequence
from enum import IntEnum, auto

from ..engine.results import CheckResult, Matched, Result
from ..model.outcome import (
    ACCEPTS_INVALID,
    ALLOWED,
    FAIL,
    OF_THE_VALUE,
    PASS,
    REFUSES_VALID,
    Demand,
)
from ..properties.check_ids import OF_YOUR_DATA, OF_YOUR_EXAMPLES
from .printable import printable
from .reading import reading

NOT_AS_WRITTEN = "These settings were inferred, and it fails without them, so this is no pass."
OF_THE_USER = (OF_YOUR_DATA, OF_YOUR_EXAMPLES)


class Severity(IntEnum):
    """The worst comes first."""

    ORDINARY = auto()
    SILENT = auto()
    TOUCHES = auto()
    TROUBLE = auto()
    PARAMETER = auto()
    REFUSAL = auto()
    INVALID = auto()
    CONVENTION = auto()

    @property
    def is_mild(self) -> bool:
        return self >= Severity.REFUSAL


def severity_of(check: CheckResult) -> Severity:
    failure = check.failure
    assert failure
    if check.group == "values":
        return Severity.ORDINARY
    if failure.got.trouble:
        return Severity.TROUBLE
    if failure.demand is Demand.SAME_PARAMETERS:
        return Severity.PARAMETER
    if failure.demand is Demand.UNTOUCHED:
        return Severity.TOUCHES
    if check.group == "errors" or failure.kind == ACCEPTS_INVALID:
        return Severity.INVALID
    if failure.kind in OF_THE_VALUE:
        return Severity.SILENT
    return Severity.REFUSAL if failure.kind == REFUSES_VALID else Severity.CONVENTION


def by_severity(result: Result) -> list[tuple[Severity, CheckResult]]:
    """Each distinct failure, with the worst severity of those that it stands for."""
    found = [
        (min(map(severity_of, [check, *repeats(result, check)])), check)
        for check in result.failures
    ]
    return sorted(found, key=lambda pair: pair[0])


def repeats(result: Result, check: CheckResult) -> list[CheckResult]:
    return [other for other in result.checks if other.same_as == check.id]


def answer(result: Result) -> str:
    counts = Counter(severity for severity, _ in by_severity(result))
    against = result.options.against
    reference = against or next(
        (c.failure.label for c in result.failures if c.failure and c.failure.label), "the reference"
    )
    invalid, conventions = counts[Severity.INVALID], counts[Severity.CONVENTION]
    kinds = {severity: _count(counts[severity], "kind") for severity in Severity}
    sentences = {
        Severity.SILENT: f"Silently {'differs' if against else 'wrong'} on "
        f"{_count(counts[Severity.SILENT], 'other kind')} of valid input.",
        Severity.TOUCHES: "Changes its caller's arrays.",
        Severity.TROUBLE: f"Hangs or crashes on {kinds[Severity.TROUBLE]} of input.",
        Severity.PARAMETER: f"Loses a parameter of {reference}.",
        Severity.REFUSAL: f"Refuses {kinds[Severity.REFUSAL]} of valid input.",
        Severity.INVALID: f"Differs from {reference} in {_count(invalid, 'way')} that "
        f"matter{'s' * (invalid == 1)} only if callers pass invalid input.",
        Severity.CONVENTION: f"Has {_count(conventions, 'convention')} or "
        f"warning{'s' * (conventions > 1)} of its own.",
    }
    rest = [sentence for severity, sentence in sentences.items() if counts[severity]]
    if not result.counts[FAIL]:
        allowed = result.counts[ALLOWED]
        rest = [f"No check fails{f', beyond the {allowed} allowed to' * bool(allowed)}."]
        rest += [f"It {limit}." for limit in lacks(result)]
        rest += ["Some valid input was not compared: see the last line."] * bool(result.limits)
        if most := result.options.max_rows:
            rest.append(f"It was tried on up to {most:,} rows.")
        if lines := sum(len(each.lines) for each in result.unreached or ()):
            rest.append(f"No input reached {_count(lines, 'line')} of it, listed below.")
    first = _of_ordinary_input(result)
    if matched := result.inferred.matched:
        first, rest = _as_matched(result, first, matched), [*rest, matched.given]
    elif result.inferred.hints:
        first = _as_inferred(result, first)
    rest += [NOT_AS_WRITTEN] * (result.inferred.is_needed and not result.counts[FAIL])
    return printable(" ".join([first, *rest]))


def _as_inferred(result: Result, sentence: str) -> str:
    subject = {"Right": "it is ", "Wrong": "it is ", "Ordinary": ""}.get(sentence.split()[0], "it ")
    return f"{reading(result)}, {subject}{sentence[0].lower()}{sentence[1:-1]}{_why(result)}."


def _why(result: Result) -> str:
    worst = (check for _, check in by_severity(result)[:1] if check.group == "values")
    causes = (check.failure.cause for check in worst if check.failure)
    return "".join(f": {cause.text.partition('. ')[0].rstrip('.')}" for cause in causes if cause)


def _as_matched(result: Result, sentence: str, matched: Matched) -> str:
    *others, last = matched.conventions or [""]
    conventions = ", and ".join(filter(None, [", ".join(others), last]))
    if any(check.failure for check in result.checks):
        judged = f" It was held to {conventions}." * bool(conventions)
        return f"{sentence[:-1]}{_why(result)}.{judged}"
    peers = matched.peers if sentence.startswith("Right") else ()
    return " ".join([f"{sentence[:-1]}{f', with {conventions}' * bool(conventions)}.", *peers])


def lacks(result: Result) -> list[str]:
    """What the function cannot replace. Each follows the word "it"."""
    keywords, required, forms, inputs, unasked, traits, errors, _, misread = result.lacks
    calls = [f"pass {_any_of(keywords)}"] * bool(keywords)
    calls += [f"pass {_any_of([*misread])} by name"] * bool(misread)
    calls += [f"leave out {_any_of(required)}"] * bool(required)
    calls += [f"have {_any_of(forms)} input"] * bool(forms)
    calls += [f"have input like that of {_any_of(inputs)}"] * bool(inputs)
    calls += [f"rely on the result's {_any_of(traits)}"] * bool(traits)
    calls += [f"catch {_any_of(errors)}"] * bool(errors)
    found = [f"cannot replace calls that {', or that '.join(calls)}"] * bool(calls)
    return found + [f"was not asked for {_any_of(unasked)} input"] * bool(unasked)


def _any_of(names: Sequence[str]) -> str:
    return " or ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _of_ordinary_input(result: Result) -> str:
    checks = [check for check in result.checks if check.group == "values"]
    against, only = result.options.against, result.options.only
    if failing := [check for check in checks if check.failure]:
        is_yours = all(check.id in OF_THE_USER for check in failing)
        where = "your own input" if is_yours else "ordinary input"
        is_allowed = not any(check.status == FAIL for check in failing)
        is_loud = not any(c.failure and c.failure.kind in OF_THE_VALUE for c in failing)
        what = "Fails on" if is_loud else f"Differs from {against} on" if against else "Wrong on"
        return f"{what} {where}{', which you allow' * is_allowed}."
    if not (passing := [check for check in checks if check.status == PASS]):
        return "Ordinary input was not tried."
    where = (
        "the ordinary input that was tried" if only and "values" not in only else "ordinary input"
    )
    where = "your own input" if all(check.id in OF_THE_USER for check in passing) else where
    in_batches = any(check.group == "streaming" and check.failure for check in result.checks)
    in_batches |= bool(result.not_run) and not result.takes  # a class, not yet fed in batches
    right = f"Agrees with {against}" if against else "Right"
    parts = result.options.pick.split(",")
    judged = f", in {len(parts) - parts.count('_')} of the result's {len(parts)} parts"
    return f"{right} on {where}{' in one batch' * in_batches}{judged * ('_' in parts)}."


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number > 1)}"
