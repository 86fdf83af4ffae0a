"""The weight of each class at each distinct score: all that a ranking metric needs to know."""

from typing import NamedTuple

import numpy as np

from ._inputs import Array


class Tally(NamedTuple):
    scores: Array  # ascending
    positives: Array
    negatives: Array


def run_starts(ranked: Array) -> Array:
    """Where each run of equal values begins."""
    starts = np.ones(len(ranked), dtype=bool)
    starts[1:] = ranked[1:] != ranked[:-1]
    return np.flatnonzero(starts)


def tally(positive: Array, scores: Array, weight: Array) -> Tally:
    order = np.argsort(scores)
    order = order[(weight != 0)[order]]
    ranked, positive, weight = scores[order], positive[order], weight[order]
    starts = run_starts(ranked)
    return Tally(
        ranked[starts],
        np.add.reduceat(weight * positive, starts),
        np.add.reduceat(weight * ~positive, starts),
    )
