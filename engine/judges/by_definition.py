"""Compare a function with a metric that we know: with exact arithmetic, and then the reference."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np

from ...model.case import LARGE, Case
from ...model.errors import CannotRun, NotApplicable, OfAConvention
from ...model.outcome import (
    ACCEPTS_INVALID,
    OTHER_CONVENTION,
    REFUSES_VALID,
    WRONG_VALUE,
    Demand,
    Differs,
)
from ...model.value import (
    WHOLE,
    Bound,
    Value,
    excess,
    has_nan,
    is_finite,
)
from ...oracles.bounds import FLOAT32, FLOAT64, float_type, relative_error
from ...properties.check_ids import EXCEPTION_TYPE
from ...properties.checks import Item, Rule, cases_of
from ..adapt.trial import Trial, Trouble
from ..plan.conventions import expected_on
from ..plan.situations import has_no_value
from .expected import as_expected
from .laws import MARGIN, false_law, is_as_stated, obey_together, right_values_obey

PARITY, NARROW_PARITY = 1e-10, 1e-6
PARITY_ULPS = 4
CONVERGED = 1e-9
UNSETTLED = "Exact arithmetic cannot tell here which side is right."


def right_value(trial: Trial, case: Case) -> Differs | None:
    if case.size > LARGE and _is_clearly_right(trial, case):
        return None
    bound = trial.bound(case)
    if _is_close(trial, case, first_opinion(trial, case), bound):
        return None
    return _settled(trial, case, bound, Demand.RIGHT_VALUE, or_reference=True)


def no_worse(trial: Trial, case: Case) -> Differs | None:
    """The reference mishandles some mixes of dtypes too. There it promises its callers nothing."""
    differs = right_value(trial, case)
    if differs and differs.right and differs.bound:
        theirs = trial.oracle.reference(case, as_given=True)
        ours, their = (excess(x.value, differs.right, differs.bound) for x in (differs.got, theirs))
        if trial.oracle.spec.reference.is_precise and their > 1 and ours <= MARGIN * their:
            raise NotApplicable
    return differs


def right_if_finite(trial: Trial, case: Case) -> Differs | None:
    """A smaller input of which a part has no value is another check's."""
    exact = trial.oracle.exact(case)
    if not exact or not is_finite(trial.observe(case).value):
        raise NotApplicable
    reference = trial.oracle.reference
    differs = as_defined(trial, case)
    if differs and (reference(case).raised or reference(case).warned):
        raise NotApplicable
    return differs and replace(differs, demand=Demand.RIGHT_IF_FINITE)


def as_defined(trial: Trial, case: Case) -> Differs | None:
    bound, exact = trial.bound(case), trial.oracle.exact(case)
    if _is_close(trial, case, exact, bound):
        return None
    return _wrong(trial, case, Demand.AS_DEFINED, exact, bound)


def exactly_right(trial: Trial, case: Case) -> Differs | None:
    return _settled(trial, case, trial.bound(case), Demand.EXACTLY_RIGHT)


def to_the_digit(trial: Trial, case: Case) -> Differs | None:
    trial.bound(case)
    bound = Bound({}, share=relative_error(case.size, trial.floats(case)))
    return _settled(trial, case, bound, Demand.TO_THE_DIGIT)


def converged(trial: Trial, case: Case) -> Differs | None:
    bound = trial.bound(case).each(lambda size: np.minimum(size, CONVERGED))
    return _settled(trial, case, bound, Demand.CONVERGED)


def exactly_zero(trial: Trial, case: Case) -> Differs | None:
    if trial.oracle.exact(case) != {WHOLE: 0}:
        raise NotApplicable
    return _settled(trial, case, Bound({}), Demand.EXACTLY_ZERO)


def parity(trial: Trial, case: Case) -> Differs | None:
    """Where float64 cannot hold the fixed tolerance, the bound stands in."""
    trial.conduct(case)
    reference, magnitude = trial.oracle.reference(case), trial.oracle.magnitude(case, FLOAT64)
    if reference.raised or magnitude is None:
        raise NotApplicable
    tolerance = PARITY if float_type(case).bits == FLOAT64.bits else NARROW_PARITY
    if PARITY_ULPS * FLOAT64.eps * np.max(magnitude) > tolerance:
        return right_value(trial, case)
    bound = Bound({WHOLE: tolerance}, grows=trial.oracle.spec.rounding.grows)
    if excess(trial.observe(case).value, reference.value, bound) <= 1:
        return None
    return _wrong(trial, case, Demand.PARITY, reference.value, bound)


def quiet_probabilities(trial: Trial, case: Case) -> Differs | None:
    got = trial.observe(case)
    read = got.value.get(WHOLE)
    if isinstance(read, np.ndarray) and (abs(read - 0.5) <= 0.5).all() and not got.warned:
        return None
    return Differs(WRONG_VALUE, case, got, Demand.QUIET_PROBABILITIES)


