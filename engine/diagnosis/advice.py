"""The settings to advise for a function that fails. Each is tried before it is advised."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...model.case import Case
from ...model.cause import Hint, option_hint
from ...model.errors import CannotRun, NotApplicable
from ...model.outcome import FAIL, OF_THE_VALUE, REFUSES_VALID, Agrees, Demand, Differs
from ...model.value import WHOLE, is_finite
from ...properties import metrics
from ...properties.check_ids import NOT_ASKED, OF_A_DEFAULT
from ...properties.checks import Check, cases_of
from ...properties.option import Option, same_value
from ...properties.powers import spanning
from ..adapt.keywords import swallowed
from ..adapt.signature import Prober
from ..adapt.trial import Trial, Trouble
from ..answering.known_metric import KnownMetric
from ..hints import with_hints
from ..inference.settling import is_right_on_a_panel
from ..judges import outcome_of
from ..options import DROP_IN, KERNEL, RANGED
from ..plan import contracts
from ..plan.conventions import refuse_unsound
from ..plan.selection import selected
from ..plan.situations import has_no_value
from ..results import Advice, CheckResult
from ..schedule import Schedule, comes_last
from ..setup import set_up

PANEL, MOST_ALLOWED = 20, 4
FEW_CALLS, FEW_CELLS = 3, 300
Failed = Mapping[Check, CheckResult]


class Adviser:
    def __init__(self, trial: Trial, prober: Prober) -> None:
        self._trial, self._prober, self._suite = trial, prober, trial.suite
        self._helps: dict[tuple[Hint, ...], Schedule | None] = {}

    def helps(self, hints: tuple[Hint, ...], check: Check) -> bool:
        """With these the function is right on a panel, and this check no longer fails."""
        if hints not in self._helps:
            again = self._again(hints)
            self._helps[hints] = again[1] if again and is_right_on_a_panel(again[0]) else None
        return bool((schedule := self._helps[hints]) and not _failing(schedule, [check.id]))

    def advice(self, failed: Failed) -> Advice:
        """No allowance is advised for a wrong value or a refusal. Those need an edit."""
        if any(check.group == "values" and _has_trouble(each) for check, each in failed.items()):
            return Advice(needs_an_edit=True)
        idle = swallowed(self._prober, self._trial.adapter)
        hints = [*(Hint("ignores", name) for name in idle), *self._refused_values()]
        inside = {c: found for c, found in failed.items() if not self._is_outside(c, found)}
        is_left = _has_trouble if hints else self._needs_an_edit  # so it is not tried again
        staying = {check: found for check, found in inside.items() if is_left(found)}
        # The kernel contract would hide a wrong value in a branch that it has for a further form.
        is_of_a_branch = any(
            self._suite.plan.of(check).is_unpromised and _is_a_wrong_value(found)
            for check, found in inside.items()
        )
        if is_of_a_branch or any(check.group == "values" for check in staying):
            return Advice(needs_an_edit=True)
        if self._suite.options.contract == DROP_IN and len(inside) < len(failed):
            hints.append(Hint("contract", KERNEL))
        if not (again := self._again(hints)):
            return Advice()
        others = [check.id for check in failed if check not in staying]
        left = {**staying, **_failing(again[1], others)} if hints else failed
        gone = (found for found in failed.values() if found.id not in {check.id for check in left})
        hidden = tuple(found.id for found in gone if _is_a_wrong_value(found))
        explained = (found for found in inside.values() if found.id in {c.id for c in left})
        if any(self._needs_an_edit(each) for each in (*left.values(), *explained)):
            return Advice(tuple(hints), hidden, tuple(check.id for check in left), True)
        expected = {c.id: own for c in left if (own := _own_convention(*again, c))}
        ids = [check.id for check in left]
        while expected:
            more = [Hint("expect", f"{check}={own}") for check, own in expected.items()]
            tried = self._again([*hints, *more])
            still = [c.id for c in _failing(tried[1], ids)] if tried else ids
            if expected.keys().isdisjoint(still):
                hints, ids = [*hints, *more], still
                break
            expected = {check: own for check, own in expected.items() if check not in still}
        if len(ids) > MOST_ALLOWED:  # a long list of allowances is no step to recommend
            return Advice(tuple(hints), hidden, tuple(ids))
        return Advice((*hints, *(Hint("allow", f"{check}=WHY") for check in ids)), hidden)

    def _again(self, hints: Sequence[Hint]) -> tuple[Trial, Schedule] | None:
        """None if these settings are refused."""
        runner, oracle = self._prober.runner, self._trial.oracle
        try:
            for hint in (hint for hint in hints if hint.name == "as"):
                oracle = KnownMetric(metrics.load(str(hint.value), self._suite.options.classes))
            trial, _ = set_up(runner, oracle, with_hints(self._suite.options, hints))
            if all(hint.name in ("contract", "expect") for hint in hints):  # the calls are the same
                trial.observed, trial.abandoned = {**self._trial.observed}, self._trial.abandoned
            schedule = Schedule(trial, runner)
            schedule.checks += selected(trial.suite)
        except CannotRun:
            return None
        return trial, schedule

    def _refused_values(self) -> Iterator[Hint]:
        """For each main option, the values that the function answers, if it refuses others."""
        setting = self._suite.setting
        for option in (
            o for o in self._suite.metric.options if o.may_be_partial and setting.declined(o.name)
        ):
            taken = setting.choices(option, [*option.values, *option.more_values])
            yield from _narrowing(option, taken, setting.declined(option.name))

    def _needs_an_edit(self, outcome: CheckResult) -> bool:
        failure = outcome.failure
        assert failure
        if failure.demand is Demand.UNTOUCHED or failure.got.trouble:
            return True
        if self._is_of_its_own_default(outcome.id):
            return False
        is_valid = outcome.group != "errors" and failure.kind in (*OF_THE_VALUE, REFUSES_VALID)
        is_a_known_fault = bool(failure.cause and not failure.cause.may_be_meant)
        return is_valid or (is_a_known_fault and is_finite(failure.got.value))

    def _is_of_its_own_default(self, check_id: str) -> bool:
        """Its signature gives an option another default, which is a choice and no wrong value."""
        options = (o for o in self._suite.metric.options if check_id == f"{OF_A_DEFAULT}{o.name}")
        pairs = ((option, self._prober.parameters.get(option.name)) for option in options)
        return any(own and not same_value(own.default, option.default) for option, own in pairs)

    def _is_outside(self, check: Check, outcome: CheckResult) -> bool:
        """The kernel contract would not have asked for the input on which it fails."""
        suite = self._suite
        assert outcome.failure
        if suite.options.contract == KERNEL:
            return False
        try:
            options = replace(suite.options, contract=KERNEL)
            contracts.refuse_case(outcome.failure.case, suite.metric, options)
        except NotApplicable:
            return True
        is_unpromised = suite.plan.of(check).is_unpromised
        return any(map(check.matches, NOT_ASKED)) or (
            is_unpromised and not (_is_a_wrong_value(outcome) and self._has_a_branch_for(check))
        )

    def _has_a_branch_for(self, check: Check) -> bool:
        """Some of its lines run on this form of input alone, so it is meant to take it."""
        small = (c for c in self._suite.items(check) if isinstance(c, Case) and c.size <= FEW_CELLS)
        of_the_form = sorted(small, key=lambda case: -case.size)[:FEW_CALLS]
        lines = [self._lines(case) for case in of_the_form]
        usual = set().union(*map(self._lines, self._suite.ordinary(PANEL)))
        return bool(lines and set.intersection(*lines) - usual)

    def _lines(self, case: Case) -> set[str]:
        steps = self._trial.send(self._trial.adapter.call(case)._replace(for_steps=True)).result
        return {place for place, _ in steps or ()}

    def right_values(self) -> tuple[Hint, ...]:
        """The values of a main option at which it is always right, if never at the rest."""
        suite, trial = self._suite, self._trial
        cases = [case for case in suite.plan.ordinary(PANEL) if case.rows > 4]
        for option in (option for option in suite.metric.options if option.everywhere):
            by_kind: dict[frozenset[type], list[Any]] = {}
            for value in suite.setting.choices(option, [*option.values, *option.more_values]):
                fitted = suite.fitted(option.set(case, value) for case in cases)
                outcomes = (outcome_of(trial, Demand.RIGHT_VALUE, case) for case in fitted)
                if kinds := frozenset(map(type, outcomes)) & {Agrees, Differs}:
                    by_kind.setdefault(kinds, []).append(value)
            right, wrong = (by_kind.pop(frozenset([kind]), []) for kind in (Agrees, Differs))
            if right and wrong and not by_kind:
                return tuple(_narrowing(option, right, wrong))
        return ()


def _narrowing(option: Option, kept: Sequence[Any], others: Sequence[Any]) -> list[Hint]:
    if option.name == RANGED:
        return [Hint("powers", text) for text in spanning(kept, others)]
    return [option_hint(option.name, value) for value in kept]


def _failing(schedule: Schedule, ids: Sequence[str]) -> Failed:
    checks = sorted((check for check in schedule.checks if check.id in ids), key=comes_last)
    outcomes = {check: schedule.outcome(check) for check in checks}
    return {check: outcome for check, outcome in outcomes.items() if outcome.status == FAIL}


def _is_a_wrong_value(outcome: CheckResult) -> bool:
    return bool(outcome.failure and outcome.failure.kind in OF_THE_VALUE)


def _has_trouble(outcome: CheckResult) -> bool:
    return bool(outcome.failure and outcome.failure.got.trouble)


def _own_convention(trial: Trial, schedule: Schedule, check: Check) -> str:
    """What the function does on each input that has no value, if that can be expected of it."""
    if check.demand is not Demand.SAME_CONVENTION or check.id in trial.suite.options.expect:
        return ""
    found = set()
    try:
        for case in (cases_of(item)[-1] for item in schedule.items(check)):
            if not has_no_value(trial.suite, case):
                if isinstance(outcome_of(trial, check.demand, case), Differs):
                    return ""
                continue
            got = trial.observe(case)
            number = got.value.get(WHOLE)
            is_number = isinstance(number, float)
            found.add(got.raised.lineage[0] if got.raised else repr(number) if is_number else "")
        [own] = found
        refuse_unsound(trial.suite, check.id, own)
    except (CannotRun, Trouble, ValueError):
        return ""
    return own
