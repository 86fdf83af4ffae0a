"""A few small inputs, and how well a function's answers to them fit the metric."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ...model.case import Case
from ...model.observation import Observation
from ...model.value import WHOLE, Bound, Unjudged, Value, excess, excesses, is_finite
from ..adapt.adapter import Adapter
from ..answering.oracle import CANNOT_TELL
from ..plan.suite import Suite

ROWS = (12, 13, 14, 16, 19, 21, 24, 30, 40, 60)
FEW_ROWS = 3  # of some of those, so that a class is absent
OF_ANOTHER_SIZE = 0.65  # of an answer
ALIKE = Bound.of(1e-7) + Bound({}, share=1e-5)  # float32 is no other metric
UNIT = Bound.of(1e-3) + Bound({}, share=1.0)


class Fit(NamedTuple):
    """Shares of the panel."""

    answered: float = 0.0  # with a result of the right shape
    right: float = 0.0
    close: float = 0.0


def panel_of(suite: Suite) -> list[tuple[Case, Value]]:
    """Inputs on which the metric has a value, each with that value."""
    scope, oracle, least = suite.plan.scope("panel"), suite.oracle, suite.setting.classes or 0
    if suite.metric.domain.own:
        cases = sorted(suite.plan.ordinary(40), key=lambda case: -min(case.size, 50))[: len(ROWS)]
    else:
        cases = [scope.sample(max(rows, least)) for rows in ROWS]
        has_absent = least and suite.metric.labels_option
        cases += [case.take(np.arange(FEW_ROWS)) for case in cases[:4] if has_absent]
    fitted = (case for case in suite.fitted(cases) if isinstance(case, Case))
    pairs = ((case, oracle.quick(case) or oracle.exact(case)) for case in fitted)
    found = [(case, right or oracle.reference(case).value) for case, right in pairs]
    return [(case, right) for case, right in found if right and _has_value(suite, case, right)]


def _has_value(suite: Suite, case: Case, right: Value) -> bool:
    is_short = case.rows == FEW_ROWS and is_finite(right)
    return suite.oracle.defined(case) or (is_short and suite.oracle.has_a_definition)


def fit_of(
    adapter: Adapter,
    panel: list[tuple[Case, Value]],
    ask: Callable[[Case], Observation],
    pick: Callable[[Any], Any] = lambda result: result,
) -> Fit:
    """Of the layout that it fits best, since it need take only one."""
    fits: dict[object, list[Fit]] = {}
    for case, right in panel:
        got = ask(case)
        try:
            value = {} if got.raised else adapter.oracle.value_of(pick(got.result))
        except CANNOT_TELL:
            value = {}
        layout = tuple(values.ndim for values in case.outline.values())
        fits.setdefault(layout, []).append(_fit(value, right))
    return max((Fit(*np.mean(each, axis=0).tolist()) for each in fits.values()), default=Fit())


def _fit(got: Value, right: Value) -> Fit:
    if not got:
        return Fit()
    gaps = excesses(got, right, UNIT)
    # A curve with a point too many is a wrong curve, and no other kind of result.
    is_of_its_kind = all(
        math.isfinite(gap) or _is_alike(got, right, at) for at, gap in gaps.items()
    )
    counted = {at: gap for at, gap in gaps.items() if not isinstance(got.get(at), str)}
    close = float(np.mean([1 / (1 + 10 * gap) for gap in counted.values() or [math.inf]]))
    is_of_its_size = all(_shape(got.get(at)) == _shape(right.get(at)) for at in counted)
    answered = is_of_its_kind * (1.0 if is_of_its_size else OF_ANOTHER_SIZE)
    return Fit(answered, excess(got, right, ALIKE) <= 1, close)


def _shape(leaf: object) -> tuple[int, ...]:
    return leaf.shape if isinstance(leaf, np.ndarray) else ()


def _is_alike(got: Value, right: Value, path: str) -> bool:
    if path not in got or path not in right:
        return False
    one, other = got[path], right[path]
    if isinstance(one, str) or one is None:
        return isinstance(one, Unjudged) or (path != WHOLE and type(one) is type(other))
    return np.ndim(one) == np.ndim(other)  # type: ignore[arg-type]
