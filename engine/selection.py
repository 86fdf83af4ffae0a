"""Which checks run, and which may fail."""

from collections.abc import Iterator, Mapping

from ..model.errors import CannotRun, refuse_unknown
from ..properties import metrics
from ..properties.checks import Check
from ..properties.groups import GROUPS
from .options import Options
from .results import ALLOWED, CheckResult
from .suite import Suite
from .user_data import YOUR_DATA


def selected(suite: Suite) -> list[Check]:
    only = suite.options.only
    for pattern in only:
        if not any(check.matches(pattern) for check in (*suite.checks, YOUR_DATA)):
            if pattern in GROUPS:
                raise CannotRun(f"{suite.metric.name} has no checks in the group {pattern}.")
            known = [check.id for check in suite.checks] if "." in pattern else GROUPS
            refuse_unknown([pattern], known, "group or check")
    return [check for check in suite.checks if not only or any(map(check.matches, only))]


def allowance(suite: Suite, check: Check) -> str:
    return next((why for pattern, why in suite.options.allow.items() if check.matches(pattern)), "")


def fits_some_kernel(options: Options, pattern: str) -> bool:
    checks = (check for name in options.shared.metrics for check in metrics.load(name).checks)
    return YOUR_DATA.matches(pattern) or any(check.matches(pattern) for check in checks)


def allowance_notes(suite: Suite, outcomes: Mapping[Check, CheckResult]) -> Iterator[str]:
    for pattern, reason in suite.options.allow.items():
        found = {outcome.status for check, outcome in outcomes.items() if check.matches(pattern)}
        is_known = any(check.matches(pattern) for check in [*suite.checks, *outcomes])
        if suite.options.shared.has("allow", pattern):  # another kernel may need it
            if not is_known and not fits_some_kernel(suite.options, pattern):
                yield f"The shared allowance for {pattern} matches no kernel's check ({reason})."
        elif not is_known:
            yield f"The allowance for {pattern} matches no check ({reason})."
        elif found and ALLOWED not in found:
            yield f"The allowance for {pattern} is no longer needed ({reason})."
