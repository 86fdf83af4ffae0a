"""Judges of the value that a function returns."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from ...model.case import LARGE, WEIGHTS, Case
from ...model.errors import CannotRun, NotApplicable
from ...model.outcome import REFUSES_VALID, WRONG_VALUE, Demand, Differs
from ...model.value import WHOLE, Bound, Value, each_number, excess, is_finite, parts_of
from ...oracles.bounds import FLOAT32, FLOAT64, float_type, relative_error
from ...properties.checks import Item, Pair, Rule, cases_of
from ..adapt.trial import Trial, Trouble
from ..answering.answers import has_nan

PARITY, NARROW_PARITY = 1e-10, 1e-6
PARITY_ULPS = 4
CONVERGED = 1e-9
MARGIN = 16  # times an error, beyond which another one is clearly greater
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
        theirs = trial.answers.reference(case, as_given=True)
        ours, their = (excess(x.value, differs.right, differs.bound) for x in (differs.got, theirs))
        if trial.answers.oracle.reference.is_precise and their > 1 and ours <= MARGIN * their:
            raise NotApplicable
    return differs


def right_if_answered(trial: Trial, case: Case) -> Differs | None:
    if trial.observe(case).raised:
        raise NotApplicable("the function refuses it")
    differs = right_value(trial, case)
    if differs and differs.right and differs.bound and case.delivery.form:
        theirs = trial.answers.reference(case, as_given=True).value
        plain, bound = trial.answers.reference(case).value, differs.bound * 2
        is_read_otherwise = theirs and plain and excess(theirs, plain, bound) > 1
        if theirs and is_read_otherwise and excess(differs.got.value, theirs, bound) <= 1:
            raise NotApplicable("scikit-learn too reads this container in another way")
    return differs


def right_if_finite(trial: Trial, case: Case) -> Differs | None:
    """A smaller input of which a part has no value is another check's."""
    exact = trial.answers.exact(case)
    if not exact or not is_finite(trial.observe(case).value):
        raise NotApplicable
    reference = trial.answers.reference
    differs = as_defined(trial, case)
    if differs and (reference(case).raised or reference(case).warned):
        raise NotApplicable
    return differs and replace(differs, demand=Demand.RIGHT_IF_FINITE)


def right_with_weights_too(trial: Trial, case: Case) -> Differs | None:
    """An input that is wrong without weights is another check's finding."""
    plain = case.without(WEIGHTS)
    trial.conduct(plain)
    if right_value(trial, plain):
        raise NotApplicable
    return right_value(trial, case)


def however_fed(
    trial: Trial, case: Case, judge: Callable[[Trial, Case], Differs | None] = right_value
) -> Differs | None:
    """A value that is just as wrong after one update is another check's finding."""
    if not (differs := judge(trial, case)):
        return None
    whole = trial.observe(case.fed(None))
    if not whole.value:
        raise NotApplicable
    if judge(trial, case.fed(None)):
        if excess(differs.got.value, whole.value, trial.bound(case) * 2) <= 1:
            return None
        return replace(differs, note="One update gives another result, which is wrong too.")
    return differs


def as_defined(trial: Trial, case: Case) -> Differs | None:
    bound, exact = trial.bound(case), trial.answers.exact(case)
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
    if trial.answers.exact(case) != {WHOLE: 0}:
        raise NotApplicable
    return _settled(trial, case, Bound({}), Demand.EXACTLY_ZERO)


def parity(trial: Trial, case: Case) -> Differs | None:
    """Where float64 cannot hold the fixed tolerance, the bound stands in."""
    trial.conduct(case)
    reference, magnitude = trial.answers.reference(case), trial.answers.magnitude(case, FLOAT64)
    if reference.raised or magnitude is None:
        raise NotApplicable
    tolerance = PARITY if float_type(case).bits == FLOAT64.bits else NARROW_PARITY
    if PARITY_ULPS * FLOAT64.eps * np.max(magnitude) > tolerance:
        return right_value(trial, case)
    bound = Bound({WHOLE: tolerance}, grows=trial.answers.oracle.rounding.grows)
    if excess(trial.observe(case).value, reference.value, bound) <= 1:
        return None
    return _wrong(trial, case, Demand.PARITY, reference.value, bound)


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
    if _is_as_stated(trial, item) and not right_values_obey(trial, item, MARGIN):
        raise CannotRun(_false_law(trial, item))
    raise NotApplicable


