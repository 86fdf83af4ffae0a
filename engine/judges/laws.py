"""Whether some results obey a law."""

from collections.abc import Sequence

import numpy as np

from ...model.errors import NotApplicable
from ...model.outcome import Demand
from ...model.value import WHOLE, Bound, Value, each_number, excess, has_nan, is_finite, parts_of
from ...properties.checks import Pair, Rule, cases_of
from ..adapt.trial import Trial

MARGIN = 16  # times an error, beyond which another one is clearly greater


def obey_together(trial: Trial, item: Pair | Rule) -> bool:
    """Whether the function's results obey the law."""
    bounds = [trial.bound(case) for case in cases_of(item)]
    values = [trial.observe(case).value for case in cases_of(item)]
    if isinstance(item, Pair):
        # NaN on both sides obeys any law, so it counts only where the definition has no value.
        one = parts_of(values[0], item.fields)
        is_no_number = has_nan(one) or (WHOLE in one and not is_finite(one))
        if is_no_number and trial.oracle.defined(item.case):
            return False
    return _holds(item, values, bounds)


def right_values_obey(trial: Trial, item: Pair | Rule, margin: float = 1) -> bool:
    """Whether the law is true on these inputs, within so many times their bounds."""
    oracle, cases = trial.oracle, cases_of(item)
    bounds = [trial.bound(case) * margin for case in cases]
    values = [oracle.exact(c) or oracle.quick(c) or oracle.reference(c).value for c in cases]
    in_floats = [each_number(value, lambda number: number) for value in values]
    if all(values) and _holds(item, in_floats, bounds):
        return True
    if not all(oracle.reference(case).value for case in cases):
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


def is_as_stated(trial: Trial, item: Pair | Rule) -> bool:
    """Whether these inputs are the law's own, and the definition has a value on them.

    The user's settings change inputs after a law has made them. Rounding to float32 can tie two
    scores, and an option can turn a mean into a sum.
    """
    options = trial.suite.options
    is_changed = options.float32 or options.option or options.ranges
    return not is_changed and all(map(trial.oracle.defined, cases_of(item)))


def false_law(trial: Trial, item: Pair | Rule) -> str:
    suite, seed, budget = trial.suite, trial.suite.options.seed, trial.suite.options.budget
    laws = (check for check in suite.checks if check.demand is Demand.OBEYS)
    law = next(check for check in laws if any(each is item for each in suite.items(check)))
    return (
        f"The law {law.id} of {suite.metric.name} is false, so there is no verdict: the right "
        f'values break "{law.law}" The fault is in metricgate\'s specification, and not in your '
        f"function. Please report it, with the seed {seed} and the budget {budget}."
    )
