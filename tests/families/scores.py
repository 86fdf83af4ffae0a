"""Metrics of a score for each class, in each layout that people use, and with public faults."""

import math
from functools import partial

import numpy as np
from scipy import special, stats

from .entries import Family

family = Family()


def own(y, scores):
    return scores[np.arange(len(y)), y]


def binary_log_loss(y, p, floor=1e-15):
    p = np.clip(p, floor, 1 - floor)
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))


def log_loss_of_a_table(y, p):
    return -sum(math.log(row[label]) for label, row in zip(y, p, strict=True)) / len(y)


def log_loss_of_one_hot(y, p):
    return -special.xlogy(y, p).sum() / len(y)


def brier_of_a_table(y, p):
    return np.mean(1 - 2 * own(y, p) + (p**2).sum(axis=1))


def multiclass_hinge(y, scores):
    others = np.where(np.eye(scores.shape[1], dtype=bool)[y], -np.inf, scores)
    return np.mean(np.maximum(0, 1 + others.max(axis=1) - own(y, scores)))


def top_k_by_sorting(y, scores, k=5):
    return np.mean([label in np.argsort(-row)[:k] for label, row in zip(y, scores, strict=True)])


def top_k_by_counting(y, scores, k=1):
    return np.mean((scores > own(y, scores)[:, None]).sum(axis=1) < k)


def area(positive, scores):
    return stats.mannwhitneyu(scores[positive], scores[~positive], method="asymptotic")[0] / (
        positive.sum() * (~positive).sum()
    )


def one_vs_rest(y, scores, weighted=False):
    areas = [area(y == label, column) for label, column in enumerate(scores.T)]
    return np.average(areas, weights=np.bincount(y) if weighted else None)


def mean_precision(y, scores):
    def of(positive, column):
        return np.mean([positive[column >= score].mean() for score in column[positive]])

    return np.mean([of(y == label, column) for label, column in enumerate(scores.T)])


def shares(y):
    return np.bincount(y) / len(y)


family.rights(
    log_loss=[
        binary_log_loss,
        partial(binary_log_loss, floor=1e-7),
        log_loss_of_a_table,
        log_loss_of_one_hot,
    ],
    d2_log_loss_score=[
        lambda y, p: 1 - binary_log_loss(y, p) / binary_log_loss(y, y.mean()),
        lambda y, p: 1 - log_loss_of_a_table(y, p) / stats.entropy(shares(y)),
    ],
    d2_brier_score=[
        lambda y, p: 1 - np.mean((y - p) ** 2) / y.var(),
        lambda y, p: 1 - brier_of_a_table(y, p) / (1 - shares(y) @ shares(y)),
    ],
    hinge_loss=[
        lambda y, scores: np.maximum(0, 1 - y * scores).mean(),
        lambda y, scores: np.where(y == 1, 1 - scores, 1 + scores).clip(0).mean(),
        multiclass_hinge,
    ],
    top_k_accuracy_score=[top_k_by_sorting, top_k_by_counting],
    roc_auc_score=[(one_vs_rest, {"classes": 4, "option": "multi_class=ovr"})],
    average_precision_score=[(mean_precision, {"classes": 3})],
    brier_score_loss=[(brier_of_a_table, {"classes": 3})],
)
for floor in (1e-7, 1e-12, 1e-15):
    clipping = family.wrong("log_loss", "extremes.near_certainty", "clipped at a small floor")
    clipping(lambda y, p, floor=floor: binary_log_loss(y, p, floor))


@family.wrong("log_loss", cause="mean is over all cells")
def log_loss_over_cells(y, p):
    return -np.mean(np.eye(p.shape[1])[y] * np.log(p))


@family.wrong(
    "roc_auc_score", cause="--option average=weighted", classes=3, option="multi_class=ovr"
)
def weighted_one_vs_rest(y, scores):
    return one_vs_rest(y, scores, weighted=True)


@family.wrong("roc_auc_score", "interface.one_vs_rest")
def one_vs_rest_that_ignores_the_average(y, scores, multi_class="raise", average="macro"):
    return one_vs_rest(y, scores) if scores.ndim == 2 else area(y == 1, scores)


@family.wrong("top_k_accuracy_score", cause="--option k=1")
def top_one(y, scores):
    return np.mean(scores.argsort(axis=1, kind="stable")[:, -1] == y)
