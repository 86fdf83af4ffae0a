"""Run the checks of one metric on one function."""

import copy
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

from ..model.case import Case
from ..model.errors import CannotRun, NoAnswer
from ..model.observation import CUT_SHORT
from ..model.outcome import Demand, Outcome
from ..oracles.libraries import versions
from ..oracles.oracle import SCIKIT_LEARN
from ..properties.checks import Check, Item
from ..properties.groups import GROUPS
from .adapt.column_names import renaming_notes
from .adapt.lacks import lacking_keywords, lacks_of, refused_by, takes_of, with_further_calls
from .adapt.signature import Interview
from .adapt.trial import Send, Trial
from .against.checks import GATHERING, OF_VALUES
from .against.gathering import gathered
from .against.laws import NO_STATE, ROW_ORDER
from .against.old_function import OldFunction
from .answering.answers import Answers
from .code.hiding import misses
from .diagnosis.explaining import explained
from .diagnosis.grouping import ONE_STATE, grouped
from .diagnosis.hints import hints_for
from .events import CheckFailed, Listener, Progressed, unheard
from .judges import OF_OTHERS, first_failure, outcome_of
from .judges.prefetch import Prefetcher
from .options import Options
from .plan.conventions import YOUR_CONVENTIONS, is_left_to_a_convention, met_by
from .plan.example_reading import YOUR_EXAMPLES, Example, Examples, example_cases
from .plan.expectations import in_words
from .plan.replay import still_failing
from .plan.selection import YOURS, allowance, allowance_notes, check_of_example, selected
from .plan.shared_options import for_metric, unused_notes, with_sound_expectations
from .plan.suite import Profile, Suite
from .plan.user_data import YOUR_DATA, Data, data_cases
from .process.caller import Caller
from .reproducer.regression import Import
from .results import ALLOWED, FAIL, PASS, SKIPPED, CheckResult, Failure, Result
from .storage.stored import SavedFailures
from .streams.probing import probed

NOTHING_TO_JUDGE = "its law applied to no input"
WAS_CUT_SHORT = "its calls were cut short, since earlier ones hung. Raise --timeout"


def _comes_last(check: Check) -> bool:
    return check.demand in OF_OTHERS or check in GATHERING


