"""Judge a call by what the user expects of it."""

import numpy as np

from ...model.case import Case
from ...model.outcome import OTHER_CONVENTION, Demand, Differs
from ...model.value import WHOLE, Bound, Value, cells, each_number, excess
from ...oracles.bounds import FLOAT64
from ..adapt.trial import Trial
from ..plan.expectations import number_in

CLOSE, CLOSE_IF_NARROW = 1e-9, 1e-5


def as_expected(trial: Trial, case: Case, expected: str) -> Differs | None:
    got, number = trial.observe(case), number_in(expected)
    right, bound = None, None
    if number is None:
        holds = bool(got.raised and expected in got.raised.lineage)
    else:
        right, bound = _right(trial, case, number, got.value)
        everywhere = each_number(got.value, lambda leaf: np.full_like(leaf, number))
        holds = _has_numbers(got.value) and excess(got.value, right or everywhere, bound) <= 1
    if holds:
        return None
    demand = Demand.SAME_CONVENTION
    return Differs(OTHER_CONVENTION, case, got, demand, "", right, bound, expected=expected)


def _right(trial: Trial, case: Case, number: float, got: Value) -> tuple[Value | None, Bound]:
    """No value, if the result may have any parts as long as each is this number."""
    close = CLOSE if trial.floats(case).bits >= FLOAT64.bits else CLOSE_IF_NARROW
    bound = Bound({}, share=close) if number else Bound.of(close)
    usual = trial.oracle.reference(trial.suite.plan.ordinary(1)[0]).value
    if isinstance(usual.get(WHOLE), float):
        return {WHOLE: number}, bound
    reference = trial.oracle.reference(case)
    if reference.raised or isinstance(got.get(WHOLE), float):
        return None, bound
    filled = each_number(reference.value, lambda leaf: np.where(np.isnan(leaf), number, leaf))
    return filled, trial.bound(case) * 2


def _has_numbers(value: Value) -> bool:
    return bool(cells(value)) or any(isinstance(leaf, float) for leaf in value.values())
