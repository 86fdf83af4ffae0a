"""Distances and angles between two sets of points. The first set is the column of predictions."""

from typing import Any

import numpy as np

from ...model.case import TRUTH, Array, Case
from ..arithmetic import FLOATS, Arithmetic, filled_ratio
from ..bounds import FloatType, in_range, root_magnitude
from ..definitions import from_definition
from ..libraries import Deferred

FEW_CELLS = 100  # for exact arithmetic, which takes a root for each pair
POWERS = {"euclidean": 2, "sqeuclidean": 2, "manhattan": 1, "cityblock": 1}


def _lengths(points: Array, number: Arithmetic) -> Any:
    return number.sqrt((points**2).sum(axis=1))


def _cosines(one: Array, other: Array, number: Arithmetic) -> Any:
    return filled_ratio(one @ other.T, np.outer(_lengths(one, number), _lengths(other, number)), 0)


def distances(one: Array, other: Array, number: Arithmetic, metric: str = "euclidean") -> Any:
    if metric == "cosine":
        return 1 - _cosines(one, other, number)
    found: Any = 0
    for ours, theirs in zip(one.T, other.T, strict=True):
        gaps = np.abs(ours[:, np.newaxis] - theirs)
        found = np.maximum(found, gaps) if metric == "chebyshev" else found + gaps ** POWERS[metric]
    return number.sqrt(found) if metric == "euclidean" else found


def distance_magnitudes(
    one: Array, other: Array, metric: str, case: Case, floats: FloatType
) -> Any:
    """The square of a difference may be expanded, as scikit-learn does."""
    if metric == "cosine":
        return np.full((len(one), len(other)), 2.0)
    if metric not in ("euclidean", "sqeuclidean"):
        return np.add.outer(np.abs(one).sum(axis=1), np.abs(other).sum(axis=1))
    squares = np.add.outer(_lengths(one, FLOATS), _lengths(other, FLOATS)) ** 2
    if metric == "sqeuclidean":
        return squares
    return root_magnitude(squares, distances(one, other, FLOATS), case, floats)


def has_squares_out_of_range(case: Case, floats: FloatType) -> bool:
    columns = (FLOATS.of(v) for v in case.arrays.values() if v.ndim == 2 and v.dtype.kind != "U")
    largest = np.concatenate([np.abs(points).max(axis=1) for points in columns])
    return not in_range(4 * largest[largest != 0] ** 2, floats, case.size) and floats.bits > 16


def _sets(case: Case, number: Arithmetic) -> tuple[Array, Array]:
    return number.of(case.y_pred), number.of(case.arrays.get(TRUTH, case.y_pred))


def _gives_float32(case: Case) -> bool:
    return all(points.dtype == np.float32 for points in case.arrays.values())


def _kind(case: Case) -> str:
    return "sqeuclidean" if case.options.get("squared") else "euclidean"


EUCLIDEAN = from_definition(
    Deferred("sklearn.metrics.pairwise", "euclidean_distances"),
    lambda case, number, **ignored: distances(*_sets(case, number), number, _kind(case)),
    lambda case, floats, value: distance_magnitudes(
        *_sets(case, FLOATS), _kind(case), case, floats
    ),
    fragile=has_squares_out_of_range,
    exact_size=FEW_CELLS,
    read=lambda case: case,
    heeds_types=_gives_float32,
)
COSINE = from_definition(
    Deferred("sklearn.metrics.pairwise", "cosine_similarity"),
    lambda case, number: _cosines(*_sets(case, number), number),
    lambda case, floats, value: 1.0,
    lambda case: all(points.any(axis=1).all() for points in case.arrays.values()),
    has_squares_out_of_range,
    exact_size=FEW_CELLS,
    read=lambda case: case,
    heeds_types=_gives_float32,
)
