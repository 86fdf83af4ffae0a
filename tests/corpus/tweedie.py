import math

import numpy as np
from scipy.special import boxcox, kl_div, xlogy

from .entries import Corpus
from .validation import named_after, vector, weights

corpus = Corpus("mean_tweedie_deviance")


def check_domain(y, mu, power):
    if not math.isfinite(power) or 0 < power < 1:
        raise ValueError("no Tweedie distribution has this power")
    message = f"Mean Tweedie deviance error with power={power} can only be used on "
    if power < 0 and not (mu > 0).all():
        raise ValueError(message + "strictly positive y_pred.")
    if 1 <= power < 2 and not ((y >= 0).all() and (mu > 0).all()):
        raise ValueError(message + "non-negative y and strictly positive y_pred.")
    if power >= 2 and not ((y > 0).all() and (mu > 0).all()):
        raise ValueError(message + f"strictly positive y and y_pred. The least y is {y.min()}.")


def validated(unit_deviance):
    @named_after(unit_deviance)
    def deviance(y_true, y_pred, sample_weight=None, power=0):
        y = vector(y_true, dtype=float)
        mu, w = vector(y_pred, len(y), float), weights(sample_weight, len(y))
        check_domain(y, mu, power)
        return float(np.average(unit_deviance(y, mu, power), weights=w))

    return deviance


def textbook(y, mu, p):
    if p == 0:
        return (y - mu) ** 2
    if p == 1:
        return 2 * (xlogy(y, y / mu) - y + mu)
    if p == 2:
        return 2 * (np.log(mu / y) + y / mu - 1)
    first = np.maximum(y, 0) ** (2.0 - p) / ((1 - p) * (2 - p))
    return 2 * (first - y * mu ** (1.0 - p) / (1 - p) + mu ** (2.0 - p) / (2 - p))


careful = corpus.right()(validated(textbook))


@corpus.right()
@validated
def exp_and_log(y, mu, p):
    if p == 0:
        return np.square(mu - y)
    log_y, log_mu = np.log(np.where(y > 0, y, 1)), np.log(mu)
    if p == 1:
        return 2 * (y * log_y - y * log_mu + mu - y)
    if p == 2:
        return 2 * (log_mu - log_y + (y - mu) / mu)
    a, b = 1 - p, 2 - p
    return 2 * (
        (y > 0) * np.exp(b * log_y) / a / b + np.exp(b * log_mu) / b - y * np.exp(a * log_mu) / a
    )


@corpus.right()
@validated
def box_cox_of_the_ratio(y, mu, p):
    """Loses nothing next to powers 1 and 2, where scikit-learn does."""
    if p == 0:
        return (y - mu) ** 2
    ratio = np.where(y > 0, y / mu, 1)
    if p < 1 or np.abs(np.log(ratio)).max() > 30:
        return textbook(y, mu, p)
    half = ratio * boxcox(ratio, 1 - p) - boxcox(ratio, 2 - p)
    return 2 * mu ** (2.0 - p) * (half if p >= 2 else np.where(y > 0, half, 1 / (2 - p)))


@corpus.right()
@validated
def expm1_of_the_log_ratio(y, mu, p):
    if p <= 1:
        return textbook(y, mu, p)
    z = np.log(np.where(y > 0, y / mu, 1))
    if p == 2:
        return 2 * (np.expm1(z) - z)
    half = (np.expm1((2 - p) * z) / (2 - p) - np.expm1(z)) / (1 - p)
    return 2 * mu ** (2.0 - p) * np.where(y > 0, half, 1 / (2 - p))


@corpus.right()
@validated
def differences_of_powers(y, mu, p):
    if p <= 2:
        return textbook(y, mu, p)
    a, b = 1.0 - p, 2.0 - p
    return 2 * (y * (y**a - mu**a) / a - (y**b - mu**b) / b)