def obey_together(trial: Trial, item: Pair | Rule) -> bool:
    """Whether the function's results obey the law."""
    bounds = [trial.bound(case) for case in cases_of(item)]
    values = [trial.observe(case).value for case in cases_of(item)]
    if isinstance(item, Pair):
        # NaN on both sides obeys any law, so it counts only where the definition has no value.
        one = parts_of(values[0], item.fields)
        is_no_number = has_nan(one) or (WHOLE in one and not is_finite(one))
        if is_no_number and trial.answers.defined(item.case):
            return False
    return _holds(item, values, bounds)


def right_values_obey(trial: Trial, item: Pair | Rule, margin: float = 1) -> bool:
    """Whether the law is true on these inputs, within so many times their bounds."""
    answers, cases = trial.answers, cases_of(item)
    bounds = [trial.bound(case) * margin for case in cases]
    values = [answers.exact(c) or answers.quick(c) or answers.reference(c).value for c in cases]
    in_floats = [each_number(value, lambda number: number) for value in values]
    if all(values) and _holds(item, in_floats, bounds):
        return True
    if not all(answers.reference(case).value for case in cases):
        raise NotApplicable  # no law is about invalid input
    return False


def _holds(item: Pair | Rule, values: Sequence[Value], bounds: Sequence[Bound]) -> bool:
    if isinstance(item, Rule):
        return item.holds(values[0], item.case, bounds[0])
    one, twin = (parts_of(value, item.fields) for value in values)
    if not one:
        return False
    if (item.factor, item.offset) != (1, 0):
        one = each_number(one, lambda number: item.factor * number + item.offset)
    own = bounds[0] * abs(item.factor) + Bound.of(item.slack)
    if excess(twin, one, own) <= 1:
        return True
    # Two bounds of different shapes cannot be added, and belong to results that differ anyway.
    shapes = [[np.shape(size) for size in bound.sizes.values()] for bound in bounds]
    return shapes[0] == shapes[1] and excess(twin, one, own + bounds[1]) <= 1


def _is_as_stated(trial: Trial, item: Pair | Rule) -> bool:
    """Whether these inputs are the law's own, and the definition has a value on them.

    The user's settings change inputs after a law has made them. Rounding to float32 can tie two
    scores, and an option can turn a mean into a sum.
    """
    options = trial.suite.options
    is_changed = options.float32 or options.option or options.ranges
    return not is_changed and all(map(trial.answers.defined, cases_of(item)))


def _false_law(trial: Trial, item: Pair | Rule) -> str:
    suite = trial.suite
    laws = (check for check in suite.checks if check.demand is Demand.OBEYS)
    law = next(check for check in laws if any(each is item for each in suite.items(check)))
    return (
        f"The law {law.id} of {suite.metric.name} is false, so there is no verdict: the right "
        f'values break "{law.law}" The fault is in metricgate\'s specification, and not in your '
        f"function. Please report it, with the seed {suite.seed} and the budget {suite.budget}."
    )


def first_opinion(trial: Trial, case: Case) -> Value | None:
    """The right value, from the source that gives it soonest."""
    answers = trial.answers
    exact = answers.exact(case) if case.size <= answers.oracle.exact_first else None
    return exact or answers.quick(case)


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
    answers = trial.answers
    exact = answers.exact(case)
    # Without exact arithmetic, each side may be off by the bound.
    right, bound = (exact, bound) if exact else (answers.quick(case), bound * 2)
    if _is_close(trial, case, right, bound):
        return None
    reference = answers.reference(case)
    if reference.raised or reference.trouble:
        raise NotApplicable
    is_defined = answers.defined(case)
    is_sound = answers.oracle.reference.is_precise and not (is_defined and has_nan(reference.value))
    has_a_say = not right or (is_sound and (or_reference or not exact))
    if has_a_say and _is_close(trial, case, reference.value, bound):
        return None
    if not is_defined and not trial.follows_conventions():
        raise NotApplicable  # that is the finding of a check of conventions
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
