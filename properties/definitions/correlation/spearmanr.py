"""Spearman's correlation: Pearson's, of the ranks. Equal values share the mean of theirs."""

from typing import Any

import numpy as np

from ...arithmetic import number
from .._shared import ranks
from ._shared import of_correlation, pearson


def _mean_ranks(values: Any) -> Any:
    counts = np.bincount(places := ranks(values))
    return number((2 * counts.cumsum() - counts + 1)[places]) / 2


def _least_ranks(values: Any) -> Any:
    return 1.0 * np.sort(values).searchsorted(values)


def _by_position(kind: Any) -> Any:
    return lambda values: 1.0 * values.argsort(kind=kind).argsort()


def _shortcut(x: Any, y: Any) -> Any:
    return 1 - 6 * ((_mean_ranks(x) - _mean_ranks(y)) ** 2).sum() / (len(x) * (len(x) ** 2 - 1.0))


def _of(ranked: Any) -> Any:
    return lambda x, y: pearson(ranked(x), ranked(y))


METRIC = of_correlation(
    "spearmanr",
    _of(_mean_ranks),
    "score",
    magnitude=lambda: 16,  # ranks lie within twice their spread of 0
    wrong={
        "the shortcut by squared differences is used on tied ranks. It holds only without ties.": [
            _shortcut
        ],
        "equal values are ranked by their position. They share the mean of their ranks.": [
            _of(_by_position(kind)) for kind in ("stable", None)
        ],
        "equal values share a whole rank. They share the mean of their ranks.": [
            _of(_least_ranks),
            _of(lambda values: -_least_ranks(-values)),
            _of(lambda values: 1.0 * ranks(values)),
        ],
        "the values are not ranked, which gives Pearson's correlation.": [pearson],
        "the order that sorts the values is taken for their ranks.": [
            _of(lambda values, kind=kind: 1.0 * values.argsort(kind=kind))
            for kind in ("stable", None)
        ],
    },
)
