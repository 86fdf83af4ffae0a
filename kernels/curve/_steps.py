"""The temporal learning curve: would more labels improve the calibration of these scores?"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from .._brier import squared_error
from .._calibration import DEFAULT_SHAPE, CalibrationMap
from .._inputs import Array
from .._isotonic import fit_isotonic
from .._platt import fit_platt
from .._tally import Tally
from ._drift import estimates, ranks_better, shifts
from ._history import History, checked_entities, checked_history, checked_times
from ._reading import (
    DRIFT,
    LEAST_TO_STALL,
    MEMORISING,
    Fit,
    Reading,
    margin,
    read,
    resampled_briers,
)
from ._report import Costs, Report, cost_at, report, tally_of

METHODS = {"isotonic": fit_isotonic, "platt": fit_platt}
DEFAULT_STEPS = 10
MOST_STEPS = 1000
LEAST_JUDGED = 20
LEAST_OF_A_CLASS = 5
HALF = 0.5 - 1e-12  # a pooled rate of exactly one half may round to just below it


@dataclass(frozen=True)
class Step:
    rows: int
    judged: int
    productive: int
    held: int
    train: Report
    ahead: Report
    fit: CalibrationMap | None
    refusal: str | None


@dataclass(frozen=True)
class Curve:
    steps: list[Step]
    reading: Reading
    seen_share: float | None  # of the window's rows, those whose entity came before the cut
    tied_times: int | None  # rows of the window at the time of the last row before it


def learning_curve(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    times: ArrayLike | None = None,
    entities: ArrayLike | None = None,
    method: str = "isotonic",
    steps: int = DEFAULT_STEPS,
    miss_cost: float | None = None,
    false_alarm_cost: float | None = None,
    shape: str = DEFAULT_SHAPE,
) -> Curve:
    """Calibrate on growing prefixes of a history, and judge each fit on its last rows.

    The rows are in time order. A label is 0, 1, or NaN or None for an unjudged row.

    >>> curve = learning_curve([0, 1] * 45, [0.2, 0.8] * 45, steps=2)
    >>> [(step.rows, step.held, step.ahead.brier) for step in curve.steps]
    [(30, 30, 0.0), (60, 30, 0.0)]
    """
    history = checked_history(y_true, y_score, sample_weight)
    moments = None if times is None else checked_times(times, history)
    ids = None if entities is None else checked_entities(entities, history)
    costs = _checked_costs(miss_cost, false_alarm_cost)
    if method not in METHODS:
        raise ValueError(f"method must be one of {list(METHODS)}, not {method!r}.")
    if not isinstance(steps, Integral) or steps > MOST_STEPS:
        raise ValueError(f"steps must be a whole number up to {MOST_STEPS}, not {steps!r}.")
    steps = int(steps) if steps > 0 else DEFAULT_STEPS

    n = len(history.labels)
    if n < 2:
        return Curve([], read([]), None, None)
    cut = min(n - n // (steps + 1), n - 1)
    window = history.part(slice(cut, None))
    sizes = [cut * (i + 1) // steps for i in range(steps)]
    prefixes = [history.part(slice(rows)) for rows in sizes if rows]
    future = tally_of(window)
    points = [_step(prefix, window, future, METHODS[method], shape, costs) for prefix in prefixes]
    points, reading = _with_uncertainty(points, window.counted(), shape)
    return Curve(
        points,
        _with_drift(reading, prefixes[-1].counted(), window.counted(), points[-1].fit),
        None if ids is None else _seen_share(ids, cut),
        None if moments is None else int((moments[cut:] == moments[cut - 1]).sum()),
    )


def _checked_costs(miss: float | None, false_alarm: float | None) -> Costs | None:
    if miss is None and false_alarm is None:
        return None
    return Costs(_cost(miss, "miss_cost"), _cost(false_alarm, "false_alarm_cost"))


def _cost(cost: object, name: str) -> float:
    if not isinstance(cost, Real) or not 0 <= float(cost) < math.inf:
        raise ValueError(f"Give both costs, finite and not negative, but {name} is {cost!r}.")
    return float(cost)


def _step(
    prefix: History,
    window: History,
    future: Tally,
    fit_map: Callable[[Tally, str], CalibrationMap],
    shape: str,
    costs: Costs | None,
) -> Step:
    past = tally_of(prefix)
    refusal = _lacking(prefix)
    fit, past_proba, future_proba = None, None, None
    threshold: float | None = 0.0
    if not refusal:
        fit = fit_map(past, shape)
        past_proba, future_proba = fit(past.scores, shape=shape), fit(future.scores, shape=shape)
        likely = past.scores[past_proba >= HALF]
        threshold = float(likely[0]) if likely.size else None
    train = report(prefix, past, past_proba, threshold, costs)
    ahead = report(window, future, future_proba, threshold, costs)
    if costs and past.scores.size and future.scores.size:
        ahead = replace(ahead, planned_cost=cost_at(future, train.lowest_cost_threshold, costs))
    return Step(train.rows, train.judged, train.productive, ahead.rows, train, ahead, fit, refusal)


def _lacking(history: History) -> str | None:
    counted = history.is_counted()
    judged, positives = counted.sum(), (counted & history.positive()).sum()
    needs = [
        ("judged rows", judged, LEAST_JUDGED),
        ("positives", positives, LEAST_OF_A_CLASS),
        ("negatives", judged - positives, LEAST_OF_A_CLASS),
    ]
    lacks = [f"needs {least} {what}, has {has}" for what, has, least in needs if has < least]
    return "; ".join(lacks) or None


def _with_uncertainty(steps: list[Step], window: History, shape: str) -> tuple[list[Step], Reading]:
    """Give each fitted step its band, if the window holds as many labels as a fit would need."""
    maps = {index: step.fit for index, step in enumerate(steps) if step.fit}
    if not maps or _lacking(window):
        return steps, read([])
    proba = np.array([fit(window.scores, shape=shape) for fit in maps.values()])
    briers = resampled_briers(squared_error(window.positive(), proba), window.weight)
    banded, fits = list(steps), []
    for index, resampled in zip(maps, briers):
        step = steps[index]
        assert step.train.brier is not None and step.ahead.brier is not None
        banded[index] = replace(step, ahead=replace(step.ahead, brier_margin=margin(resampled)))
        fits.append(Fit(step.judged, step.train.brier, step.ahead.brier, resampled))
    return banded, read(fits)


def _with_drift(
    reading: Reading, past: History, window: History, fit: CalibrationMap | None
) -> Reading:
    rows = len(past.labels)
    parts = past.part(slice(rows // 2)), past.part(slice(rows // 2, None)), window
    if rows < LEAST_TO_STALL or fit is None or any(map(_lacking, parts)):
        return reading
    earlier, later, ahead = (estimates(part, fit) for part in parts)
    # A scorer that has seen the later labels ranks them better, and the window worse again.
    has_leaked = reading.verdict == MEMORISING and ranks_better(earlier, later)
    moved = shifts(earlier, later, ahead)
    return replace(reading, verdict=DRIFT, moved=moved) if moved and not has_leaked else reading


def _seen_share(ids: Array, cut: int) -> float:
    seen = set(ids[:cut].tolist())
    return float(np.mean([entity in seen for entity in ids[cut:].tolist()]))
