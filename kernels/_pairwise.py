"""Distances and similarities between each point of one set and each of another."""

import numpy as np
from numpy.typing import ArrayLike

from ._inputs import BOOLEANS, Array, as_float, matrix, one_of

ROW_PRODUCTS = "ij,ij->i"
PIECES = 12  # in which float32 is widened, so that no copy of the larger set is made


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
    if x is y or x.dtype != np.float32:
        distances = _squared_distances(x, y)
    elif len(x) > len(y):
        distances = np.vstack([_squared_distances(some, y) for some in np.array_split(x, PIECES)])
    else:
        distances = np.hstack([_squared_distances(x, some) for some in np.array_split(y, PIECES)])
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
    units = _unit(x, "X")
    return np.asarray(units @ (units if x is y else _unit(y, "Y")).T)


def _points(X: ArrayLike, Y: ArrayLike | None) -> tuple[Array, Array]:
    """In float32 if both sets are, and else in float64. One set is given twice."""
    sets = {"X": X} if Y is None or Y is X else {"X": X, "Y": Y}
    tables = [matrix(points, name) for name, points in sets.items()]
    if any(rows.dtype != np.float32 for rows in tables):
        tables = list(map(as_float, tables, sets))
    x, y = tables[0], tables[-1]
    if x.shape[1] != y.shape[1]:
        raise ValueError(f"X has {x.shape[1]} features, but Y has {y.shape[1]}.")
    return x, y


def _squared_distances(x: Array, y: Array) -> Array:
    """As x² - 2xy + y², in float64 since those terms cancel."""
    wide_x = np.asarray(x, np.float64)
    wide_y = wide_x if x is y else np.asarray(y, np.float64)
    of_each_set = _squares(wide_x, "X")[:, np.newaxis], _squares(wide_y, "Y")
    distances = wide_x @ wide_y.T
    distances *= -2
    for squares in of_each_set:
        distances += squares
    return np.asarray(distances, x.dtype)


def _squares(points: Array, name: str) -> Array:
    squares = np.einsum(ROW_PRODUCTS, points, points, dtype=np.float64)
    if not np.isfinite(squares).all():
        raise ValueError(f"{name} contains NaN or infinity, or a number too large to square.")
    return np.asarray(squares)


def _unit(points: Array, name: str) -> Array:
    lengths = np.sqrt(_squares(points, name)).astype(points.dtype)
    return np.asarray(points / np.where(lengths, lengths, np.inf)[:, np.newaxis])
