"""How well labels part a set of points. The points are the column of predictions."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from ...model.case import Array, Case
from ..arithmetic import FLOATS, Arithmetic, Malformed, demand, filled_ratio, ratio
from ..bounds import FloatType, squares_magnitude
from ..classification.labels import codes
from ..definitions import from_definition
from ..libraries import metrics
from ..oracle import OracleSpec
from .distances import FEW_CELLS, distance_magnitudes, distances, has_squares_out_of_range

BLOCK_ROWS = 200


@lru_cache(maxsize=4)
def members(case: Case) -> Array:
    """For each point and cluster, 1 if the point is in it."""
    present, places = codes(case.y_true.ravel())
    if not 1 < len(present) < len(places) == len(case.y_pred):
        raise Malformed("The labels do not part these points.")
    return np.asarray(places[:, np.newaxis] == np.arange(len(present))).astype(np.int8)


def _to_clusters(case: Case, points: Array, measure: Callable[[Array], Array]) -> Any:
    """Each point's mean distance to the others of its own cluster, and to each other cluster."""
    is_in = members(case).astype(int)
    blocks = (points[start : start + BLOCK_ROWS] for start in range(0, len(points), BLOCK_ROWS))
    summed = np.concatenate([measure(block) @ is_in for block in blocks])
    return filled_ratio(summed, is_in.sum(axis=0) - is_in, 0)


@lru_cache(maxsize=4)
def own_and_nearest(case: Case, number: Arithmetic) -> tuple[Array, Array]:
    points, metric, is_in = (
        number.of(case.y_pred),
        case.options.get("metric", "euclidean"),
        members(case),
    )
    if metric == "precomputed":
        means = _to_clusters(case, points, lambda block: block)
    else:
        demand(metric != "cosine" or points.any(axis=1).all())
        means = _to_clusters(case, points, lambda block: distances(block, points, number, metric))
    return means[is_in == 1], means[is_in == 0].reshape(len(points), -1).min(axis=1)


def is_alone(case: Case) -> Any:
    return members(case) @ members(case).sum(axis=0) == 1


def _silhouettes(case: Case, number: Arithmetic, **ignored: Any) -> Any:
    own, nearest = own_and_nearest(case, number)
    return np.where(
        is_alone(case), 0, ratio(nearest - own, np.maximum(own, nearest) + is_alone(case))
    )


def _silhouette_magnitudes(case: Case, floats: FloatType, value: Any) -> Any:
    points, metric = FLOATS.of(case.y_pred), case.options.get("metric", "euclidean")
    if metric == "precomputed":
        sizes = np.full(len(points), 4.0)
    else:
        terms = _to_clusters(
            case, points, lambda block: distance_magnitudes(block, points, metric, case, floats)
        )
        sizes = 1 + filled_ratio(
            4 * terms.max(axis=1), np.maximum(*own_and_nearest(case, FLOATS)), 0
        )
    return sizes if np.ndim(value) else sizes.mean()


def centres(case: Case, number: Arithmetic) -> tuple[Array, Array, Array]:
    """The points, the mean of each cluster, and that of each point's own."""
    points, is_in = number.of(case.y_pred), members(case).astype(int)
    means = is_in.T @ points / is_in.sum(axis=0)[:, np.newaxis]
    return points, means, means[is_in.argmax(axis=1)]


def _has_spread(case: Case) -> bool:
    """Rounding in a mean must not pass for spread."""
    firsts = members(case).argmax(axis=0)[members(case).argmax(axis=1)]
    return bool((case.y_pred != case.y_pred[firsts]).any())


def _dispersions(case: Case, number: Arithmetic) -> tuple[Any, Any, Any]:
    """Between the clusters and within them, and the ratio of their degrees of freedom."""
    demand(_has_spread(case))
    points, means, own = centres(case, number)
    between = ((own - points.sum(axis=0) / len(points)) ** 2).sum()
    freedom = number.of(len(points) - len(means)) / (len(means) - 1)
    return between, ((points - own) ** 2).sum(), freedom


def _variance_ratio(case: Case, number: Arithmetic) -> Any:
    between, within, freedom = _dispersions(case, number)
    return freedom * ratio(between, within)


def _variance_ratio_magnitude(case: Case, floats: FloatType, value: Any) -> Any:
    """Either dispersion may be found as what the other leaves, unless that cancels too much."""
    _, within, freedom = _dispersions(case, FLOATS)
    terms = squares_magnitude(4 * (FLOATS.of(case.y_pred) ** 2).sum(), within)
    return (freedom + value) * terms / within


def _overlaps(case: Case, number: Arithmetic) -> tuple[Any, Any]:
    """For each two clusters, their summed radii, and the distance of their means."""
    demand(_has_spread(case))
    (points, means, own), is_in = centres(case, number), members(case).astype(int)
    radii = number.sqrt(((points - own) ** 2).sum(axis=1)) @ is_in / is_in.sum(axis=0)
    others = ~np.eye(len(means), dtype=bool)
    tables = np.add.outer(radii, radii), distances(means, means, number)
    summed, apart = (table[others].reshape(len(means), -1) for table in tables)
    return summed, apart


def _davies_bouldin(case: Case, number: Arithmetic) -> Any:
    worst = ratio(*_overlaps(case, number)).max(axis=1)
    return worst.sum() / len(worst)


def _davies_bouldin_magnitude(case: Case, floats: FloatType, value: Any) -> Any:
    (points, means, _), (summed, apart) = centres(case, FLOATS), _overlaps(case, FLOATS)
    is_in = members(case)
    to_means = distance_magnitudes(points, means, "euclidean", case, floats)
    radius = ((to_means * is_in).sum(axis=0) / is_in.sum(axis=0)).max()
    between = distance_magnitudes(means, means, "euclidean", case, floats)
    gap = between[~np.eye(len(means), dtype=bool)].reshape(apart.shape) + np.abs(points).max()
    return ((2 * radius + summed / apart * gap) / apart).max(axis=1).mean()


def _of_points(reference: Any, definition: Any, magnitude: Any) -> OracleSpec:
    return from_definition(
        reference,
        definition,
        magnitude,
        fragile=has_squares_out_of_range,
        exact_size=FEW_CELLS,
        read=lambda case: case,
    )


SILHOUETTES = _of_points(metrics.silhouette_samples, _silhouettes, _silhouette_magnitudes)
SILHOUETTE = _of_points(
    metrics.silhouette_score,
    lambda case, number, **ignored: number.of(_silhouettes(case, number).sum()) / case.rows,
    _silhouette_magnitudes,
)
VARIANCE_RATIO = _of_points(
    metrics.calinski_harabasz_score, _variance_ratio, _variance_ratio_magnitude
)
DAVIES_BOULDIN = _of_points(
    metrics.davies_bouldin_score, _davies_bouldin, _davies_bouldin_magnitude
)
