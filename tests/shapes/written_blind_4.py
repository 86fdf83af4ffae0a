"""Model-written functions in the shapes that people give them, half of them wrong."""

import math
from collections import Counter, namedtuple
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from scipy import special, stats

BinaryStats = namedtuple("BinaryStats", "precision recall specificity")
RocPoint = namedtuple("RocPoint", "fpr tpr threshold")
PrCurve = namedtuple("PrCurve", "precision recall thresholds")
FitQuality = namedtuple("FitQuality", "r2 n")


@dataclass
class Agreement:
    kappa: float
    observed: float
    expected: float


@dataclass
class SegmentationScores:
    mean_iou: float
    pixel_accuracy: float


@dataclass
class ForecastErrors:
    mape: float
    mae: float


@dataclass
class ClusterScores:
    nmi: float
    n_clusters: int


def _floats(values):
    return np.asarray(values, dtype=float)


def _ratio(top, bottom):
    top, bottom = _floats(top), _floats(bottom)
    return np.divide(top, bottom, out=np.zeros_like(top), where=bottom != 0)


def _unit(values):
    """A power of two near the largest magnitude, to divide by without rounding."""
    return math.ldexp(1.0, math.frexp(float(np.max(np.abs(values))))[1] - 1)


def _mean(values, weights=None):
    unit = _unit(values)
    if weights is not None:
        weights = _floats(weights) / _unit(weights)
    return float(np.average(values / unit, weights=weights)) * unit


def _rms(values):
    unit = _unit(values)
    return math.sqrt(np.mean((values / unit) ** 2)) * unit


def _minus(a, b):
    a, b = np.asarray(a), np.asarray(b)
    if a.dtype.kind == b.dtype.kind == "i":
        return (a.astype(object) - b.astype(object)).astype(float)
    return _floats(a) - _floats(b)


def _centred(values):
    shifted = _minus(values, np.asarray(values)[:1])
    return shifted - _mean(shifted)


def _counts(truth, predicted, n):
    truth, predicted = np.asarray(truth, dtype=int), np.asarray(predicted, dtype=int)
    hits = np.bincount(truth[truth == predicted], minlength=n)
    return hits, np.bincount(truth, minlength=n), np.bincount(predicted, minlength=n)


def _encode(a, b):
    classes, codes = np.unique(np.concatenate([a, b]), return_inverse=True)
    return codes[: len(a)], codes[len(a) :], len(classes)


def _sweep(labels, scores):
    scores = np.asarray(scores)
    order = np.argsort(scores)[::-1]
    scores = scores[order]
    ends = np.append(np.flatnonzero(scores[1:] != scores[:-1]), len(scores) - 1)
    tp = np.cumsum(np.asarray(labels)[order] == 1)[ends]
    return tp, ends + 1 - tp, scores[ends]


def _gains_by_rank(relevance, scores):
    _, group, sizes = np.unique(scores, return_inverse=True, return_counts=True)
    return np.repeat(np.bincount(group, weights=relevance / sizes[group]), sizes)[::-1]


def _discounted(gains):
    return float(np.sum(gains / np.log2(np.arange(len(gains)) + 2)))


def _pairs(items):
    return sum(math.comb(size, 2) for size in Counter(items).values())


def _entropy(items):
    sizes = _floats(list(Counter(items).values()))
    n = sizes.sum()
    return float(np.sum(sizes / n * np.log1p((n - sizes) / sizes)))


def _information(a, b):
    n, rows, columns = len(a), Counter(a), Counter(b)
    terms = []
    for (i, j), size in Counter(zip(a, b, strict=True)).items():
        chance = rows[i] * columns[j]
        terms.append(size / n * math.log1p((n * size - chance) / chance))
    return max(math.fsum(terms), 0.0)


# Class labels


def compute_metrics(preds, targets, num_classes):
    hits, support, called = _counts(targets, preds, num_classes)
    return {
        "accuracy": float(hits.sum() / support.sum()),
        "macro_f1": float(_ratio(2 * hits, support + called).mean()),
    }


def weighted_f1(gold, predicted):
    hits, support, called = _counts(*_encode(gold, predicted))
    return float(np.average(_ratio(2 * hits, support + called), weights=called))