class Run:
    def __init__(
        self,
        caller: Caller,
        answers: Answers,
        options: Options,
        subject: Import,
        read_data: Callable[[Suite], Sequence[Data]] = lambda suite: (),
        saved: SavedFailures | None = None,
        examples: Examples | None = None,
    ) -> None:
        self.caller, self.subject, self.saved = caller, subject, saved
        self._unused = unused_notes(answers.metric, options)
        options = for_metric(answers, options)
        self.interview = Interview(caller, Suite(answers, options))
        adapter = self.interview.adapter()
        self.interview.refuse_other_kind(adapter)
        leaks = False
        if adapter.methods:
            adapter, leaks = probed(self.interview, adapter)
        options = with_sound_expectations(answers, options, adapter.takes & answers.takes)
        adapter = replace(adapter, options=options)
        numbers = cache(caller.numbers)
        asked = self._status, self._outcome_on, self.interview.declined(adapter), adapter.methods
        profile = Profile(adapter.takes & answers.takes, adapter.required, numbers, *asked)
        self.suite = Suite(answers, options, profile)
        self.trial = Trial(self.suite, adapter, caller)
        self._prefetcher: Prefetcher | None = Prefetcher(self.trial, caller)
        self._outcomes: dict[str, CheckResult | None] = {}
        self._origins: dict[bytes, str] = {}
        self._doubts: dict[str, str] = {}  # for a check, why some input could not be judged
        if isinstance(answers, OldFunction):
            answers.compare_parameters(self.interview, lacking_keywords(self.trial, self.interview))
        self._data: dict[str, list[Item]] = defaultdict(list)
        for data in read_data(self.suite):
            for check_id, origin, case in data_cases(self.trial, data):
                self._data[check_id].append(case)
                self._origins.setdefault(case.digest, origin)
        for origin, example in example_cases(self.suite, examples or Examples()):
            self._data.setdefault(YOUR_EXAMPLES.id, [])
            self._data[check_of_example(self.suite, example)].append(example)
            self._origins.setdefault(example.digest, origin)
        with_data = [check for check in (*YOURS, *self.suite.checks) if check.id in self._data]
        self.checks = list(dict.fromkeys([*selected(self.suite), *with_data]))
        self.checks.sort(key=lambda check: GROUPS.index(check.group))
        if leaks:  # only a new process shows it as a test of the user's would
            self._judge_in_a_new_process(next(c for c in self.suite.checks if c.id == ONE_STATE))
        if not self.checks:
            if any(map(YOUR_DATA.matches, options.only)):
                raise CannotRun(f"{YOUR_DATA.id} needs --data FILE.")
            raise CannotRun(f"{YOUR_EXAMPLES.id} needs examples in pyproject.toml.")

    def _judge_in_a_new_process(self, check: Check) -> None:
        self.trial.leaks = True
        self.checks += [check] * (check not in self.checks)
        self.caller.restart()
        self.outcome(check)

    def of(self, send: Send) -> "Run":
        """The same checks and inputs, on a variant of the same function."""
        other = copy.copy(self)
        other.saved, other._prefetcher, other._outcomes, other._doubts = None, None, {}, {}
        other.trial = Trial(self.suite, self.trial.adapter, send)
        other.trial.abandoned = set(self.trial.abandoned)
        # The original can no longer be called, so only what is already known of it counts.
        is_known = all(c.id in self._outcomes for c in self.suite.checks if c.group == "degenerate")
        other.trial.follows_conventions = lambda: is_known and self.suite.passes("degenerate")
        return other

    def items(self, check: Check) -> list[Item]:
        if check is YOUR_CONVENTIONS and check.id not in self._data:
            # A check that fails, or may, could fail on these for its own reason.
            others = (other for other in self.checks if other is not check)
            sound = [other for other in others if self.outcome(other).status in (PASS, SKIPPED)]
            self._data[check.id] = met_by(self.suite, sound)
        if check in GATHERING and check.id not in self._data and not self._is_not_asked(check):
            self._data[check.id] = gathered(self.trial, check)
        return [*self._own(check, self.suite.items(check)), *self._data.get(check.id, [])]

    def is_the_users(self, case: Case) -> bool:
        return case.digest in self._origins

    def _is_not_asked(self, check: Check) -> bool:
        self.suite.made(check)
        return check.id in self.suite.left_out

    def _own(self, check: Check, items: Sequence[Item]) -> list[Item]:
        """Without those that the check of the user's conventions judges in its place."""
        if not self.suite.options.expect:
            return list(items)
        return [i for i in items if not is_left_to_a_convention(self.suite, check.demand, i)]

    def result(self, listener: Listener = unheard, explain: bool = True) -> Result:
        started, answers = time.perf_counter(), self.suite.answers
        # These say whether a reference of the user's can be trusted, so they are always tried.
        for check in self.suite.checks if isinstance(answers, OldFunction) else ():
            if check.id in (ROW_ORDER, NO_STATE):
                self.suite.items(check)
        not_run = self._judge_in_turn(listener)
        inputs, samples = len(self.trial.observed), list(self.trial.samples.values())
        # What the checks that were left out would have reached is not known.
        unjudged, unreached = ([], None) if not_run else (self._unjudged(), self.caller.unreached())
        calls_reference = self.caller.has_called(answers.names)
        checks = list(map(self.with_saved_failures, self.checks))
        if all(check.status == SKIPPED for check in checks):
            raise CannotRun(f"No check could run: {checks[0].reason}.")
        self.demand_some_value()
        items = {check: self.items(check) for check in self.checks}
        lacks = lacks_of(self.trial, self.interview, items)
        if all(check.status != FAIL for check in checks):
            for check in self.checks:
                self.demand_an_end(check)
            if unimported := self.caller.unimported():
                raise CannotRun(
                    f"{unimported[0]}. That works here only because metricgate has loaded it, so "
                    "there is no verdict. Add the import."
                )
            if isinstance(answers, OldFunction):
                answers.refuse_a_shim(self.caller, self.subject.name)
            lacks = with_further_calls(lacks, self.trial, self.interview, items)
        for done, check in enumerate(self.checks if explain else ()):
            if checks[done].failure:
                listener(Progressed("shrinking", done, len(checks), check.id))
                checks[done] = self.explained(check, checks[done])
        outcomes = zip(self.checks, checks, strict=True)
        failed = [(c, found, self.items(c)) for c, found in outcomes if found.status == FAIL]
        hints = []
        with suppress(NoAnswer):  # the verdict stands without them
            hints = hints_for(self.trial, failed, [*self.interview.parameters]) if explain else []
        notes = [self.saved.problem] if self.saved and self.saved.problem else []
        notes += [
            f"{outcome.id} fails only on an input that an earlier run saved in .metricgate/."
            for check, outcome in zip(self.checks, checks, strict=True)
            if outcome.status != self.outcome(check).status
        ]
        notes += [*self._unused, *(answers.notes() if isinstance(answers, OldFunction) else ())]
        if not not_run:
            notes += allowance_notes(self.suite, dict(zip(self.checks, checks, strict=True)))
        return Result(
            self.subject.name,
            self.suite.metric.name,
            self.suite.names,
            self.suite.options,
            grouped(checks),
            inputs,
            time.perf_counter() - started,
            [*notes, *renaming_notes(self.interview, self.trial.adapter)],
            samples,
            unjudged,
            unreached,
            versions(),
            calls_reference,
            answers.limits() if isinstance(answers, OldFunction) else [],
            hints,
            lacks,
            None if self.trial.adapter.methods else takes_of(self.trial, self.interview),
            not_run,
        )

    def _judge_in_turn(self, listener: Listener) -> int:
        """Drops the checks that `fail_fast` leaves out, and says how many they are."""
        # Those that look at the others' calls go last, so that a large input is made only once.
        in_turn = sorted(self.checks, key=_comes_last)
        for done, check in enumerate(in_turn):
            listener(Progressed("checks", done, len(in_turn), check.id))
            self._plan(in_turn[done : done + 2])
            if (outcome := self.judged(check)).status == FAIL:
                listener(CheckFailed(self.subject.name, outcome, self.suite.names))
                if self.suite.options.fail_fast:
                    self.checks = [each for each in self.checks if each in in_turn[: done + 1]]
                    break
        return len(in_turn) - len(self.checks)

    def judged(self, check: Check) -> CheckResult:
        """The outcome of a check that was asked for."""
        outcome = self.outcome(check)
        got = outcome.failure.got if outcome.status == FAIL and outcome.failure else None
        is_meant = got and misses(got, self.suite.options.without)
        if got and got.raised and got.raised_a(ModuleNotFoundError) and not is_meant:
            raise CannotRun(
                f"{self.subject.name} needs a module that is not installed, so there is no "
                f"verdict: {got.raised.message}"
            )
        return outcome

    def with_saved_failures(self, check: Check) -> CheckResult:
        """They come last, and can only turn a pass into a failure."""
        outcome, saved = self.outcome(check), self.saved and self.saved.cases.get(check.id)
        if outcome.status != PASS or not saved or allowance(self.suite, check):
            return outcome
        if not (differs := still_failing(self.trial, check, saved)) or differs.kind == CUT_SHORT:
            return outcome
        self._origins[differs.case.digest] = "the failures that an earlier run saved"
        return replace(outcome, status=FAIL, examples=1, failure=Failure(**vars(differs)))

    def demand_some_value(self) -> None:
        """Conventions and refusals alone say nothing of a function's numbers."""
        checks = (check for check in self.checks if check is not YOUR_EXAMPLES)
        outcomes = [self.outcome(check) for check in checks if check.group == "values"]
        if outcomes and all(outcome.status == SKIPPED for outcome in outcomes):
            raise CannotRun(f"No value was judged, so there is no verdict: {outcomes[0].reason}.")

    def demand_an_end(self, check: Check) -> None:
        """An input that could not be judged is no pass."""
        if (doubt := self._doubts.get(check.id)) and not allowance(self.suite, check):
            raise CannotRun(f"There is no verdict on {check.id}: {doubt}.")

    def outcome(self, check: Check) -> CheckResult:
        if not (outcome := self._outcomes.get(check.id)):
            self._outcomes[check.id], began = None, time.perf_counter()
            try:
                found = self._stated(self._found(check))
            except BaseException:
                del self._outcomes[check.id]
                raise
            outcome = self._outcomes[check.id] = replace(found, seconds=time.perf_counter() - began)
        return outcome

    def explained(self, check: Check, outcome: CheckResult) -> CheckResult:
        """With the failure shrunk, set beside the right answer, and saved."""
        assert outcome.failure
        origin = self._origins.get(outcome.failure.case.digest)
        failure = outcome.failure
        with suppress(NoAnswer):  # on one of its variants. The failure itself stands
            failure = explained(self.trial, check, failure, self.items(check), self.subject)
        if origin:
            failure = replace(failure, note=f"From {origin}. {failure.note}".strip())
        # An example is tried every time anyway, and must not outlive its table.
        if self.saved and outcome.status == FAIL and not isinstance(failure.case, Example):
            self.saved.add([(check.id, failure.case)])
        return replace(outcome, failure=failure)

    def _status(self, check: Check) -> str | None:
        is_being_found = check.id in self._outcomes and not self._outcomes[check.id]
        return None if is_being_found else self.outcome(check).status

    def _outcome_on(self, case: Case, demand: Demand) -> Outcome:
        return outcome_of(self.trial, demand, case)

    def _stated(self, outcome: CheckResult) -> CheckResult:
        if self.suite.options.against:
            outcome = replace(outcome, law=outcome.law.replace(SCIKIT_LEARN, "the reference"))
        if not (expected := self.suite.options.expect.get(outcome.id)):
            return outcome
        law = f"Your own convention ({in_words(expected)}) holds, in place of: {outcome.law}"
        return replace(outcome, law=law, expected=expected)

    def _plan(self, checks: Sequence[Check]) -> None:
        for check in checks:
            if self._prefetcher and not _comes_last(check) and check.id not in self._outcomes:
                self._prefetcher.plan(check, self.items(check))

    def _found(self, check: Check) -> CheckResult:
        items = self.items(check)
        if self._prefetcher and check.demand not in OF_OTHERS:
            examples, differs, doubt = self._prefetcher.first_failure(check, items)
        else:
            finding = first_failure(self.trial, check.demand, items, past_refusals=True)
            examples, differs, doubt = finding
        if differs and differs.kind == CUT_SHORT:
            differs, doubt = differs.refusal, WAS_CUT_SHORT
        if doubt and not differs:
            self._doubts[check.id] = doubt
            return CheckResult(check.id, check.law, SKIPPED, reason=doubt)
        if not examples:
            return CheckResult(check.id, check.law, SKIPPED, reason=self._why_skipped(check))
        if not differs:
            return CheckResult(check.id, check.law, PASS, examples)
        reason = allowance(self.suite, check)
        status = ALLOWED if reason else FAIL
        return CheckResult(check.id, check.law, status, examples, reason, Failure(**vars(differs)))

    def _why_skipped(self, check: Check) -> str:
        if check is YOUR_EXAMPLES and not self.items(check):
            return "each example falls under a check that has an allowance"
        if len(self.items(check)) < len(self.suite.items(check)):
            return "your own convention takes its place"
        if refused_by(self.trial, check):
            return "the function refuses its inputs"
        unfit = None if self.items(check) else self.suite.left_out.get(check.id)
        if unfit or not (label := self.suite.options.against):
            return unfit or NOTHING_TO_JUDGE
        if check in GATHERING:
            return "no input is of this kind"
        if check.demand in (Demand.REFUSED, Demand.SAME_CONVENTION, *OF_VALUES) and self.items(
            check
        ):
            does = "refuses" if check.demand is Demand.REFUSED else "answers"
            return f"{label} {does} none of its inputs"
        return NOTHING_TO_JUDGE

    def _unjudged(self) -> list[str]:
        """The keywords that the function accepts, and whose effect no check has seen."""
        adapter, metric = self.trial.adapter, self.suite.metric
        inert = {option.name for option in metric.options if option.not_judged}
        untried = adapter.takes - (self.trial.keywords - inert) - self.trial.wide_keywords
        takes = takes_of(self.trial, self.interview)
        known = {*metric.keywords, *adapter.options.with_}
        unknown = self.suite.answers.parameters().keys() - known
        foreign = {*self.interview.foreign_keywords(adapter), *filter(takes.has, unknown)}
        return sorted({*untried, *foreign.difference(takes.refused)})
