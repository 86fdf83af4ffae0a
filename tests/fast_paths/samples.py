"""Seeded columns, and small edits that turn them into witnesses."""

import numpy as np


def scored(rows, decimals=None, rate=0.3):
    """0/1 labels and probabilities. Rounding makes ties."""
    rng = np.random.default_rng(0)
    y = (rng.random(rows) < rate).astype(int)
    proba = 1 / (1 + np.exp(0.5 - y - rng.normal(size=rows)))
    return y, proba if decimals is None else proba.round(decimals)


def counts(rows, mean=1.0):
    rng = np.random.default_rng(1)
    mu = mean * rng.uniform(0.5, 1.5, rows)
    return rng.poisson(mu), mu


def amounts(rows):
    rng = np.random.default_rng(2)
    mu = rng.uniform(1, 20, rows)
    return mu * rng.gamma(2, 0.5, rows), mu


def ensemble(rows, size):
    rng = np.random.default_rng(3)
    centre = rng.uniform(20, 100, rows)
    return centre + rng.normal(0, 3, rows), centre[:, None] + rng.normal(0, 3, (rows, size))


def classified(rows, classes):
    rng = np.random.default_rng(4)
    y, guess = rng.integers(classes, size=(2, rows))
    return y, np.where(rng.random(rows) < 0.6, y, guess)


def uneven(rows):
    return np.random.default_rng(5).lognormal(0, 1.5, rows)


def call(*args, **kwargs):
    return args, kwargs


def weighted(y, predicted, **kwargs):
    return call(y, predicted, sample_weight=uneven(len(y)), **kwargs)


def in_order(columns, by, step=1):
    order = np.argsort(columns[by], kind="stable")[::step]
    return tuple(column[order] for column in columns)


def changed(columns, which, change):
    return tuple(change(column) if i == which else column for i, column in enumerate(columns))


def with_cells(columns, which, rows, value):
    columns = tuple(column.copy() for column in columns)
    columns[which][rows] = value
    return columns


def cast(columns, *dtypes):
    return tuple(column.astype(dtype) for column, dtype in zip(columns, dtypes, strict=True))
