"""Curves by trying each threshold, and by running sums, and with public faults."""

import numpy as np

from .entries import Family

family = Family()
EVERY_POINT = {"option": "drop_intermediate=False"}


def by_trying(y, scores):
    levels = np.unique(scores)[::-1]
    found, false = (np.array([(scores[y == k] >= level).sum() for level in levels]) for k in (1, 0))
    return false, found, levels


def by_running_sums(y, scores):
    order = np.argsort(scores)[::-1]
    ends = np.flatnonzero(np.append(np.diff(scores[order]), 1))
    found = y[order].cumsum()[ends]
    return ends + 1 - found, found, scores[order][ends]


def roc(false, found, levels):
    return np.r_[0, false / false[-1]], np.r_[0, found / found[-1]], np.r_[np.inf, levels]


def precision_recall(false, found, levels):
    return np.r_[1, found / (found + false)][::-1], np.r_[0, found / found[-1]][::-1], levels[::-1]


def detection(*counts):
    alarms, hits, levels = roc(*counts)
    part = slice(np.flatnonzero(alarms == 0)[-1], np.flatnonzero(hits == 1)[0] + 1)
    return alarms[part][::-1], 1 - hits[part][::-1], levels[part][::-1]


def four_counts(false, found, levels):
    return false.max() - false, false, found.max() - found, found, levels


def both_ways(curve, **options):
    return [
        (lambda y, scores: curve(*by_trying(y, scores)), options),
        (lambda y, scores: curve(*by_running_sums(y, scores)), options),
    ]


family.rights(
    roc_curve=both_ways(roc, **EVERY_POINT),
    precision_recall_curve=both_ways(precision_recall),
    det_curve=both_ways(detection),
    confusion_matrix_at_thresholds=both_ways(four_counts),
    auc=[
        lambda x, y: sum((x[i + 1] - x[i]) * (y[i + 1] + y[i]) / 2 for i in range(len(x) - 1)),
        lambda x, y: (x[1:] @ y[:-1] - x[:-1] @ y[1:] + x[-1] * y[-1] - x[0] * y[0]) / 2,
    ],
)


@family.wrong("roc_curve", cause="tied scores give a point each", **EVERY_POINT)
def roc_with_a_point_a_row(y, scores):
    order = np.argsort(-scores, kind="stable")
    return roc((1 - y[order]).cumsum(), y[order].cumsum(), scores[order])


@family.wrong("roc_curve", cause="--option drop_intermediate=False")
def roc_with_every_point(y, scores):
    return roc(*by_running_sums(y, scores))


@family.wrong("auc", "extremes.descending", "negative where x descends")
def signed_area(x, y):
    return np.diff(x) @ (y[1:] + y[:-1]) / 2
