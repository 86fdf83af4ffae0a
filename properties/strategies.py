"""Hypothesis strategies for metric kernels. They build valid input, and never filter for it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import NDArray

from .domains.drawn import (
    amounts,
    binary_scores,
    class_labels,
    class_scores,
    clustered_points,
    counts,
    curves,
    forecasts,
    multilabel,
    partitions,
    probabilities,
    relevances,
)

__all__ = [
    "amounts",
    "binary_labels",
    "binary_scores",
    "class_labels",
    "class_scores",
    "clustered_points",
    "counts",
    "curves",
    "ensembles",
    "flatten",
    "forecasts",
    "invalid_labels",
    "multilabel",
    "outside_tweedie_domain",
    "partitions",
    "probabilities",
    "ranking_inputs",
    "relevances",
    "tied_scores",
    "tweedie_inputs",
    "tweedie_powers",
    "weights",
]

_Array = NDArray[Any]
_PROBABILITIES = st.integers(0, 10**6).map(lambda millionths: millionths / 10**6)
_ORDINARY = st.floats(1e-3, 1e3)
# Built once, since Hypothesis inspects each new strategy before it draws from it.
_SIGNED = st.one_of(_ORDINARY, st.just(0.0), _ORDINARY.map(lambda value: -value))
_ORDINARY_OR_ZERO = st.one_of(_ORDINARY, st.just(0.0))
_WEIGHT = st.one_of(st.integers(1, 5).map(float), st.floats(1e-2, 1e2))
_WEIGHT_OR_ZERO = st.one_of(st.just(0.0), _WEIGHT)


@lru_cache(maxsize=256)
def _arrays(elements: st.SearchStrategy[Any], size: int) -> st.SearchStrategy[_Array]:
    return st.lists(elements, min_size=size, max_size=size).map(np.array)


@st.composite
def tied_scores(
    draw: st.DrawFn, size: int, elements: st.SearchStrategy[float] = _PROBABILITIES
) -> _Array:
    """`size` scores that take at most half as many values, so two or more rows always tie."""
    levels = draw(st.lists(elements, min_size=1, max_size=max(1, size // 2), unique=True))
    return np.array(levels)[draw(_arrays(st.integers(0, len(levels) - 1), size))]


@st.composite
def binary_labels(draw: st.DrawFn, size: int, labels: Sequence[Any] = (0, 1)) -> _Array:
    """`size` labels, at least 2, among which both of `labels` occur."""
    pattern = draw(st.integers(1, 2**size - 2))
    return np.array([labels[pattern >> row & 1] for row in range(size)])


@st.composite
def invalid_labels(draw: st.DrawFn, size: int) -> _Array:
    """`size` labels, at least 3, that are not binary: a third class, or a fraction."""
    intruder = draw(st.sampled_from([2, -1, 7, 0.5, 0.999]))
    labels = draw(binary_labels(size - 1)).tolist()
    labels.insert(draw(st.integers(0, size - 1)), intruder)
    return np.array(labels)


@st.composite
def ranking_inputs(
    draw: st.DrawFn, max_size: int = 12, elements: st.SearchStrategy[float] = _PROBABILITIES
) -> tuple[_Array, _Array]:
    """0/1 labels with both classes, and tie-heavy scores."""
    size = draw(st.integers(2, max_size))
    return draw(binary_labels(size)), draw(tied_scores(size, elements))


@st.composite
def weights(draw: st.DrawFn, size: int, zeros: bool = False) -> _Array:
    """Whole or fractional weights. With `zeros`, some may be 0, but never all."""
    drawn = draw(_arrays(_WEIGHT_OR_ZERO if zeros else _WEIGHT, size))
    drawn[draw(st.integers(0, size - 1))] = draw(_WEIGHT)
    return drawn


def tweedie_powers() -> st.SearchStrategy[float]:
    """Each branch of the deviance, and powers next to the edges between branches."""
    return st.one_of(
        st.sampled_from([0, 1, 2]),
        st.sampled_from([-1e-4, 1.0001, 1.9999, 2.0001]),
        st.floats(-3, -0.01),
        st.floats(1.01, 1.99),
        st.floats(2.01, 6),
    )


@st.composite
def tweedie_inputs(draw: st.DrawFn, power: float, max_size: int = 6) -> tuple[_Array, _Array]:
    """Truth and predictions in the domain of `power`, with zeros and negatives where allowed."""
    truth = _SIGNED if power <= 0 else _ORDINARY_OR_ZERO if power < 2 else _ORDINARY
    size = draw(st.integers(1, max_size))
    return draw(_arrays(truth, size)), draw(_arrays(_SIGNED if power == 0 else _ORDINARY, size))


@st.composite
def outside_tweedie_domain(draw: st.DrawFn, power: float) -> tuple[_Array, _Array]:
    """Input with one value on or just past the edge of the domain. Power 0 has no such edge."""
    if power == 0:
        raise ValueError("Every finite input lies in the domain of power 0.")
    y_true, y_pred = draw(tweedie_inputs(power))
    spoiled = y_true if power >= 1 and draw(st.booleans()) else y_pred
    edges = [-5e-324, -1e-9, -1.0] + ([] if spoiled is y_true and power < 2 else [0.0, -0.0])
    spoiled[draw(st.integers(0, len(spoiled) - 1))] = draw(st.sampled_from(edges))
    return y_true, y_pred


@st.composite
def ensembles(
    draw: st.DrawFn,
    truth: st.SearchStrategy[_Array] | None = None,
    elements: st.SearchStrategy[float] = _PROBABILITIES,
    max_members: int = 5,
) -> tuple[_Array, _Array]:
    """Truth of shape (N,), and tie-heavy predictions of shape (N, S).

    Without a strategy for `truth`, both are real numbers as from `forecasts`.
    """
    if truth is None:
        return draw(forecasts(members=draw(st.integers(1, max_members))))
    y_true, members = draw(truth), draw(st.integers(1, max_members))
    return y_true, draw(tied_scores(len(y_true) * members, elements)).reshape(-1, members)


def flatten(y_true: _Array, y_pred: _Array) -> tuple[_Array, _Array]:
    """An ensemble as the N * S rows that a single-output metric is given."""
    return np.repeat(y_true, y_pred.shape[1]), y_pred.ravel()
