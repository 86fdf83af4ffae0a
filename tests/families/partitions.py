"""Partitions through their table, and through their pairs or entropies, and with usual faults."""

import math
from collections import Counter
from itertools import product

import numpy as np
from scipy import special, stats

from .entries import Family

family = Family()


def table(y, p):
    return stats.contingency.crosstab(y, p).count


def pairs_of_the_table(y, p):
    cells = table(y, p)
    both, true, predicted = (special.comb(v, 2).sum() for v in (cells, cells.sum(1), cells.sum(0)))
    return special.comb(len(y), 2) - true - predicted + both, predicted - both, true - both, both


def pairs_by_squares(y, p):
    keys = zip(y.tolist(), p.tolist(), strict=True), y.tolist(), p.tolist()
    both, true, predicted = (sum(n * n for n in Counter(each).values()) for each in keys)
    cells = len(y) ** 2 - true - predicted + both, predicted - both, true - both, both - len(y)
    return tuple(cell / 2 for cell in cells)


def entropy(values):
    return -sum(n / len(values) * math.log(n / len(values)) for n in Counter(values).values())


def by_entropies(y, p):
    """The mutual information, and the entropy of each side."""
    return entropy(y) + entropy(p) - entropy(list(zip(y, p, strict=True))), entropy(y), entropy(p)


def by_divergence(y, p):
    shares = table(y, p) / len(y)
    mutual = special.rel_entr(shares, np.outer(shares.sum(1), shares.sum(0))).sum()
    return mutual, stats.entropy(shares.sum(1)), stats.entropy(shares.sum(0))


def log_ways(total, chosen):
    return (
        special.gammaln(total + 1)
        - special.gammaln(chosen + 1)
        - special.gammaln(total - chosen + 1)
    )


def by_log_factorials(n, overlap, a, b):
    return np.exp(log_ways(a, overlap) + log_ways(n - a, b - overlap) - log_ways(n, b))


def by_distribution(n, overlap, a, b):
    return stats.hypergeom.pmf(overlap, n, a, b)


def adjusted(information, chances):
    def score(y, p):
        (mutual, one, other), n, expected = information(y, p), len(y), 0
        for a, b in product(Counter(y).values(), Counter(p).values()):
            overlap = np.arange(max(1, a + b - n), min(a, b) + 1)
            expected += chances(n, overlap, a, b) @ (overlap / n * np.log(n * overlap / (a * b)))
        return (mutual - expected) / ((one + other) / 2 - expected)

    return score


def of_pairs(formula):
    return [
        lambda y, p: formula(*pairs_of_the_table(y, p)),
        lambda y, p: formula(*pairs_by_squares(y, p)),
    ]


def of_information(formula):
    return [lambda y, p: formula(*by_entropies(y, p)), lambda y, p: formula(*by_divergence(y, p))]


def adjusted_rand(tn, fp, fn, tp):
    return 2 * (tp * tn - fp * fn) / ((tp + fn) * (fn + tn) + (tp + fp) * (fp + tn))


family.rights(
    pair_confusion_matrix=of_pairs(lambda *cells: 2 * np.reshape(cells, (2, 2))),
    rand_score=of_pairs(lambda tn, fp, fn, tp: (tp + tn) / (tn + fp + fn + tp)),
    adjusted_rand_score=of_pairs(adjusted_rand),
    fowlkes_mallows_score=of_pairs(lambda tn, fp, fn, tp: tp / math.sqrt((tp + fp) * (tp + fn))),
    mutual_info_score=of_information(lambda mutual, one, other: mutual),
    normalized_mutual_info_score=of_information(lambda m, one, other: 2 * m / (one + other)),
    homogeneity_score=of_information(lambda mutual, one, other: 1 - (one - mutual) / one),
    completeness_score=of_information(lambda mutual, one, other: mutual / other),
    v_measure_score=of_information(lambda mutual, one, other: 2 / (one / mutual + other / mutual)),
    homogeneity_completeness_v_measure=of_information(
        lambda m, a, b: (m / a, m / b, 2 * m / (a + b))
    ),
    adjusted_mutual_info_score=[
        adjusted(by_entropies, by_log_factorials),
        adjusted(by_divergence, by_distribution),
    ],
)


@family.wrong("mutual_info_score", cause="in bits")
def information_in_bits(y, p):
    return by_entropies(y, p)[0] / math.log(2)


@family.wrong("normalized_mutual_info_score", cause="--option average_method=geometric")
def geometric_mean(y, p):
    mutual, one, other = by_divergence(y, p)
    return mutual / np.sqrt(one * other)


@family.wrong("adjusted_rand_score", cause="This is rand_score")
def not_adjusted(y, p):
    tn, fp, fn, tp = pairs_by_squares(y, p)
    return (tp + tn) / (tn + fp + fn + tp)
