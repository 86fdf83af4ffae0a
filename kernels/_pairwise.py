"""Distances and similarities between each point of one set and each of another."""

import numpy as np
from numpy.typing import ArrayLike

from ._inputs import BOOLEANS, Array, finite, matrix, one_of

ROW_PRODUCTS = "ij,ij->i"


def euclidean_distances(
    X: ArrayLike,
    Y: ArrayLike | None = None,
    *,
    Y_norm_squared: ArrayLike | None = None,
    squared: bool = False,
    X_norm_squared: ArrayLike | None = None,
) -> Array:
    """From each row of X to each row of Y, or of X. Norms that are given are not read.

    >>> euclidean_distances([[0, 0], [3, 4]]).tolist()
    [[0.0, 5.0], [5.0, 0.0]]
    """
    one_of(BOOLEANS, squared=squared)
    x, y = _points(X, Y)
    # As x² - 2xy + y², in one product. It is in float64, since the terms cancel.
    left = np.column_stack([x, _squares(x), np.ones(len(x))])
    right = np.column_stack([-2 * y, np.ones(len(y)), _squares(y)])
    distances = np.asarray(left @ right.T, x.dtype)
    np.maximum(distances, 0, out=distances)
    if x is y:
        np.fill_diagonal(distances, 0)
    return distances if squared else np.sqrt(distances, out=distances)


def cosine_similarity(X: ArrayLike, Y: ArrayLike | None = None, dense_output: bool = True) -> Array:
    """Of each row of X with each row of Y, or of X. A row of zeros has a similarity of 0.

    >>> cosine_similarity([[2, 0]], [[3, 0], [0, 1]]).tolist()
    [[1.0, 0.0]]
    """
    x, y = _points(X, Y)
    return np.asarray(_unit(x) @ _unit(y).T)


def _points(X: ArrayLike, Y: ArrayLike | None) -> tuple[Array, Array]:
    """In float32 if both sets are, and else in float64. One set is given twice."""
    sets = {"X": X} if Y is None or Y is X else {"X": X, "Y": Y}
    tables = [matrix(points, name) for name, points in sets.items()]
    if not all(t.dtype == np.float32 and np.isfinite(t).all() for t in tables):
        tables = list(map(finite, tables, sets))
    x, y = tables[0], tables[-1]
    if x.shape[1] != y.shape[1]:
        raise ValueError(f"X has shape {x.shape} and Y has {y.shape}, so their features differ.")
    return x, y


def _squares(points: Array) -> Array:
    return np.asarray(np.einsum(ROW_PRODUCTS, points, points, dtype=np.float64))


def _unit(points: Array) -> Array:
    lengths = np.sqrt(_squares(points)).astype(points.dtype)
    return np.asarray(points / np.where(lengths, lengths, np.inf)[:, np.newaxis])
