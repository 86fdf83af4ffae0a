"""Name the cause of a failure that only shows when the rows come in batches."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...model.case import PREDICTION, Array, Case
from ...model.cause import Cause
from ...model.feeding import (
    BEFORE_MERGE,
    BESIDE,
    CLEAR,
    LAST,
    MERGE,
    MIDWAY,
    REFILLED,
    RESET,
    TWICE,
    UPDATE,
    Action,
    Feeding,
)
from ...model.outcome import Differs
from ...model.value import Bound, Value, excess, is_finite
from ...properties.laws.streaming import uneven
from ..adapt.trial import Trial
from ..answering.oracle import CANNOT_TELL

SHARED = Cause("two instances share their state. Create it in __init__, and not on the class.")
OF_TWISTS = {
    BESIDE: SHARED.text,
    RESET: "{reset}() does not forget everything.",
    REFILLED: "{update}() keeps the caller's own buffer, and no copy of it.",
    BEFORE_MERGE: "the result of {compute}() is kept after {merge}().",
    TWICE: "{compute}() changes the state.",
    MIDWAY: "{compute}() changes the state, or its result is kept after the next rows.",
}
CLOSE = Bound({}, share=1e-5) + Bound.of(1e-9)
PANEL, MOST_BATCHES = 8, 200
# Of each batch's own result, and its rows or its weight.
OF_RESULTS: dict[str, Callable[[Array, Array], Any]] = {
    "the result is the mean of batch means. Keep sums and counts, and divide at the end.": (
        lambda results, sizes: results.mean(axis=0)
    ),
    "the result is a mean of the batches' own results, weighted by their sizes. Keep what the "
    "metric is made of, and compute it once.": (
        lambda results, sizes: np.average(results, axis=0, weights=sizes)
    ),
    "only the last batch counts.": lambda results, sizes: results[-1],
    "only the first batch counts.": lambda results, sizes: results[0],
    "the batches' own results are added up.": lambda results, sizes: results.sum(axis=0),
}
# Of one batch's predictions.
OF_BATCHES: dict[str, Callable[[Array], Array]] = {
    "a sigmoid is applied to each batch that leaves 0..1, and not to the others.": (
        lambda batch: batch if ((batch >= 0) & (batch <= 1)).all() else 1 / (1 + np.exp(-batch))
    ),
    "each batch is scaled by its own range.": (
        lambda batch: (batch - batch.min()) / (np.ptp(batch) or 1)
    ),
    "each batch is scaled by its own largest value.": (
        lambda batch: batch / (np.abs(batch).max() or 1)
    ),
}
Formula = Callable[[Trial, Case, Sequence[Case]], Value]


def cause_of_feeding(trial: Trial, differs: Differs) -> Cause | None:
    """Shrinking has left only the twists without which the result is right."""
    feeding, methods = differs.case.delivery.feeding, trial.adapter.methods
    assert feeding and methods
    if feeding.program:
        text = _of_program(feeding.program)
        return Cause(text.format(**methods._asdict())) if text else None
    for twist, cause in OF_TWISTS.items():
        if twist in feeding.twists:
            return Cause(cause.format(**methods._asdict()))
    cause = _formula(trial, differs.case, feeding) if differs.got.value else ""
    if feeding.merge:
        return Cause(f"{methods.merge}() does not give the whole{f': {cause}' if cause else '.'}")
    return Cause(cause or "the result depends on how the rows are cut into batches.")


def _of_program(program: Sequence[Action]) -> str:
    """Without any one of its calls the result is right."""
    if any(action.what == CLEAR for action in program):
        return OF_TWISTS[RESET]
    for at, (what, _, given, may_refuse, _) in enumerate(program):
        if what == UPDATE and may_refuse:
            return f"a batch with no {'rows' if given == LAST else 'weight'} spoils the state."
        if what == MERGE and may_refuse:
            return "a shard with no rows spoils the state."
        if what == MERGE and any(later.on in given for later in program[at:]):
            return "after {merge}(), the two instances share their state. Copy it."
    return ""


def _formula(trial: Trial, case: Case, feeding: Feeding) -> str:
    """One input can match a formula by chance, so others that are cut unevenly must match too."""
    if len(feeding.cuts) > MOST_BATCHES:
        return ""
    scope, longer = trial.suite.plan.scope("batches"), trial.suite.plan.ordinary(5 * PANEL)
    others = [each for each in longer if each.rows >= 12][:PANEL]
    cut = (each.fed(Feeding(uneven(scope, each.rows, 2), feeding.twists)) for each in others)
    panel = [each for each in trial.suite.fitted(cut) if isinstance(each, Case)]
    formulas = {cause: _of_results(combine) for cause, combine in OF_RESULTS.items()}
    formulas |= {cause: _of_batches(change) for cause, change in OF_BATCHES.items()}
    for cause, formula in formulas.items():
        if _matches(trial, formula, case):
            verdicts = [_matches(trial, formula, each) for each in panel]
            if True in verdicts and False not in verdicts:
                return cause
    return ""


def _matches(trial: Trial, formula: Formula, case: Case) -> bool | None:
    """None if the formula has no value here."""
    assert case.delivery.feeding
    whole = case.fed(None)
    try:
        with np.errstate(all="ignore"):
            value = formula(
                trial, whole, list(map(whole.take, case.delivery.feeding.spans(case.rows)))
            )
    except CANNOT_TELL:
        return None
    return excess(trial.ask(case).value, value, CLOSE) <= 1 if is_finite(value) else None


def _of_results(combine: Callable[[Array, Array], Any]) -> Formula:
    def formula(trial: Trial, whole: Case, batches: Sequence[Case]) -> Value:
        results = [trial.ask(batch).value for batch in batches]
        sizes = np.array([batch.weights.sum() for batch in batches])
        parts = {
            path: combine(np.array([each[path] for each in results], dtype=float), sizes)
            for path in results[0]
        }
        return {path: part if np.ndim(part) else float(part) for path, part in parts.items()}

    return formula


def _of_batches(change: Callable[[Array], Array]) -> Formula:
    def formula(trial: Trial, whole: Case, batches: Sequence[Case]) -> Value:
        changed = [change(batch.arrays[PREDICTION].astype(float)) for batch in batches]
        return trial.ask(whole.but(y_pred=np.concatenate(changed))).value

    return formula
