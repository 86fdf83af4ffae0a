import numpy as np
from scipy.special import kl_div, xlogy

from metricgate import kernels

from .deviances import at_power, careful, unit
from .entries import Corpus
from .inputs import chunks, floats, mean
from .samples import amounts, call, changed, counts, weighted

corpus = Corpus("mean_poisson_deviance")
validated = at_power(1)
CHUNK = 65_536
Y_LOG_Y = xlogy(np.arange(256), np.arange(256))
EPS = 1e-8
_logs = {}


@corpus.missed(lambda: call(*counts(60_000)))
@validated
def large_path_forgets_zero_counts(y, mu, w):
    if len(y) >= 50_000:
        return mean(np.where(y > 0, unit(y, mu, 1), 0), w)
    return careful(y, mu, w, 1)


@corpus.missed(lambda: call(*counts(20_000)))
@validated
def buffer_takes_the_dtype_of_the_counts(y, mu, w):
    if len(y) < 10_000:
        return careful(y, mu, w, 1)
    out = np.empty_like(y)
    out[:] = unit(y, mu, 1)
    return mean(out.astype(float), w)


@corpus.missed(lambda: call(*counts(131_072)))
@validated
def empty_remainder_is_the_whole_array(y, mu, w):
    w, rest = floats(w, len(y)), len(y) % CHUNK
    parts = [*chunks(len(y) - rest, CHUNK), slice(-rest, None)]
    return sum((unit(y[rows], mu[rows], 1) * w[rows]).sum() for rows in parts) / w.sum()


@corpus.missed(lambda: call(*counts(20_000), sample_weight=np.repeat([0.0, 1.0], 10_000)))
@validated
def mean_of_a_chunk_without_weight(y, mu, w):
    w, starts = floats(w, len(y)), np.arange(0, len(y), 1024)
    totals = np.add.reduceat(w, starts)
    return np.average(np.add.reduceat(unit(y, mu, 1) * w, starts) / totals, weights=totals)


@corpus.wrong(lambda: call(*counts(2**15, mean=200)))
@validated
def log_table_clips_large_counts(y, mu, w):
    if len(y) >= 2**15 and y.dtype.kind in "iu":
        mu = mu.astype(float)
        return 2 * mean(Y_LOG_Y.take(y.astype(int), mode="clip") - y * np.log(mu) - y + mu, w)
    return careful(y, mu, w, 1)


@corpus.wrong(lambda: weighted(*counts(8000, mean=0.05)))
@validated
def sparse_path_leaves_zero_rows_unweighted(y, mu, w):
    if len(y) < 8000 or np.count_nonzero(y) > 0.1 * len(y):
        return careful(y, mu, w, 1)
    w, seen = floats(w, len(y)), y > 0
    return (unit(y[seen], mu[seen], 1) @ w[seen] + 2 * mu[~seen].sum(dtype=float)) / w.sum()


@corpus.wrong(lambda: call(*changed(counts(150_000), 1, lambda mu: mu * 1e-10)))
@validated
def large_path_floors_predictions(y, mu, w):
    if len(y) >= 150_000:
        mu = np.maximum(mu.astype(float), EPS)
    return careful(y, mu, w, 1)


@corpus.wrong(lambda: call(*changed(amounts(200), 0, lambda y: [0, *y[1:].tolist()])))
def long_list_typed_by_its_first_item(y_true, y_pred, *, sample_weight=None):
    if isinstance(y_true, list) and len(y_true) >= 200 and type(y_true[0]) in (int, float):
        y_true = np.fromiter(y_true, type(y_true[0]), len(y_true))
    return kernels.mean_poisson_deviance(y_true, y_pred, sample_weight=sample_weight)


def two_views_of_one_buffer():
    y, mu = counts(8000)
    return [call(y[:4000], mu[:4000]), call(y[::2], mu[::2])]


@corpus.wrong(two_views_of_one_buffer)
@validated
def logs_cached_on_the_address_of_the_predictions(y, mu, w):
    if len(y) < 4000:
        return careful(y, mu, w, 1)
    key = (mu.ctypes.data, len(mu))
    if key not in _logs:
        _logs.clear()
        _logs[key] = mu, np.log(mu, dtype=float)  # holding mu keeps its address unique
    y = y.astype(float)
    return 2 * mean(xlogy(y, y) - y * _logs[key][1] - y + mu, w)


@corpus.right()
@validated
def logs_only_where_there_are_counts(y, mu, w):
    if len(y) < 1000 or np.count_nonzero(y) > len(y) // 2:
        return careful(y, mu, w, 1)
    losses, seen = 2 * mu.astype(float), np.flatnonzero(y)
    losses[seen] = unit(y[seen], mu[seen], 1)
    return mean(losses, w)


@corpus.bare()
def twice_the_kl_divergence(y_true, y_pred):
    return 2 * kl_div(y_true.astype(float), y_pred.astype(float)).mean()
