"""Name the likely cause of a failure. The surest kinds of evidence are asked first."""

from collections.abc import Callable, Sequence

from ...model.cause import Cause
from ...model.outcome import OF_THE_VALUE, REFUSES_VALID, Demand, Differs
from ...properties.checks import Item
from ..adapt.trial import Trial
from ..plan.contracts import is_plain
from ..results import Failure
from ..streams.causes import SHARED, cause_of_feeding
from . import handling, patterns, repairs
from .experiments import FEW_ROWS, Experiments
from .inquiry import Inquiry
from .symptoms import declined_value, symptom

STATE = Cause("the function keeps state from one call to the next.", spoils_all=True)


def likely_cause(
    trial: Trial, differs: Differs, items: Sequence[Item], first: Failure | None = None
) -> Cause | None:
    """`first` is an earlier wrong value on ordinary input, whose fault may show here too."""
    if differs.demand is Demand.SAME_CONVENTION and not differs.expected:
        inquiry = Inquiry(trial, differs, items, first)
        return inquiry.formula() or repairs.by_any_edit(inquiry.tried)
    if differs.kind not in (*OF_THE_VALUE, REFUSES_VALID):
        return None
    if trial.leaks:
        return SHARED
    if of_the_reference := trial.oracle.own_fault():
        return of_the_reference
    if differs.case.delivery.feeding:
        tried = Experiments(trial, differs, items)
        return repairs.by_a_wider_integer(tried) or cause_of_feeding(trial, differs)
    if differs.case.delivery.before:  # shrinking has found that it is right without that call
        return STATE
    return _of_a_value(Inquiry(trial, differs, items, first))


def _of_a_value(inquiry: Inquiry) -> Cause | None:
    trial, differs, tried = inquiry.trial, inquiry.differs, inquiry.tried
    if tried.keeps_state():  # any experiment would then seem to mend it
        return STATE
    mended = repairs.by_a_known_edit(tried) or repairs.by_a_wider_integer(tried)
    if sure := mended or _first(handling.FIRST, tried):
        return sure
    # A counter is not to blame where the source itself begins another path.
    shown = None if tried.threshold else symptom(trial, differs)
    # A difference that wraps can look like a swap.
    swap = inquiry.exchanged() if inquiry.panel and not (shown or inquiry.first) else None
    # A definition names the swap in its own terms, if it lists it.
    if swap and trial.suite.metric.definition:
        return inquiry.formula() or swap
    return (
        swap
        or inquiry.formula()
        or shown
        or inquiry.float32()
        or declined_value(trial, differs)
        or _first(handling.LAST, tried)
        or _recurring(handling.IF_RECURRING, tried)
        or repairs.by_any_edit(tried)
        or (None if inquiry.first else inquiry.two_faults() or _pattern(inquiry))
    )


def _pattern(inquiry: Inquiry) -> Cause | None:
    """On another layout or type, it would be a mere sign of how that is misread."""
    is_usual = inquiry.has_a_usual_layout and is_plain(inquiry.case, inquiry.suite.metric)
    is_usual &= inquiry.oracle.has_a_definition
    return _first(patterns.EVERY, inquiry.tried) if is_usual else None


def _first(tests: Sequence[Callable[[Experiments], str]], tried: Experiments) -> Cause | None:
    if tried.suite.metric.domain.own:  # an experiment would leave the user's strategy
        return None
    return next((Cause(text) for test in tests if (text := test(tried))), None)


def _recurring(tests: Sequence[Callable[[Experiments], str]], tried: Experiments) -> Cause | None:
    """On short input, the same test must show it on another failure too, if there is one."""
    if not (cause := _first(tests, tried)) or tried.case.rows > FEW_ROWS:
        return cause
    outcomes = map(tried.outcome, tried.fresh_failures)
    others = [Experiments(tried.trial, each) for each in outcomes if isinstance(each, Differs)]
    return cause if not others or any(_first(tests, each) == cause for each in others) else None
