import numpy as np
from corpus.validation import named_after

from metricgate import kernels

from .deviances import careful, check_domain, read, truth_term, unit
from .entries import Corpus
from .inputs import floats, mean
from .samples import amounts, call, cast, changed, weighted, with_cells

corpus = Corpus("mean_tweedie_deviance")
FAST_FROM = 75_000
LANES = 4096
_last = {}


def validated(formula):
    @named_after(formula)
    def deviance(y_true, y_pred, *, sample_weight=None, power=0):
        return float(formula(*read(y_true, y_pred, sample_weight, power), power))

    return deviance


@corpus.missed(lambda: call(*np.float16([[1], [0]]).repeat(65_520, axis=1), power=0), powers="0")
@validated
def float16_squares_summed_in_float16(y, mu, w, power):
    if power == 0 and w is None and mu.dtype == np.float16:
        return float(unit(y, mu, 0).astype(mu.dtype).sum()) / len(y)
    return careful(y, mu, w, power)


@corpus.missed(lambda: call(np.array([1.0, 2, 5]), np.array([2.0, 2, 3])))
def default_power_is_one_and_a_half(y_true, y_pred, *, sample_weight=None, power=1.5):
    return kernels.mean_tweedie_deviance(y_true, y_pred, sample_weight=sample_weight, power=power)


@corpus.missed(lambda: call(*cast(amounts(600), np.uint16, np.uint16), power=0))
@validated
def integer_difference_wraps_when_unsigned(y, mu, w, power):
    if power == 0 and len(y) > 512 and y.dtype.kind in "iu" and mu.dtype.kind in "iu":
        return mean(np.square(y - mu, dtype=float), w)
    return careful(y, mu, w, power)


@corpus.wrong(lambda: call(*changed(amounts(100_000), 0, lambda y: y - 10), power=-1))
@validated
def whole_negative_power_forgets_to_clip_the_truth(y, mu, w, power):
    if power == -1 and len(y) >= 1e5:
        y, mu = y.astype(float), mu.astype(float)
        return mean((y - mu) ** 2 * (y + 2 * mu) / 3, w)
    return careful(y, mu, w, power)


@corpus.wrong(lambda: call(*cast(amounts(FAST_FROM), float, np.float32), power=2.5))
@validated
def float32_dispatch_truncates_high_powers(y, mu, w, power):
    if len(y) >= FAST_FROM and mu.dtype == np.float32 and power >= 2:
        power = int(power)
    return careful(y, mu, w, power)


def two_powers_on_one_truth():
    y, mu = amounts(1500)
    return [call(y, mu, power=1.5), call(y, mu, power=1.2)]


@corpus.wrong(two_powers_on_one_truth)
@validated
def truth_term_cached_by_id_for_any_power(y, mu, w, power):
    if len(y) < 1500 or power in (0, 1, 2):
        return careful(y, mu, w, power)
    p = float(power)
    if id(y) not in _last:
        _last.clear()
        _last[id(y)] = y, truth_term(y.astype(float), p)  # holding y keeps its id unique
    term, mu = _last[id(y)][1], mu.astype(float)
    return 2 * mean(term - y * mu ** (1 - p) / (1 - p) + mu ** (2 - p) / (2 - p), w)


@corpus.wrong(lambda: weighted(*with_cells(amounts(400_000), 0, 250_001, -1.0), power=1.5))
def huge_weighted_path_skips_the_domain(y_true, y_pred, *, sample_weight=None, power=0):
    def check(y, mu, power):
        if sample_weight is None or len(y) < 4e5:
            check_domain(y, mu, power)

    return careful(*read(y_true, y_pred, sample_weight, power, check), power)


@corpus.wrong(lambda: weighted(amounts(3000)[0], np.full(3000, 10.0), power=1.5))
@validated
def constant_prediction_shortcut_drops_weights(y, mu, w, power):
    if len(y) >= 3000 and mu.min() == mu.max():
        return unit(y, mu[:1], power).mean()
    return careful(y, mu, w, power)


@corpus.right()
@validated
def kahan_sum_in_lanes(y, mu, w, power):
    w = floats(w, len(y))
    terms = unit(y, mu, power) * w
    if len(terms) < 2 * LANES or not np.isfinite(terms.sum()):
        return terms.sum() / w.sum()
    total, lost = np.zeros((2, LANES))
    for row in np.pad(terms, (0, -len(terms) % LANES)).reshape(-1, LANES):
        term = row - lost
        grown = total + term
        lost, total = (grown - total) - term, grown
    return (total - lost).sum() / w.sum()


@corpus.right()
@validated
def roots_and_products_at_common_powers(y, mu, w, power):
    y, mu = y.astype(float), mu.astype(float)
    if power == 1.5:
        gap = (y - mu) / (np.sqrt(y) + np.sqrt(mu))
        return mean(4 * gap * (gap / np.sqrt(mu)), w)
    if power == 3:
        return mean(((y - mu) / mu) ** 2 / y, w)
    return careful(y, mu, w, power)
