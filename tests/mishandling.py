"""Functions that mishandle their input, with the checks that show it and what is said of it."""

from typing import NamedTuple

import numpy as np

from metricgate import kernels

AUC, MSE, MAE = "roc_auc_score", "mean_squared_error", "mean_absolute_error"
POISSON, ACCURACY = "mean_poisson_deviance", "accuracy_score"
ENTRIES = []


class Entry(NamedTuple):
    function: object
    metric: str
    check: str
    cause: str
    depends_on: str


def fault(metric, check, cause="", depends_on=""):
    def listed(function):
        ENTRIES.append(Entry(function, metric, check, cause, depends_on))
        return function

    return listed


def floats(*columns):
    return [np.asarray(column, float).ravel() for column in columns]


@fault(ACCURACY, "extremes.large_inputs", "a counter overflows a 16-bit integer")
def counts_in_int16(y_true, y_pred):
    return int((y_true == y_pred).sum(dtype=np.int16)) / len(y_true)


@fault(AUC, "extremes.large_inputs", "a counter overflows")
def pairs_in_int32(y_true, y_score):
    positives = np.int32((y_true == 1).sum())
    pairs = positives * np.int32(len(y_true) - positives)
    exact = float(positives) * float(len(y_true) - positives)
    return kernels.roc_auc_score(y_true, y_score) * exact / pairs


@fault(ACCURACY, "interface.label_types", "a counter has the type of its input")
def counts_in_the_type_of_the_labels(y_true, y_pred):
    kind = y_true.dtype if y_true.dtype.kind in "iu" else int
    return int((y_true == y_pred).sum(dtype=kind)) / len(y_true)


@fault(MAE, "weights.combined", "a sum is kept in float16")
def weights_summed_in_their_own_type(y_true, y_pred, sample_weight=None):
    errors = np.abs(np.subtract(*floats(y_true, y_pred)))
    weights = np.ones(len(errors)) if sample_weight is None else np.asarray(sample_weight)
    return (errors * weights).sum() / float(weights.cumsum()[-1])


@fault(MAE, "interface", "a sum is kept in float16")
def errors_summed_in_their_own_type(y_true, y_pred):
    errors = np.abs(np.subtract(*floats(y_true, y_pred)))
    kind = np.float16 if np.asarray(y_pred).dtype == np.float16 else float
    return float(errors.astype(kind).cumsum()[-1]) / len(errors)


@fault(MSE, "values", "an integer buffer")
def buffer_like_the_truth(y_true, y_pred):
    errors = np.empty_like(y_true)
    errors[:] = 1.0 * y_true - y_pred
    return np.mean((1.0 * errors) ** 2)


@fault(POISSON, "values", "0 log 0")
def log_of_a_zero_count(y_true, y_pred):
    y, mu = floats(y_true, y_pred)
    return 2 * np.mean(y * np.log(y / mu) - y + mu)


@fault("log_loss", "values", "the sign is flipped")
def log_likelihood(y_true, y_pred):
    return -kernels.log_loss(y_true, y_pred)


@fault(AUC, "values.distinct_scores", "buckets")
def histogram_of_scores(y_true, y_score):
    scores = (y_score - y_score.min()) / (np.ptp(y_score) or 1)
    return kernels.roc_auc_score(y_true, np.minimum((scores * 1000).astype(int), 999))


@fault(MSE, "values", "chunks", "from 4,097 rows")
def mean_of_chunks(y_true, y_pred):
    squares = np.subtract(*floats(y_true, y_pred)) ** 2
    return np.mean([squares[at : at + 4096].mean() for at in range(0, len(squares), 4096)])


@fault(MSE, "interface.columns", "broadcast")
def column_against_a_vector(y_true, y_pred):
    return np.mean((np.asarray(y_true, float) - np.asarray(y_pred, float)) ** 2)


@fault(MAE, "interface", "the index of a Series")
def aligned_by_index(y_true, y_pred):
    if hasattr(y_true, "iloc") and hasattr(y_pred, "iloc"):
        return (1.0 * y_true - y_pred).abs().mean()
    return kernels.mean_absolute_error(y_true, y_pred)


@fault(AUC, "interface.other_labels", "labels are used as numbers")
def labels_summed(y_true, y_score):
    y = np.asarray(y_true, float)
    ranks = (y_score[:, None] > y_score).sum(axis=1) + (y_score[:, None] == y_score).sum(axis=1) / 2
    return ((ranks * y).sum() - y.sum() ** 2 / 2) / (y.sum() * (len(y) - y.sum()))


@fault(MSE, "values.small_inputs", "two faults at once")
def negated_sum(y_true, y_pred):
    return -np.sum(np.subtract(*floats(y_true, y_pred)) ** 2)


@fault(AUC, "extremes.narrow_counters", "", "only from 50,000 rows, and only with ties")
def odd_on_long_ties(y_true, y_score):
    right = kernels.roc_auc_score(y_true, y_score)
    if len(y_true) >= 50_000 and len(np.unique(y_score)) < len(y_score):
        return right * 0.77 + 0.01
    return right
