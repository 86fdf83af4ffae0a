"""Laws of the learning curve that need no oracle. Above all, nothing leaks from the future."""

from itertools import pairwise
from typing import Any

import numpy as np

from ...model.case import Case
from ...model.outcome import Demand
from ...model.value import WHOLE, Bound, Value, excess
from ..checks import Cases, Checklist, Pair, Pairs, Rule, Rules
from ..scope import Scope
from .histories import histories, history, layout, redrawn, weights, with_everything

checks = Checklist()

WINDOW = ("held", "ahead.judged", "ahead.productive", "ahead.prevalence", "ahead.roc", "ahead.pr")
FITTED = r"(fit|refusal|rows|judged|productive|train\..*|ahead\.threshold)$"


def _of_each_step(curve: Value, name: str) -> list[Any]:
    steps = curve.get("steps")
    count = int(steps) if isinstance(steps, float) and steps.is_integer() else 0
    return [curve.get(f"steps.{step}.{name}") for step in range(count)]


def _one_window(curve: Value, case: Case, bound: Bound) -> bool:
    """Every step must judge the same window."""
    columns = [_of_each_step(curve, name) for name in WINDOW]
    neighbours = (pair for column in columns for pair in pairwise(column))
    same = all(excess({WHOLE: a}, {WHOLE: b}, bound * 2) <= 1 for a, b in neighbours)
    return same and any(columns[0])


def _growing(curve: Value, case: Case, bound: Bound) -> bool:
    """The prefixes must grow, and end before the window begins."""
    rows, held = _of_each_step(curve, "rows"), _of_each_step(curve, "held")
    if not rows or not all(isinstance(size, float) for size in rows + held):
        return False
    return all(a < b for a, b in pairwise([0, *rows])) and rows[-1] + max(held) <= case.size


def _all_kept(curve: Value, case: Case, bound: Bound) -> bool:
    """A step without a fit must stay, with a refusal and both arms, and without a Brier score."""
    names = ("refusal", "train.brier", "ahead.brier", "ahead.judged")
    steps = list(zip(*(_of_each_step(curve, name) for name in names), strict=True))
    return len(steps) == len(layout(case)[1]) and all(
        train is None and ahead is None and judged is not None if refusal else train is not None
        for refusal, train, ahead, judged in steps
    )


def _weighted_or_not(scope: Scope, count: int, **keywords: Any) -> Cases:
    for case in histories(scope, count, **keywords):
        yield case
        yield case.but(sample_weight=weights(scope, case)).given(
            miss_cost=3.0, false_alarm_cost=1.0
        )


@checks.add("invariants", Demand.OBEYS)
def same_window(scope: Scope) -> Rules:
    """The window is the same at every step, and so are its counts, its ROC AUC and its PR."""
    for steps in (2, 3, 5):
        yield from (Rule(case, _one_window) for case in histories(scope, 8, steps=steps))


@checks.add("invariants", Demand.OBEYS)
def prefixes_grow(scope: Scope) -> Rules:
    """Each prefix is longer than the one before, and none reaches the window."""
    for rows in scope.some(range(8, 48)):
        yield Rule(history(scope, rows, steps=scope.pick([1, 2, 3, 5])), _growing)


@checks.add("invariants", Demand.OBEYS)
def refused_steps_kept(scope: Scope) -> Rules:
    """A step that has too few labels for a fit stays in the curve, and says so."""
    for rows in scope.some(range(12, 72, 2)):
        case = history(scope, rows, scope.pick([0, 0.3]), steps=scope.pick([3, 4, 5]))
        yield Rule(case, _all_kept)


@checks.add("invariants", Demand.OBEYS)
def window_changes_no_fit(scope: Scope) -> Pairs:
    """Changing anything in the window changes no fit and no train report."""
    for case in _weighted_or_not(scope, 20):
        twin = redrawn(scope, case, slice(layout(case)[0], None))
        yield Pair(case, twin, fields=rf"^steps(\.\d+\.{FITTED}|$)")


@checks.add("invariants", Demand.OBEYS)
def later_rows_change_no_fit(scope: Scope) -> Pairs:
    """Changing rows after a prefix changes neither that step's fit nor what it scores ahead."""
    for case in _weighted_or_not(scope, 14, steps=3):
        cut, prefixes = layout(case)
        step = scope.pick([0, 1, 1])
        twin = redrawn(scope, case, slice(prefixes[step], cut))
        yield Pair(case, twin, fields=rf"^steps\.[0-{step}]\.")
        twin = redrawn(scope, case, slice(prefixes[step], None))
        yield Pair(case, twin, fields=rf"^steps\.[0-{step}]\.{FITTED}")


@checks.add("invariants", Demand.OBEYS)
def window_is_the_last_rows(scope: Scope) -> Pairs:
    """Changing the rows before the cut changes neither the window's counts nor its ranking."""
    for case in histories(scope, 20):
        twin = redrawn(scope, case, slice(layout(case)[0]))
        yield Pair(case, twin, fields=rf"^steps\.\d+\.({'|'.join(WINDOW)})$")


@checks.add("invariants", Demand.OBEYS)
def unjudged_in_no_metric(scope: Scope) -> Pairs:
    """The score and the weight of an unjudged row change nothing."""
    for case in _weighted_or_not(scope, 12):
        unjudged = np.isnan(case.y_true)
        twin = case.but(y_pred=np.where(unjudged, scope.random.rand(case.size), case.y_pred))
        if "sample_weight" in case.arrays:
            twin = twin.but(sample_weight=np.where(unjudged, 7, case.weights))
        yield Pair(case, twin)


@checks.add("invariants", Demand.OBEYS)
def split_by_position(scope: Scope) -> Pairs:
    """Times in order, even with ties, and entity ids move no row across any cut."""
    for case in histories(scope, 12):
        full = with_everything(scope, case)
        for name in ("times", "entities"):
            yield Pair(case, case.but(**{name: full.arrays[name]}), fields="^steps")


@checks.add("invariants", Demand.OBEYS)
def ranking_on_raw_scores(scope: Scope) -> Pairs:
    """ROC AUC and PR are those of the raw scores, so the method of calibration leaves them be."""
    for case in histories(scope, 12, method="isotonic"):
        yield Pair(case, case.given(method="platt"), fields=r"\.(roc|pr)$")


@checks.add("invariants", Demand.OBEYS)
def units(scope: Scope) -> Pairs:
    """Scores in other units change the thresholds and nothing else that is reported."""
    for case in histories(scope, 16):
        twin = case.but(y_pred=case.y_pred * scope.pick([0.25, 8]))
        yield Pair(case, twin, fields=r"(?<!threshold)(?<!\.fit)$")
