import numpy as np
from corpus.validation import named_after

from .entries import Corpus
from .inputs import ascending, chunks, numbers
from .samples import call, cast, changed, ensemble

corpus = Corpus("crps_ensemble")
BLOCK_ROWS = 8192
ENOUGH_MEMBERS = 128


def validated(formula):
    @named_after(formula)
    def crps(y_true, y_pred):
        y, members = numbers(y_true), np.asarray(y_pred)
        if members.ndim != 2 or len(members) != len(y):
            raise ValueError("y_pred must have one row for each observation")
        numbers(members.ravel())
        return float(np.mean(formula(y, members)))

    return crps


def errors(y, members):
    return members.astype(float) - y.astype(float)[:, None]


def pinball(ranked):
    """The score of each row, from its errors in ascending order."""
    levels = (np.arange(ranked.shape[1]) + 0.5) / ranked.shape[1]
    return 2 * np.maximum(ranked * (1 - levels), -ranked * levels).mean(axis=1)


def careful(y, members):
    return pinball(np.sort(errors(y, members)))


@corpus.missed(lambda: call(np.array([1e7]), np.float32(1e7 + np.array([[-1, 1, 2]]))))
@validated
def sorted_formula_cancels_in_float32(y, members):
    if members.dtype != np.float32:
        return careful(y, members)
    size = members.shape[1]
    factors = np.float32((2 * np.arange(size) + 1 - size) / size**2)
    return np.abs(errors(y, members)).mean(axis=1) - (np.sort(members) * factors).sum(axis=1)


@corpus.wrong(lambda: call(*changed(ensemble(500, 8), 1, np.asfortranarray)))
@validated
def fortran_memory_read_as_rows(y, members):
    if len(y) >= 500 and members.flags.forc:
        members = members.ravel("K").reshape(members.shape)
    return careful(y, members)


def first_row_constant():
    y, members = ensemble(1200, 10)
    members[0] = y[0]
    return call(y, members)


@corpus.wrong(first_row_constant)
@validated
def sort_skipped_if_the_first_row_is_sorted(y, members):
    if len(y) > 1000 and ascending(members[0]):
        return pinball(errors(y, members))
    return careful(y, members)


@corpus.wrong(lambda: call(*changed(ensemble(400, 300), 1, lambda m: m + np.tile([0, 8], 150))))
@validated
def large_ensembles_thinned(y, members):
    if members.size > 1e5 and members.shape[1] >= 2 * ENOUGH_MEMBERS:
        members = members[:, :: members.shape[1] // ENOUGH_MEMBERS]
    return careful(y, members)


@corpus.wrong(lambda: call(*cast(ensemble(2000, 5), float, np.int32)))
@validated
def truth_cast_to_the_integer_members(y, members):
    if len(y) >= 2000 and members.dtype.kind in "iu":
        y = y.astype(members.dtype)
    return careful(y, members)


@corpus.wrong(lambda: call(*ensemble(9000, 4)))
@validated
def last_block_keeps_rows_of_the_one_before(y, members):
    out, total = np.zeros(BLOCK_ROWS), 0.0
    for rows in chunks(len(y), BLOCK_ROWS):
        out[: len(y[rows])] = careful(y[rows], members[rows])
        total += out.sum()
    return total / len(y)


@corpus.missed(lambda: call(*ensemble(40, 40)))
@validated
def square_ensemble_transposed(y, members):
    if len(y) >= 32 and members.shape[1] == len(y):
        members = members.T
    return careful(y, members)


@corpus.right()
@validated
def blocks_sorted_only_if_needed(y, members):
    scores = np.empty(len(y))
    for rows in chunks(len(y), max(1, 2**16 // members.shape[1])):
        block = errors(y[rows], members[rows])
        scores[rows] = pinball(block if ascending(block.T) else np.sort(block))
    return scores


@corpus.bare()
def integral_of_the_squared_gap(y_true, y_pred):
    total, size = 0.0, y_pred.shape[1]
    cdf = np.arange(1, size + 1) / size
    for rows in chunks(len(y_true), 4096):
        ranked = np.sort(errors(y_true[rows], y_pred[rows]))
        below = np.diff(np.minimum(ranked, 0), append=0)
        above = np.diff(np.maximum(ranked, 0), prepend=0)
        total += (below @ cdf**2 + above @ cdf[::-1] ** 2).sum()
    return total / len(y_true)
