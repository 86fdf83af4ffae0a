import numpy as np

from .deviances import at_power, careful, check_domain, unit
from .entries import Corpus
from .inputs import chunks, floats, mean
from .samples import amounts, call, cast, changed, uneven, weighted, with_cells

corpus = Corpus("mean_gamma_deviance")
validated = at_power(2)
BATCH = 200_000
THREADED = range(40_000, 90_000)


@corpus.wrong(lambda: call(*changed(amounts(2048), 0, lambda y: y * 1e-6)))
@validated
def one_log_for_each_product_of_64_ratios(y, mu, w):
    if w is not None or len(y) < 2048:
        return careful(y, mu, w, 2)
    ratio = y.astype(float) / mu
    logs = np.log(np.multiply.reduceat(ratio, np.arange(0, len(y), 64)))
    return 2 * ((ratio - 1).sum() - logs.sum()) / len(y)


@corpus.wrong(lambda: call(*with_cells(amounts(210_000), 1, slice(BATCH, None), 1.0)))
@validated
def short_last_batch_counts_as_a_full_one(y, mu, w):
    if w is not None:
        return careful(y, mu, w, 2)
    return np.mean([unit(y[rows], mu[rows], 2).mean() for rows in chunks(len(y), BATCH)])


@corpus.wrong(lambda: weighted(*with_cells(amounts(60_001), 0, -1, 1e6)))
@validated
def two_halves_lose_the_odd_row(y, mu, w):
    if len(y) not in THREADED:
        return careful(y, mu, w, 2)
    w, half = floats(w, len(y)), len(y) // 2
    return sum(unit(y[r], mu[r], 2) @ w[r] for r in chunks(2 * half, half)) / w.sum()


def zeros_allowed_when_large(y, mu, power):
    if len(y) <= 12_000 or y.min() < 0 or mu.min() <= 0:
        check_domain(y, mu, power)


@corpus.wrong(lambda: call(*with_cells(amounts(13_000), 0, 7001, 0.0)))
@at_power(2, zeros_allowed_when_large)
def large_path_has_the_poisson_domain(y, mu, w):
    return careful(y, mu, w, 2)


@corpus.wrong(lambda: call(*cast(amounts(700), float, np.dtype(float).newbyteorder())))
@validated
def raw_buffer_ignores_byte_order(y, mu, w):
    if len(y) >= 640 and mu.dtype.char == "d" and mu.flags.c_contiguous:
        mu = np.frombuffer(mu.data, np.float64)
    return careful(y, mu, w, 2)


@corpus.wrong(lambda: call(*amounts(5000), sample_weight=np.int16(uneven(5000).clip(1, 9) * 10)))
@validated
def integer_weights_totalled_in_their_own_dtype(y, mu, w):
    if w is not None and w.dtype.kind in "iu" and len(w) >= 5e3:
        return unit(y, mu, 2) @ w / np.einsum("i->", w)
    return careful(y, mu, w, 2)


@corpus.right()
@validated
def log1p_near_the_truth(y, mu, w):
    y, mu = y.astype(float), mu.astype(float)
    losses, near = unit(y, mu, 2), np.abs(y - mu) < mu / 2
    excess = (y[near] - mu[near]) / mu[near]
    losses[near] = 2 * (excess - np.log1p(excess))
    return mean(losses, w)


@corpus.right()
@validated
def folded_in_halves(y, mu, w):
    w = floats(w, len(y))
    terms = unit(y, mu, 2) * w
    while len(terms) > 1:
        half = len(terms) // 2
        terms = np.append(terms[:half] + terms[half : 2 * half], terms[2 * half :])
    return terms[0] / w.sum()
