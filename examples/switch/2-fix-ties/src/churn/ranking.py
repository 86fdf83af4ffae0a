import numpy as np
from numpy.typing import ArrayLike

from .inputs import checked


def average_precision(y_true: ArrayLike, y_score: ArrayLike) -> float:
    positive, scores = checked(y_true, y_score)
    if not positive.any():
        return np.nan
    # Each positive is a threshold, which flags every row that ties with it.
    hits = np.sort(scores[positive])
    found = len(hits) - np.searchsorted(hits, hits)
    flagged = len(scores) - np.searchsorted(np.sort(scores), hits)
    return float(np.mean(found / flagged))
