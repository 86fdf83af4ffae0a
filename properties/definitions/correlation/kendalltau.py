"""Kendall's tau: how many more pairs of rows agree on their order than disagree."""

import math
from typing import Any, NamedTuple

import numpy as np

from ...arithmetic import ratio, sqrt
from .._shared import above_and_lower, ranks
from ._shared import of_correlation


class Pairs(NamedTuple):
    agree: int
    disagree: int
    apart_in_x: int
    apart_in_y: int
    every: int


def _pairs(x: Any, y: Any) -> Pairs:
    def tied(keys: Any) -> int:
        counts = np.unique(keys, return_counts=True)[1]
        return int((counts * (counts - 1) // 2).sum())

    x, y, every = ranks(x), ranks(y), math.comb(len(x), 2)
    apart = every - tied(x) - tied(y) + tied(x * len(y) + y)
    disagree = int(above_and_lower(x, y).sum())
    return Pairs(apart - disagree, disagree, every - tied(x), every - tied(y), every)


def tau(x: Any, y: Any, variant: str) -> Any:
    pairs = _pairs(x, y)
    whole = sqrt(pairs.apart_in_x * pairs.apart_in_y) if variant == "b" else pairs.every
    return ratio(pairs.agree - pairs.disagree, whole)


def _of(score: Any) -> Any:
    return lambda x, y, variant: score(_pairs(x, y))


METRIC = of_correlation(
    "kendalltau",
    tau,
    "score",
    conventions={"variant": {"b": "tau-b", "a": "tau-a"}},
    magnitude=lambda: 2,
    most={"rows": 20_011},
    wrong={
        "tied pairs count as disagreeing.": [_of(lambda p: 2 * p.agree / p.every - 1)],
        "tied pairs count as agreeing.": [_of(lambda p: 1 - 2 * p.disagree / p.every)],
        "tied pairs are left out, which gives Goodman and Kruskal's gamma.": [
            _of(lambda p: ratio(p.agree - p.disagree, p.agree + p.disagree))
        ],
    },
)
