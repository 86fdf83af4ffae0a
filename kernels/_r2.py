"""The coefficient of determination."""

import math
import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._errors import squared
from ._inputs import BOOLEANS, UndefinedMetricWarning, one_of
from ._outputs import UNIFORM, Multioutput, averaged, outputs

BY_VARIANCE = "variance_weighted"
ONE_ROW = "R^2 score is not well-defined with less than two samples."


def r2_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: Multioutput | None = UNIFORM,
    force_finite: bool = True,
) -> Any:
    """1 minus the mean squared error over the variance of the truth.

    >>> r2_score([0, 1, 2], [0, 1, 1])
    0.5
    """
    one_of(BOOLEANS, force_finite=force_finite)
    rows = outputs(y_true, y_pred, sample_weight)
    if len(rows.true) == 1:
        warnings.warn(ONE_ROW, UndefinedMetricWarning)
        return math.nan

    # Measured from a row that counts, truth that never varies has a variance of exactly 0.
    origin = rows.true[0 if rows.weight is None else rows.weight.argmax()]
    centre = origin + rows.mean(lambda true, _: true - origin)
    error, variance = rows.mean(squared), rows.mean(lambda true, _: squared(true, centre))
    is_divided = (variance != 0) | (not force_finite)
    scores = 1 - np.divide(error, variance, out=np.sign(error), where=is_divided)
    if not (isinstance(multioutput, str) and multioutput == BY_VARIANCE):
        return averaged(scores, UNIFORM if multioutput is None else multioutput)
    return float(np.average(scores, weights=variance if variance.any() else None))
