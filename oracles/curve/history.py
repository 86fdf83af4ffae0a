"""The input of a learning curve, and where it is cut."""

from typing import Any, NamedTuple

import numpy as np

from ...model.case import PREDICTION, TRUTH, Array, Case
from ..classes import pooled, score_order
from ..libraries import utils


class Rows(NamedTuple):
    labels: Array  # NaN where unjudged
    scores: Array
    weights: Array

    def take(self, rows: Array | slice) -> "Rows":
        return Rows(*(column[rows] for column in self))

    def measured(self) -> "Rows":
        counts = np.isfinite(self.labels) & (self.weights != 0)
        return self if counts.all() else self.take(np.flatnonzero(counts))

    def ascending(self) -> "Rows":
        """Only for speed: such rows are pooled, and read off a map, without a search."""
        is_sorted = (self.scores[1:] >= self.scores[:-1]).all()
        return self if is_sorted else self.take(score_order(self.scores))

    def pooled(self) -> tuple[Array, Array, Array]:
        """Each distinct score from the lowest, with its positive and its negative weight."""
        labels, scores, weights = self.ascending()
        return pooled(scores, weights * labels, weights * (1 - labels))


class History(NamedTuple):
    rows: Rows
    cut: int
    prefixes: list[int]  # the number of rows that each step fits on
    method: str
    costs: tuple[float, float] | None  # of a miss, and of a false alarm
    times: Array | None
    entities: Array | None

    @property
    def window(self) -> Rows:
        return self.rows.take(slice(self.cut, None))


def split(rows: int, steps: int) -> tuple[int, list[int]]:
    """The first row of the window, and the size of each prefix."""
    if rows < 2:
        return rows, []
    steps = int(steps) if steps > 0 else 10
    cut = rows - max(1, rows // (steps + 1))
    return cut, [cut * step // steps for step in range(1, steps + 1) if cut * step >= steps]


def keywords_of(case: Case) -> dict[str, Any]:
    columns = {name: case.arrays[name] for name in case.arrays if name not in (TRUTH, PREDICTION)}
    return columns | dict(case.options)


def history_of(
    y_true: Any,
    y_score: Any,
    *,
    sample_weight: Any = None,
    times: Any = None,
    entities: Any = None,
    method: str = "isotonic",
    steps: int = 10,
    miss_cost: Any = None,
    false_alarm_cost: Any = None,
    **_: Any,
) -> History:
    """Raises ValueError for what no learning curve may accept."""
    labels, scores = _floats(y_true), _floats(y_score)
    weights = np.ones(len(labels)) if sample_weight is None else _floats(sample_weight)
    times, entities = (None if given is None else _column(given) for given in (times, entities))
    rows = Rows(labels, scores, weights)
    if len({len(given) for given in (*rows, times, entities) if given is not None}) > 1:
        utils.check_consistent_length(*rows, times, entities)
    for finite in (scores, weights):
        if not np.isfinite(finite).all():
            utils.check_array(finite, ensure_2d=False)
    if not ((labels == 0) | (labels == 1) | np.isnan(labels)).all():
        raise ValueError("A label is 0, 1 or unjudged.")
    if len(weights) and (weights.min() < 0 or weights.max() == 0):
        raise ValueError("No weight may be negative, and one must be positive.")
    if times is not None and (backwards := times[1:] < times[:-1]).any():
        raise ValueError(f"Time goes backwards at row {backwards.argmax() + 1}.")
    if method not in ("isotonic", "platt"):
        raise ValueError(f"Unknown method {method!r}.")
    costs = None if miss_cost is None else (float(miss_cost), float(false_alarm_cost))
    return History(rows, *split(len(labels), steps), method, costs, times, entities)


def _column(values: Any) -> Array:
    # scikit-learn's validation is slow, so it is called only to word a refusal.
    rows = np.asarray(values)
    return rows.ravel() if rows.ndim == 1 or rows.shape[1:] == (1,) else utils.column_or_1d(rows)


def _floats(values: Any) -> Array:
    return _column(values).astype(np.float64)