def obeys(trial: Trial, item: Item) -> Differs | None:
    """A broken law blames one input, which is then saved, shrunk and judged alone.

    If the function is right on each input, the law itself may be false, and that is never a pass.
    """
    if isinstance(item, Case):
        return exactly_right(trial, item)
    if obey_together(trial, item):
        return None
    for case in cases_of(item):
        if differs := exactly_right(trial, case):
            note = item.holds.__doc__ if isinstance(item, Rule) else ""
            return replace(differs, note=note or differs.note)
    if right_values_obey(trial, item):
        return None
    if is_as_stated(trial, item) and not right_values_obey(trial, item, MARGIN):
        raise CannotRun(false_law(trial, item))
    raise NotApplicable


def same_convention(trial: Trial, case: Case) -> Differs | None:
    reference = trial.oracle.reference(case)
    if reference.raised:
        raise NotApplicable
    if expected := expected_on(trial.suite, case, Demand.SAME_CONVENTION):
        return as_expected(trial, case, expected)
    got, bound = trial.observe(case), trial.bound(case) * 2
    if excess(got.value, reference.value, bound) <= 1:
        return None
    kind = REFUSES_VALID if got.raised else WRONG_VALUE
    kind = OTHER_CONVENTION if has_no_value(trial.suite, case) else kind
    return Differs(kind, case, got, Demand.SAME_CONVENTION, "", reference.value, bound)


def as_the_reference(trial: Trial, case: Case) -> Differs | None:
    if trial.oracle.reference(case).raised:
        return refused(trial, case)
    return (right_value if trial.oracle.defined(case) else same_convention)(trial, case)


def refused(trial: Trial, case: Case) -> Differs | None:
    # An expectation also holds where the reference fails by accident, with no ValueError.
    expected = expected_on(trial.suite, case, Demand.REFUSED)
    if expected and ((trial.strict and case.says) or trial.oracle.reference(case).raised):
        return as_expected(trial, case, expected)
    only_if_invalid(trial, case)
    return accepted(trial, case)


def accepted(trial: Trial, case: Case) -> Differs | None:
    if not trial.suite.setting.is_drop_in:
        raise NotApplicable
    got, expected = trial.observe(case), trial.suite.options.expect.get(EXCEPTION_TYPE, "")
    differs = Differs(ACCEPTS_INVALID, case, got, Demand.REFUSED, expected=expected)
    return None if got.raised else differs


def only_if_invalid(trial: Trial, case: Case) -> None:
    """The reference sets the contract. A strict kernel also refuses what its own docs rule out."""
    if trial.strict and case.says:
        return
    # The reference is slow on a large input, and a proper refusal is no failure whatever it says.
    if case.size > LARGE and case.recipe and trial.observe(case).raised_a(ValueError):
        return
    if not trial.oracle.reference(case).raised_a(ValueError):
        raise NotApplicable


def first_opinion(trial: Trial, case: Case) -> Value | None:
    """The right value, from the source that gives it soonest."""
    oracle = trial.oracle
    exact = oracle.exact(case) if case.size <= oracle.spec.exact_first else None
    return exact or oracle.quick(case)


def _is_clearly_right(trial: Trial, case: Case) -> bool:
    """A bound is costly to derive, and is never below this share of a result that is a number."""
    right = first_opinion(trial, case)
    if not right or not isinstance(right.get(WHOLE), float | Fraction):
        return False
    try:
        got = trial.observe(case)
    except Trouble:
        return False
    floats = max(trial.floats(case), FLOAT32, key=lambda floats: floats.bits)
    least = Bound({}, share=relative_error(case.size, floats))
    return is_finite(got.value) and excess(got.value, right, least) <= 1


def _settled(
    trial: Trial, case: Case, bound: Bound, demand: Demand, or_reference: bool = False
) -> Differs | None:
    """Once the function differs, only an input outside the contract is excused."""
    oracle = trial.oracle
    exact = oracle.exact(case)
    # Without exact arithmetic, each side may be off by the bound.
    right, bound = (exact, bound) if exact else (oracle.quick(case), bound * 2)
    if _is_close(trial, case, right, bound):
        return None
    reference = oracle.reference(case)
    if reference.raised or reference.trouble:
        raise NotApplicable
    is_defined = oracle.defined(case)
    is_sound = oracle.spec.reference.is_precise and not (is_defined and has_nan(reference.value))
    has_a_say = not right or (is_sound and (or_reference or not exact))
    if has_a_say and _is_close(trial, case, reference.value, bound):
        return None
    if not is_defined and not trial.follows_conventions:
        raise OfAConvention
    differs = _wrong(trial, case, demand, right or reference.value, bound)
    return differs if right or not is_defined else replace(differs, note=UNSETTLED)


def _wrong(trial: Trial, case: Case, demand: Demand, right: Value | None, bound: Bound) -> Differs:
    got = trial.observe(case)
    kind = REFUSES_VALID if got.raised else WRONG_VALUE
    return Differs(kind, case, got, demand, right=right, bound=bound)


def _is_close(trial: Trial, case: Case, right: Value | None, bound: Bound) -> bool:
    got = trial.observe(case)
    share = excess(got.value, right, bound) if right else math.inf
    trial.note_error(case, share)
    return share <= 1
