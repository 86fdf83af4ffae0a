"""Where a fitted map is read: at the scores, between them, and outside them."""

import numpy as np

from ...model.case import Array, Case, once_a_case
from ..oracle import Reading

MOST_POINTS = 200


@once_a_case
def probe(case: Case) -> Array:
    if case.read_at:
        return np.array(case.read_at)
    scores = case.y_pred.ravel()
    if scores.dtype.kind not in "biuf" or not scores.size or not np.isfinite(scores).all():
        return np.array([0.5])
    points = np.sort(scores.astype(np.float64))
    points = points[np.append(True, points[1:] != points[:-1])]
    if len(points) > MOST_POINTS:
        points = points[np.linspace(0, len(points) - 1, MOST_POINTS).astype(int)]
    reach = points[-1] / 2 - points[0] / 2
    others = np.append(0.75 * points[:-1] + 0.25 * points[1:], points[[0, -1]] + [-reach, reach])
    # A map that works in float32 must be handed scores that it can hold.
    if (points.astype(np.float32) == points).all():
        others = others.astype(np.float32)
    return np.append(points[::-1], others[np.isfinite(others)])


READING = Reading(probe, ("shape",))
