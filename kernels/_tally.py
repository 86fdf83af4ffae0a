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
    starts = np.full(len(ranked), True)
    starts[1:] = ranked[1:] != ranked[:-1]
    return starts.nonzero()[0]


def sorted_where(chosen: Array, scores: Array) -> Array:
    # Sorting values is several times faster than sorting indices, and compress than a mask.
    picked = scores.compress(chosen)
    picked.sort()
    return picked


def runs(ranked: Array) -> tuple[Array, Array]:
    """The distinct values, and how many times each occurs."""
    starts = run_starts(ranked)
    return ranked[starts], np.concatenate((starts[1:], [len(ranked)])) - starts


def tally(positive: Array, scores: Array, weight: Array) -> Tally:
    order = np.argsort(scores)
    order = order[(weight != 0)[order]]
    ranked, positive, weight = scores[order], positive[order], weight[order]
    del order  # it would add to the peak of memory
    starts = run_starts(ranked)
    return Tally(
        ranked[starts],
        np.add.reduceat(weight * positive, starts),
        np.add.reduceat(weight * ~positive, starts),
    )
