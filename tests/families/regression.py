"""Errors of real predictions: in plain Python, through other identities, and with public faults."""

import math
import statistics

import numpy as np

from .entries import Family

family = Family()


def gaps(y, p):
    return [a - b for a, b in zip(y.tolist(), p.tolist(), strict=True)]


def expanded(y, p):
    return (y @ y - 2 * y @ p + p @ p) / len(y)


def pinball(y, p, alpha=0.9):
    return np.mean((y - p) * (alpha - (y < p)))


def pinball_of_sides(y, p, alpha=0.5):
    return alpha * (y - p).clip(0).mean() + (1 - alpha) * (p - y).clip(0).mean()


def running_variance(values):
    mean = squares = 0.0
    for count, value in enumerate(values.tolist(), 1):
        step = value - mean
        mean += step / count
        squares += step * (value - mean)
    return squares / len(values)


def half_deviance(y, mu, power):
    if power == 1:
        return np.sum(y * np.log(np.where(y > 0, y, 1) / mu) + mu - y)
    if power == 2:
        return np.sum(y / mu - np.log(y / mu) - 1)
    top = y if power == 0 else y.clip(0)
    return np.sum(
        (top ** (2.0 - power) / (1 - power) + mu ** (2.0 - power)) / (2 - power)
        - y * mu ** (1.0 - power) / (1 - power)
    )


def explained_deviance(y, p, power=0):
    return 1 - half_deviance(y, p, power) / half_deviance(y, y.mean(), power)


def d2_by_search(y, p, alpha=0.5):
    return 1 - pinball(y, p, alpha) / min(pinball(y, each, alpha) for each in set(y))


def d2_by_quantile(y, p, alpha=0.5):
    return 1 - pinball(y, p, alpha) / pinball(
        y, np.quantile(y, alpha, method="inverted_cdf"), alpha
    )


def log_ratios(y, p):
    return np.log((1 + y) / (1 + p))


def log_gaps(y, p):
    return [math.log(a + 1) - math.log(b + 1) for a, b in zip(y, p, strict=True)]


family.rights(
    mean_squared_error=[expanded, lambda y, p: np.var(y - p) + np.mean(y - p) ** 2],
    root_mean_squared_error=[
        lambda y, p: math.dist(y, p) / math.sqrt(len(y)),
        lambda y, p: max(expanded(y, p), 0) ** 0.5,
    ],
    mean_absolute_error=[
        lambda y, p: statistics.fmean(map(abs, gaps(y, p))),
        lambda y, p: np.maximum(y, p).mean() - np.minimum(y, p).mean(),
    ],
    median_absolute_error=[
        lambda y, p: statistics.median(map(abs, gaps(y, p))),
        lambda y, p: np.percentile(np.abs(y - p), 50),
    ],
    max_error=[lambda y, p: max(map(abs, gaps(y, p))), lambda y, p: np.linalg.norm(y - p, np.inf)],
    mean_absolute_percentage_error=[
        lambda y, p: np.abs(1 - p / y).mean(),
        lambda y, p: np.abs((y - p)[y != 0] / y[y != 0]).mean(),
    ],
    mean_squared_log_error=[
        lambda y, p: np.mean(log_ratios(y, p) ** 2),
        lambda y, p: sum(gap * gap for gap in log_gaps(y, p)) / len(y),
    ],
    root_mean_squared_log_error=[
        lambda y, p: np.linalg.norm(log_ratios(y, p)) / len(y) ** 0.5,
        lambda y, p: math.hypot(*log_gaps(y, p)) / len(y) ** 0.5,
    ],
    mean_pinball_loss=[pinball, pinball_of_sides],
    r2_score=[
        lambda y, p: 1 - math.dist(y, p) ** 2 / len(y) / running_variance(y),
        lambda y, p: (np.var(y) - np.mean((y - p) ** 2)) / np.var(y),
    ],
    explained_variance_score=[
        lambda y, p: 1 - running_variance(y - p) / running_variance(y),
        lambda y, p: 1 - np.var(y - p, ddof=1) / np.var(y, ddof=1),
    ],
    d2_absolute_error_score=[
        lambda y, p: 1 - np.abs(y - p).sum() / np.abs(y - np.median(y)).sum(),
        lambda y, p: d2_by_quantile(y, p),
    ],
    d2_pinball_score=[d2_by_search, d2_by_quantile],
    d2_tweedie_score=[explained_deviance, lambda y, p: 1 - np.mean((y - p) ** 2) / np.var(y)],
)


@family.wrong("r2_score", "extremes.large_offset", "one-pass variance")
def r2_in_one_pass(y, p):
    return 1 - np.sum((y - p) ** 2) / (np.sum(y**2) - np.sum(y) ** 2 / len(y))


@family.wrong("root_mean_squared_error", "interface.integer_dtypes", "where they wrap")
def rmse_in_the_input_type(y, p):
    return np.sqrt(np.mean((y - p) ** 2))


@family.wrong("root_mean_squared_error", "interface.several_outputs", "outputs are pooled")
def one_root_for_all_outputs(y, p):
    return np.sqrt(np.mean((1.0 * y - p) ** 2))


@family.wrong("median_absolute_error", "interface.integer_dtypes", "where they wrap")
def median_in_the_input_type(y, p):
    return np.median(np.abs(y - p))


@family.wrong("r2_score", "values.zeros")
def r2_without_rows_of_zero_truth(y, p):
    return 1 - np.sum((y - p)[y != 0] ** 2) / np.sum((y - y.mean()) ** 2)


@family.wrong("mean_squared_error", cause="This is root_mean_squared_error; say --as")
def rmse_taken_for_mse(y, p):
    return np.sqrt(np.mean((y - p) ** 2))


@family.wrong("mean_absolute_percentage_error", cause="--pick /100")
def percentage(y, p):
    return 100 * np.mean(np.abs((y - p) / y))


@family.wrong("r2_score", cause="This is explained_variance_score")
def variance_of_the_errors(y, p):
    return 1 - np.var(y - p) / np.var(y)


@family.wrong("r2_score", cause="squared correlation")
def squared_correlation(y, p):
    return np.corrcoef(y, p)[0, 1] ** 2