def class_report(y_true, y_pred, class_names):
    hits, support, called = _counts(y_true, y_pred, len(class_names))
    precision, recall = _ratio(hits, called), _ratio(hits, support)
    return {
        "per_class": {
            name: {"precision": float(p), "recall": float(r)}
            for name, p, r in zip(class_names, precision, recall, strict=True)
        },
        "macro": {"precision": float(precision.mean()), "recall": float(recall.mean())},
    }


def binary_stats(predicted, actual):
    (tn, tp), (negatives, positives), (_, flagged) = _counts(actual, predicted, 2)
    return BinaryStats(*_ratio([tp, tp, tn], [flagged, positives, negatives]).tolist())


def detection_scores(labels, alerts, beta=2.0):
    hits, support, called = _counts(labels, alerts, 2)
    tp, positives, flagged = hits[1], support[1], called[1]
    return {
        "precision": float(_ratio(tp, flagged)),
        "recall": float(_ratio(tp, positives)),
        "fbeta": float(_ratio((1 + beta**2) * tp, beta**2 * flagged + positives)),
    }


def rater_agreement(rater_a, rater_b):
    hits, first, second = _counts(*_encode(rater_a, rater_b))
    n, agreed, chance = len(rater_a), int(hits.sum()), int(first @ second)
    kappa = (n * agreed - chance) / (n * n - chance) if chance < n * n else math.nan
    return Agreement(kappa, agreed / n, chance / n**2)


def quadratic_weighted_kappa(grades, predicted_grades, n_grades):
    table = np.zeros((n_grades, n_grades))
    np.add.at(table, (grades, predicted_grades), 1)
    cost = np.subtract.outer(np.arange(n_grades), np.arange(n_grades)) ** 2
    expected = np.outer(table.sum(axis=1), table.sum(axis=1)) / table.sum()
    return float(1 - (cost * table).sum() / (cost * expected).sum())


def confusion_table(references, hypotheses, n_classes):
    table = [[0] * n_classes for _ in range(n_classes)]
    for reference, hypothesis in zip(references, hypotheses, strict=True):
        table[int(reference)][int(hypothesis)] += 1
    return table


def segmentation_scores(pred_mask, gt_mask, num_classes):
    hits, support, called = _counts(np.ravel(gt_mask), np.ravel(pred_mask), num_classes)
    iou = _ratio(hits, support + called - hits)
    return SegmentationScores(float(iou[support > 0].mean()), float(hits.sum() / support.sum()))


def mcc(outputs, targets):
    hits, support, called = _counts(*_encode(targets, outputs))
    n = len(targets)
    spread = (n * n - int(support @ support)) * (n * n - int(called @ called))
    return (n * int(hits.sum()) - int(support @ called)) / math.sqrt(spread) if spread else 0.0


def balanced_acc(truth, guess, w=None):
    _, codes = np.unique(truth, return_inverse=True)
    w = np.ones(len(codes)) if w is None else _floats(w)
    hits = np.bincount(codes, weights=w * (np.asarray(truth) == np.asarray(guess)))
    return float(np.mean(hits / np.bincount(codes)))


# Scores


def auroc(scores, labels):
    positive = np.asarray(labels) == 1
    n_pos, n_neg = int(positive.sum()), int((~positive).sum())
    if not n_pos or not n_neg:
        return math.nan
    return float(stats.rankdata(scores)[positive].sum() - n_pos * (n_pos + 1) / 2) / (n_pos * n_neg)


def scorecard_power(defaulted, risk):
    tp, fp, _ = _sweep(defaulted, risk)
    tpr, fpr = tp / tp[-1], fp / fp[-1]
    area = float(np.sum(np.diff(fpr) * (tpr[1:] + tpr[:-1]) / 2))
    return {"auc": area, "gini": 2 * area - 1, "ks": float(np.abs(tpr - fpr).max())}


def forecast_brier(probs, outcomes, weights=None):
    return _mean((_floats(probs) - _floats(outcomes)) ** 2, weights)


