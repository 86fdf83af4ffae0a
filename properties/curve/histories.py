"""Histories for the learning curve: ordinary ones, and ones laid out row by row."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...model.case import WEIGHTS, Array, Case
from ...oracles.bounds import FLOAT32, FLOAT64
from ...oracles.curve.history import split
from ...oracles.curve.rounding import fragile
from ..domains.samples import scored_labels
from ..scope import Scope

LOW, HIGH = 0.25, 0.75
SIZES = (45, 60, 61, 80, 97, 120, 150, 200)
REDRAWS = 20
HALVINGS = 12


def sample(scope: Scope, rows: int) -> Case:
    """Every row is judged."""
    return Case.made_by(scored_labels, rows=rows, seed=scope.seed()).given(steps=2)


def robust(scope: Scope, draw: Callable[[], Case]) -> Case:
    """Drawn again while rounding could flip a threshold, since such input is not judged."""
    floats = FLOAT32 if scope.setting.float32 else FLOAT64
    for _ in range(REDRAWS):
        if not fragile(case := draw(), floats, strict=False):
            break
    return case


def history(scope: Scope, rows: int, unjudged: float = 0.15, **options: Any) -> Case:
    def draw() -> Case:
        prevalence, decimals = scope.pick([0.3, 0.5, 0.6]), scope.pick([1, 2, 15])
        labels, scores = scored_labels(rows, scope.seed(), prevalence, decimals).values()
        labels = np.where(scope.random.rand(rows) < unjudged, np.nan, labels)
        return Case.of(labels, scores).given(**options)

    return robust(scope, draw)


def long_history(scope: Scope, rows: int, **options: Any) -> Case:
    return robust(scope, lambda: sample(scope, rows).given(**options))


def histories(scope: Scope, count: int, **options: Any) -> list[Case]:
    """Shortest first. Nearly all have a fit, and one in four is Platt's."""
    found = []
    for index in scope.times(count):
        method = {"method": "platt"} if index % 4 == 1 else {}
        settings: dict[str, Any] = {"steps": scope.pick([1, 2, 2, 3, 4])} | method | options
        found.append(history(scope, SIZES[index % len(SIZES)], **settings))
    return sorted(found, key=lambda case: case.size)


def weights(scope: Scope, case: Case) -> Array:
    return scope.random.uniform(0.3, 3, case.size)


def with_everything(scope: Scope, case: Case) -> Case:
    return case.but(
        sample_weight=weights(scope, case),
        times=np.sort(scope.random.randint(case.size // 5 + 1, size=case.size)),
        entities=scope.random.randint(case.size + 1, size=case.size),
    ).given(miss_cost=3.0, false_alarm_cost=0.5)


def layout(case: Case) -> tuple[int, list[int]]:
    """The first row of the window, and the size of each prefix."""
    return split(case.size, case.options.get("steps", 0))


def redrawn(scope: Scope, case: Case, rows: slice) -> Case:
    """The same history with other labels, scores and weights in these rows."""
    fresh = history(scope, case.size, steps=1)
    fresh = fresh.but(y_true=1 - fresh.y_true, sample_weight=weights(scope, case))
    changed = {name: values.copy() for name, values in case.arrays.items()}
    for name, values in changed.items():
        values[rows] = fresh.arrays[name][rows]
    return case.but(**changed)


def groups(*listed: tuple[float, int, int]) -> Case:
    """Rows from a score, its number of positives and its number of negatives, group by group."""
    labels = [label for _, hits, misses in listed for label in [1.0] * hits + [0.0] * misses]
    return Case.of(labels, [score for score, hits, misses in listed for _ in range(hits + misses)])


def joined(*parts: Case, **options: Any) -> Case:
    """Each part is padded with unjudged rows to one length, so the last part is the window."""
    size = max(part.size for part in parts)

    def column(values: list[Array], filler: float) -> Array:
        return np.concatenate([np.append(rows, [filler] * (size - len(rows))) for rows in values])

    labels = column([part.y_true for part in parts], np.nan)
    scores = column([part.y_pred for part in parts], LOW)
    case = Case.of(labels, scores).given(steps=len(parts) - 1, **options)
    if any(WEIGHTS in part.arrays for part in parts):
        return case.but(sample_weight=column([part.weights for part in parts], 1))
    return case


def informative(positives: int = 10, negatives: int = 10) -> Case:
    """Each class is on its own side, but for one row."""
    return groups((LOW, 1, negatives - 1), (HIGH, positives - 1, 1))


def either_side(
    at: Callable[[float], Case], finding: Callable[[Case], object], start: float, end: float
) -> tuple[Case, Case]:
    """Two histories close together on a line, where the finding at its start gives way."""
    first = finding(at(start))
    assert first != finding(at(end)), first
    for _ in range(HALVINGS):
        middle = (start + end) / 2
        start, end = (middle, end) if finding(at(middle)) == first else (start, middle)
    return at(start), at(end)
