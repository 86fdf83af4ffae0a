"""Give each check its outcome: find out what its plan needs, call the function, and judge."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from ..model.case import Case
from ..model.errors import NotApplicable
from ..model.observation import CUT_SHORT
from ..model.outcome import ALLOWED, FAIL, PASS, SKIPPED, Demand, Differs, Outcome
from ..oracles.oracle import SCIKIT_LEARN
from ..properties.check_ids import SEARCH
from ..properties.checks import Check, Item
from ..properties.further import Unclaimed
from ..properties.needs import (
    NUMBERS,
    FirstTry,
    Need,
    SourceNumbers,
    Status,
    UnreachedLines,
    all_pass,
)
from ..properties.scope import Needs
from .adapt.trial import Trial
from .against.checks import GATHERING
from .against.gathering import gathered
from .judges import OF_OTHERS, Finding, first_failure, outcome_of
from .judges.prefetch import Prefetcher
from .plan.conventions import YOUR_CONVENTIONS, is_left_to_a_convention, met_by
from .plan.expectations import in_words
from .plan.skips import why_skipped
from .process.runner import Runner
from .results import CheckResult, Failure

WAS_CUT_SHORT = "its calls were cut short, since earlier ones hung. Raise --timeout"


def comes_last(check: Check) -> bool:
    """It looks at the calls of the others."""
    return check.demand in OF_OTHERS or check in GATHERING or check.id == SEARCH


class Schedule:
    def __init__(self, trial: Trial, runner: Runner) -> None:
        self.checks: list[Check] = []  # those that were asked for
        self._trial, self._runner, self._suite = trial, runner, trial.suite
        self._plan, self._prefetcher = trial.suite.plan, Prefetcher(trial, runner)
        self._of_conventions = [c for c in trial.suite.checks if c.group == "degenerate"]
        self._users: dict[str, list[Item]] = defaultdict(list)
        self._items: dict[str, list[Item]] = {}
        self._outcomes: dict[str, CheckResult] = {}
        self._begun: set[Need] = set()  # until they are known, they are taken to be as assumed
        trial.follows_conventions = not self._of_conventions
        self._meet(self._needs_of_a_sample)

    def add(self, check_id: str, case: Case) -> None:
        """An input of the user's own."""
        self._users[check_id].append(case)
        self._items.pop(check_id, None)
        self._outcomes.pop(check_id, None)

    def try_kinds_of_input(self, checks: Iterable[Check]) -> None:
        """Finds out which of these checks the function has claimed, and judges none."""
        for check in checks:
            self._meet(lambda c=check: [n for n in self._needs(c) if isinstance(n, FirstTry)])  # type: ignore[misc]

    def read_numbers(self) -> None:
        self._meet(lambda: [NUMBERS])

    def look_ahead(self, checks: Iterable[Check]) -> None:
        """Lets the function begin on the inputs of these."""
        for check in checks:
            if not comes_last(check) and check.id not in self._outcomes:
                self._prefetcher.plan(check, self.items(check))

    def items(self, check: Check) -> list[Item]:
        """Its final inputs."""
        if check.id not in self._items:
            items = self._planned(check)
            if self._suite.options.expect:
                is_left = partial(is_left_to_a_convention, self._suite, check.demand)
                items = [item for item in items if not is_left(item)]
            self._items[check.id] = [*items, *self._gathered(check), *self._users[check.id]]
        return self._items[check.id]

    def outcome(self, check: Check) -> CheckResult:
        if check.id not in self._outcomes:
            began, need = time.perf_counter(), Status(check.id)
            self._begun.add(need)
            try:
                result = self._stated(self._result(check, self._finding(check)))
            finally:
                self._begun.discard(need)
            self._outcomes[check.id] = replace(result, seconds=time.perf_counter() - began)
            self._plan.learn(need, result.status)
            if check in self._of_conventions:
                known = [self._plan.known.get(Status(c.id), "") for c in self._of_conventions]
                self._trial.follows_conventions = all_pass(known)
        return self._outcomes[check.id]

    def first_difference(self, demand: Demand, items: Sequence[Item]) -> Differs | None:
        """For inputs that are in no check's plan."""
        return self._with_conventions(partial(first_failure, self._trial, demand, items)).differs

    def _planned(self, check: Check) -> list[Item]:
        self._meet(partial(self._needs, check))
        self._plan.fix(check)
        if isinstance(skip := self._plan.of(check).skip, Unclaimed):
            # The function may refuse all of these. If it gets one wrong, the check is about that.
            differs = self.first_difference(
                Demand.RIGHT_IF_ANSWERED, self._suite.fitted(skip.cases)
            )
            return [differs.case] if differs else []
        return self._suite.items(check)

    def _gathered(self, check: Check) -> list[Item]:
        """For a check whose inputs are found among those of the others."""
        if check is YOUR_CONVENTIONS:
            # A check that fails, or may, could fail on these for its own reason.
            others = (other for other in self.checks if other is not check)
            sound = [other for other in others if self.outcome(other).status in (PASS, SKIPPED)]
            return met_by(self._suite, sound)
        if check in GATHERING and not self._plan.of(check).skip:
            return gathered(self._trial, check, self._planned)
        return []

    def _needs(self, check: Check) -> Needs:
        return self._plan.of(check).needs

    def _needs_of_a_sample(self) -> Needs:
        self._plan.ordinary(1, needs := Needs())
        return needs

    def _meet(self, needs: Callable[[], Iterable[Need]]) -> None:
        """An answer may change the plan, and with it the needs, so they are asked for again."""
        while unmet := list(filter(self._is_open, needs())):
            for need in filter(self._is_open, unmet):
                self._plan.learn(need, self._answer(need))

    def _is_open(self, need: Need) -> bool:
        return need not in self._plan.known and need not in self._begun

    def _answer(self, need: Need) -> object:
        match need:
            case Status():
                return self.outcome(self._plan.checks[need.check]).status
            case FirstTry():
                return self._first_try(need)
            case SourceNumbers():
                return self._runner.numbers()
            case UnreachedLines():
                return bool(self._runner.unreached())

    def _first_try(self, need: FirstTry) -> Outcome:
        self._meet(lambda: self._plan.made(need.name, need.cases).needs)
        cases = self._suite.fitted(self._plan.made(need.name, need.cases).items)
        outcomes = (outcome_of(self._trial, Demand.RIGHT_VALUE, case) for case in cases)
        judged = (outcome for outcome in outcomes if not isinstance(outcome, NotApplicable))
        return next(judged, NotApplicable())

    def _finding(self, check: Check) -> Finding:
        items = self.items(check)
        if check.demand in OF_OTHERS:
            judge = partial(first_failure, self._trial, check.demand, items, past_refusals=True)
            return self._with_conventions(judge)
        return self._with_conventions(partial(self._prefetcher.first_failure, check, items))

    def _with_conventions(self, judge: Callable[[], Finding]) -> Finding:
        """Another convention is this check's finding only if the checks of conventions miss it."""
        finding = judge()
        if finding.differs or not finding.met_a_convention:
            return finding
        statuses, known = [Status(check.id) for check in self._of_conventions], self._plan.known
        self._meet(lambda: statuses)
        self._trial.follows_conventions = all_pass([known[s] for s in statuses if s in known])
        return judge() if self._trial.follows_conventions else finding

    def _result(self, check: Check, finding: Finding) -> CheckResult:
        result = partial(CheckResult, check.id, check.law)
        differs, doubt = finding.differs, finding.doubt
        if differs and differs.kind == CUT_SHORT:
            differs, doubt = differs.refusal, WAS_CUT_SHORT
        if doubt and not differs:
            return result(SKIPPED, reason=doubt, is_in_doubt=True)
        if not finding.examples:
            return result(SKIPPED, reason=why_skipped(self._trial, check, self.items(check)))
        if not differs:
            return result(PASS, finding.examples)
        reason = self._suite.options.allowance(check.id)
        return result(
            ALLOWED if reason else FAIL, finding.examples, reason, Failure(**vars(differs))
        )

    def _stated(self, result: CheckResult) -> CheckResult:
        """With its law as this run means it."""
        options, law = self._suite.options, result.law
        if not self._suite.oracle.has_a_definition:
            law = law.replace(SCIKIT_LEARN, "the reference")
        if expected := options.expect.get(result.id, ""):
            law = f"Your own convention ({in_words(expected)}) holds, in place of: {law}"
        return replace(result, law=law, expected=expected)
