import math

import numpy as np

from .entries import Corpus
from .validation import binary, named_after, vector, weights

corpus = Corpus("brier_score_loss")


def validated(formula):
    @named_after(formula)
    def brier(y_true, y_proba, sample_weight=None, pos_label=None):
        y, classes = binary(y_true)
        proba = vector(y_proba, len(y), float)
        if proba.min() < 0 or proba.max() > 1:
            raise ValueError("y_proba is not a probability")
        if pos_label is None:
            if isinstance(classes[0], str):
                raise ValueError("pos_label is needed")
            pos_label = 1 if classes in ([0], [-1]) else classes[-1]
        return formula(1.0 * (y == pos_label), proba, weights(sample_weight, len(y)))

    return brier


@corpus.right()
@validated
def dot_product(y, proba, w):
    return (y - proba) @ (w / w.sum() * (y - proba))


@corpus.right()
@validated
def square_expanded(y, proba, w):
    return (math.fsum(w * y) - 2 * math.fsum(w * y * proba) + w @ proba**2) / w.sum()


@corpus.bare()
def mean_squared_error(y_true, y_proba):
    return np.mean((y_true - y_proba) ** 2)


@corpus.bare()
def running_mean(y_true, y_proba):
    mean = 0.0
    for count, (y, p) in enumerate(zip(y_true.tolist(), y_proba.tolist(), strict=True), 1):
        mean += ((y - p) ** 2 - mean) / count
    return mean


@corpus.wrong("values.distinct_scores", "both classes")
def both_classes_scored(y_true, y_proba):
    return np.mean(np.sum((np.eye(2)[y_true] - np.c_[1 - y_proba, y_proba]) ** 2, axis=1))


@corpus.wrong("values.distinct_scores")
def binned_decomposition(y_true, y_proba):
    return dot_product(y_true, y_proba.round(2))


@corpus.wrong("values.distinct_scores", "float16")
def half_precision(y_true, y_proba):
    return dot_product(y_true, y_proba.astype(np.float16))


@corpus.wrong("extremes.near_certainty", "clipped")
@validated
def clipped_as_for_log_loss(y, proba, w):
    return np.average((y - proba.clip(1e-7, 1 - 1e-7)) ** 2, weights=w)


@corpus.wrong("degenerate.one_class")
def labels_encoded_from_zero(y_true, y_proba):
    return np.mean((np.unique(y_true, return_inverse=True)[1] - y_proba) ** 2)


@corpus.wrong("interface.columns", "broadcast")
def column_broadcasts(y_true, y_proba):
    return np.mean(np.square(np.asarray(y_true, float) - np.asarray(y_proba, float)))


@corpus.wrong("interface.other_labels", "used as numbers")
def labels_as_numbers(y_true, y_proba):
    return np.mean((np.ravel(y_true) - np.ravel(y_proba)) ** 2)


@corpus.wrong("errors.outside_unit_interval")
def clips_what_is_no_probability(y_true, y_proba):
    return dot_product(y_true, np.clip(y_proba, 0, 1))
