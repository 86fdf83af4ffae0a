"""The temporal learning curve: fits on growing prefixes, each judged on the same last rows."""

from typing import Any

import numpy as np

from ..bounds import Rounding
from ..oracle import OracleSpec, Reading, Reference
from . import rounding
from .drift import with_drift
from .fits import lacking
from .history import History, history_of, keywords_of
from .reading import Step, add_bands_and_read
from .report import PLAIN, SCIKIT_LEARN, TIE, Arm, Tools, report
from .view import view


def learning_curve(
    y_true: Any, y_score: Any, *, tools: Tools = SCIKIT_LEARN, **keywords: Any
) -> dict[str, Any]:
    history = history_of(y_true, y_score, **keywords)
    window = Arm.of(history.window)
    steps = [_step(tools, history, size, window) for size in history.prefixes]
    curve: dict[str, Any] = {
        "steps": steps,
        "reading": add_bands_and_read(steps, history.window.measured()),
    }
    if steps:
        known, ahead = history.rows.take(slice(history.cut)).measured(), history.window.measured()
        curve["reading"] = with_drift(curve["reading"], known, ahead, steps[-1]["fit"])
    if steps and history.entities is not None:
        before, after = (part.tolist() for part in np.split(history.entities, [history.cut]))
        curve["seen_share"] = sum(map(set(before).__contains__, after)) / len(after)
    if steps and history.times is not None:
        past, later = np.split(history.times, [history.cut])
        curve["tied_times"] = np.count_nonzero(later == past[-1])
    return curve


def _step(tools: Tools, history: History, size: int, window: Arm) -> Step:
    prefix = Arm.of(history.rows.take(slice(size)))
    measured, fitter = prefix.measured, {"isotonic": tools.isotonic, "platt": tools.platt}
    refusal = lacking(measured)
    fit = None if refusal else fitter[history.method](measured)
    threshold: float | None = 0
    if fit:
        likely = measured.scores[fit(measured.scores) >= 0.5 - TIE]
        threshold = likely.min() if len(likely) else None
    train, ahead = (report(tools, arm, fit, threshold, history.costs) for arm in (prefix, window))
    if history.costs and "cost" in train and "cost" in ahead:
        labels, scores, weights = window.measured
        cheapest = train["lowest_cost_threshold"]
        is_flagged = scores >= (np.inf if cheapest is None else cheapest)
        each = np.where(is_flagged, (1 - labels) * history.costs[1], labels * history.costs[0])
        ahead["planned_cost"] = (weights * each).sum()
    return prefix.counts | {
        "held": window.counts["rows"],
        "train": train,
        "ahead": ahead,
        "fit": fit and (lambda scores, **_: fit(scores)),
        "refusal": refusal,
    }


ORACLE = OracleSpec(
    Reference(learning_curve, "reference", is_precise=False),
    Rounding(
        rounding.magnitude,
        solver_error=rounding.solver_error,
        fragile=rounding.fragile,
        grows=True,
    ),
    quick=lambda case: learning_curve(case.y_true, case.y_pred, tools=PLAIN, **keywords_of(case)),
    reading=Reading(lambda case: rounding.PROBE, ("shape",)),
    view=view,
)
