"""Careful steps that the ranking metrics share."""

import numpy as np

from .inputs import floats


def run_ends(ranked):
    return np.append(ranked[1:] != ranked[:-1], True)


def tally(positive, scores, w=None):
    """The weight of positives and of negatives at each distinct score, from the top."""
    return tally_levels(positive, np.unique(scores, return_inverse=True)[1], w)


def tally_levels(positive, level, w=None):
    w = floats(w, len(level))
    return np.bincount(level, w * positive)[::-1], np.bincount(level, w * ~positive)[::-1]


def tally_runs(positive, ends, w=None):
    """The same for rows in descending order, where `ends` marks the last row of each tie."""
    w, starts = floats(w, len(ends)), np.append(0, np.flatnonzero(ends[:-1]) + 1)
    return np.add.reduceat(w * positive, starts), np.add.reduceat(w * ~positive, starts)


def sortable_bits(scores):
    """Unsigned keys in the order of these native floats."""
    bits = (scores + 0).view(f"u{scores.itemsize}")  # adding 0 turns -0.0 into 0.0
    sign = bits.dtype.type(1 << (8 * scores.itemsize - 1))
    return np.where(bits >= sign, ~bits, bits | sign)
