import numpy as np
from numpy.typing import ArrayLike


def checked(y_true: ArrayLike, y_score: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Which rows are positive, and the scores."""
    y, scores = column(y_true), column(y_score)
    if len(y) != len(scores):
        raise ValueError("y_true and y_score differ in length")
    others = np.unique(y[y != 1])
    if len(others) > 1 or (others.astype(float) % 1).any():
        raise ValueError("y_true must hold 1 and at most one other whole number")
    return y == 1, scores


def column(values: ArrayLike) -> np.ndarray:
    rows = np.asarray(values)
    if rows.size != len(rows) or not np.isfinite(rows.astype(float)).all():
        raise ValueError("expected one finite number a row")
    return rows.ravel()
