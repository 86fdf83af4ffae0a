"""Drift, by the definitions: each figure is a weighted mean of what every row scores."""

from typing import Any

import numpy as np

from ...model.case import Array
from .fits import Map, lacking
from .history import Rows

Figure = tuple[float, float, int]  # its value, its variance, and the rows that it rests on


def with_drift(
    reading: dict[str, Any], past: Rows, window: Rows, fit: Map | None
) -> dict[str, Any]:
    """Of measured rows, in time order."""
    count = len(past.labels)
    first, second = (past.take(rows) for rows in (slice(count // 2), slice(count // 2, count)))
    if count < 300 or not fit or lacking(first) or lacking(second) or lacking(window):
        return reading
    early, late, ahead = (_figures(rows.ascending(), fit) for rows in (first, second, window))
    rise = late["ranking"][0] - early["ranking"][0]
    has_risen = rise > 0.02 and rise > _doubt(early["ranking"], late["ranking"])
    if reading["verdict"] == "memorising" and has_risen:
        return reading
    rarer = 0.5 - abs(ahead["prevalence"][0] - 0.5)
    moved = []
    for what, least in (("prevalence", rarer / 10), ("ranking", 0.02), ("calibration", rarer / 10)):
        now = ahead[what][0]
        nearest = float(np.median([early[what][0], late[what][0], now]))
        margin = max(_doubt(early[what], ahead[what]), _doubt(late[what], ahead[what]))
        if abs(now - nearest) > margin and abs(now - nearest) > least:
            moved.append({"what": what, "past": nearest, "ahead": now, "margin": margin})
    return reading | {"verdict": "drift", "moved": moved} if moved else reading


def _figures(rows: Rows, fit: Map) -> dict[str, Figure]:
    positives, negatives = (rows.take(rows.labels == label) for label in (1, 0))
    area, of_positives, _ = _figure(_outscored(positives, negatives), positives)
    _, of_negatives, _ = _figure(_outscored(negatives, positives), negatives)
    return {
        "prevalence": _figure(rows.labels, rows),
        "ranking": (area, of_positives + of_negatives, len(rows.labels)),
        "calibration": _figure(rows.labels - fit(rows.scores), rows),
    }


def _outscored(own: Rows, others: Rows) -> Array:
    """The share of the others' weight below each row, and half of that level with it."""
    below = np.append(0, others.weights.cumsum()) / others.weights.sum()
    under, level = (
        below[others.scores.searchsorted(own.scores, side)] for side in ("left", "right")
    )
    return np.asarray((under + level) / 2)


def _figure(values: Array, rows: Rows) -> Figure:
    mean = np.average(values, weights=rows.weights)
    pulls = rows.weights / rows.weights.sum() * (values - mean)
    return float(mean), float(np.square(pulls).sum()), len(values)


def _doubt(old: Figure, new: Figure) -> float:
    (_, before, rows_before), (_, after, rows_after) = old, new
    return 3 * float(np.sqrt(max(before + after, before * (1 + rows_before / rows_after))))