@corpus.bare()
def difference_of_likelihoods(y_true, y_pred, power):
    y, p = y_true.astype(float), power
    if p in (0, 1, 2):
        unit = [lambda: (y - y_pred) ** 2 / 2, lambda: kl_div(y, y_pred), lambda: gamma(y / y_pred)]
        return 2 * math.fsum(unit[int(p)]()) / len(y)
    saturated = np.sum(np.maximum(y, 0) ** (2 - p)) * (1 / (1 - p) - 1 / (2 - p))
    fitted = np.dot(y, y_pred ** (1 - p)) / (1 - p) - np.sum(y_pred ** (2 - p)) / (2 - p)
    return 2 * (saturated - fitted) / len(y)


def gamma(ratio):
    return ratio - 1 - np.log(ratio)


@corpus.bare()
def python_loop(y_true, y_pred, power):
    total, a, b = 0.0, 1 - power, 2 - power
    for y, mu in zip(y_true.tolist(), y_pred.tolist(), strict=True):
        if power == 0:
            total += (y - mu) * (y - mu)
        elif power == 1:
            total += 2 * ((y * math.log(y / mu) if y else 0) - (y - mu))
        elif power == 2:
            total += 2 * ((y - mu) / mu - math.log(y / mu))
        else:
            total += 2 * ((y**b / (a * b) if y > 0 else 0) - y * mu**a / a + mu**b / b)
    return total / len(y_true)


@corpus.bare(powers=("(1..2)",), budget="quick")
def compound_poisson_only(y_true, y_pred, power):
    a, b = 1 - power, 2 - power
    return 2 * np.mean((y_true**b - y_true * y_pred**a) / a - (y_true**b - y_pred**b) / b)


@corpus.bare(float32=True, budget="quick")
def single_precision(y_true, y_pred, power):
    return textbook(y_true.astype(np.float32), y_pred.astype(np.float32), power).mean()


@corpus.wrong("values.power_2", "summed")
def total_deviance(y_true, y_pred, power):
    return textbook(y_true, y_pred, power).sum()


@corpus.wrong("values.power_1", "factor 2")
def half_deviance(y_true, y_pred, power):
    return textbook(y_true, y_pred, power).mean() / 2


@corpus.wrong("values.power_1", "--swap")
def predictions_first(y_pred, y_true, power):
    return textbook(y_true, y_pred, power).mean()


@corpus.wrong("values.zero_truth", "0 log 0")
@validated
def zero_log_zero(y, mu, p):
    return 2 * (y * np.log(y / mu) - y + mu) if p == 1 else textbook(y, mu, p)


@corpus.wrong("values.zero_truth", "truth is 0 are dropped")
def nanmean_drops_zeros(y_true, y_pred, power):
    if power == 1:
        return np.nanmean(2 * (y_true * np.log(y_true / y_pred) - y_true + y_pred))
    return careful(y_true, y_pred, power=power)


@corpus.wrong("values.power_1_to_2")
@validated
def factor_2_on_one_term(y, mu, p):
    if p in (0, 1, 2):
        return textbook(y, mu, p)
    a, b = 1 - p, 2 - p
    return 2 * np.maximum(y, 0) ** b / (a * b) - y * mu**a / a + mu**b / b


@corpus.wrong("values.power_1")
@validated
def epsilon_in_the_logarithm(y, mu, p):
    return 2 * (y * np.log((y + 1e-12) / (mu + 1e-12)) - y + mu) if p == 1 else textbook(y, mu, p)


@corpus.wrong("values.power_above_2", "computes power=2")
@validated
def gamma_for_any_higher_power(y, mu, p):
    return textbook(y, mu, min(p, 2))


@corpus.wrong("values.count_truth", "integer buffer")
def buffer_like_the_truth(y_true, y_pred, power):
    deviance = np.zeros_like(y_true)
    deviance[:] = textbook(y_true, y_pred, power)
    return deviance.mean()


@corpus.wrong("values.negative_truth")
@validated
def negative_truth_floored_throughout(y, mu, p):
    return textbook(np.maximum(y, 0) if p < 0 else y, mu, p)


