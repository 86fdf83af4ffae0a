"""The Hypothesis strategy of each domain. Each draws the truth and the predictions.

The cells of an array come from one draw of bytes, which is many times quicker than a draw for each
and still shrinks towards zeros.
"""

import hashlib
import math

import numpy as np
from hypothesis import strategies as st

from ...model.case import Array

Arrays = tuple[Array, Array]
MOST_BYTES = 24  # that are drawn for one array. The rest of a longer one follows from them
FEW_ROWS = 6
_BYTES = [st.binary(min_size=size, max_size=size) for size in range(MOST_BYTES + 1)]
_DECIMALS = st.sampled_from([1, 1, 2, 15])
_PREVALENCES = st.sampled_from([0.5, 0.1, 0.3, 0.8])


def _shares(draw: st.DrawFn, *shape: int, width: int = 3) -> Array:
    """Numbers between 0 and 1, each from `width` bytes."""
    size = math.prod(shape) * width
    drawn = draw(_BYTES[min(size, MOST_BYTES)])
    rest = hashlib.shake_128(drawn).digest(size - len(drawn))
    digits = np.frombuffer(drawn + rest, np.uint8)
    # The odd denominator fills the mantissa, so that no narrow float holds the number.
    whole = digits.reshape(*shape, width) @ 256.0 ** np.arange(width)
    return np.asarray((whole + 1) / (256**width + 1))


def _rows(draw: st.DrawFn, min_size: int, max_size: int) -> int:
    return min_size if min_size == max_size else draw(st.integers(min_size, max_size))


@st.composite
def probabilities(draw: st.DrawFn, min_size: int = 2, max_size: int = 30) -> Arrays:
    """0/1 labels with both classes, and probabilities that tend to be right and often tie."""
    rows = _rows(draw, min_size, max_size)
    chance = _shares(draw, rows, width=1)
    labels = (chance < draw(_PREVALENCES)).astype(np.int64)
    labels[np.argsort(chance, kind="stable")[[0, -1]]] = [1, 0]
    scores = _shares(draw, rows) ** np.where(labels, 0.7, 1.4)
    decimals = draw(_DECIMALS)
    # A few rows tie only on a few levels.
    levels = 0.3 + 0.3 * scores if decimals == 1 and rows <= FEW_ROWS else scores
    return labels, levels.round(decimals)


@st.composite
def binary_scores(draw: st.DrawFn, min_size: int = 2, max_size: int = 30) -> Arrays:
    """0/1 labels with both classes, and scores of either sign that often tie."""
    labels, scores = draw(probabilities(min_size, max_size))
    return labels, scores * draw(st.sampled_from([1, 12, -5])) - draw(st.sampled_from([0, 0.5, 6]))


@st.composite
def counts(
    draw: st.DrawFn, min_size: int = 1, max_size: int = 30, zeros: bool = True, size: float = 1.0
) -> Arrays:
    """Truth and predictions within a factor 5 of `size`. With `zeros`, some truth is 0."""
    rows = _rows(draw, min_size, max_size)
    truth, predicted = size * 5 ** (2 * _shares(draw, 2, rows) - 1)
    return truth * (_shares(draw, rows, width=1) > 0.3) if zeros else truth, predicted


@st.composite
def amounts(draw: st.DrawFn, min_size: int = 1, max_size: int = 30) -> Arrays:
    """Real truth and predictions of either sign, some of them equal or 0."""
    both = 20 * _shares(draw, 2, _rows(draw, min_size, max_size)) - 10
    truth, predicted = both.round(draw(_DECIMALS) - 1)
    return truth, predicted


@st.composite
def forecasts(draw: st.DrawFn, min_size: int = 1, max_size: int = 30, members: int = 3) -> Arrays:
    """Real truth of shape (N,), and members of shape (N, S) that lie near it and often tie."""
    shares = _shares(draw, _rows(draw, min_size, max_size), members + 2)
    values = 10 * shares[:, :1] + 4 * shares[:, 1:] - 7
    values = values.round(draw(st.sampled_from([0, 1, 15])))
    return values[:, 0].copy(), values[:, 1:].copy()