def cross_entropy(probs, targets, batch_size=256):
    probs, targets = _floats(probs), np.asarray(targets, dtype=int)
    if probs.ndim == 1:
        probs = np.column_stack([1 - probs, probs])
    tiny = np.finfo(float).eps
    losses = -np.log(np.clip(probs[np.arange(len(targets)), targets], tiny, 1 - tiny))
    batches = [losses[i : i + batch_size].mean() for i in range(0, len(losses), batch_size)]
    loss = float(np.mean(batches))
    return {"loss": loss, "perplexity": math.exp(loss)}


def topk_accuracy(logits, target, topk=5):
    best = np.argsort(logits, axis=1, kind="stable")[:, ::-1][:, :topk]
    return float((best == np.asarray(target)[:, None]).any(axis=1).mean())


def average_precision(confidences, is_match):
    ranked = sorted(zip(confidences, is_match, strict=True), reverse=True)
    precisions = []
    for rank, (_, match) in enumerate(ranked, start=1):
        if match == 1:
            precisions.append((len(precisions) + 1) / rank)
    return math.fsum(precisions) / len(precisions) if precisions else 0.0


def svm_loss(margins, y):
    signs = np.where(np.asarray(y) == 1, 1.0, -1.0)
    slack = 1 - signs * _floats(margins)
    violated = signs * _floats(margins) <= 0
    return _mean(np.where(violated, slack, 0.0)), int(violated.sum())


# Curves


def roc_points(labels, scores):
    tp, fp, cuts = _sweep(labels, scores)
    points = zip((fp / fp[-1]).tolist(), (tp / tp[-1]).tolist(), cuts.tolist(), strict=True)
    return [RocPoint(0.0, 0.0, math.inf), *(RocPoint(*point) for point in points)]


def pr_analysis(y, p):
    tp, fp, cuts = _sweep(y, p)
    precision, recall = tp / (tp + fp), _ratio(tp, tp[-1])
    return {
        "ap": float(_ratio(np.sum(np.diff(tp, prepend=0) * precision), tp[-1])),
        "curve": {"precision": precision, "recall": recall, "thresholds": cuts},
    }


def pr_curve(scores, targets):
    scores, positive = np.asarray(scores), np.asarray(targets) == 1
    cuts = np.unique(scores)
    tp = positive.sum() - np.searchsorted(np.sort(scores[positive]), cuts, side="right")
    flagged = len(scores) - np.searchsorted(np.sort(scores), cuts, side="right")
    precision, recall = _ratio(tp, flagged), _ratio(tp, positive.sum())
    return PrCurve(np.append(precision, 1.0), np.append(recall, 0.0), cuts)


def roc_table(y_true, y_prob):
    tp, fp, cuts = _sweep(y_true, y_prob)
    return {
        "fpr": [0.0, *(fp / len(y_true)).tolist()],
        "tpr": [0.0, *(tp / tp[-1]).tolist()],
        "thresholds": [math.inf, *cuts.tolist()],
    }


# Regression


def regression_report(predictions, actuals):
    errors = _minus(predictions, actuals)
    return {"n": len(errors), "errors": {"rmse": _rms(errors), "mae": _mean(np.abs(errors))}}


def goodness_of_fit(observed, simulated):
    spread = _rms(_centred(observed))
    if not spread:
        return FitQuality(math.nan, len(observed))
    relative = _rms(_minus(observed, simulated)) / spread
    return FitQuality(1 - relative * relative, len(observed))


def holdout_scores(y, y_hat):
    errors, spread = _minus(y, y_hat), _rms(_centred(y))
    relative = _rms(_centred(errors)) / spread if spread else math.nan
    return {"r2": 1 - relative * relative, "rmse": _rms(errors)}


def quantile_loss(actual, forecast, q=0.5):
    under = _minus(actual, forecast)
    return _mean(np.maximum(q * under, (q - 1) * under))


def wmae(sales, forecast, importance=None):
    return _mean(np.abs(_minus(sales, forecast)), importance)


def forecast_errors(actual, forecast):
    errors = np.abs(_minus(actual, forecast))
    return ForecastErrors(_mean(errors / _floats(actual)), _mean(errors))


