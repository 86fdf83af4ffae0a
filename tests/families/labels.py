"""Metrics of predicted labels: by counting rows, from a table, and with public faults."""

import math
from collections import Counter

import numpy as np

from .entries import Family

family = Family()
MACRO = {"option": "average=macro"}


def table(y, p, classes=None):
    classes = np.union1d(y, p) if classes is None else np.array(classes)
    return 1.0 * (y[:, None] == classes).T @ (p[:, None] == classes)


def counts(y, p, label=1):
    """tp, fp, fn and tn."""
    seen = Counter((a == label, b == label) for a, b in zip(y, p, strict=True))
    return seen[True, True], seen[False, True], seen[True, False], seen[False, False]


def each_class(y, p):
    return [counts(y, p, label) for label in sorted({*y, *p})]


def three(tp, fp, fn, tn=0):
    precision, recall = tp / (tp + fp), tp / (tp + fn)
    return precision, recall, 2 * precision * recall / (precision + recall)


def margins(y, p):
    cells = table(y, p)
    return cells.diagonal(), cells.sum(axis=0), cells.sum(axis=1)


def from_margins(y, p):
    hit, predicted, true = margins(y, p)
    return hit / predicted, hit / true, 2 * hit / (predicted + true), true


def by_counting(y, p):
    rows = [(*three(*each), each[0] + each[2]) for each in each_class(y, p)]
    return tuple(np.array(rows).T)


def report(y, p, columns):
    headings, true = ("precision", "recall", "f1-score", "support"), columns[3]
    rows = dict(zip(np.union1d(y, p).tolist(), zip(*columns, strict=True), strict=True))
    for name, weights in (("macro avg", None), ("weighted avg", true)):
        rows[name] = [*np.average(columns[:3], axis=1, weights=weights), len(y)]
    named = {name: dict(zip(headings, row, strict=True)) for name, row in rows.items()}
    return named | {"accuracy": np.mean(y == p)}


def binary_matthews(tp, fp, fn, tn):
    return (tp * tn - fp * fn) / math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))


def matthews_of_indicators(y, p):
    one, other = (1.0 * (v[:, None] == np.union1d(y, p)) for v in (y, p))
    one, other = one - one.mean(axis=0), other - other.mean(axis=0)
    return (one * other).sum() / np.linalg.norm(one) / np.linalg.norm(other)


def kappa_of_agreement(y, p):
    chance = sum(np.mean(y == label) * np.mean(p == label) for label in set(y))
    return (np.mean(y == p) - chance) / (1 - chance)


def weighted_kappa(y, p, weights="quadratic", classes=None):
    cells = table(y, p, classes) / len(y)
    gaps = np.abs(np.subtract.outer(range(len(cells)), range(len(cells)))) / (len(cells) - 1)
    costs = {"linear": gaps, "quadratic": gaps**2}[weights]
    return 1 - (costs * cells).sum() / (costs * np.outer(cells.sum(1), cells.sum(0))).sum()


def indexed_table(y, p, num_classes):
    return np.bincount(num_classes * y + p, minlength=num_classes**2).reshape(num_classes, -1)


def ratios(tp, fp, fn, tn):
    sensitivity, specificity = tp / (tp + fn), tn / (tn + fp)
    return sensitivity / (1 - specificity), (1 - sensitivity) / specificity


def fbeta(y, p, beta):
    tp, fp, fn, _ = counts(y, p)
    return (1 + beta**2) * tp / ((1 + beta**2) * tp + beta**2 * fn + fp)


def class_tables(y, p):
    hit, predicted, true = margins(y, p)
    cells = [len(y) - true - predicted + hit, predicted - hit, true - hit, hit]
    return np.transpose(cells).reshape(-1, 2, 2)


def f1_with_two_averages(y, p, average="macro"):
    hit, predicted, true = margins(y, p)
    scores = {"macro": 2 * hit / (predicted + true), "micro": hit.sum() / len(y)}
    return np.mean(scores[average])


