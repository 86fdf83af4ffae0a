"""Turn one planned input into a vector, if its right outcome is beyond doubt."""

import hashlib
from typing import Any, NamedTuple

from ..engine.against.reference_function import ReferenceFunction
from ..engine.options import DROP_IN
from ..engine.plan.situations import has_no_value
from ..engine.plan.suite import Suite
from ..model.case import DRAW, Case, Delivery
from ..model.errors import NotApplicable
from ..model.outcome import Demand
from ..model.value import Bound, Value, excess
from ..oracles.bounds import FLOAT64, relative_error
from ..properties.check_ids import COLUMNS
from ..properties.checks import Check
from . import spelling
from .model import Vector, line_of

MOST_CELLS, LONGEST_LINE = 300, 8000


class Answered(NamedTuple):
    vector: Vector
    case: Case  # with its repeats
    right: Value
    bound: Bound


def can_be_written(suite: Suite, case: Case) -> bool:
    """It is small, and about values. Containers and broadcasting are numpy's own affair."""
    if case.size > MOST_CELLS or case.delivery != Delivery() or case.has_axis(DRAW):
        return False
    is_a_column = any(values.shape[1:] == (1,) for values in case.arrays.values())
    return not (is_a_column and COLUMNS in suite.metric.checks)


def answered(suite: Suite, check: Check, small: Case, large: Case | None = None) -> Answered:
    """`large` holds copies of `small`. Raises NotApplicable if there is no such vector."""
    case, names = large or small, suite.metric.names
    call: dict[str, Any] = {
        "inputs": {names.get(k, k): spelling.column(v) for k, v in small.arrays.items()},
        "types": {names.get(k, k): spelling.type_of(v) for k, v in small.arrays.items()},
        "options": {k: spelling.spelled(v) for k, v in sorted(_options(suite, case).items())},
        "repeats": case.rows // small.rows if large else 1,
    }
    if any(isinstance(value, dict) for value in case.options.values()):
        raise NotApplicable
    is_refused = check.demand is Demand.REFUSED
    right, bound, is_exact = _refusal(suite, case) if is_refused else _value(suite, check, case)
    value, tolerance = spelling.value_and_tolerance(right, bound, is_exact)
    probe = None if is_refused else suite.oracle.probe(case)
    vector = Vector(
        f"{check.id}.{hashlib.sha1(line_of(call).encode()).hexdigest()[:8]}",
        **call,
        read_at=probe and probe.at.tolist(),
        refused=is_refused,
        value=None if is_refused else value,
        tolerance=None if is_refused else tolerance,
        convention=not is_refused and has_no_value(suite, case),
        exposes=f"it breaks this law: {check.law}",
    )
    if len(line_of(vector)) > LONGEST_LINE:
        raise NotApplicable
    return Answered(vector, case, right, bound)


def _options(suite: Suite, case: Case) -> dict[str, Any]:
    """No library says what the defaults of a definition are, so each option is written."""
    found = suite.metric.definition
    defaults = {name: found.default(name) for name in found.options} if found else {}
    return defaults | dict(case.options)


def _refusal(suite: Suite, case: Case) -> tuple[Value, Bound, bool]:
    if suite.options.contract != DROP_IN or not suite.oracle.reference(case).raised_a(ValueError):
        raise NotApplicable
    return {}, Bound({}), True


def _value(suite: Suite, check: Check, case: Case) -> tuple[Value, Bound, bool]:
    """The reference must give it too, and so must each other reading that is as right."""
    oracle = suite.oracle
    reference = oracle.reference(case).value
    if not reference or not (bound := oracle.bound(case, FLOAT64)):
        raise NotApplicable
    exact = oracle.exact(case)
    right = exact or oracle.quick(case) or reference
    if check.demand is Demand.TO_THE_DIGIT:
        bound = Bound({}, share=relative_error(case.size, FLOAT64))
    # Without exact arithmetic, each side may be off by the bound.
    bound = oracle.widened(bound, case, right) * (1 if exact else 2)
    others = [oracle.reference(each).value for each in oracle.variants(case)]
    others += [reference] * (oracle.spec.reference.is_precise or not oracle.defined(case))
    if isinstance(oracle, ReferenceFunction):
        others += filter(None, [oracle.second_opinion(case)])
        if not oracle.is_valid(case):
            raise NotApplicable
    if any(excess(each, right, bound) > 1 for each in others):
        raise NotApplicable
    return right, bound, bool(exact)
