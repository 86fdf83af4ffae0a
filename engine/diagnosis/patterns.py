"""Causes that are a pattern in the function's answers, whatever its formula."""

import math
from collections.abc import Callable
from fractions import Fraction

import numpy as np

from ...model.case import Case
from ...model.outcome import Differs
from ...model.value import WHOLE, Bound, excess
from ...properties.check_ids import ROW_ORDER
from .experiments import Experiments

FEWEST = 4  # failing inputs that must show a pattern
SAME = Bound({}, share=1e-9)


def constant_factor(tried: Experiments) -> str:
    pairs = [
        (each.got.value.get(WHOLE), (each.right or {}).get(WHOLE)) for each in _failures(tried)
    ]
    numbers = [
        (a, float(b))
        for a, b in pairs
        if isinstance(a, float) and isinstance(b, float | Fraction) and b
    ]
    if len(numbers) < len(pairs) or len({right for _, right in numbers}) < FEWEST:
        return ""
    if all(math.isclose(got, right, rel_tol=1e-5) for got, right in numbers):
        return ""  # rounding, which would read as "1 times"
    for words, sizes in (
        ("is {:.6g} times the right one", [got / right for got, right in numbers]),
        ("is off by the constant {:.6g}", [got - right for got, right in numbers]),
    ):
        if sizes[0] and all(math.isclose(size, sizes[0], rel_tol=1e-7) for size in sizes):
            return f"the result {words.format(sizes[0])}."
    return ""


def row_order(tried: Experiments) -> str:
    if ROW_ORDER not in tried.suite.metric.checks or not tried.trial.oracle.has_a_definition:
        return ""
    moved = _moved(tried, lambda case: case.take(np.arange(case.rows)[::-1]))
    is_shown = len(moved) >= FEWEST and all(moved)
    return "the result depends on the order of the rows." * is_shown


EVERY = (constant_factor, row_order)


def _failures(tried: Experiments) -> list[Differs]:
    outcomes = map(tried.outcome, (*tried.fresh_failures, *tried.failures_at_other_options))
    return [tried.differs, *(each for each in outcomes if isinstance(each, Differs))]


def _moved(tried: Experiments, change: Callable[[Case], Case]) -> list[bool]:
    """For each failing input that can be so changed, whether the function's result then moves."""
    found = []
    for before in (each for each in _failures(tried) if each.got.value and each.case.rows > 2):
        for case in tried.suite.fitted([change(before.case)]):
            if isinstance(case, Case) and (after := tried.trial.ask(case).value):
                found.append(excess(after, before.got.value, SAME) > 1)
    return found