family.rights(
    accuracy_score=[
        lambda y, p: sum(map(np.equal, y, p)) / len(y),
        lambda y, p: table(y, p).trace() / len(y),
    ],
    zero_one_loss=[lambda y, p: 1 - np.mean(y == p), lambda y, p: np.count_nonzero(y - p) / len(y)],
    hamming_loss=[lambda y, p: np.mean(y != p), lambda y, p: 1 - table(y, p).trace() / len(y)],
    balanced_accuracy_score=[
        lambda y, p: np.mean([np.mean(p[y == label] == label) for label in set(y)]),
        lambda y, p: from_margins(y, p)[1].mean(),
    ],
    confusion_matrix=[table, (indexed_table, {"classes": 4, "with": "num_classes=4"})],
    multilabel_confusion_matrix=[
        class_tables,
        lambda y, p: np.array([[[tn, fp], [fn, tp]] for tp, fp, fn, tn in each_class(y, p)]),
    ],
    precision_score=[
        lambda y, p: y[p == 1].mean(),
        (lambda y, p: from_margins(y, p)[0].mean(), MACRO),
    ],
    recall_score=[
        lambda y, p: p[y == 1].mean(),
        (lambda y, p: from_margins(y, p)[1].mean(), MACRO),
    ],
    f1_score=[
        lambda y, p: three(*counts(y, p))[2],
        f1_with_two_averages,
        (lambda y, p: np.mean(2 * (y & p).sum(1) / (y + p).sum(1)), {"option": "average=samples"}),
    ],
    fbeta_score=[
        (fbeta, {"option": ["beta=2", "beta=0.5"]}),
        (lambda y, p: 5 / (1 / y[p == 1].mean() + 4 / p[y == 1].mean()), {"option": "beta=2"}),
    ],
    jaccard_score=[
        lambda y, p: (y & p).sum() / (y | p).sum(),
        (lambda y, p: np.mean([tp / (tp + fp + fn) for tp, fp, fn, _ in each_class(y, p)]), MACRO),
    ],
    precision_recall_fscore_support=[from_margins, by_counting],
    classification_report=[
        lambda y, p: report(y, p, from_margins(y, p)),
        lambda y, p: report(y, p, by_counting(y, p)),
    ],
    matthews_corrcoef=[
        matthews_of_indicators,
        (lambda y, p: binary_matthews(*counts(y, p)), {"classes": 2}),
    ],
    cohen_kappa_score=[kappa_of_agreement, weighted_kappa],
    class_likelihood_ratios=[
        lambda y, p: ratios(*counts(y, p)),
        lambda y, p: tuple(np.mean(p[y == 1] == k) / np.mean(p[y == 0] == k) for k in (1, 0)),
    ],
)


def macro_f1(y, p, classes):
    each = (counts(y, p, label) for label in classes)
    return np.mean([2 * tp / max(2 * tp + fp + fn, 1) for tp, fp, fn, _ in each])


@family.wrong("f1_score", cause="mean precision and recall", **MACRO)
def f1_of_the_means(y, p):
    precision, recall = (np.nan_to_num(each).mean() for each in from_margins(y, p)[:2])
    return 2 * precision * recall / (precision + recall) if precision else 0.0


@family.wrong("f1_score", cause="only predicted are left out", **MACRO)
def f1_of_true_classes(y, p):
    return macro_f1(y, p, set(y))


@family.wrong(
    "f1_score", cause="not asked for are dropped", option=["average=macro", "labels=[0, 1]"]
)
def f1_of_a_cut_table(y, p):
    cells = table(y, p, [0, 1])
    return np.mean(2 * cells.diagonal() / np.maximum(cells.sum(0) + cells.sum(1), 1))


@family.wrong("f1_score", cause="--option average=macro")
def macro_f1_taken_for_binary(y, p):
    return macro_f1(y, p, {*y, *p})


@family.wrong("f1_score", "interface.average", cause="it has no average=")
def f1_that_lacks_an_average(y, p, average):
    return f1_with_two_averages(y, p, average)


@family.wrong("accuracy_score", cause="This is hamming_loss")
def error_rate(y, p):
    return np.mean(y != p)


@family.wrong("accuracy_score", "interface.multilabel", cause="counted alone")
def accuracy_of_cells(y, p):
    return np.mean(y == p)


@family.wrong("confusion_matrix", cause="--classes 3")
def table_of_three_classes(y, p):
    return indexed_table(y, p, 3)


@family.wrong("matthews_corrcoef", "extremes.large_inputs", "overflows a 64-bit integer", classes=2)
def matthews_in_int64(y, p):
    tn, fp, fn, tp = np.bincount(2 * y + p, minlength=4)
    product = (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)
    return (tp * tn - fp * fn) / np.sqrt(product) if product > 0 else 0.0


@family.wrong(
    "cohen_kappa_score", "interface.other_labels", "sorted as text", option="weights=linear"
)
def kappa_of_labels_as_text(y, p):
    return weighted_kappa(y, p, "linear", sorted({*y, *p}, key=str))
