"""Compare a function with the user's old one, of which nothing is known but what it does."""

from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from ...model.case import Case
from ...model.errors import CannotTell, NotApplicable
from ...model.outcome import (
    ACCEPTS_INVALID,
    OTHER_CONVENTION,
    REFUSES_VALID,
    Demand,
    Differs,
)
from ...model.value import Bound, excesses
from ...properties.checks import Item, cases_of
from ..adapt.array_kinds import unusual
from ..adapt.trial import Trial, Trouble
from ..against import neighbours
from ..against.checks import NO_NUMBER, REFUSED_INPUT
from ..against.reference_function import GIVES_NO_NUMBER, REFUSES, UNTRIED, ReferenceFunction
from ..against.tolerance import apart, has_a_number, without_new_attributes
from ..against.unread import AND
from ..plan.conventions import expected_on
from ..plan.example_reading import Example
from ..plan.selection import demands_refusals
from .expected import as_expected
from .laws import obey_together


def right_value(trial: Trial, case: Case, is_valid: bool = False) -> Differs | None:
    """An input for which the old function has no number is the finding of another check."""
    old_function = _old_function(trial)
    if not old_function.defined(case):
        _doubt_if_it_ran_out(trial, case)
        raise NotApplicable
    differs = _compared(trial, case)
    if differs and not (is_valid or old_function.is_valid(case)):
        raise NotApplicable
    if differs and not has_a_number(differs.got.value) and not is_valid:
        # Rounding may be all that hides a 0 / 0 from it, as in a column that never varies.
        short = neighbours.shortened(case, old_function.metric.domain.labels)
        if short and old_function.stance(short) in (GIVES_NO_NUMBER, REFUSES):
            raise NotApplicable
    return differs


def same_convention(trial: Trial, case: Case, is_valid: bool = False) -> Differs | None:
    old_function = _old_function(trial)
    if old_function.stance(case) != GIVES_NO_NUMBER:
        return right_value(trial, case, is_valid)
    if expected := _expected(trial, case, Demand.SAME_CONVENTION, NO_NUMBER.id):
        return as_expected(trial, case, expected)
    if not (differs := _compared(trial, case)):
        return None
    if not is_valid and (
        not old_function.is_valid(case) or any(map(old_function.defined, old_function.nudged(case)))
    ):
        raise NotApplicable  # it is up to rounding whether the old function meets its 0 / 0
    return replace(differs, kind=OTHER_CONVENTION, demand=Demand.SAME_CONVENTION)


def refused(trial: Trial, case: Case) -> Differs | None:
    """Invalid input that the old function answers with NaN must not get a number either."""
    old_function = _old_function(trial)
    if (stance := old_function.stance(case)) not in (
        REFUSES,
        GIVES_NO_NUMBER,
    ) or not trial.suite.setting.is_drop_in:
        raise NotApplicable
    if expected := _expected(trial, case, Demand.REFUSED, REFUSED_INPUT.id * (not case.says)):
        return as_expected(trial, case, expected)
    try:
        got = trial.observe(case)
    except Trouble:
        if old_function.reference(case).trouble:
            raise NotApplicable from None
        raise
    if got.raised or (stance == GIVES_NO_NUMBER and not has_a_number(got.value)):
        return None
    demand = Demand.REFUSED if stance == REFUSES else Demand.SAME_CONVENTION
    return Differs(ACCEPTS_INVALID, case, got, demand)


def as_the_reference(trial: Trial, case: Case) -> Differs | None:
    if isinstance(case, Example) and case.expected:
        return as_expected(trial, case, case.expected)
    if _old_function(trial).stance(case) == REFUSES:
        return refused(trial, case)
    return same_convention(trial, case, is_valid=True)


def obeys(trial: Trial, item: Item) -> Differs | None:
    """The old function obeys this law. A function that breaks it differs on one of the inputs."""
    if not isinstance(item, Case) and obey_together(trial, item):
        return None
    found = (right_value(trial, case, is_valid=True) for case in cases_of(item))
    return next(filter(None, found), None)


def _doubt_if_it_ran_out(trial: Trial, case: Case) -> None:
    """Of memory, stack or time. What it refuses, or is too slow for, is among the stated limits."""
    old_function = _old_function(trial)
    theirs = old_function.reference(case)
    is_demanded = trial.suite.setting.is_drop_in and demands_refusals(trial.suite)
    must_raise = is_demanded and old_function.stance(case) == REFUSES  # by another check
    if old_function.metric.definition and theirs.raised_a(ZeroDivisionError):
        return  # the metric has no value there
    has_no_value = theirs.trouble or theirs.raised
    if not has_no_value or theirs is UNTRIED or must_raise or not old_function.is_valid(case):
        return
    if not theirs.trouble and not theirs.raised_a(RecursionError):
        old_function.has_refused_some = True
        return
    with suppress(Trouble):
        if trial.observe(case).value:
            did = theirs.detail or f"raised {theirs.raised}"
            remedy = "Mend that, as by raising --memory or --timeout if it ran out"
            remedy = "Install it" if theirs.raised_a(ModuleNotFoundError) else remedy
            raise CannotTell(
                f"{old_function.label} {did:.200} on an input of {case.size:,} values, which "
                f"the function answers. {remedy}, or allow the check"
            )


def _old_function(trial: Trial) -> ReferenceFunction:
    assert isinstance(trial.oracle, ReferenceFunction)
    return trial.oracle


def _expected(trial: Trial, case: Case, demand: Demand, gathering: str) -> str:
    own = expected_on(trial.suite, case, demand)
    return own or trial.suite.options.expect.get(gathering, "")


def _compared(trial: Trial, case: Case) -> Differs | None:
    old_function, got = _old_function(trial), trial.observe(case)
    right, bounds = old_function.reference(case).value, old_function.wider_bounds(case, got.value)
    for bound in islice(bounds, None if has_a_number(got.value) else 1):
        if (share := apart(got.value, right, bound)) <= 1:
            trial.note_error(case, share)
            _doubt_if_unread(trial, case)
            return None
    plain = old_function.second_opinion(case) if got.value else {}
    if plain and _is_near(got.value, plain, right, bound):
        old_function.of_two_minds = old_function.of_two_minds or unusual(case)
        return None
    # A report and a pasted test state each tolerance as one number.
    sizes = {
        path: bound.at(path, leaf)
        for path, leaf in right.items()
        if not isinstance(leaf, str | None)
    }
    kind = REFUSES_VALID if got.raised else old_function.mismatch
    got = got._replace(value=without_new_attributes(got.value, right) or got.value)
    return Differs(kind, case, got, Demand.RIGHT_VALUE, right=right, bound=Bound(sizes))


def _doubt_if_unread(trial: Trial, case: Case) -> None:
    old_function = _old_function(trial)
    ours, theirs = trial.observe(case).unread, old_function.reference(case).unread
    bound = old_function.tolerance.plain(case.size, old_function.floats(case))
    for path, share in excesses(ours, theirs, bound).items():
        if share > 1 and path in theirs:
            raise CannotTell(
                f"only a call could read {path.partition(AND)[0] or 'the result'}, and it is not "
                "the same code on the same data in both results. Name the part that counts with "
                "--pick, or compare two small functions that make that call"
            )


def _is_near(got: Any, plain: Any, right: Any, bound: Bound) -> bool:
    """The bound was found for `right`, and its arrays fit only a result of the same shapes."""
    fits = all(np.shape(leaf) == np.shape(right.get(path)) for path, leaf in plain.items())
    return apart(got, plain, bound if fits else Bound({}, bound.share)) <= 1
