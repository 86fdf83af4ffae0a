"""Laws of the learning curve that need no oracle. Above all, nothing leaks from the future."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from ...engine.judges import exactly_right, obeys
from ...engine.results import Failure
from ...engine.trial import Trial
from ...model.case import Case
from ...model.distance import excess
from ..checks import Cases, Checklist, Judge, Pair, Pairs
from ..scope import Scope
from .histories import histories, history, layout, redrawn, weights, with_everything

checks = Checklist()

Leaves = dict[str, Any]
Law = Callable[[Leaves, Case, float], bool]

WINDOW = ("held", "ahead.judged", "ahead.productive", "ahead.prevalence", "ahead.roc", "ahead.pr")
FITTED = r"(fit|refusal|rows|judged|productive|train\..*|ahead\.threshold)$"


def holds(law: Law) -> Judge:
    """Judges a law within one curve. If it is broken, the oracle shows the right curve."""

    def judge(trial: Trial, case: Case) -> Failure | None:
        bound, curve = trial.bound(case), trial.observe(case).value
        if isinstance(curve, dict) and law(curve, case, bound):
            return None
        failure = exactly_right(trial, case)
        return failure and replace(failure, note=law.__doc__ or "")

    return judge


def _of_each_step(curve: Leaves, name: str) -> list[Any]:
    return [curve.get(f"steps.{step}.{name}") for step in range(curve["steps"])]


def _one_window(curve: Leaves, case: Case, bound: float) -> bool:
    """Every step must judge the same window."""
    columns = [_of_each_step(curve, name) for name in WINDOW]
    same = all(excess(a, b, 2 * bound) <= 1 for column in columns for a, b in pairwise(column))
    return same and any(columns[0])


def _growing(curve: Leaves, case: Case, bound: float) -> bool:
    """The prefixes must grow, and end before the window begins."""
    rows, held = _of_each_step(curve, "rows"), _of_each_step(curve, "held")
    if not rows or not all(isinstance(size, float) for size in rows + held):
        return False
    return all(a < b for a, b in pairwise([0, *rows])) and rows[-1] + max(held) <= case.size


def _all_kept(curve: Leaves, case: Case, bound: float) -> bool:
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
        yield case.but(sample_weight=weights(scope, case), miss_cost=3.0, false_alarm_cost=1.0)


@checks.add("invariants", holds(_one_window))
def same_window(scope: Scope) -> Cases:
    """The window is the same at every step, and so are its counts, its ROC AUC and its PR."""
    for steps in (2, 3, 5):
        yield from histories(scope, 8, steps=steps)


@checks.add("invariants", holds(_growing))
def prefixes_grow(scope: Scope) -> Cases:
    """Each prefix is longer than the one before, and none reaches the window."""
    for rows in scope.some(range(8, 48)):
        yield history(scope, rows, steps=scope.pick([1, 2, 3, 5]))


@checks.add("invariants", holds(_all_kept))
def refused_steps_kept(scope: Scope) -> Cases:
    """A step that has too few labels for a fit stays in the curve, and says so."""
    for rows in scope.some(range(12, 72, 2)):
        yield history(scope, rows, scope.pick([0, 0.3]), steps=scope.pick([3, 4, 5]))


@checks.add("invariants", obeys)
def window_changes_no_fit(scope: Scope) -> Pairs:
    """Changing anything in the window changes no fit and no train report."""
    for case in _weighted_or_not(scope, 20):
        twin = redrawn(scope, case, slice(layout(case)[0], None))
        yield Pair(case, twin, fields=rf"^steps(\.\d+\.{FITTED}|$)")


@checks.add("invariants", obeys)
def later_rows_change_no_fit(scope: Scope) -> Pairs:
    """Changing rows after a prefix changes neither that step's fit nor what it scores ahead."""
    for case in _weighted_or_not(scope, 14, steps=3):
        cut, prefixes = layout(case)
        step = scope.pick([0, 1, 1])
        twin = redrawn(scope, case, slice(prefixes[step], cut))
        yield Pair(case, twin, fields=rf"^steps\.[0-{step}]\.")
        twin = redrawn(scope, case, slice(prefixes[step], None))
        yield Pair(case, twin, fields=rf"^steps\.[0-{step}]\.{FITTED}")


@checks.add("invariants", obeys)
def window_is_the_last_rows(scope: Scope) -> Pairs:
    """Changing the rows before the cut changes neither the window's counts nor its ranking."""
    for case in histories(scope, 20):
        twin = redrawn(scope, case, slice(layout(case)[0]))
        yield Pair(case, twin, fields=rf"^steps\.\d+\.({'|'.join(WINDOW)})$")


@checks.add("invariants", obeys)
def unjudged_in_no_metric(scope: Scope) -> Pairs:
    """The score and the weight of an unjudged row change nothing."""
    for case in _weighted_or_not(scope, 12):
        unjudged = np.isnan(case.y_true)
        twin = case.but(y_pred=np.where(unjudged, scope.random.rand(case.size), case.y_pred))
        if "sample_weight" in case.keywords:
            twin = twin.but(sample_weight=np.where(unjudged, 7, case.weights))
        yield Pair(case, twin)


@checks.add("invariants", obeys)
def split_by_position(scope: Scope) -> Pairs:
    """Times in order, even with ties, and entity ids move no row across any cut."""
    for case in histories(scope, 12):
        full = with_everything(scope, case)
        for name in ("times", "entities"):
            yield Pair(case, case.but(**{name: full.arrays[name]}), fields="^steps")


@checks.add("invariants", obeys)
def ranking_on_raw_scores(scope: Scope) -> Pairs:
    """ROC AUC and PR are those of the raw scores, so the method of calibration leaves them be."""
    for case in histories(scope, 12, method="isotonic"):
        yield Pair(case, case.but(method="platt"), fields=r"\.(roc|pr)$")


@checks.add("invariants", obeys)
def units(scope: Scope) -> Pairs:
    """Scores in other units change the thresholds and nothing else that is reported."""
    for case in histories(scope, 16):
        twin = case.but(y_pred=case.y_pred * scope.pick([0.25, 8]))
        yield Pair(case, twin, fields=r"(?<!threshold)(?<!\.fit)$")
