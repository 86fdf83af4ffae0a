import numpy as np

from .entries import Corpus
from .validation import named_after, vector

corpus = Corpus("crps_ensemble")


def validated(formula):
    @named_after(formula)
    def crps(y_true, y_pred):
        y, members = vector(y_true, dtype=float), np.asarray(y_pred, dtype=float)
        if members.ndim != 2 or len(members) != len(y):
            raise ValueError("y_pred must have one row for each observation")
        vector(members.ravel())
        return float(np.mean(formula(y[:, None], members)))

    return crps


def error(y, members):
    return np.abs(members - y).mean(axis=1)


def spread(members):
    return np.abs(members[:, :, None] - members[:, None, :]).mean(axis=(1, 2))


@corpus.right()
@validated
def pairwise(y, members):
    return error(y, members) - spread(members) / 2


@corpus.right()
@validated
def sorted_identity(y, members):
    size = members.shape[1]
    return error(y, members) - np.sort(members) @ (2 * np.arange(size) + 1 - size) / size**2


@corpus.bare()
def probability_weighted_moments(y_true, y_pred):
    size, ranked = y_pred.shape[1], np.sort(y_pred)
    moment = (ranked * np.arange(size)).sum(axis=1) / size**2
    return np.mean(error(y_true[:, None], y_pred) + ranked.mean(1) * (1 - 1 / size) - 2 * moment)


@corpus.wrong("values.ensembles", "fair")
@validated
def fair(y, members):
    size = members.shape[1]
    return error(y, members) - spread(members) * size / max(size - 1, 1) / 2


@corpus.wrong("values.ensembles", "not halved")
@validated
def spread_not_halved(y, members):
    return error(y, members) - spread(members)


@corpus.wrong("values.ensembles")
@validated
def spread_from_one_shuffle(y, members):
    return error(y, members) - error(np.roll(members, 1, axis=1), members) / 2


@corpus.wrong("values.ensembles")
@validated
def member_axis_guessed(y, members):
    members = members.T if members.shape[1] == len(y) else members
    return error(y, members) - spread(members) / 2


@corpus.wrong("extremes.many_members")
@validated
def large_ensembles_thinned(y, members):
    return error(y, members) - spread(members[:, :1000]) / 2


@corpus.wrong("interface.integer_dtypes")
def unsigned_subtraction(y_true, y_pred):
    return np.mean(error(y_true[:, None], y_pred) - spread(y_pred) / 2)


@corpus.wrong("interface.inputs_untouched")
@validated
def members_sorted_in_place(y, members):
    members.sort()
    return error(y, members) - spread(members) / 2
