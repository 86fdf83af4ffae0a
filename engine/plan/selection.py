"""Which checks run, and which may fail."""

from collections.abc import Iterator, Mapping

from ...model.errors import CannotRun, refuse_unknown
from ...model.outcome import ALLOWED, Demand
from ...properties import metrics
from ...properties.checks import Check
from ...properties.groups import GROUPS
from ...properties.laws import programs
from ..against.checks import GATHERING, NO_NUMBER
from ..options import Options
from ..results import CheckResult
from .conventions import YOUR_CONVENTIONS, expects_any
from .example_reading import YOUR_EXAMPLES, Example
from .situations import falls_under
from .suite import Suite
from .user_data import YOUR_DATA

YOURS = (YOUR_DATA, YOUR_EXAMPLES)  # they run whenever they have inputs


def selected(suite: Suite) -> list[Check]:
    only, checks = suite.options.only, list(suite.checks)
    if expects_any(suite, Demand.SAME_CONVENTION):
        checks.append(YOUR_CONVENTIONS)
    checks += GATHERING if demands_refusals(suite) else [NO_NUMBER] * bool(suite.options.against)
    for pattern in only:
        if not any(check.matches(pattern) for check in (*checks, *YOURS)):
            if any(check.matches(pattern) for check in programs.every_check):
                raise CannotRun(f"{pattern} is for a class with `update` and `compute`.")
            if pattern in GROUPS:
                raise CannotRun(f"{suite.metric.name} has no checks in the group {pattern}.")
            known = [check.id for check in suite.checks] if "." in pattern else GROUPS
            refuse_unknown([pattern], known, "group or check")
    return [check for check in checks if not only or any(map(check.matches, only))]


def demands_refusals(suite: Suite) -> bool:
    """Rows that are made from a table may break a rule that only the old function knows."""
    return bool(suite.options.against) and not suite.metric.domain.is_inferred


def check_of_example(suite: Suite, example: Example) -> str:
    """One that falls under a check which may fail is judged there, so one allowance covers both."""
    owners = falls_under(suite, example) if suite.options.allow and not example.expected else []
    return next(filter(suite.options.allowance, owners), YOUR_EXAMPLES.id)


def fits_some_kernel(options: Options, pattern: str) -> bool:
    checks = (check for name in options.shared.metrics for check in metrics.load(name).checks)
    return any(
        check.matches(pattern) for check in (*YOURS, *GATHERING, *programs.every_check, *checks)
    )


def allowance_notes(suite: Suite, outcomes: Mapping[Check, CheckResult]) -> Iterator[str]:
    for pattern, reason in suite.options.allow.items():
        found = {outcome.status for check, outcome in outcomes.items() if check.matches(pattern)}
        yours = outcomes or YOURS  # before a run, they may yet have inputs
        is_known = any(
            check.matches(pattern)
            for check in [*suite.checks, *yours, *GATHERING * bool(suite.options.against)]
        )
        if suite.options.shared.has("allow", pattern):  # another kernel may need it
            if not is_known and not fits_some_kernel(suite.options, pattern):
                yield f"The shared allowance for {pattern} matches no kernel's check ({reason})."
        elif not is_known:
            yield f"The allowance for {pattern} matches no check ({reason})."
        elif found and ALLOWED not in found:
            yield f"The allowance for {pattern} is no longer needed ({reason})."