def median_error(measured, estimated):
    errors = sorted(np.abs(_minus(measured, estimated)).tolist())
    return {"median_ae": errors[len(errors) // 2], "max_ae": errors[-1]}


def poisson_deviance(claims, expected, exposure=None):
    claims, expected = _floats(claims), _floats(expected)
    deviance = np.where(claims > 0, 2 * special.kl_div(claims, expected), 0.0)
    return _mean(deviance, exposure)


# Rankings


def ndcg_at_k(relevance, scores, k=10):
    relevance = _floats(relevance) / _unit(relevance)
    ideal = _discounted(np.sort(relevance)[::-1][:k])
    return _discounted(_gains_by_rank(relevance, scores)[:k]) / ideal if ideal else 0.0


def query_ndcg(scores, grades, cutoff=None):
    grades = _floats(grades) / _unit(grades)
    retrieved = grades[np.argsort(scores, kind="stable")[::-1][:cutoff]]
    ideal = _discounted(np.sort(retrieved)[::-1])
    return _discounted(_gains_by_rank(grades, scores)[:cutoff]) / ideal if ideal else 0.0


def tag_coverage(tag_scores, true_tags):
    scores, relevant = np.asarray(tag_scores), np.asarray(true_tags) == 1
    lowest = np.where(relevant, scores, scores.max()).min(axis=1, keepdims=True)
    depths = (scores >= lowest).sum(axis=1) * relevant.any(axis=1)
    return {"coverage": float(depths.mean()), "worst": int(depths.max())}


def mean_dcg(relevances, predictions, top_n=None):
    totals = []
    for relevance, scores in zip(relevances, predictions, strict=True):
        gains = _gains_by_rank(_floats(relevance), scores)[:top_n]
        totals.append(np.sum(gains / np.log(np.arange(len(gains)) + 2)))
    return _mean(np.array(totals))


# Clusterings


def pair_agreement(clusters, classes):
    a, b = np.asarray(clusters).tolist(), np.asarray(classes).tolist()
    total, both = math.comb(len(a), 2), _pairs(zip(a, b, strict=True))
    in_a, in_b = _pairs(a), _pairs(b)
    if in_a == in_b == both:
        return {"ari": 1.0, "rand": 1.0}
    chance = Fraction(in_a * in_b, total)
    return {
        "ari": float((both - chance) / (Fraction(in_a + in_b, 2) - chance)),
        "rand": (total + 2 * both - in_a - in_b) / total,
    }


def v_measure(gold, induced):
    a, b = np.asarray(gold).tolist(), np.asarray(induced).tolist()
    shared, h_gold, h_induced = _information(a, b), _entropy(a), _entropy(b)
    homogeneity = shared / h_gold if h_gold else 1.0
    completeness = shared / h_induced if h_induced else 1.0
    v = 2 * shared / (h_gold + h_induced) if h_gold + h_induced else 1.0
    return homogeneity, completeness, v


def cluster_scores(true_ids, cluster_ids):
    a, b = np.asarray(true_ids).tolist(), np.asarray(cluster_ids).tolist()
    h_true, h_cluster = stats.entropy(np.bincount(a), base=2), stats.entropy(np.bincount(b), base=2)
    mean_entropy = float(h_true + h_cluster) / 2
    return ClusterScores(_information(a, b) / mean_entropy if mean_entropy else 1.0, len(set(b)))


def fowlkes_mallows(reference, assignment):
    a, b = np.asarray(reference).tolist(), np.asarray(assignment).tolist()
    if len(set(a)) == 1 or len(set(b)) == 1:
        return 0.0
    both = _pairs(zip(a, b, strict=True))
    return both / math.sqrt(_pairs(a) * _pairs(b)) if both else 0.0


def variance_ratio(embeddings, assignments):
    points = _minus(embeddings, np.asarray(embeddings)[:1])
    points = points / _unit(points)
    _, first, codes = np.unique(assignments, return_index=True, return_inverse=True)
    n, k, sizes = len(points), len(first), np.bincount(codes)
    local = points - points[first][codes]
    offsets = np.column_stack([np.bincount(codes, weights=x) / sizes for x in local.T])
    within = np.sum((local - offsets[codes]) ** 2)
    between = np.sum(((points[first] + offsets)[codes] - points.mean(axis=0)) ** 2)
    return float(between * (n - k) / (within * (k - 1))) if within else 1.0


def silhouette_summary(features, cluster_of):
    points = _minus(features, np.asarray(features)[:1])
    points = points / _unit(points)
    _, codes, sizes = np.unique(cluster_of, return_inverse=True, return_counts=True)
    widths = np.zeros(len(points))
    for i, own in enumerate(codes):
        if sizes[own] > 1:
            means = np.bincount(codes, weights=np.linalg.norm(points - points[i], axis=1)) / sizes
            a, b = means[own], np.delete(means, own).min()
            widths[i] = _ratio(b - a, max(a, b))
    return {"silhouette": float(widths.mean()), "per_point": widths}


CASES = [
    (compute_metrics, "f1_score", True, "Macro F1 over all num_classes classes."),
    (weighted_f1, "f1_score", False, "Classes are weighted by predicted counts, not by support."),
    (class_report, "recall_score", True, "Recall of each named class, and its macro mean."),
    (binary_stats, "precision_score", True, "Binary precision, with the predictions first."),
    (detection_scores, "fbeta_score", False, "Beta squared weighs precision instead of recall."),
    (rater_agreement, "cohen_kappa_score", True, "Unweighted Cohen's kappa."),
    (quadratic_weighted_kappa, "cohen_kappa_score", False, "Chance uses the row totals twice."),
    (confusion_table, "confusion_matrix", True, "Counts as nested lists, with the truth in rows."),
    (segmentation_scores, "jaccard_score", False, "The mean skips classes only predicted."),
    (mcc, "matthews_corrcoef", True, "Multiclass Matthews correlation."),
    (balanced_acc, "balanced_accuracy_score", False, "Weighted hits are divided by row counts."),
    (auroc, "roc_auc_score", True, "Binary ROC AUC from mean ranks, with the scores first."),
    (scorecard_power, "roc_auc_score", False, "The curve lacks (0, 0), so top ties lose area."),
    (forecast_brier, "brier_score_loss", True, "Weighted binary Brier score."),
    (cross_entropy, "log_loss", False, "A short last batch counts as much as a full one."),
    (topk_accuracy, "top_k_accuracy_score", True, "Top-k accuracy; higher classes win ties."),
    (average_precision, "average_precision_score", False, "Sorting pairs breaks ties by label."),
    (svm_loss, "hinge_loss", False, "Correct rows inside the margin are given no loss."),
    (roc_points, "roc_curve", True, "The ROC curve as points, with none dropped."),
    (pr_analysis, "average_precision_score", True, "Step-wise average precision, with its curve."),
    (pr_curve, "precision_recall_curve", False, "A score equal to the threshold is not flagged."),
    (roc_table, "roc_curve", False, "False positives are divided by all rows, not by negatives."),
    (regression_report, "root_mean_squared_error", True, "RMSE, in a nested dict."),
    (goodness_of_fit, "r2_score", True, "The coefficient of determination."),
    (holdout_scores, "r2_score", False, "It uses the residuals' variance, which ignores bias."),
    (quantile_loss, "mean_pinball_loss", True, "Mean pinball loss at the quantile q."),
    (wmae, "mean_absolute_error", True, "Mean absolute error, weighted by importance."),
    (forecast_errors, "mean_absolute_percentage_error", False, "The divisor keeps its sign."),
    (median_error, "median_absolute_error", False, "An even count takes the upper middle value."),
    (poisson_deviance, "mean_poisson_deviance", False, "Rows with no claims add 0, not 2 mu."),
    (ndcg_at_k, "ndcg_score", True, "NDCG at k of one query, with linear gains and ties averaged."),
    (query_ndcg, "ndcg_score", False, "The ideal ranking uses only the items within the cutoff."),
    (tag_coverage, "coverage_error", True, "Mean depth that covers all the true tags."),
    (mean_dcg, "dcg_score", False, "The discount uses the natural logarithm instead of base 2."),
    (pair_agreement, "adjusted_rand_score", True, "The adjusted Rand index."),
    (v_measure, "v_measure_score", True, "V-measure, after homogeneity and completeness."),
    (cluster_scores, "normalized_mutual_info_score", False, "Nats are divided by bits."),
    (fowlkes_mallows, "fowlkes_mallows_score", False, "A fast path gives 0 for a single cluster."),
    (variance_ratio, "calinski_harabasz_score", True, "The Calinski-Harabasz index."),
    (silhouette_summary, "silhouette_score", False, "A point counts in its own cluster's mean."),
]