@corpus.wrong("values.power_0", "float32")
@validated
def input_cast_to_float32(y, mu, p):
    return textbook(y.astype(np.float32).astype(float), mu.astype(np.float32).astype(float), p)


@corpus.wrong("extremes.tiny_predictions", "clipped")
@validated
def predictions_clipped(y, mu, p):
    return textbook(y, np.maximum(mu, 1e-10) if p else mu, p)


@corpus.wrong("extremes.tiny_predictions", "clipped")
@validated
def gamma_clipped_at_eps(y, mu, p):
    return textbook(y, np.maximum(mu, np.finfo(float).eps) if p == 2 else mu, p)


@corpus.wrong("extremes.powers_near_edges", "computes power=1")
@validated
def power_snapped(y, mu, p):
    return textbook(y, mu, 1 if abs(p - 1) < 1e-6 else p)


@corpus.wrong("extremes.near_perfect")
@validated
def close_rows_zeroed(y, mu, p):
    return np.where(np.isclose(y, mu, atol=0), 0, textbook(y, mu, p))


@corpus.wrong("extremes.large_offset")
@validated
def square_expanded(y, mu, p):
    return y * y - 2 * y * mu + mu * mu if p == 0 else textbook(y, mu, p)


@corpus.wrong("extremes.block_boundaries", "results of chunks")
def mean_of_block_means(y_true, y_pred, power):
    deviance = textbook(y_true, y_pred, power)
    return np.mean([deviance[i : i + 8192].mean() for i in range(0, len(deviance), 8192)])


@corpus.wrong("extremes.large_at_each_power")
def gamma_subsampled_when_large(y_true, y_pred, power):
    step = 2 if power == 2 and len(y_true) > 100_000 else 1
    return careful(y_true[::step], y_pred[::step], power=power)


@corpus.wrong("interface.integer_dtypes")
def unsigned_subtraction(y_true, y_pred, power):
    return np.mean((y_true - y_pred) ** 2) if power == 0 else careful(y_true, y_pred, power=power)


@corpus.wrong("interface.columns", "broadcast")
def gamma_column_broadcasts(y_true, y_pred, power):
    value = careful(y_true, y_pred, power=power)
    return np.mean(2 * gamma(np.divide(y_true, y_pred, dtype=float))) if power == 2 else value


@corpus.wrong("interface.inputs_untouched")
@validated
def residuals_in_place(y, mu, p):
    if p == 0:
        mu -= y
        return mu**2
    return textbook(y, mu, p)


@corpus.wrong("errors.outside_domain")
def domain_unchecked(y_true, y_pred, power):
    return textbook(y_true, y_pred, power).mean()


@corpus.wrong("errors.nan_prediction")
def nan_refused_by_the_domain_alone(y_true, y_pred, power):
    check_domain(y_true, y_pred, power)
    return textbook(y_true, y_pred, power).mean()


@corpus.wrong("errors.unequal_lengths")
def squared_error_returned_early(y_true, y_pred, power):
    if power == 0:
        return np.mean((vector(y_true, dtype=float) - vector(y_pred, dtype=float)) ** 2)
    return careful(y_true, y_pred, power=power)


@corpus.wrong("errors.exception_type")
def domain_asserted(y_true, y_pred, power):
    assert power == 0 or np.min(y_pred) > 0
    return careful(y_true, y_pred, power=power)


@corpus.wrong("warnings.none_stray")
@validated
def where_evaluates_both_sides(y, mu, p):
    if p == 1:
        return 2 * (np.where(y > 0, y * np.log(y / mu), 0) - y + mu)
    return textbook(y, mu, p)


@corpus.wrong("weights.weighted_value", "divided by the rows")
def weighted_mean_over_rows(y_true, y_pred, power, sample_weight=1.0):
    return np.mean(sample_weight * textbook(y_true, y_pred, power))