@st.composite
def class_labels(
    draw: st.DrawFn, min_size: int = 3, max_size: int = 30, classes: int = 3
) -> Arrays:
    """True and predicted labels from 0. If the rows allow, each class occurs in both."""
    rows = _rows(draw, min_size, max_size)
    truth, guess, chance, *orders = _shares(draw, 5, rows, width=1 if classes < 50 else 2)
    truth, guess = ((classes * shares**1.5).astype(np.int64) for shares in (truth, guess))
    predicted = np.where(chance < 0.5, truth, guess)
    for labels, order in zip((truth, predicted), orders, strict=True):
        labels[np.argsort(order, kind="stable")[:classes]] = np.arange(min(rows, classes))
    return truth, predicted


@st.composite
def partitions(draw: st.DrawFn, min_size: int = 2, max_size: int = 30, parts: int = 6) -> Arrays:
    """Two partitions of the same rows into at most `parts` parts, which partly agree."""
    truth, guess, chance = _shares(draw, 3, _rows(draw, min_size, max_size), width=1)
    predicted = np.where(chance < 0.5, 1 - truth, guess)
    one, other = (
        np.unique((shares * draw(st.integers(2, parts))).astype(np.int64), return_inverse=True)[1]
        for shares in (truth, predicted)
    )
    return one, other


@st.composite
def multilabel(draw: st.DrawFn, min_size: int = 2, max_size: int = 30, labels: int = 3) -> Arrays:
    """True and predicted 0/1 indicators of shape (N, labels), which partly agree."""
    truth, guess, chance = _shares(draw, 3, _rows(draw, min_size, max_size), labels, width=1)
    predicted = np.where(chance < 0.6, truth, guess)
    return (truth < 0.5).astype(np.int64), (predicted < 0.5).astype(np.int64)


@st.composite
def class_scores(
    draw: st.DrawFn, min_size: int = 3, max_size: int = 30, classes: int = 3
) -> Arrays:
    """Labels from 0, and for each class a probability that is far from 0 and often ties."""
    truth, _ = draw(class_labels(min_size, max_size, classes))
    odds = _shares(draw, len(truth), classes) + 0.4 * (truth[:, np.newaxis] == np.arange(classes))
    odds = np.ceil(3 * odds) if draw(_DECIMALS) == 1 else odds + 0.05
    return truth, odds / odds.sum(axis=1, keepdims=True)


@st.composite
def relevances(
    draw: st.DrawFn, min_size: int = 1, max_size: int = 30, items: int = 4, grades: int = 3
) -> Arrays:
    """Relevance from 0 to `grades`, some in each row and none in one item, and distinct scores."""
    chance, noise = _shares(draw, 2, _rows(draw, min_size, max_size), items)
    relevance = (chance**1.5 * (grades + 1)).astype(np.int64)
    np.put_along_axis(relevance, chance.argsort(axis=1, kind="stable")[:, [0, -1]], [0, grades], 1)
    return relevance, noise + 0.2 * relevance / grades + np.arange(items) / 2**30


@st.composite
def clustered_points(
    draw: st.DrawFn, min_size: int = 4, max_size: int = 30, features: int = 2, clusters: int = 2
) -> Arrays:
    """Points of shape (N, features), and labels. If the rows allow, each cluster has two points."""
    rows = _rows(draw, min_size, max_size)
    chance, order = _shares(draw, 2, rows, width=1)
    labels = (clusters * chance**1.5).astype(np.int64)
    labels[np.argsort(order, kind="stable")[: 2 * clusters]] = (
        np.arange(min(rows, 2 * clusters)) // 2
    )
    noise = _shares(draw, rows + clusters, features) * 4 - 2
    return noise[:rows] + noise[rows:][labels] + np.arange(rows)[:, np.newaxis] / 2**10, labels


@st.composite
def curves(draw: st.DrawFn, min_size: int = 2, max_size: int = 30) -> Arrays:
    """Ascending x, which often repeats, and y. Both lie between 0 and 1."""
    x, y = _shares(draw, 2, _rows(draw, min_size, max_size)).round(draw(_DECIMALS))
    return np.sort(x), y
