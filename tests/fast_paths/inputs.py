"""Validation that keeps each column's dtype and layout, so that a path can depend on them."""

import numpy as np


def column(values, length=None, finite=True):
    values = np.asarray(values)
    if values.shape[1:] == (1,):
        values = values[:, 0]
    if values.ndim != 1 or not len(values) or length not in (None, len(values)):
        raise ValueError(f"unexpected shape {values.shape}")
    if values.dtype.kind == "c":
        raise ValueError("input is complex")
    if finite and values.dtype.kind == "f" and not np.isfinite(values).all():
        raise ValueError("input contains NaN or infinity")
    return values


def numbers(values, length=None, finite=True):
    values = np.asarray(values)
    if values.dtype == object:
        values = np.array(values.tolist())
    if values.dtype.kind not in "biuf":
        raise ValueError("input must hold real numbers")
    return column(values, length, finite)


def discrete(values, length=None):
    values = column(values, length)
    if values.dtype == object:
        if not all(isinstance(label, str) for label in values):
            raise ValueError("labels of dtype object must be strings")
        return values.astype(str)
    if values.dtype.kind == "S" or (values.dtype.kind == "f" and (values != values.round()).any()):
        raise ValueError("labels must be whole numbers or strings")
    return values


def binary(y_true):
    """The truth, and its one or two labels in ascending order."""
    y = discrete(y_true)
    first = y == y[0]
    other = y[first.argmin()]
    if not (first | (y == other)).all():
        raise ValueError("y_true is not binary")
    return y, sorted({y[0].item(), other.item()})


def weights(sample_weight, length):
    if sample_weight is None:
        return None
    w = numbers(sample_weight, length)
    if not w.any():
        raise ValueError("all weights are zero")
    return w


def mean_weights(sample_weight, length):
    """Weights for a mean, which must be flat and must not cancel."""
    w = weights(sample_weight, length)
    if w is not None and (np.ndim(sample_weight) != 1 or not w.sum(dtype=float)):
        raise ValueError("sample_weight must be flat, with a sum other than 0")
    return w


def floats(w, length):
    return np.ones(length) if w is None else w.astype(float)


def mean(losses, w):
    return float(np.average(losses, weights=None if w is None else w.astype(float)))


def sortable(values):
    """With AVX-512, np.sort in numpy 2.4 can misorder tied negative float16 values."""
    return values.astype(np.float32) if values.dtype.char == "e" else values


def ascending(values):
    return bool((values[1:] >= values[:-1]).all())


def chunks(rows, size):
    return [slice(start, start + size) for start in range(0, rows, size)]
