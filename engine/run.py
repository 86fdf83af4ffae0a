"""Run the checks of one metric on one candidate."""

import copy
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any

from ..model.errors import CannotRun
from ..properties.checks import Check, Judge, Pair
from .adapter import Caller, Candidate, Convention, convention_for
from .causes import likely_cause
from .grouping import grouped
from .judges import exactly_right
from .options import GROUPS, refuse_unknown
from .pasted.regression import Import, regression_test
from .process.caller import InProcess
from .results import ALLOWED, FAIL, PASS, SKIPPED, CheckResult, Failure, Result
from .shrink import shrunk
from .stored import SavedFailures
from .suite import Item, Suite
from .trial import Trial
from .user_data import YOUR_DATA, Data, data_cases

Progress = Callable[[str, int, int], None]  # what is being done, how many are done, of how many
NOTHING_TO_JUDGE = "its law applied to no input"
EXACT_ENOUGH = 200  # a larger input is not worth exact arithmetic just to show the value


def unseen(task: str, done: int, total: int) -> None:
    """Progress that nobody watches."""


class Run:
    def __init__(
        self,
        caller: Caller,
        convention: Convention,
        subject: Import,
        data: Sequence[Data] = (),
        saved: SavedFailures | None = None,
    ) -> None:
        self.suite, self.subject, self.saved = convention.suite, subject, saved
        self.candidate = Candidate(caller, convention)
        self.trial = Trial(self.suite, self.candidate)
        self._origins: dict[bytes, str] = {}
        self._data: dict[str, list[Item]] = defaultdict(list)
        for check_id, origin, case in (
            row for each in data for row in data_cases(self.trial, each)
        ):
            self._data[check_id].append(case)
            self._origins.setdefault(case.digest, origin)
        with_data = [check for check in (YOUR_DATA, *self.suite.checks) if check.id in self._data]
        self.checks = list(dict.fromkeys([*selected(self.suite), *with_data]))
        self.checks.sort(key=lambda check: GROUPS.index(check.group))

    def of(self, caller: Caller) -> "Run":
        """The same checks and inputs, on a variant of the same function."""
        other = copy.copy(self)
        other.saved, other.candidate = None, Candidate(caller, self.candidate.convention)
        other.trial = Trial(self.suite, other.candidate)
        other.trial.abandoned = set(self.trial.abandoned)
        return other

    def items(self, check: Check) -> list[Item]:
        return [*self.suite.cases(check), *self._data.get(check.id, [])]

    def result(self, progress: Progress = unseen, explain: bool = True) -> Result:
        started, checks = time.perf_counter(), []
        for done, check in enumerate(self.checks):
            progress(check.id, done, len(self.checks))
            checks.append(self.outcome(check))
        if all(check.status == SKIPPED for check in checks):
            raise CannotRun(f"No check could run: {checks[0].reason}.")
        inputs, samples = len(self.trial.observed), list(self.trial.samples.values())
        for done, check in enumerate(self.checks if explain else ()):
            if checks[done].failure:
                progress(f"shrinking {check.id}", done, len(checks))
                checks[done] = self.explained(check, checks[done])
        return Result(
            self.subject.name,
            self.suite.metric.name,
            self.suite.metric.arguments,
            self.suite.options,
            grouped(checks),
            inputs,
            time.perf_counter() - started,
            self._notes(checks),
            samples,
        )

    def outcome(self, check: Check) -> CheckResult:
        earlier = self.saved.cases.get(check.id, []) if self.saved else []
        _, failure = self.trial.first_failure(
            self._case_judge(check), self.suite.fitted(earlier, "")
        )
        examples = 1
        if not failure:
            examples, failure = self.trial.first_failure(check.judge, self.items(check))
        if not examples:
            unfit = None if self.items(check) else self.suite.left_out.get(check.id)
            reason = unfit or NOTHING_TO_JUDGE
            return CheckResult(check.id, check.law, SKIPPED, reason=reason)
        if not failure:
            return CheckResult(check.id, check.law, PASS, examples)
        reason = allowance(self.suite, check)
        return CheckResult(
            check.id, check.law, ALLOWED if reason else FAIL, examples, reason, failure
        )

    def explained(self, check: Check, outcome: CheckResult) -> CheckResult:
        """With the failure shrunk, set beside the right answer, and saved."""
        assert outcome.failure
        origin = self._origins.get(outcome.failure.case.digest)
        failure = shrunk(self.trial, self._case_judge(check), outcome.failure)
        failure = self._with_answers(failure)
        failure = replace(
            failure,
            note=f"From {origin}. {failure.note}".strip() if origin else failure.note,
            cause=likely_cause(self.trial, self.candidate, failure, self.items(check)),
            test=regression_test(check.id, failure, self.candidate.convention, self.subject),
        )
        if self.saved and outcome.status == FAIL:
            self.saved.add([(check.id, failure.case)])
        return replace(outcome, failure=failure)

    def _with_answers(self, failure: Failure) -> Failure:
        answers, case = self.suite.answers, failure.case
        reference = answers.reference(case)
        is_valid = not (case.says or reference.raised or reference.trouble)
        has_value = failure.bound is not None or (is_valid and case.size <= EXACT_ENOUGH)
        return replace(
            failure,
            reference=reference._replace(value=self.trial.view(reference.value)),
            exact=answers.exact(case) if has_value else None,
            probe=answers.probe(case),
        )

    def _case_judge(self, check: Check) -> Judge:
        """A law about two inputs blames one of them, which can then be judged alone."""
        about_pairs = any(isinstance(item, Pair) for item in self.suite.cases(check))
        return exactly_right if about_pairs else check.judge

    def _notes(self, outcomes: Sequence[CheckResult]) -> list[str]:
        notes = [self.saved.problem] if self.saved and self.saved.problem else []
        statuses = {
            check: outcome.status for check, outcome in zip(self.checks, outcomes, strict=True)
        }
        for pattern, reason in self.suite.options.allow.items():
            found = {status for check, status in statuses.items() if check.matches(pattern)}
            if not any(check.matches(pattern) for check in [*self.suite.checks, *self.checks]):
                notes.append(f"The allowance for {pattern} matches no check ({reason}).")
            elif found and ALLOWED not in found:
                notes.append(f"The allowance for {pattern} is no longer needed ({reason}).")
        return notes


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


def run_in_process(function: Callable[..., Any], suite: Suite, explain: bool = True) -> Result:
    """Without isolation. One suite may serve many functions that take the same keywords."""
    with closing(InProcess(function, watch=False)) as caller:
        convention = convention_for(caller.signature, caller, suite.copy())
        return Run(caller, convention, Import.of_function(function)).result(explain=explain)
