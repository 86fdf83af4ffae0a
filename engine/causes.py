"""Name the likely cause of a failure, when the candidate's answers match a known wrong formula."""

import math
import warnings
from collections.abc import Sequence

import numpy as np

from ..model.case import Case
from ..model.distance import excess
from ..oracles.bounds import FLOAT32
from ..properties.wrong import Formula
from .adapter import Candidate, swapped
from .judges import right_value
from .results import REFUSES_VALID, WRONG_VALUE, Failure
from .suite import Item
from .trial import Trial

STATE = "the function keeps state from one call to the next."
SWAPPED = "the function takes the predictions first. If that is by design, say --swap."
NOT_SWAPPED = "the function takes the truth first. Leave out --swap."
IN_FLOAT32 = "the result is computed in float32. If that is by design, say --float32."
PANEL, PANEL_SIZE = 10, 20
LARGEST_CASE = 2000
CLOSE = 1e-9


def likely_cause(
    trial: Trial, candidate: Candidate, failure: Failure, items: Sequence[Item]
) -> str:
    """One input can match a formula by chance, so a panel of others must match it too."""
    case = failure.case
    if failure.kind not in (WRONG_VALUE, REFUSES_VALID) or case.size > LARGEST_CASE:
        return ""
    if case.before:
        return STATE
    panel = [case, *_panel(trial, case, items)]
    # Where the metric is symmetric, a swap changes only the rounding and explains nothing.
    is_often_wrong = any(
        trial.first_failure(right_value, [other])[1] for other in panel[-PANEL:][1:]
    )
    if is_often_wrong and all(_right_when_swapped(trial, candidate, other) for other in panel):
        return NOT_SWAPPED if trial.suite.options.swap else SWAPPED
    if not isinstance(failure.got.value, float) or not math.isfinite(failure.got.value):
        return ""
    fitting = [
        (fault.cause, formula)
        for fault in trial.suite.metric.faults
        for formula in fault.formulas
        if _matches(trial, formula, case)
        and _explains(trial, formula, failure)
        and all(_matches(trial, formula, other) is not False for other in panel)
    ]
    if fitting:
        return _best(trial, case, fitting)
    return IN_FLOAT32 if all(_is_float32(trial, other) for other in panel) else ""


def _panel(trial: Trial, case: Case, items: Sequence[Item]) -> list[Case]:
    """Small valid inputs with the same settings: the check's own, then ordinary ones."""
    own = [item for item in items if isinstance(item, Case) and item.settings == case.settings]
    own = [other for other in own if other.size <= PANEL_SIZE]
    settings = {name: value for name, value in case.settings.items() if name != "pos_label"}
    ordinary = [other.but(**settings) for other in trial.suite.pool_scope.ordinary(5 * PANEL)]
    ordinary = [other for other in ordinary if other.size <= 2 * PANEL_SIZE][:PANEL]
    return [
        other
        for other in trial.suite.fitted([*own[:: 1 + len(own) // PANEL], *ordinary], "")
        if isinstance(other, Case) and trial.first_failure(right_value, [other])[0]
    ]


def _best(trial: Trial, case: Case, fitting: Sequence[tuple[str, Formula]]) -> str:
    """The cause that fits most of the other checks' inputs, unless one of them refutes it."""
    checks = [check for check in trial.suite.checks if check.group in ("values", "extremes")]
    items = [item for check in checks for item in trial.suite.cases(check)[:PANEL]]
    small = [item for item in items if isinstance(item, Case) and item.size <= PANEL_SIZE]
    outcomes = [(other, *trial.first_failure(right_value, [other])) for other in small]
    wide = [other for other, judged, _ in outcomes if judged]
    # A wrong answer may come from a second fault, so only a right one refutes.
    right = [other for other, judged, wrong in outcomes if judged and not wrong]
    right = [other for other in right if other.settings == case.settings]
    standing = [
        (cause, formula)
        for cause, formula in fitting
        if all(_matches(trial, formula, other) is not False for other in right)
    ]
    if len({cause for cause, _ in standing}) <= 1:
        return standing[0][0] if standing else ""
    return max(standing, key=lambda fit: sum(_matches(trial, fit[1], c) or 0 for c in wide))[0]


def _right_when_swapped(trial: Trial, candidate: Candidate, case: Case) -> bool:
    if trial.observed[case.key].trouble:
        return False
    got = candidate.caller(swapped(candidate.convention.call(case)))
    right = trial.view(trial.answers.reference(case).value)
    return excess(trial.view(got.value), right, 2 * trial.bound(case)) <= 1


def _value(formula: Formula, case: Case) -> float:
    try:
        with warnings.catch_warnings(action="ignore"):
            return float(formula(case))
    except (ArithmeticError, LookupError, TypeError, ValueError):
        return math.nan  # the wrong formula has no value here


def _matches(trial: Trial, formula: Formula, case: Case) -> bool | None:
    """None if the formula has no value to compare."""
    value = _value(formula, trial.answers.oracle.read(case))
    if not math.isfinite(value):
        return None
    return (
        excess(trial.observed[case.key].value, value, trial.bound(case) + CLOSE * abs(value)) <= 1
    )


def _explains(trial: Trial, formula: Formula, failure: Failure) -> bool:
    """The formula accounts for the error itself, and is not merely near a nearly right answer."""
    right = trial.answers.exact(failure.case)
    value = _value(formula, trial.answers.oracle.read(failure.case))
    got = failure.got.value
    return right is not None and abs(got - value) <= abs(got - float(right)) / 100


def _is_float32(trial: Trial, case: Case) -> bool:
    value, bound = trial.observed[case.key].value, trial.answers.bound(case, FLOAT32)
    if not isinstance(value, float) or bound is None or abs(value) > FLOAT32.max:
        return False
    near = excess(value, trial.answers.reference(case).value, bound) <= 1
    return near and float(np.float32(value)) == value and not trial.suite.options.float32
