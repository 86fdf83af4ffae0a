"""What to do about a result that fails, ready to paste."""

import json
import shlex
import textwrap
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from ..engine.hints import KEYED, as_settings, with_hints
from ..engine.options import SETTINGS, Options
from ..engine.results import CheckResult, Result
from ..model.cause import Hint, as_flags
from ..model.value import WHOLE
from .causes import worded
from .printable import printable
from .severity import by_severity

Spelling = Callable[[Sequence[Hint]], list[str]]  # some settings, as lines to paste
WIDTH, MOST_NAMED = 100, 4
CONDITIONS = {
    **dict.fromkeys(("option", "powers"), "it is not meant for the values that it refuses"),
    "ignores": "it is not meant to heed what it swallows",
    "contract": "its callers pass only valid, plain arrays",
    "expect": "its conventions are meant",
    "allow": "you can say WHY the rest does no harm",
}
OF_ONE_RUN = ("verbose", "fail_fast", "only", "budget", "seed")


def advised(result: Result) -> list[Hint]:
    """All that the next command adds to this one."""
    return [*result.inferred.hints, *result.unused.hints, *result.advice.hints]


def next_step(result: Result, spelled: Spelling) -> list[str]:
    lines = []
    for words, hints in _steps(result):
        lines += textwrap.wrap(printable(words), WIDTH, subsequent_indent="  ")
        lines += [f"  {printable(line)}" for line in spelled(hints)] if hints else []
    return lines


def _steps(result: Result) -> Iterator[tuple[str, Sequence[Hint]]]:
    ranked, advice, hints = by_severity(result), result.advice, advised(result)
    for rival in (*result.inferred.rivals, *result.unused.rivals):
        yield f"Another reading fits too, and was not judged: {as_flags(rival) or 'as written'}", ()
    if result.unused.hints:
        yield "Next: it seems to be called in another way. If so, check it with:", hints
        return
    if ranked:
        severity, check = ranked[0]
        yield f"Next: {_fix(check, 'to match the reference, ' * severity.is_mild)}", ()
    if result.right_at:
        yield (
            f"It is right at some values alone. If it is meant for no others, say "
            f"{as_flags(result.right_at)}, which hides its wrong values at the rest.",
            (),
        )
    if advice.hints:
        *others, last = dict.fromkeys(CONDITIONS[hint.name] for hint in advice.hints)
        conditions = " and ".join(filter(None, [", ".join(others), last]))
        hides = f" That hides the wrong values of {_hidden(result)}." * bool(advice.hides)
        left = f" It would still fail {_some(advice.left)}." * bool(advice.left)
        yield f"Or, if {conditions}, check it as below.{hides}{left}", hints
    elif hints and result.inferred.matched:
        yield "To hold it to this reading, as the gate does:", hints
    elif hints:
        yield "Then check it with:" if ranked else "Next: if it is meant so, say that:", hints


def _hidden(result: Result) -> str:
    def named(check: CheckResult) -> str:
        assert check.failure
        got, right = check.failure.got.value.get(WHOLE), (check.failure.right or {}).get(WHOLE)
        if isinstance(got, float) and isinstance(right, float | Fraction):
            shown = ([f"{float(each):.{n}g}" for each in (got, right)] for n in range(4, 18))
            return next((f"{check.id} ({a} for {b})" for a, b in shown if a != b), check.id)
        return check.id

    hidden = [check for check in result.checks if check.id in result.advice.hides]
    return _some(list(map(named, sorted(hidden, key=lambda check: bool(check.same_as)))))


def _some(names: Sequence[str]) -> str:
    more = len(names) - MOST_NAMED
    return ", ".join(names[:MOST_NAMED]) + f" and {more} more" * (more > 0)


def _fix(check: CheckResult, purpose: str = "") -> str:
    assert check.failure
    cause = check.failure.cause
    why = f"Likely cause: {worded(cause, if_meant=False)}" if cause else f"Its law: {check.law}"
    return f"{purpose}fix {check.id}. {why}"


def command(words: Sequence[str], hints: Sequence[Hint]) -> list[str]:
    """`words` are the arguments that were typed."""
    added = (word for hint in hints if hint.value for word in hint.words)
    return ["metricgate", *_without(words, hints), *added]


def as_command(words: Sequence[str]) -> Spelling:
    def spelled(hints: Sequence[Hint]) -> list[str]:
        lines = [shlex.join(["metricgate", *_without(words, hints)])]
        for flag in (shlex.join(hint.words) for hint in hints if hint.value):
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
        named = [hint for hint in hints if flag == f"--{hint.name}" and hint.name != "ignores"]
        if named and not equals and isinstance(named[0].value, str):
            typed.append(value := left.pop(0))
        has_a_key = flag[2:] in (*KEYED, "option", "with")
        if not any(not has_a_key or _key(hint.value) == _key(value) for hint in named):
            kept += typed
    return kept


def _key(setting: object) -> str:
    return str(setting).partition("=")[0].strip()


def as_keywords(hints: Sequence[Hint]) -> list[str]:
    names = {"with": "with_", "as": "metric"}
    return [f"{names.get(name, name)}={value!r}," for name, value in as_settings(hints).items()]


def as_table(hints: Sequence[Hint]) -> list[str]:
    """For the kernel's table in pyproject.toml."""
    return list(_toml(as_settings(hints)))


def whole_table(result: Result, metric: str | None) -> list[str]:
    """That of a kernel with all the settings of the next command. `metric` is as it was typed."""
    options, usual = with_hints(result.options, advised(result)), Options()
    changed = (name for name in SETTINGS if getattr(options, name) != getattr(usual, name))
    settings = {
        name.rstrip("_"): getattr(options, name) for name in changed if name not in OF_ONE_RUN
    }
    if options.option:
        pairs = ((name, value) for name, values in options.option.items() for value in values)
        settings["option"] = [_pair(*pair) for pair in pairs]
    if options.with_:
        settings["with"] = [_pair(*pair) for pair in options.with_.items()]
    named = {"metric": metric or result.metric} if metric or not options.against else {}
    return ["[[tool.metricgate.kernel]]", *_toml({"target": result.target, **named, **settings})]


def _pair(name: str, value: Any) -> str:
    is_a_word = isinstance(value, str) and value.lstrip("@").isalpha() and not value.istitle()
    return f"{name}={value if is_a_word else repr(value)}"


def _toml(settings: dict[str, Any]) -> Iterator[str]:
    for name, value in settings.items():
        pairs = value.items() if isinstance(value, dict) else [("", value)]
        for key, each in pairs:
            text = json.dumps(each, ensure_ascii=False)
            yield f"""{name}{f'."{key}"' * bool(key)} = {text}"""
