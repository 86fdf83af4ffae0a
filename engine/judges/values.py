"""Judges of the number that a candidate returns."""

import math
import re
from typing import Any

import numpy as np

from ...model.case import Case
from ...model.distance import excess
from ...oracles.bounds import FLOAT64, float_type, relative_error
from ...properties.checks import Pair
from ..results import REFUSES_VALID, WRONG_VALUE, ErrorSample, Failure
from ..trial import NotJudged, Trial

PARITY, NARROW_PARITY = 1e-10, 1e-6
PARITY_ULPS = 4
CONVERGED = 1e-9


def right_value(trial: Trial, case: Case) -> Failure | None:
    """Agrees with scikit-learn within the bound, or else with exact arithmetic."""
    bound = trial.bound(case)
    if _close(trial, case, _first_opinion(trial, case), bound):
        return None
    return _settled(trial, case, bound, "right_value")


def right_with_weights_too(trial: Trial, case: Case) -> Failure | None:
    """An input that is wrong without weights is another check's finding."""
    plain = case.but(sample_weight=...)
    trial.observe_again(plain)
    if right_value(trial, plain):
        raise NotJudged
    return right_value(trial, case)


def as_defined(trial: Trial, case: Case) -> Failure | None:
    """Agrees with exact arithmetic, on input that scikit-learn may refuse."""
    bound = trial.bound(case)
    if _close(trial, case, trial.answers.exact(case), bound):
        return None
    got = trial.observe(case)
    kind = REFUSES_VALID if got.raised else WRONG_VALUE
    return Failure(kind, case, got, "right_value", bound=bound)


def exactly_right(trial: Trial, case: Case) -> Failure | None:
    """Agrees with exact arithmetic, so a fault shared with scikit-learn is still a fault."""
    return _settled(trial, case, trial.bound(case), "right_value")


def to_the_digit(trial: Trial, case: Case) -> Failure | None:
    """For a sum of non-negative terms in which nothing need cancel: the scale is the result."""
    trial.bound(case)
    exact = trial.answers.exact(case)
    if exact is None:
        raise NotJudged
    bound = float(exact) * relative_error(case.size, trial.floats(case))
    return _settled(trial, case, bound, "to_the_digit")


def converged(trial: Trial, case: Case) -> Failure | None:
    return _settled(trial, case, np.minimum(trial.bound(case), CONVERGED), "converged")


def exactly_zero(trial: Trial, case: Case) -> Failure | None:
    if trial.answers.exact(case) != 0:
        raise NotJudged
    return _settled(trial, case, 0.0, "exactly_zero")


def parity(trial: Trial, case: Case) -> Failure | None:
    """Agrees with scikit-learn to a fixed tolerance, wherever float64 can hold one."""
    got, reference = trial.observe_again(case), trial.answers.reference(case)
    magnitude = trial.answers.magnitude(case, FLOAT64)
    if reference.raised or magnitude is None:
        raise NotJudged
    tolerance = PARITY if float_type(case).bits == FLOAT64.bits else NARROW_PARITY
    if PARITY_ULPS * FLOAT64.eps * np.max(magnitude) > tolerance:
        return right_value(trial, case)
    if excess(got.value, trial.view(reference.value), tolerance) <= 1:
        return None
    kind = REFUSES_VALID if got.raised else WRONG_VALUE
    return Failure(kind, case, got, "parity", bound=tolerance)


def obeys(trial: Trial, pair: Pair) -> Failure | None:
    """The two results obey the law. If they do not, the oracle says which of them is wrong."""
    bound = abs(pair.factor) * trial.bound(pair.case) + trial.bound(pair.twin) + pair.slack
    one, twin = trial.observe(pair.case), trial.observe(pair.twin)
    if not (one.raised or twin.raised) and _is_finite(one.value):
        expected, found = _fields(one.value, pair.fields), _fields(twin.value, pair.fields)
        if isinstance(expected, float):
            expected = pair.factor * expected + pair.offset
        if excess(found, expected, bound) <= 1:
            return None
    return exactly_right(trial, pair.case) or exactly_right(trial, pair.twin)


def in_unit_interval(trial: Trial, case: Case) -> Failure | None:
    return _between(trial, case, 0, 1)


def not_negative(trial: Trial, case: Case) -> Failure | None:
    return _between(trial, case, 0, math.inf)


def _between(trial: Trial, case: Case, low: float, high: float) -> Failure | None:
    bound, value = trial.bound(case), trial.observe(case).value
    is_numeric = isinstance(value, float | np.ndarray) and np.shape(bound) in ((), np.shape(value))
    if is_numeric and np.all((low - bound <= value) & (value <= high + bound)):
        return None
    return exactly_right(trial, case)


def _first_opinion(trial: Trial, case: Case) -> Any:
    quick = trial.answers.quick(case)
    if quick is not None:
        return trial.view(quick)
    reference = trial.answers.reference(case)
    if reference.raised or reference.trouble:
        raise NotJudged
    return trial.view(reference.value)


def _settled(trial: Trial, case: Case, bound: Any, demand: str) -> Failure | None:
    expected = trial.answers.exact(case)
    if expected is None:
        if case.size <= trial.answers.oracle.exact_size:
            raise NotJudged
        # Without exact arithmetic, each side may be off by the bound.
        expected, bound = _first_opinion(trial, case), 2 * bound
    if _close(trial, case, expected, bound):
        return None
    if trial.answers.reference(case).raised or not _is_finite(expected):
        raise NotJudged
    got = trial.observe(case)
    return Failure(REFUSES_VALID if got.raised else WRONG_VALUE, case, got, demand, bound=bound)


def _close(trial: Trial, case: Case, expected: Any, bound: Any) -> bool:
    value = trial.observe(case).value
    share = excess(value, expected, bound) if _is_finite(value) else math.inf
    if math.isfinite(share) and case.y_pred.dtype.kind == "f":
        magnitude = float(np.abs(case.y_pred).max(initial=0))
        trial.samples[case.digest] = ErrorSample(magnitude, case.keywords.get("power"), share)
    return share <= 1


def _is_finite(value: Any) -> bool:
    if isinstance(value, float):
        return math.isfinite(value)
    if isinstance(value, np.ndarray):
        return bool(np.isfinite(value).all())
    return value is not None and not isinstance(value, str | list)


def _fields(value: Any, pattern: str) -> Any:
    if not isinstance(value, dict):
        return value
    return {name: field for name, field in value.items() if re.search(pattern, name)}
