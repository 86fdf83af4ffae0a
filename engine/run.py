"""Run the checks of one metric on one function, and give the verdict."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from ..model.case import Case
from ..model.errors import CannotRun, NoAnswer
from ..model.observation import CUT_SHORT
from ..model.outcome import FAIL, OF_THE_VALUE, PASS, SKIPPED
from ..oracles.libraries import versions
from ..properties.check_ids import ONE_STATE
from ..properties.checks import Check
from ..properties.groups import GROUPS
from .adapt.column_names import renaming_notes
from .adapt.lacks import lacks_of, takes_of, unjudged_keywords, with_further_calls
from .answering.derived_metric import DerivedMetric
from .answering.oracle import Oracle
from .code.hiding import misses
from .diagnosis.advice import Adviser
from .diagnosis.explaining import called_otherwise, explained
from .diagnosis.grouping import grouped
from .events import CheckFailed, Listener, Progressed, unheard
from .inference.settling import as_meant, as_written, inferred
from .matching.invalid import invalid_input_notes
from .matching.settling import as_matched
from .options import Options
from .plan.example_reading import YOUR_EXAMPLES, Example, Examples, example_cases
from .plan.replay import to_replay
from .plan.selection import YOURS, allowance_notes, check_of_example, selected
from .plan.shared_options import unused_notes
from .plan.situations import with_a_situation
from .plan.suite import Suite
from .plan.user_data import YOUR_DATA, Data, data_cases
from .process.runner import Runner
from .reproducer.regression import Import
from .results import CheckResult, Failure, Result
from .schedule import Schedule, comes_last
from .storage.stored import SavedFailures


class Run:
    def __init__(
        self,
        runner: Runner,
        oracle: Oracle,
        options: Options,
        imported: Import,
        read_data: Callable[[Suite], Sequence[Data]] = lambda suite: (),
        saved: SavedFailures | None = None,
        examples: Examples | None = None,
        infers: bool = False,
        is_gated: bool = False,
    ) -> None:
        """With `infers`, a function that fails as it is called is judged as it seems meant.

        One that `is_gated` must have its conventions in writing.
        """
        self.runner, self.imported, self.saved = runner, imported, saved
        self._unused = unused_notes(oracle.metric, options)
        self._infers = infers
        if isinstance(oracle, DerivedMetric):
            settled = as_matched(runner, oracle, options, imported.name, is_gated)
        elif infers:
            settled = as_meant(runner, oracle, options, imported.name)
        else:
            settled = as_written(runner, oracle, options, imported.name)
        self.trial, self.prober, self._inferred = settled
        self._adviser = Adviser(self.trial, self.prober)
        self.suite, self._schedule = self.trial.suite, Schedule(self.trial, runner)
        self.checks, self.items = self._schedule.checks, self._schedule.items
        self.outcome = self._schedule.outcome
        self._first_wrong_value: Failure | None = None
        self._origins: dict[bytes, str] = {}  # of the user's own inputs
        with_inputs = self._add_own_inputs(read_data(self.suite), examples or Examples())
        own = [check for check in (*YOURS, *self.suite.checks) if check.id in with_inputs]
        asked = dict.fromkeys([*selected(self.suite), *own])
        self.checks += sorted(asked, key=lambda check: GROUPS.index(check.group))
        if self.trial.leaks:  # only a new process shows it as a test of the user's would
            check = self.suite.plan.checks[ONE_STATE]
            self.checks += [check] * (check not in self.checks)
            runner.restart()
            self.outcome(check)
        if not self.checks:
            if any(map(YOUR_DATA.matches, options.only)):
                raise CannotRun(f"{YOUR_DATA.id} needs --data FILE.")
            raise CannotRun(f"{YOUR_EXAMPLES.id} needs examples in pyproject.toml.")

    def is_the_users(self, case: Case) -> bool:
        return case.digest in self._origins or self.suite.metric.domain.is_inferred

    def result(self, listener: Listener = unheard, explain: bool = True) -> Result:
        started, trial, oracle = time.perf_counter(), self.trial, self.suite.oracle
        for check in (check for check in self.suite.checks if check.id in oracle.tested_by):
            self.suite.items(check)
        not_run = self._judge_in_turn(listener)
        inputs, samples = len(trial.observed), list(trial.samples.values())
        # What the checks that were left out would have reached is not known.
        unjudged = [] if not_run else unjudged_keywords(trial, self.prober)
        unreached = None if not_run else self.runner.unreached()
        calls_reference = self.runner.has_called(oracle.names)
        self._schedule.read_numbers()
        checks = list(map(self.with_saved_failures, self.checks))
        if all(check.status == SKIPPED for check in checks):
            raise CannotRun(f"No check could run: {checks[0].reason}.")
        self.demand_some_value()
        items = {check: self.items(check) for check in self.checks}
        lacks = lacks_of(trial, self.prober, items)
        if all(check.status != FAIL for check in checks):
            self._demand_a_sure_pass()
            lacks = with_further_calls(lacks, trial, self.prober, items)
        for done, check in enumerate(self.checks if explain else ()):
            if checks[done].failure:
                listener(Progressed("shrinking", done, len(checks), check.id))
                checks[done] = self.explained(check, checks[done])
        outcomes = dict(zip(self.checks, checks, strict=True))
        result = Result(
            target=self.imported.name,
            metric=self.suite.metric.name,
            arguments=self.suite.metric.names,
            options=self.suite.options,
            checks=checks,
            inputs=inputs,
            seconds=time.perf_counter() - started,
            notes=list(self._notes(outcomes, is_whole=not not_run)),
            samples=samples,
            unjudged=unjudged,
            unreached=unreached,
            versions=versions(),
            calls_reference=calls_reference,
            limits=[*oracle.limits(), *self._limits()],
            is_defined=bool(self.suite.metric.definition),
            inferred=self._inferred,
            lacks=lacks,
            takes=None if trial.adapter.methods else takes_of(trial, self.prober),
            not_run=not_run,
        )
        with suppress(NoAnswer):  # the verdict stands without advice
            result = self._advised(result, outcomes) if explain else result
        return replace(result, checks=grouped(result.checks))

    def _advised(self, result: Result, outcomes: dict[Check, CheckResult]) -> Result:
        failed = {check: outcome for check, outcome in outcomes.items() if outcome.status == FAIL}
        if not failed:
            return result
        of_values = [found.failure for check, found in failed.items() if check.group == "values"]
        is_wrong = bool(of_values) and not any(each and each.got.trouble for each in of_values)
        if is_wrong and not (self._infers or self._inferred.matched):
            found = inferred(self.runner, self.suite.oracle, self.suite.options, result.target)
            if found.hints:
                checks = [called_otherwise(check, found.hints) for check in result.checks]
                return replace(result, checks=checks, unused=found)
        advice = self._adviser.advice(failed)
        right_at = self._adviser.right_values() if is_wrong and not advice.hints else ()
        return replace(result, advice=advice, right_at=right_at)

    def judged(self, check: Check) -> CheckResult:
        """The outcome of a check that was asked for."""
        outcome = self.outcome(check)
        got = outcome.failure.got if outcome.status == FAIL and outcome.failure else None
        is_meant = got and misses(got, self.suite.options.without)
        if got and got.raised and got.raised_a(ModuleNotFoundError) and not is_meant:
            raise CannotRun(
                f"{self.imported.name} needs a module that is not installed, so there is no "
                f"verdict: {got.raised.message}"
            )
        return outcome

    def with_saved_failures(self, check: Check) -> CheckResult:
        """They come last, and can only turn a pass into a failure."""
        outcome, saved = self.outcome(check), self.saved and self.saved.cases.get(check.id)
        if outcome.status != PASS or not saved or self.suite.options.allowance(check.id):
            return outcome
        self._schedule.read_numbers()
        differs = self._schedule.first_difference(check.demand, to_replay(self.suite, check, saved))
        if not differs or differs.kind == CUT_SHORT:
            return outcome
        self._origins[differs.case.digest] = "the failures that an earlier run saved"
        return replace(outcome, status=FAIL, examples=1, failure=Failure(**vars(differs)))

    def explained(self, check: Check, outcome: CheckResult) -> CheckResult:
        """With the failure shrunk, set beside the right answer, and saved."""
        assert outcome.failure
        self._schedule.read_numbers()
        items, first = self.items(check), self._first_wrong_value
        failure = explained(self.trial, check, outcome.failure, items, self.imported, first)
        if not first and check.group == "values" and failure.kind in OF_THE_VALUE:
            self._first_wrong_value = failure
        cause = failure.cause
        if cause and cause.hints and not self._adviser.helps(cause.hints, check):
            failure = replace(failure, cause=cause._replace(hints=(), may_be_meant=False))
        if origin := self._origins.get(outcome.failure.case.digest):
            failure = replace(failure, note=f"From {origin}. {failure.note}".strip())
        # An example is tried every time anyway, and must not outlive its table.
        if self.saved and outcome.status == FAIL and not isinstance(failure.case, Example):
            self.saved.add([(check.id, failure.case)])
        return replace(outcome, failure=failure)

    def demand_some_value(self) -> None:
        """Conventions and refusals alone say nothing of a function's numbers."""
        checks = (check for check in self.checks if check is not YOUR_EXAMPLES)
        outcomes = [self.outcome(check) for check in checks if check.group == "values"]
        if outcomes and all(outcome.status == SKIPPED for outcome in outcomes):
            raise CannotRun(f"No value was judged, so there is no verdict: {outcomes[0].reason}.")

    def demand_an_end(self, check: Check) -> None:
        """An input that could not be judged is no pass."""
        outcome = self.outcome(check)
        if outcome.is_in_doubt and not self.suite.options.allowance(check.id):
            raise CannotRun(f"There is no verdict on {check.id}: {outcome.reason}.")

    def _demand_a_sure_pass(self) -> None:
        for check in self.checks:
            self.demand_an_end(check)
        for file, module, is_sure in self.runner.unimported():
            works = "works" if is_sure else "may work"
            raise CannotRun(
                f"{file} uses {module} and does not import it. That {works} here only because "
                "metricgate has loaded it, so there is no verdict. Add the import."
            )
        self.suite.oracle.refuse_a_shim(self.runner, self.imported.name)

    def _add_own_inputs(self, files: Sequence[Data], examples: Examples) -> set[str]:
        """Gives the ids of the checks that they fall under."""
        suite = self.suite
        if files or examples.tables or suite.options.expect:
            self._schedule.try_kinds_of_input(with_a_situation(suite))
        own = [each for data in files for each in data_cases(self.trial, data)]
        own += [(check_of_example(suite, e), name, e) for name, e in example_cases(suite, examples)]
        for check_id, origin, case in own:
            self._schedule.add(check_id, case)
            self._origins.setdefault(case.digest, origin)
        return {*(check_id for check_id, _, _ in own), *[YOUR_EXAMPLES.id] * bool(examples.tables)}

    def _judge_in_turn(self, listener: Listener) -> int:
        """Drops the checks that `fail_fast` leaves out, and says how many they are."""
        in_turn = sorted(self.checks, key=comes_last)  # so that a large input is made only once
        for done, check in enumerate(in_turn):
            listener(Progressed("checks", done, len(in_turn), check.id))
            self._schedule.look_ahead(in_turn[done : done + 2])
            if (outcome := self.judged(check)).status == FAIL:
                listener(CheckFailed(self.imported.name, outcome, self.suite.metric.names))
                if self.suite.options.fail_fast:
                    self.checks[:] = [each for each in self.checks if each in in_turn[: done + 1]]
                    break
        return len(in_turn) - len(self.checks)

    def _limits(self) -> Iterator[str]:
        if (pace := self.suite.pace) and (limit := pace.limit()):
            yield f"{self.imported.name} {pace.excuse}, so it was given {limit}"

    def _notes(self, outcomes: dict[Check, CheckResult], is_whole: bool) -> Iterator[str]:
        if self.saved and self.saved.problem:
            yield self.saved.problem
        for check in (c for c, found in outcomes.items() if found.status != self.outcome(c).status):
            yield f"{check.id} fails only on an input that an earlier run saved in .metricgate/."
        yield from (*self._unused, *self.suite.metric.notes, *self.suite.oracle.notes())
        yield from allowance_notes(self.suite, outcomes) if is_whole else ()
        is_asked = is_whole and self.suite.setting.is_drop_in and not self.suite.options.only
        yield from invalid_input_notes(self.trial) if is_asked and self._inferred.matched else ()
        yield from renaming_notes(self.prober, self.trial.adapter)
