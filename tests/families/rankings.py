"""Rankings by sorting each row, and by comparing each two items, and with public faults."""

import numpy as np
from scipy.stats import rankdata

from .entries import Family

family = Family()
NO_TIES = {"option": "ignore_ties=True"}


def by_row(score):
    return lambda y, scores: np.mean(list(map(score, y, scores)))


def sorted_gain(y, scores, k=None):
    top = y[np.argsort(-scores)][:k]
    return (top / np.log2(np.arange(len(top)) + 2)).sum()


def shared_gain(y, scores):
    places = np.sort(scores)[::-1]
    return sum(y[scores == score].mean() / np.log2(2 + at) for at, score in enumerate(places))


def ndcg_at(y, scores, k=10):
    return by_row(lambda row, s: sorted_gain(row, s, k) / sorted_gain(row, row, k))(y, scores)


def precision_by_rank(y, scores):
    return np.mean(rankdata(-scores[y == 1], "max") / rankdata(-scores, "max")[y == 1])


def misordered_by_rank(y, scores):
    ahead = rankdata(-scores, "max")[y == 1] - rankdata(-scores[y == 1], "max")
    return ahead.mean() / (y == 0).sum()


family.rights(
    dcg_score=[(by_row(sorted_gain), NO_TIES), by_row(shared_gain)],
    ndcg_score=[(ndcg_at, NO_TIES), by_row(lambda y, s: shared_gain(y, s) / sorted_gain(y, y))],
    coverage_error=[
        by_row(lambda y, s: (s >= s[y == 1].min()).sum()),
        by_row(lambda y, s: rankdata(-s, "max")[y == 1].max()),
    ],
    label_ranking_average_precision_score=[
        by_row(precision_by_rank),
        by_row(lambda y, s: np.mean([y[s >= score].mean() for score in s[y == 1]])),
    ],
    label_ranking_loss=[
        by_row(misordered_by_rank),
        by_row(lambda y, s: np.less_equal.outer(s[y == 1], s[y == 0]).mean()),
    ],
)


@family.wrong("ndcg_score", cause="the gain is exponential")
def exponential_gain(y, scores):
    return ndcg_at(2.0**y - 1, scores, None)


@family.wrong("ndcg_score", "values.tied_scores", "say --option ignore_ties=True")
def ties_by_position(y, scores):
    return ndcg_at(y, scores, None)
