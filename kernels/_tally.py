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


def counted(positive: Array, scores: Array) -> tuple[Array, Array, Array]:
    """The sorted scores, or keys that tie as they do, and two counts at each score of a positive.

    They are the positives that have it, and the rows that lie below it.
    """
    are_many = np.count_nonzero(positive) > len(positive) / 8  # fewer are soon searched for
    if are_many and scores.dtype == np.float64 and not np.signbit(scores).any():
        return _counted_by_bits(positive, scores)
    # Sorting values is several times faster than sorting indices, and compress than a mask.
    hits, ranked = np.sort(scores.compress(positive)), np.sort(scores)
    starts = run_starts(hits)  # tied scores form one threshold
    return ranked, np.diff(starts, append=len(hits)), ranked.searchsorted(hits[starts])


def _counted_by_bits(positive: Array, scores: Array) -> tuple[Array, Array, Array]:
    """Floats with no sign sort as their bits do, and leave a bit for the label. So no search."""
    keys = scores.view(np.uint64) << 1
    keys |= ~positive  # among tied rows the positives come first
    keys.sort()
    is_hit = keys.astype(np.uint8) & 1 == 0
    changes = np.concatenate(([True], keys[1:] != keys[:-1], [True]))
    first, last = np.flatnonzero(is_hit & changes[:-1]), np.flatnonzero(is_hit & changes[1:])
    keys >>= 1
    return keys, last - first + 1, first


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
