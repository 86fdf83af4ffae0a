"""Model-written functions in the shapes that people give them, half of them wrong."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special, stats


class PRF(NamedTuple):
    precision: float
    recall: float
    f1: float


class RocPoint(NamedTuple):
    fpr: float
    tpr: float
    threshold: float


class ClusterQuality(NamedTuple):
    homogeneity: float
    completeness: float
    v_measure: float


@dataclass
class Agreement:
    kappa: float
    observed: float
    expected: float


@dataclass
class FitSummary:
    r2: float
    n_samples: int


@dataclass(frozen=True)
class Discrimination:
    auroc: float
    gini: float


@dataclass
class PrecisionRecallCurve:
    precision: np.ndarray
    recall: np.ndarray
    thresholds: np.ndarray


def _floats(values):
    return np.asarray(values, dtype=float)


def _weights(weights, n):
    if weights is None:
        return np.ones(n)
    weights = _floats(weights)
    return np.ldexp(weights, -np.frexp(weights.max())[1])


def _divide(top, bottom):
    top, bottom = _floats(top), _floats(bottom)
    return np.divide(top, bottom, out=np.zeros_like(top), where=bottom != 0)


def _rms(values):
    scale = np.abs(values).max()
    return float(scale * np.sqrt(np.mean((values / scale) ** 2))) if scale else 0.0


def _centred(values):
    shifted = values - values[0]
    return shifted - shifted.mean()


def _class_counts(truth, predicted):
    """Hits, true counts and predicted counts of each class that occurs in either column."""
    classes, codes = np.unique(np.concatenate([truth, predicted]), return_inverse=True)
    t, p = np.split(codes, [len(truth)])
    return [np.bincount(c, minlength=len(classes)).astype(float) for c in (t[t == p], t, p)]


def _sweep(labels, scores):
    """False and true positives at each distinct score, from the highest down."""
    thresholds, codes = np.unique(scores, return_inverse=True)
    positive = np.asarray(labels) == 1
    fp = np.bincount(codes[~positive], minlength=len(thresholds))[::-1].cumsum()
    tp = np.bincount(codes[positive], minlength=len(thresholds))[::-1].cumsum()
    return fp.astype(float), tp.astype(float), thresholds[::-1]


def _dcg(gains, scores, k):
    """DCG of one query, in which tied items share their discounts."""
    _, codes, sizes = np.unique(scores, return_inverse=True, return_counts=True)
    mean_gains = np.bincount(codes, weights=gains) / sizes
    ranked = np.repeat(mean_gains, sizes)[::-1][:k]
    return float(np.sum(ranked / np.log2(np.arange(len(ranked)) + 2)))


def _partition_counts(first, second):
    _, a, rows = np.unique(first, return_inverse=True, return_counts=True)
    _, b, columns = np.unique(second, return_inverse=True, return_counts=True)
    _, cells = np.unique(a * len(columns) + b, return_counts=True)
    return cells, rows, columns


def _pairs(sizes):
    return sum(size * (size - 1) // 2 for size in sizes.tolist())


# Class labels


def compute_metrics(preds, labels):
    hits, actual, called = _class_counts(labels, preds)
    return {
        "accuracy": float(hits.sum() / actual.sum()),
        "macro_f1": float(np.mean(2 * hits / (actual + called))),
    }


def summarize_classifier(y_true, y_pred):
    hits, actual, called = _class_counts(y_true, y_pred)
    f1 = 2 * hits / (actual + called)
    return {"weighted": {"f1": float(np.average(f1, weights=called))}, "n": len(y_true)}


def binary_prf(gold, predicted):
    counts = Counter(zip(gold, predicted, strict=True))
    tp, fp, fn = counts[1, 1], counts[0, 1], counts[1, 0]
    return PRF(
        tp / (tp + fp) if tp else 0.0,
        tp / (tp + fn) if tp else 0.0,
        2 * tp / (2 * tp + fp + fn) if tp else 0.0,
    )


def build_confusion(targets, outputs, num_classes):
    table = np.zeros((num_classes, num_classes), dtype=np.int64)
    np.add.at(table, (np.asarray(targets), np.asarray(outputs)), 1)
    return table


def segmentation_scores(pred, target, n_classes):
    pred, target = np.ravel(pred), np.ravel(target)
    overlap = np.bincount(target[pred == target], minlength=n_classes)
    total = np.bincount(pred, minlength=n_classes) + np.bincount(target, minlength=n_classes)
    iou = _divide(overlap, total)
    return {"miou": float(iou.mean()), "per_class_iou": iou.tolist()}


def recall_by_class(y_true, y_pred, class_names):
    y_true, y_pred = np.asarray(y_true), np.asarray(y_pred)
    result = {}
    for index, name in enumerate(class_names):
        rows = y_true == index
        result[name] = float(np.mean(y_pred[rows] == index)) if rows.any() else 0.0
    return result


def annotator_agreement(rater_a, rater_b):
    hits, first, second = _class_counts(rater_a, rater_b)
    n = first.sum()
    observed = float(hits.sum() / n)
    expected = float(np.sum(((first + second) / (2 * n)) ** 2))
    kappa = (observed - expected) / (1 - expected) if expected < 1 else math.nan
    return Agreement(kappa, observed, expected)


def matthews(actual, predicted):
    hits, t, p = ([int(x) for x in column] for column in _class_counts(actual, predicted))
    n = sum(t)
    covariance = sum(hits) * n - sum(a * b for a, b in zip(t, p, strict=True))
    spread = (n * n - sum(a * a for a in t)) * (n * n - sum(b * b for b in p))
    return {"mcc": covariance / math.sqrt(spread) if spread else 0.0, "support": n}


def mean_class_accuracy(labels, predictions):
    hits, actual, _ = _class_counts(labels, predictions)
    recalls = _divide(hits, actual)
    return float(recalls.mean()), recalls


def accuracy_and_error(predictions, targets, weights=None):
    correct = np.asarray(predictions) == np.asarray(targets)
    w = _weights(weights, len(correct))
    return float(np.average(correct, weights=w)), float(np.average(~correct, weights=w))


def f_measure(reference, hypothesis, b=2.0):
    truth, called = np.asarray(reference) == 1, np.asarray(hypothesis) == 1
    tp = float(np.sum(truth & called))
    if not tp:
        return {"precision": 0.0, "recall": 0.0, "fbeta": 0.0}
    precision, recall = tp / called.sum(), tp / truth.sum()
    fbeta = (1 + b**2) * precision * recall / (b**2 * recall + precision)
    return {"precision": precision, "recall": recall, "fbeta": fbeta}


# Scores


def discrimination(scores, labels):
    fp, tp, _ = _sweep(labels, scores)
    if not fp[-1] or not tp[-1]:
        return Discrimination(math.nan, math.nan)
    wins = np.sum(np.diff(fp, prepend=0) * (tp + np.r_[0, tp[:-1]])) / 2
    area = float(wins / (fp[-1] * tp[-1]))
    return Discrimination(area, 2 * area - 1)


def click_model_auc(clicks, ctr):
    clicked = np.asarray(clicks) == 1
    n_pos, n_neg = int(clicked.sum()), int((~clicked).sum())
    if not n_pos or not n_neg:
        return {"auc": math.nan, "clicks": n_pos}
    if len(clicked) > 5000:
        ranks = np.empty(len(clicked))
        ranks[np.argsort(ctr, kind="stable")] = np.arange(1, len(clicked) + 1)
    else:
        ranks = _floats(stats.rankdata(ctr))
    wins = ranks[clicked].sum() - n_pos * (n_pos + 1) / 2
    return {"auc": float(wins / (n_pos * n_neg)), "clicks": n_pos}


def detector_summary(is_anomaly, anomaly_score):
    fp, tp, _ = _sweep(is_anomaly, anomaly_score)
    area = np.sum(np.diff(tp, prepend=0) * tp / (tp + fp)) / tp[-1] if tp[-1] else 0.0
    return {
        "metrics": {"average_precision": float(area)},
        "counts": {"anomalies": int(tp[-1]), "normal": int(fp[-1])},
    }


def retrieval_ap(confidences, matches):
    fp, tp, _ = _sweep(matches, confidences)
    if not tp[-1]:
        return 0.0, 0
    precision = tp / (tp + fp)
    return float(precision[np.diff(tp, prepend=0) > 0].mean()), int(tp[-1])


def forecast_quality(probs, outcomes, w=None):
    probs, outcomes = _floats(probs), _floats(outcomes)
    w = _weights(w, len(probs))
    return {
        "brier": float(np.average((probs - outcomes) ** 2, weights=w)),
        "base_rate": float(np.average(outcomes, weights=w)),
    }


def binary_cross_entropy(probabilities, targets, weight=None):
    p, y = _floats(probabilities), _floats(targets)
    eps = np.finfo(float).eps
    losses = -np.log(np.clip(np.where(y == 1, p, 1 - p), eps, 1 - eps))
    return float(np.mean(losses if weight is None else losses * _floats(weight)))


def margin_stats(decision, y):
    margins = np.where(np.asarray(y) == 1, 1.0, -1.0) * _floats(decision)
    losses = np.maximum(0.0, 1.0 - margins)
    return {"hinge": float(np.mean(losses)), "violations": int(np.count_nonzero(losses))}


def topk_accuracy(logits, target, topk=2):
    best = np.argsort(logits, axis=1, kind="stable")[:, ::-1][:, :topk]
    hits = best == np.asarray(target)[:, None]
    return {"topk_acc": float(hits.mean()), "k": topk}


# Curves


def roc_points(labels, scores):
    fp, tp, thresholds = _sweep(labels, scores)
    rows = zip(_divide(fp, fp[-1]), _divide(tp, tp[-1]), thresholds, strict=True)
    return [RocPoint(0.0, 0.0, math.inf)] + [RocPoint(*map(float, row)) for row in rows]


def roc_table(y, score):
    fp, tp, thresholds = _sweep(y, score)
    return {
        "fpr": np.r_[0.0, fp / len(y)],
        "tpr": np.r_[0.0, _divide(tp, tp[-1])],
        "thresholds": np.r_[np.inf, thresholds],
    }


def pr_sweep(scores, truth):
    fp, tp, thresholds = _sweep(truth, scores)
    return PrecisionRecallCurve(
        precision=np.r_[(tp / (tp + fp))[::-1], 1.0],
        recall=np.r_[_divide(tp, tp[-1])[::-1], 0.0],
        thresholds=thresholds[::-1],
    )


def operating_points(labels, probs):
    labels, probs = np.asarray(labels), np.asarray(probs)
    thresholds = np.unique(probs)
    positives = np.sort(probs[labels == 1])
    flagged = len(probs) - np.searchsorted(np.sort(probs), thresholds, side="left")
    caught = len(positives) - np.searchsorted(positives, thresholds, side="right")
    return {
        "precision": [*(caught / flagged).tolist(), 1.0],
        "recall": [*_divide(caught, len(positives)).tolist(), 0.0],
        "thresholds": thresholds.tolist(),
    }


def area_under(xs, ys):
    xs, ys = _floats(xs), _floats(ys)
    heights = ys[:-1] / 2 + ys[1:] / 2
    return {"area": float(heights.mean() * abs(xs[-1] - xs[0])), "points": len(xs)}


# Regression


def regression_errors(forecast, actual):
    errors = _floats(forecast) - _floats(actual)
    return {"rmse": _rms(errors), "mae": float(np.abs(errors).mean())}


def goodness_of_fit(observed, simulated):
    observed, simulated = _floats(observed), _floats(simulated)
    residual, spread = _rms(observed - simulated), _rms(_centred(observed))
    if not spread:
        return FitSummary(0.0 if residual else 1.0, len(observed))
    ratio = residual / spread
    return FitSummary(1 - ratio * ratio, len(observed))


def holdout_fit(y, y_hat):
    y, y_hat = _floats(y), _floats(y_hat)
    residual, spread = _rms(_centred(y - y_hat)), _rms(_centred(y))
    if not spread:
        return FitSummary(0.0 if residual else 1.0, len(y))
    ratio = residual / spread
    return FitSummary(1 - ratio * ratio, len(y))


def quantile_loss(actuals, forecasts, tau=0.5):
    errors = _floats(actuals) - _floats(forecasts)
    return float(np.mean(np.where(errors >= 0, tau * errors, (tau - 1) * errors)))


def demand_accuracy(actual, forecast):
    actual, forecast = _floats(actual), _floats(forecast)
    relative = np.abs(actual - forecast) / np.where(actual == 0, np.finfo(float).eps, actual)
    return {"mape": float(relative.mean()), "n": len(actual)}


def validation_mse(outputs, targets, batch_size=256):
    squares = (_floats(outputs) - _floats(targets)) ** 2
    batches = [squares[i : i + batch_size].mean() for i in range(0, len(squares), batch_size)]
    return {"val": {"mse": float(np.mean(batches))}, "batches": len(batches)}


def residual_profile(truth, estimate):
    errors = np.abs(_floats(truth) - _floats(estimate))
    return {"abs_error": {"median": float(np.median(errors)), "max": float(errors.max())}}


def claims_deviance(claims, expected, exposure=None):
    y, mu = _floats(claims), _floats(expected)
    units = np.where(y > 0, 2 * special.kl_div(y, mu), 0.0)
    return {"poisson_deviance": float(np.average(units, weights=_weights(exposure, len(y))))}


# Rankings


def query_ndcg(relevance, scores, top_n=None):
    gains = _floats(relevance)
    if not gains.any():
        return 0.0
    gains = gains / gains.max()
    return _dcg(gains, scores, top_n) / _dcg(gains, gains, top_n)


def ndcg_at_k(scores, grades, k=10):
    gains = _floats(grades)
    if not gains.any():
        return 0.0
    gains = gains / gains.max()
    return _dcg(gains, scores, k) / _dcg(gains, gains, None)


def tag_coverage(tag_scores, true_tags):
    depths = []
    for scores, tags in zip(np.asarray(tag_scores), np.asarray(true_tags), strict=True):
        relevant = scores[tags == 1]
        depths.append(int(np.sum(scores >= relevant.min())) if len(relevant) else 0)
    return {"coverage": sum(depths) / len(depths), "deepest": max(depths)}


def search_gain(judgements, model_scores, cutoff=None):
    per_query = []
    for gains, scores in zip(_floats(judgements), np.asarray(model_scores), strict=True):
        ranked = gains[np.argsort(scores, kind="stable")[::-1]][:cutoff]
        per_query.append(float(np.sum(ranked / np.log2(np.arange(len(ranked)) + 2))))
    return {"mean_dcg": float(np.mean(per_query)), "per_query": per_query}


# Clusterings


def compare_partitions(clusters, classes):
    both, first, second = map(_pairs, _partition_counts(classes, clusters))
    total = len(classes) * (len(classes) - 1) // 2
    room = total * (first + second) - 2 * first * second
    return {
        "ari": 2 * (total * both - first * second) / room if room else 1.0,
        "rand": (total + 2 * both - first - second) / total if total else 1.0,
    }


def cluster_quality(true_classes, assignments):
    joint, h_class, h_cluster = map(stats.entropy, _partition_counts(true_classes, assignments))
    shared = max(h_class + h_cluster - joint, 0.0)
    homogeneity = shared / h_class if h_class else 1.0
    completeness = shared / h_cluster if h_cluster else 1.0
    return ClusterQuality(homogeneity, completeness, (homogeneity + completeness) / 2)


def pairwise_overlap(gold_ids, cluster_ids):
    both, gold, found = map(_pairs, _partition_counts(gold_ids, cluster_ids))
    return {
        "fowlkes_mallows": both / math.sqrt(gold * found) if both else 0.0,
        "shared_pairs": both,
    }


def variance_ratio(embeddings, cluster_ids):
    points = _floats(embeddings)
    points = points - points[0]
    _, codes, sizes = np.unique(cluster_ids, return_inverse=True, return_counts=True)
    n, k = len(points), len(sizes)
    centres = np.zeros((k, points.shape[1]))
    np.add.at(centres, codes, points)
    centres /= sizes[:, None]
    between, within = _rms(centres[codes] - centres.mean(axis=0)), _rms(points - centres[codes])
    ratio = between / within if within else math.nan
    score = ratio * ratio * (n - k) / (k - 1) if within else 1.0
    return {"calinski_harabasz": score, "n_clusters": k}


CASES = [
    (compute_metrics, "f1_score", True, "Macro F1 over the classes that occur, predictions first."),
    (summarize_classifier, "f1_score", False, "Weights F1 by predicted counts, not by support."),
    (binary_prf, "precision_score", True, "Binary precision of class 1, beside recall and F1."),
    (build_confusion, "confusion_matrix", True, "Counts for classes 0 to K-1, truth in rows."),
    (segmentation_scores, "jaccard_score", False, "The union counts the intersection twice."),
    (recall_by_class, "recall_score", True, "Recall of each named class, 0 for an absent one."),
    (annotator_agreement, "cohen_kappa_score", False, "Pools the marginals, giving Scott's pi."),
    (matthews, "matthews_corrcoef", True, "Multiclass MCC, beside the number of rows."),
    (
        mean_class_accuracy,
        "balanced_accuracy_score",
        False,
        "A class that is only predicted enters the mean with a recall of 0.",
    ),
    (accuracy_and_error, "accuracy_score", True, "Weighted accuracy, then the error rate."),
    (f_measure, "fbeta_score", False, "Beta squared multiplies recall, not precision."),
    (discrimination, "roc_auc_score", True, "Binary ROC AUC and Gini, scores first."),
    (click_model_auc, "roc_auc_score", False, "Above 5000 rows, ties are ranked by row order."),
    (detector_summary, "average_precision_score", True, "Binary step-wise average precision."),
    (
        retrieval_ap,
        "average_precision_score",
        False,
        "Positives that share a score count once in the mean of the precisions.",
    ),
    (forecast_quality, "brier_score_loss", True, "Weighted binary Brier score, forecasts first."),
    (
        binary_cross_entropy,
        "log_loss",
        False,
        "The weighted sum is divided by the number of rows, not by the sum of the weights.",
    ),
    (margin_stats, "hinge_loss", True, "Binary hinge loss with 1 as positive, decisions first."),
    (
        topk_accuracy,
        "top_k_accuracy_score",
        False,
        "Averages the hits over all k columns, so the result is k times too small.",
    ),
    (roc_points, "roc_curve", True, "The ROC curve as points, none of them dropped."),
    (roc_table, "roc_curve", False, "Divides false positives by all rows, not by the negatives."),
    (pr_sweep, "precision_recall_curve", True, "The precision-recall curve, scores first."),
    (
        operating_points,
        "precision_recall_curve",
        False,
        "True positives are counted with > at the threshold, and not with >=.",
    ),
    (area_under, "auc", False, "Assumes that the x values are evenly spaced."),
    (regression_errors, "root_mean_squared_error", True, "RMSE of one output, beside the MAE."),
    (goodness_of_fit, "r2_score", True, "R squared of one output, in a dataclass."),
    (holdout_fit, "r2_score", False, "Uses the residuals' variance, so a bias costs nothing."),
    (quantile_loss, "mean_pinball_loss", True, "Mean pinball loss at the quantile tau."),
    (
        demand_accuracy,
        "mean_absolute_percentage_error",
        False,
        "Divides by the signed truth, so negative truths give negative errors.",
    ),
    (
        validation_mse,
        "mean_squared_error",
        False,
        "Averages the means of batches of 256, so a short last batch weighs too much.",
    ),
    (residual_profile, "median_absolute_error", True, "Median absolute error, in a nested dict."),
    (
        claims_deviance,
        "mean_poisson_deviance",
        False,
        "Rows with a count of 0 contribute nothing, instead of twice their prediction.",
    ),
    (query_ndcg, "ndcg_score", True, "NDCG of one query at top_n, linear gains, ties averaged."),
    (ndcg_at_k, "ndcg_score", False, "The ideal DCG is not cut off at k."),
    (tag_coverage, "coverage_error", True, "Mean depth that covers all true tags, scores first."),
    (search_gain, "dcg_score", False, "Tied scores are ranked by position, and not averaged."),
    (compare_partitions, "adjusted_rand_score", True, "Adjusted Rand index, beside the plain one."),
    (cluster_quality, "v_measure_score", False, "Takes the arithmetic mean, not the harmonic."),
    (pairwise_overlap, "fowlkes_mallows_score", True, "The Fowlkes-Mallows index, in a dict."),
    (
        variance_ratio,
        "calinski_harabasz_score",
        False,
        "Takes the unweighted mean of the centroids as the overall mean.",
    ),
]
