"""Old slow functions, and rewrites of them that are right or wrong."""

import math

import numpy as np
from hypothesis import strategies as st


def checked(y, p):
    y, p = np.array(y, dtype=float), np.array(p, dtype=float)
    y, p = (values.ravel() if values.shape[1:] == (1,) else values for values in (y, p))
    if y.ndim != 1 or y.shape != p.shape or not y.size or not np.isfinite([y, p]).all():
        raise ValueError("Two finite vectors of one length are needed.")
    return y, p


def old_bias(y, p):
    total = 0.0
    for truth, predicted in zip(*(values.tolist() for values in checked(y, p)), strict=True):
        total += predicted - truth
    return total / len(y)


def bias_of_the_means(y, p):
    y, p = checked(y, p)
    return p.mean() - y.mean()


def bias_backwards(y, p):
    y, p = checked(y, p)
    return (np.sort(p) / len(y))[::-1].cumsum()[-1] - (np.sort(y) / len(y)).cumsum()[-1]


def old_correlation(y, p):
    y, p = ((values - sum(values.tolist()) / len(values)).tolist() for values in checked(y, p))
    spread = math.sqrt(sum(a * a for a in y)) * math.sqrt(sum(b * b for b in p))
    return sum(a * b for a, b in zip(y, p, strict=True)) / spread if spread else math.nan


def correlation(y, p):
    y, p = (values - values.mean() for values in checked(y, p))
    spread = np.linalg.norm(y) * np.linalg.norm(p)
    return y @ p / spread if spread else math.nan


def old_variance(y, p):
    y, p = checked(y, p)
    return np.mean((y - y.mean()) ** 2)


def variance_in_one_pass(y, p):
    y, p = checked(y, p)
    return np.mean(y**2) - y.mean() ** 2


def old_deviance(y, p):
    rows = zip(*(values.tolist() for values in checked(y, p)), strict=True)
    return 2 * sum((a * math.log(a / b) if a else 0) - a + b for a, b in rows) / len(y)


def deviance_in_three_sums(y, p):
    y, p = checked(y, p)
    return 2 * (y @ np.log(np.where(y > 0, y, p) / p) - y.sum() + p.sum()) / len(y)


def old_gini(y, s):
    y, s = checked(y, s)
    positives, negatives = s[y == 1].tolist(), s[y == 0].tolist()
    if not positives or not negatives or len(positives) + len(negatives) < len(y):
        raise ValueError("Labels 0 and 1 are needed.")
    signs = sum((a > b) - (a < b) for a in positives for b in negatives)
    return signs / (len(positives) * len(negatives))


def gini(y, s, side="right", counter=np.int64):
    y, s = checked(y, s)
    positives, negatives = s[y == 1], np.sort(s[y == 0])
    if not len(positives) or not len(negatives) or len(positives) + len(negatives) < len(y):
        raise ValueError("Labels 0 and 1 are needed.")
    below = negatives.searchsorted(positives) + negatives.searchsorted(positives, side)
    return int(below.sum(dtype=counter)) / (len(positives) * len(negatives)) - 1


def gini_without_ties(y, s):
    return gini(y, s, side="left")


def gini_that_overflows(y, s):
    return gini(y, s, counter=np.int32)


def old_hits(y, p):
    y, p = checked(y, p)
    return np.mean(np.abs(y - p) <= 0.5)


def hits_strictly(y, p):
    y, p = checked(y, p)
    return np.mean(np.abs(y - p) < 0.5)


def old_information(y, p):
    y, p = (np.unique(values, return_inverse=True)[1] for values in checked(y, p))
    table = np.zeros((y.max() + 1, p.max() + 1))
    np.add.at(table, (y, p), 1 / len(y))
    chance = np.outer(table.sum(axis=1), table.sum(axis=0))
    return (table[table > 0] * np.log(table[table > 0] / chance[table > 0])).sum()


def information_of_entropies(y, p):
    def entropy(values):
        shares = np.unique(values, return_counts=True)[1] / len(values)
        return -shares @ np.log(shares)

    y, p = (np.unique(values, return_inverse=True)[1] for values in checked(y, p))
    return entropy(y) + entropy(p) - entropy(y * (p.max() + 1) + p)


def old_trimmed(values, cut):
    kept = sorted(values)[cut : len(values) - cut]
    return {"mean": sum(kept) / len(kept), "ends": (kept[0], kept[-1])}


def trimmed(values, cut):
    kept = np.sort(values)[cut : len(values) - cut].tolist()
    return {"mean": math.fsum(kept) / len(kept), "ends": np.array([kept[0], kept[-1]])}


def trimmed_without_repeats(values, cut):
    return trimmed(sorted(set(values)) if len(set(values)) > 2 * cut else values, cut)


to_trim = st.tuples(st.lists(st.floats(-1e6, 1e6), min_size=5, max_size=40), st.integers(0, 2))
