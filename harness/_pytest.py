"""One pytest test for each check."""

import atexit
import warnings
from contextlib import ExitStack
from functools import cached_property, partial
from typing import Any

import pytest

from ._api import Function, GivenCandidate
from ._judging import suite_to_list
from ._reports import check_text
from .engine.plan.selection import selected
from .engine.plan.shared_options import for_metric, unused_notes, with_sound_expectations
from .engine.plan.suite import Suite
from .engine.run import Run
from .engine.streams.protocol import methods_of
from .model.outcome import SKIPPED
from .properties.checks import Check
from .properties.definition import Definition


def parametrize_with_checks(
    function: Function,
    metric: str | Definition | None = None,
    *,
    isolate: bool = True,
    **options: Any,
) -> pytest.MarkDecorator:
    """Decorates a test that takes `check` and calls it. Allowances are strict expected failures.

    @parametrize_with_checks(my_average_precision, "average_precision_score")
    def test_parity(check):
        check()
    """
    candidate = GivenCandidate(function, metric, options)
    suite = suite_to_list(candidate.metric, candidate.options, bool(methods_of(function)))
    if not (
        suite.options.against or suite.metric.definition
    ):  # a mistake in an expectation shows at collection
        with_sound_expectations(suite.oracle, for_metric(suite.oracle, suite.options), frozenset())
    for note in unused_notes(suite.metric, suite.options):
        warnings.warn(note, stacklevel=2)
    for pattern in suite.options.allow:
        if not any(check.matches(pattern) for check in [*suite.checks, *selected(suite)]):
            warnings.warn(f"The allowance for {pattern} matches no check.", stacklevel=2)
    shared = _SharedRun(candidate, isolate)
    tests = [
        pytest.param(partial(shared.assert_passes, check), id=check.id, marks=_marks(suite, check))
        for check in selected(suite)
    ]
    return pytest.mark.parametrize("check", tests)


def _marks(suite: Suite, check: Check) -> list[pytest.MarkDecorator]:
    if not (reason := suite.options.allowance(check.id)):
        return []
    # An allowance for a whole group does not claim that each of its checks fails.
    strict = check.id in suite.options.allow
    return [pytest.mark.xfail(reason=reason, strict=strict, raises=pytest.fail.Exception)]


class _SharedRun:
    """Started by the first test that runs, and not at collection."""

    def __init__(self, candidate: GivenCandidate, isolate: bool) -> None:
        self._start = partial(candidate.running, isolate)

    @cached_property
    def run(self) -> Run:
        stack = ExitStack()
        atexit.register(stack.close)
        return stack.enter_context(self._start())

    def assert_passes(self, check: Check) -> None:
        assert_passes(self.run, check)


def assert_passes(run: Run, check: Check) -> None:
    run.judged(check)
    outcome = run.with_saved_failures(check)
    if outcome.status == SKIPPED:
        run.demand_an_end(check)
        if check.group == "values":
            run.demand_some_value()
        pytest.skip(outcome.reason)
    if outcome.failure:
        pytest.fail(shown(run, check), pytrace=False)


def shown(run: Run, check: Check) -> str:
    """A check's failure, with the test to paste."""
    outcome = run.explained(check, run.with_saved_failures(check))
    assert outcome.failure
    return f"{check_text.failure(outcome, run.suite.metric.names)}\n\n{outcome.failure.test}"
