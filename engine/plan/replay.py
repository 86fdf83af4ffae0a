"""Which failing inputs of earlier runs to try again: those that this run could have asked for."""

from collections.abc import Hashable, Sequence

from ...model.case import Case
from ...model.outcome import Differs
from ...properties.checks import Check, Item, cases_of
from .conventions import is_left_to_a_convention
from .suite import Suite


def to_replay(suite: Suite, check: Check, saved: Sequence[Case]) -> list[Item]:
    """For a check that has passed its own inputs, so that nothing else depends on what is saved."""
    if suite.plan.was_narrowed(check):  # a saved input may hold the very feature that was left out
        return []
    items = [i for i in suite.fitted(saved) if not is_left_to_a_convention(suite, check.demand, i)]
    if any(isinstance(outcome, Differs) for outcome in suite.plan.known.values()):
        shapes = {_shape(suite, each) for each in (*suite.items(check), *suite.plan.ordinary(1))}
        items = [item for item in items if _shape(suite, item) in shapes]
    return items


def _shape(suite: Suite, item: Item) -> Hashable:
    """What tells the forms of input apart, of which a function need not take all."""
    case = cases_of(item)[-1]
    columns = [case.outline[name] for name in suite.metric.positional if name in case.outline]
    labels = (case.outline[name] for name in suite.metric.domain.labels if name in case.outline)
    is_signed = any((values < 0).any() for values in labels if values.dtype.kind == "i")
    return is_signed, *(tuple(min(size, 3) for size in values.shape[1:]) for values in columns)
