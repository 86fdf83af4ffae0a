"""What to do about a result that fails, ready to paste."""

import json
import shlex
import textwrap
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ..engine.results import CheckResult, Result
from ..model.cause import Hint
from ..model.outcome import FAIL
from .causes import flag_of, worded
from .printable import printable
from .severity import Severity, by_severity, severity_of

Spelling = Callable[[Sequence[Hint]], list[str]]  # some settings, as lines to paste
WIDTH = 100
OF_THE_TERMS = ("contract", "expect")  # these change what is asked, and not how it is called
KEYED = ("option", "expect", "allow")  # their values are NAME=VALUE
WHY = "WHY"
MOST_ALLOWED = 4


def next_step(result: Result, spelled: Spelling) -> list[str]:
    lines = []
    for words, hints in _steps(result):
        lines += textwrap.wrap(printable(words), WIDTH, subsequent_indent="  ")
        lines += [f"  {printable(line)}" for line in spelled(hints)] if hints else []
    return lines


def _steps(result: Result) -> Iterator[tuple[str, Sequence[Hint]]]:
    if not (ranked := by_severity(result)):
        return
    if of_the_call := [hint for hint in result.hints if hint.name not in OF_THE_TERMS]:
        yield "Next: it may be meant to be called another way. If so, check it with:", of_the_call
        yield f"If not, {_fix(ranked[0][1])}", ()
        return
    if ranked[0][0] is Severity.ORDINARY:
        yield f"Next: {_fix(ranked[0][1])}", ()
        return
    failing = sorted((check for check in result.checks if check.status == FAIL), key=severity_of)
    hints = _needed([hint for hint in result.hints if hint.name in OF_THE_TERMS])
    left = [check for check in failing if not any(check.id in hint.settles for hint in hints)]
    worst = (left or failing)[0]
    is_mild = severity_of(worst).is_mild
    yield f"Next: {_fix(worst, 'to match the reference, ' * is_mild)}", ()
    conditions = []
    if any(hint.name == "contract" for hint in hints):
        conditions.append("its callers pass only valid, plain arrays")
    if any(hint.name == "expect" for hint in hints):
        conditions.append("its conventions are meant")
    # A long list of allowances is no step to recommend.
    if allowed := left * (len(left) <= MOST_ALLOWED):
        conditions.append(f"you can say {WHY} the rest does no harm" if hints else "that is meant")
        hints += [Hint("allow", f"{check.id}={WHY}") for check in allowed]
    if hints:
        yield f"Or, if {' and '.join(conditions)}:", hints


def _needed(hints: Sequence[Hint]) -> list[Hint]:
    """Without an expectation for a check that the contract leaves out."""
    outside = {check for hint in hints if hint.name == "contract" for check in hint.settles}
    return [hint for hint in hints if hint.name == "contract" or outside.isdisjoint(hint.settles)]


def _fix(check: CheckResult, purpose: str = "") -> str:
    assert check.failure
    cause = check.failure.cause
    why = f"Likely cause: {worded(cause, if_meant=False)}" if cause else f"Its law: {check.law}"
    return f"{purpose}fix {check.id}. {why}"


def as_command(words: Sequence[str]) -> Spelling:
    """`words` are the arguments that were typed."""

    def spelled(hints: Sequence[Hint]) -> list[str]:
        lines = [shlex.join(["metricgate", *_without(words, hints)])]
        for flag in (shlex.join(flag_of(hint)) for hint in hints if hint.value):
            if len(f"  {lines[-1]} {flag} \\") > WIDTH:
                lines[-1:] = [f"{lines[-1]} \\", " "]
            lines[-1] += f" {flag}"
        return lines

    return spelled


def _without(words: Sequence[str], hints: Sequence[Hint]) -> list[str]:
    """Without the flags that the hints replace."""
    kept, left = [], list(words)
    while left:
        typed = [left.pop(0)]
        flag, equals, value = typed[0].partition("=")
        named = [hint for hint in hints if flag == f"--{hint.name}"]
        if named and not equals and isinstance(named[0].value, str):
            typed.append(value := left.pop(0))
        if not any(hint.name not in KEYED or _key(hint.value) == _key(value) for hint in named):
            kept += typed
    return kept


def _key(setting: object) -> str:
    return str(setting).partition("=")[0].strip()


def as_keywords(hints: Sequence[Hint]) -> list[str]:
    return [f"{name}={value!r}," for name, value in _settings(hints).items()]


def as_table(hints: Sequence[Hint]) -> list[str]:
    """For the kernel's table in pyproject.toml."""
    lines = []
    for name, value in _settings(hints).items():
        pairs = value.items() if isinstance(value, dict) else [("", value)]
        lines += [f"""{name}{f'."{key}"' * bool(key)} = {json.dumps(v)}""" for key, v in pairs]
    return lines


def _settings(hints: Sequence[Hint]) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for name, value, _ in hints:
        if name in ("expect", "allow"):
            check, _, text = str(value).partition("=")
            settings.setdefault(name, {})[check] = text
        elif name in ("option", "powers"):
            settings.setdefault(name, []).append(value)
        else:
            settings["metric" if name == "as" else name] = (
                int(value) if name == "classes" else value
            )
    return settings
