"""The settings under which a function that fails would be judged as it is meant to be."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ...model.case import Case
from ...model.cause import Hint, option_hint
from ...model.errors import CannotRun, NotApplicable
from ...model.outcome import OF_THE_VALUE, REFUSES_VALID, Agrees, Demand, Differs
from ...model.value import WHOLE, Bound, excess
from ...properties.check_ids import NOT_ASKED
from ...properties.checks import Check, Item, cases_of
from ...properties.option import Option
from ...properties.powers import spanning
from ..adapt.signature import is_named_swapped
from ..adapt.trial import Trial, Trouble
from ..judges import outcome_of
from ..options import DROP_IN, KERNEL, RANGED
from ..plan import contracts
from ..plan.conventions import refuse_unsound
from ..plan.situations import has_no_value
from ..plan.suite import Suite
from ..results import CheckResult

PANEL, LEAST_GAIN = 40, 4


def hints_for(
    trial: Trial, failed: Sequence[tuple[Check, CheckResult, Sequence[Item]]], names: Sequence[str]
) -> list[Hint]:
    """`failed` holds each failing check with its inputs, and `names` the first parameters."""
    failures = [outcome.failure for _, outcome, _ in failed if outcome.failure]
    of_values = [f for f in failures if f.kind in (*OF_THE_VALUE, REFUSES_VALID)]
    hints = [hint for failure in of_values if failure.cause for hint in failure.cause.hints]
    can_swap = trial.suite.metric.positional[1:] and not trial.adapter.packing
    if of_values and can_swap and not any(hint.name == "swap" for hint in hints):
        hints += _swap(trial, names)
    for option in (o for o in trial.suite.metric.options if o.everywhere and of_values):
        if not any(hint.name == "option" for hint in hints):
            hints += _narrowed(trial, option)
    if trial.suite.options.contract == DROP_IN:
        outside = [c.id for c, outcome, _ in failed if _is_outside(trial.suite, c, outcome)]
        hints += [Hint("contract", KERNEL, tuple(outside))] * bool(outside)
    for check, _, items in failed:
        if own := _own_convention(trial, check, items):
            hints.append(Hint("expect", f"{check.id}={own}", (check.id,)))
    return list(dict.fromkeys(hints))


def _swap(trial: Trial, names: Sequence[str]) -> list[Hint]:
    """It is right far more often the other way round, or its parameters' names say so."""
    suite = trial.suite
    options = replace(suite.options, swap=not suite.options.swap)
    other = Trial(suite, replace(trial.adapter, options=options), trial.send)
    cases = suite.ordinary(PANEL)
    if _has_trouble(trial) or (now := _count_right(trial, cases)) > len(cases) / 2:
        return []
    swapped = _count_right(other, cases)
    is_named = options.swap and is_named_swapped(names) and _order_matters(suite, cases)
    return [Hint("swap", options.swap)] * (
        swapped >= 2 * now + LEAST_GAIN or (is_named and swapped >= now)
    )


def _order_matters(suite: Suite, cases: Sequence[Case]) -> bool:
    def differs(case: Case) -> bool:
        first, second = suite.metric.positional[:2]
        swapped = case.but(**{first: case.arrays[second], second: case.arrays[first]})
        one, other = (suite.oracle.reference(each).value for each in (case, swapped))
        return excess(other, one, Bound({}, share=1e-6)) > 1

    return not suite.metric.domain.own and any(map(differs, cases[:10]))


def _has_trouble(trial: Trial) -> bool:
    return any(got.trouble for got in trial.observed.values())


def _count_right(trial: Trial, cases: Sequence[Case]) -> int:
    outcomes = (outcome_of(trial, Demand.RIGHT_VALUE, c) for c in cases if not _has_trouble(trial))
    return sum(isinstance(outcome, Agrees) for outcome in outcomes)


def _narrowed(trial: Trial, option: Option) -> list[Hint]:
    """The values of a main option at which it is always right, if it is never so at the others."""
    suite, right, wrong = trial.suite, list[Any](), list[Any]()
    cases = [case for case in suite.plan.ordinary(PANEL // 2) if case.rows > 4]
    values = suite.setting.choices(option, [*option.values, *option.more_values])

    def verdicts(value: Any) -> Iterator[type]:
        fitted = (item for case in cases for item in suite.fitted([option.set(case, value)]))
        outcomes = (
            outcome_of(trial, Demand.RIGHT_VALUE, c) for c in fitted if not _has_trouble(trial)
        )
        return (type(each) for each in outcomes if isinstance(each, Agrees | Differs))

    if not any(next(verdicts(value), None) is Agrees for value in values):
        return []
    for value in values:
        kinds = set(verdicts(value))
        if len(kinds) > 1:
            return []
        right, wrong = right + [value] * (Agrees in kinds), wrong + [value] * (Differs in kinds)
    if not right or not wrong:
        return []
    if option.name == RANGED:
        return [Hint("powers", text) for text in spanning(right, wrong)]
    return [option_hint(option.name, value) for value in right]


def _is_outside(suite: Suite, check: Check, outcome: CheckResult) -> bool:
    """The kernel contract would not have asked for the input on which it fails."""
    options = replace(suite.options, contract=KERNEL)
    assert outcome.failure
    try:
        contracts.refuse_case(outcome.failure.case, suite.metric, options)
    except NotApplicable:
        return True
    return any(map(check.matches, NOT_ASKED)) or suite.plan.of(check).is_unpromised


def _own_convention(trial: Trial, check: Check, items: Sequence[Item]) -> str:
    """What the function does on each input that has no value, if that can be expected of it."""
    if check.demand is not Demand.SAME_CONVENTION or check.id in trial.suite.options.expect:
        return ""
    found = set()
    try:
        for case in (cases_of(item)[-1] for item in items):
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
