import numpy as np
from numpy.typing import ArrayLike

from .inputs import checked


def average_precision(y_true: ArrayLike, y_score: ArrayLike) -> float:
    positive, scores = checked(y_true, y_score)
    if not positive.any():
        return np.nan
    hits = positive[np.argsort(scores)[::-1]]
    precision = np.cumsum(hits) / np.arange(1, len(hits) + 1)
    return float(precision[hits].mean())
