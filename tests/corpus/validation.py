"""The input checks that the careful implementations share."""

import numpy as np


def named_after(formula):
    # Not functools.wraps, which would also pass the formula's signature off as the wrapper's.
    def rename(function):
        function.__name__ = formula.__name__
        return function

    return rename


def vector(values, length=None, dtype=None):
    values = np.asarray(values, dtype=dtype)
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim != 1 or not len(values) or length not in (None, len(values)):
        raise ValueError(f"unexpected shape {values.shape}")
    if values.dtype.kind == "f" and not np.isfinite(values).all():
        raise ValueError("input is not finite")
    return values


def binary(y_true):
    y = vector(y_true)
    classes = np.unique(y).tolist()
    if len(classes) > 2 or (y.dtype.kind == "f" and (y % 1).any()):
        raise ValueError("y_true is not binary")
    return y, classes


def weights(sample_weight, length):
    if sample_weight is None:
        return np.ones(length)
    w = vector(sample_weight, length, float)
    if not w.any():
        raise ValueError("all weights are zero")
    return w


def calibrator(fit):
    """Hands `fit` 0/1 labels, float scores and weights, without the rows of weight 0."""

    @named_after(fit)
    def calibrate(y_true, y_score, sample_weight=None):
        y = vector(y_true, dtype=float)
        scores, w = vector(y_score, len(y), float), weights(sample_weight, len(y))
        return fit(y[w > 0], scores[w > 0], w[w > 0])

    return calibrate
