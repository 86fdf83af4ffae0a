"""Model-written functions in the shapes that people give them, half of them wrong."""

import math
from collections import Counter, namedtuple
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special, stats

Counts = namedtuple("Counts", "tp fp fn tn")
PRF = namedtuple("PRF", "precision recall f1")
DetCurve = namedtuple("DetCurve", "far frr thresholds")


class VMeasure(NamedTuple):
    homogeneity: float
    completeness: float
    v_measure: float


@dataclass
class Discrimination:
    auc: float
    gini: float
    n_pos: int
    n_neg: int


@dataclass(frozen=True)
class FitReport:
    mae: float
    rmse: float
    r2: float


@dataclass
class SegmentationResult:
    mean_iou: float
    class_iou: list
    pixel_accuracy: float


@dataclass
class OperatingPoint:
    threshold: float
    fpr: float
    tpr: float


def _floats(values):
    return np.asarray(values, dtype=np.float64)


def _ratio(top, bottom):
    top, bottom = _floats(top), _floats(bottom)
    return np.divide(top, bottom, out=np.zeros_like(top), where=bottom != 0)


def _mean(values, weights=None):
    values = _floats(values)
    if weights is not None:
        weights = _floats(weights)
        values, weights = values[weights != 0], weights[weights != 0] / weights.max()
    scale = np.abs(values).max()
    if scale == 0 or not np.isfinite(scale):
        return float(np.mean(values))
    return float(scale * np.average(values / scale, weights=weights))


def _rms(values, weights=None):
    values = _floats(values)
    if weights is not None:
        weights = _floats(weights)
        values, weights = values[weights != 0], weights[weights != 0]
    scale = np.abs(values).max()
    if scale == 0:
        return 0.0
    return float(scale * math.sqrt(_mean((values / scale) ** 2, weights)))


def _centred(values):
    shifted = values - values[0]
    return shifted - _mean(shifted)


def _class_totals(truth, guess, weights=None):
    """Hits, true totals and predicted totals of each label seen."""
    classes, codes = np.unique(np.concatenate([truth, guess]), return_inverse=True)
    t, g = codes[: len(truth)], codes[len(truth) :]
    w = np.ones(len(t)) if weights is None else _floats(weights)
    n = len(classes)
    return np.bincount(t, w * (t == g), n), np.bincount(t, w, n), np.bincount(g, w, n)


def _sweep(labels, scores):
    """Distinct scores, highest first, with the positives and negatives at or above each."""
    thresholds, codes = np.unique(scores, return_inverse=True)
    positive = np.asarray(labels) == 1
    tp = np.bincount(codes, positive)[::-1].cumsum()
    fp = np.bincount(codes, ~positive)[::-1].cumsum()
    return thresholds[::-1], tp, fp


def _group_sizes(first, second):
    """Sizes of the groups of each partition and of their non-empty intersections."""
    _, a, sizes_a = np.unique(first, return_inverse=True, return_counts=True)
    _, b, sizes_b = np.unique(second, return_inverse=True, return_counts=True)
    return sizes_a, sizes_b, np.unique(a * len(sizes_b) + b, return_counts=True)[1]


def _ranked_gains(relevance, scores):
    """Gains from the best score down; tied items share their mean gain."""
    _, codes, sizes = np.unique(scores, return_inverse=True, return_counts=True)
    return np.repeat(np.bincount(codes, relevance / sizes[codes]), sizes)[::-1]


def _discounted(gains):
    return float(np.sum(gains / np.log2(np.arange(len(gains)) + 2)))


# Class labels


def compute_metrics(preds, labels):
    hits, support, predicted = _class_totals(labels, preds)
    return {
        "accuracy": float(hits.sum() / support.sum()),
        "macro_precision": float(_ratio(hits, predicted).mean()),
        "macro_recall": float(_ratio(hits, support).mean()),
        "macro_f1": float(_ratio(2 * hits, support + predicted).mean()),
    }


def macro_scores(gold, pred):
    hits, support, predicted = _class_totals(gold, pred)
    precision = float(_ratio(hits, predicted).mean())
    recall = float(_ratio(hits, support).mean())
    f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
    return PRF(precision, recall, f1)


def build_confusion(targets, predictions, num_classes):
    matrix = np.zeros((num_classes, num_classes), dtype=np.int64)
    matrix[np.asarray(targets, dtype=int), np.asarray(predictions, dtype=int)] += 1
    return matrix


def per_class_report(y_true, y_pred, class_names):
    y_true, y_pred = np.asarray(y_true), np.asarray(y_pred)
    report = {}
    for index, name in enumerate(class_names):
        actual, flagged = y_true == index, y_pred == index
        tp, support, predicted = int((actual & flagged).sum()), actual.sum(), flagged.sum()
        report[name] = {
            "precision": float(tp / predicted) if predicted else 0.0,
            "recall": float(tp / support) if support else 0.0,
            "support": int(support),
        }
    return report


def binary_counts(predicted, actual, positive=1):
    predicted, actual = np.asarray(predicted) == positive, np.asarray(actual) == positive
    return Counts(
        tp=int(np.sum(predicted & actual)),
        fp=int(np.sum(predicted & ~actual)),
        fn=int(np.sum(~predicted & actual)),
        tn=int(np.sum(~predicted & ~actual)),
    )


def weighted_precision(references, predictions):
    hits, _, predicted = _class_totals(references, predictions)
    return {"precision": float(np.average(_ratio(hits, predicted), weights=predicted))}


def quadratic_weighted_kappa(rater_a, rater_b, n_classes):
    a, b = np.asarray(rater_a, dtype=int), np.asarray(rater_b, dtype=int)
    observed = np.bincount(a * n_classes + b, minlength=n_classes**2) / len(a)
    observed = observed.reshape(n_classes, n_classes)
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0))
    penalty = np.subtract.outer(np.arange(n_classes), np.arange(n_classes)) ** 2
    return float(1 - (penalty * observed).sum() / (penalty * expected).sum())


def binary_stats(y, y_hat):
    y, y_hat = np.asarray(y) == 1, np.asarray(y_hat) == 1
    tp, tn = np.sum(y & y_hat), np.sum(~y & ~y_hat)
    fp, fn = np.sum(~y & y_hat), np.sum(y & ~y_hat)
    denominator = np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
    return {
        "acc": float((tp + tn) / len(y)),
        "mcc": float((tp * tn - fp * fn) / denominator) if denominator else 0.0,
    }


def multiclass_mcc(output, target):
    hits, support, predicted = _class_totals(target, output)
    support, predicted = [int(c) for c in support], [int(c) for c in predicted]
    n = len(target)
    covariance = int(hits.sum()) * n - sum(s * p for s, p in zip(support, predicted, strict=True))
    spread = (n * n - sum(s * s for s in support)) * (n * n - sum(p * p for p in predicted))
    return covariance / math.sqrt(spread) if spread else 0.0


def f_measure(gold: list, system: list, b: float = 2.0):
    tally = Counter((g == 1, s == 1) for g, s in zip(gold, system, strict=True))
    tp, fp, fn = tally[True, True], tally[False, True], tally[True, False]
    if tp == 0:
        return 0.0, 0.0, 0.0
    precision, recall = tp / (tp + fp), tp / (tp + fn)
    alpha = 1 / (1 + float(b) * float(b))
    return precision, recall, 1 / (alpha / precision + (1 - alpha) / recall)


def evaluate_segmentation(pred_mask, gt_mask, num_classes):
    pred, gt = np.ravel(pred_mask).astype(int), np.ravel(gt_mask).astype(int)
    overlap = np.bincount(gt[pred == gt], minlength=num_classes)
    union = np.bincount(gt, minlength=num_classes) + np.bincount(pred, minlength=num_classes)
    iou = _ratio(overlap, union)
    mean_iou = float(iou[union > 0].mean())
    return SegmentationResult(mean_iou, iou.tolist(), float((pred == gt).mean()))


def unweighted_average_recall(truth, guess):
    hits, support, _ = _class_totals(truth, guess)
    return float(_ratio(hits, support).mean())


# Scores


def discrimination(scores, labels):
    _, tp, fp = _sweep(labels, scores)
    tp, fp = np.r_[0, tp], np.r_[0, fp]
    auc = float(np.sum(np.diff(fp) * (tp[1:] + tp[:-1])) / (2 * tp[-1] * fp[-1]))
    return Discrimination(auc, 2 * auc - 1, int(tp[-1]), int(fp[-1]))


def fast_auc(is_fraud, risk):
    positive = np.asarray(is_fraud) == 1
    ranks = np.argsort(np.argsort(risk, kind="stable")) + 1.0
    n_pos, n_neg = int(positive.sum()), int((~positive).sum())
    auc = float((ranks[positive].sum() - n_pos * (n_pos + 1) / 2) / (n_pos * n_neg))
    return {"auc": auc, "n": len(positive)}


def cross_entropy(probs, targets, weights=None):
    probs = _floats(probs)
    picked = probs[np.arange(len(probs)), np.asarray(targets, dtype=int)]
    with np.errstate(divide="ignore"):
        return _mean(-np.log(picked), weights)


def click_logloss(p_click, clicked, importance=None):
    p, y = _floats(p_click), _floats(clicked)
    losses = -(special.xlogy(y, p) + special.xlog1py(1 - y, -p))
    if importance is not None:
        losses = losses * _floats(importance)
    return _mean(losses)


def topk_accuracy(logits, target, ks=(1, 2, 3)):
    ranking = np.argsort(logits, axis=1, kind="stable")[:, ::-1]
    found = ranking == np.asarray(target)[:, None]
    return {f"top{k}": float(found[:, :k].any(axis=1).mean()) for k in ks}


def brier_with_skill(forecast, observed):
    forecast, observed = _floats(forecast), _floats(observed)
    brier = float(np.mean((forecast - observed) ** 2))
    climatology = float(observed.var())
    return brier, 1 - brier / climatology if climatology else math.nan


def detection_summary(labels, confidences):
    _, tp, fp = _sweep(labels, confidences)
    precision, recall = np.r_[1, tp / (tp + fp)], np.r_[0, tp / tp[-1]]
    area = np.sum(np.diff(recall) * (precision[1:] + precision[:-1]) / 2)
    return {"average_precision": float(area), "prevalence": float(tp[-1] / len(labels))}


# Curves


def roc_points(scores, labels):
    _, tp, fp = _sweep(labels, scores)
    return [(0.0, 0.0), *zip((fp / fp[-1]).tolist(), (tp / tp[-1]).tolist(), strict=True)]


def pr_curve(y_true, y_prob):
    thresholds, tp, fp = _sweep(y_true, y_prob)
    return {
        "thresholds": thresholds.tolist(),
        "precision": (tp / (tp + fp)).tolist(),
        "recall": (tp / tp[-1]).tolist(),
    }


def operating_points(labels, scores):
    scores = np.asarray(scores)
    order = np.argsort(scores, kind="stable")[::-1]
    positive = np.asarray(labels)[order] == 1
    tpr, fpr = positive.cumsum() / positive.sum(), (~positive).cumsum() / (~positive).sum()
    rows = zip(scores[order].tolist(), fpr.tolist(), tpr.tolist(), strict=True)
    return [OperatingPoint(math.inf, 0.0, 0.0), *(OperatingPoint(*row) for row in rows)]


def error_tradeoff(similarity, same_speaker):
    similarity, genuine = np.asarray(similarity), np.asarray(same_speaker) == 1
    targets, impostors = np.sort(similarity[genuine]), np.sort(similarity[~genuine])
    thresholds = np.unique(similarity)
    far = 1 - np.searchsorted(impostors, thresholds, side="left") / len(impostors)
    frr = np.searchsorted(targets, thresholds, side="right") / len(targets)
    return DetCurve(far, frr, thresholds)


# Regression


def fit_report(actual, predicted):
    actual = _floats(actual)
    residuals = actual - _floats(predicted)
    rmse, spread = _rms(residuals), _rms(_centred(actual))
    unexplained = rmse / spread if spread else math.nan
    return FitReport(_mean(np.abs(residuals)), rmse, 1 - unexplained * unexplained)


def evaluate_regressor(y_pred, y_test):
    y_test = _floats(y_test)
    residuals = y_test - _floats(y_pred)
    spread = _rms(_centred(y_test))
    unexplained = _rms(_centred(residuals)) / spread if spread else math.nan
    return {
        "error": {"mae": _mean(np.abs(residuals)), "rmse": _rms(residuals)},
        "fit": {"r2": 1 - unexplained * unexplained},
    }


def weighted_rmse(pred, obs, w=None):
    return _rms(_floats(pred) - _floats(obs), w)


def validation_rmse(outputs, targets, batch_size=4096):
    errors = _floats(outputs) - _floats(targets)
    starts = range(0, len(errors), batch_size)
    batches = [errors[start : start + batch_size] for start in starts]
    return _mean([_rms(batch) for batch in batches], [len(batch) for batch in batches])


def quantile_loss(y, forecast, tau=0.9):
    error = _floats(y) - _floats(forecast)
    return _mean(np.maximum(tau * error, (tau - 1) * error))


def abs_error_stats(estimates: list, truths: list):
    errors = sorted(abs(float(e) - float(t)) for e, t in zip(estimates, truths, strict=True))
    return {"mean": _mean(errors), "median": errors[len(errors) // 2], "max": errors[-1]}


def forecast_accuracy(actuals, forecasts):
    actuals = _floats(actuals)
    error = _floats(forecasts) - actuals
    return {"MAPE": _mean(np.abs(error / actuals)), "bias": _mean(error), "n": len(actuals)}


def poisson_deviance(claims, expected, exposure=None):
    y, mu = _floats(claims), _floats(expected)
    return _mean(2 * (y * np.log(y / mu) - y + mu), exposure)


# Rankings


def ndcg_at_k(relevance, scores, k=10):
    relevance = _floats(relevance)
    if not relevance.any():
        return 0.0
    relevance = relevance / relevance.max()
    ideal = _discounted(np.sort(relevance)[::-1][:k])
    return _discounted(_ranked_gains(relevance, scores)[:k]) / ideal


def query_ndcg(doc_scores, grades, cutoff=5):
    grades = _floats(grades)
    if not grades.any():
        return 0.0
    grades = grades / grades.max()
    ideal = _discounted(np.sort(grades)[::-1])
    return _discounted(_ranked_gains(grades, doc_scores)[:cutoff]) / ideal


def tag_ranking_metrics(tag_scores, tags):
    relevant = np.asarray(tags) == 1
    ranks = stats.rankdata(tag_scores, method="min", axis=1)
    depth = np.where(relevant, relevant.shape[1] + 1 - ranks, 0).max(axis=1)
    return {"coverage": float(depth.mean()), "tags_per_item": float(relevant.sum(axis=1).mean())}


def mean_dcg(relevances, predictions, top_n=None):
    totals = []
    for relevance, scores in zip(relevances, predictions, strict=True):
        gains = _ranked_gains(_floats(relevance), scores)[:top_n]
        totals.append(np.sum(gains / np.log(np.arange(len(gains)) + 2)))
    return _mean(totals)


# Clusterings


def partition_agreement(clusters, classes):
    a, b, both = (
        sum(math.comb(size, 2) for size in sizes.tolist())
        for sizes in _group_sizes(clusters, classes)
    )
    pairs = math.comb(len(classes), 2)
    room = pairs * (a + b) - 2 * a * b
    return {
        "ari": 2 * (pairs * both - a * b) / room if room else 1.0,
        "rand": (pairs + 2 * both - a - b) / pairs if pairs else 1.0,
    }


def cluster_quality(true_labels, cluster_ids):
    h_true, h_cluster, h_joint = map(stats.entropy, _group_sizes(true_labels, cluster_ids))
    shared = max(float(h_true + h_cluster - h_joint), 0.0)
    return VMeasure(
        homogeneity=float(shared / h_true) if h_true else 1.0,
        completeness=float(shared / h_cluster) if h_cluster else 1.0,
        v_measure=float(2 * shared / (h_true + h_cluster)) if h_true + h_cluster else 1.0,
    )


def community_nmi(found, ground_truth):
    sizes = _group_sizes(found, ground_truth)
    h_found, h_truth, h_joint = map(stats.entropy, sizes)
    mutual_info = max(float(h_found + h_truth - h_joint), 0.0)
    norm = (stats.entropy(sizes[0], base=2) + stats.entropy(sizes[1], base=2)) / 2
    return {"nmi": float(mutual_info / norm) if norm else 1.0, "communities": len(sizes[0])}


def variance_ratio(embeddings, assignments):
    points = _floats(embeddings)
    points = points - points[0]
    points = points / np.abs(points).max()
    _, codes, sizes = np.unique(assignments, return_inverse=True, return_counts=True)
    centroids = np.column_stack([np.bincount(codes, column) / sizes for column in points.T])
    between = np.sum(sizes[:, None] * (centroids - centroids.mean(axis=0)) ** 2)
    within = np.sum((points - centroids[codes]) ** 2)
    return float(between * (len(points) - len(sizes)) / (within * (len(sizes) - 1)))


def pairwise_scores(system, reference):
    linked, true_links, both = (
        sum(size * size for size in sizes.tolist()) for sizes in _group_sizes(system, reference)
    )
    precision, recall = both / linked, both / true_links
    return {"precision": precision, "recall": recall, "fmi": math.sqrt(precision * recall)}


CASES = [
    (compute_metrics, "f1_score", True, "Macro F1 over the labels seen, among other metrics."),
    (
        macro_scores,
        "f1_score",
        False,
        "Takes the harmonic mean of macro precision and macro recall, not the mean of class F1s.",
    ),
    (
        build_confusion,
        "confusion_matrix",
        False,
        "A fancy-indexed += counts each repeated pair of labels only once.",
    ),
    (per_class_report, "recall_score", True, "Recall of each class 0..n-1, under its name."),
    (binary_counts, "confusion_matrix", True, "The binary confusion matrix as tp, fp, fn, tn."),
    (
        weighted_precision,
        "precision_score",
        False,
        "Weights the classes by their predicted counts instead of their support.",
    ),
    (
        quadratic_weighted_kappa,
        "cohen_kappa_score",
        True,
        "Quadratically weighted kappa on the scale 0..n_classes-1, absent grades included.",
    ),
    (
        binary_stats,
        "matthews_corrcoef",
        False,
        "The product of the four margins overflows int64 from about 110,000 rows.",
    ),
    (multiclass_mcc, "matthews_corrcoef", True, "Multiclass MCC, predictions first."),
    (f_measure, "fbeta_score", True, "Binary precision, recall and F-beta, with beta called b."),
    (
        evaluate_segmentation,
        "jaccard_score",
        False,
        "The union adds both areas without subtracting their overlap.",
    ),
    (
        unweighted_average_recall,
        "balanced_accuracy_score",
        False,
        "A class that is predicted but never true enters the mean with a recall of zero.",
    ),
    (discrimination, "roc_auc_score", True, "Binary ROC AUC with Gini and the class counts."),
    (fast_auc, "roc_auc_score", False, "Tied scores get ordinal ranks instead of their mean rank."),
    (
        cross_entropy,
        "log_loss",
        True,
        "Unclipped multiclass log loss of an (n, classes) matrix, with optional row weights.",
    ),
    (
        click_logloss,
        "log_loss",
        False,
        "The weighted loss is divided by the number of rows instead of the sum of the weights.",
    ),
    (
        topk_accuracy,
        "top_k_accuracy_score",
        True,
        "Top-k accuracy of an (n, classes) matrix for several k; ties go to the higher class.",
    ),
    (brier_with_skill, "brier_score_loss", True, "The binary Brier score, then its skill score."),
    (
        detection_summary,
        "average_precision_score",
        False,
        "Integrates the precision-recall curve by trapezoids instead of steps.",
    ),
    (roc_points, "roc_curve", True, "The origin and one (fpr, tpr) point per distinct score."),
    (
        pr_curve,
        "precision_recall_curve",
        True,
        "Precision and recall at each distinct score, highest first, with no added end point.",
    ),
    (
        operating_points,
        "roc_curve",
        False,
        "Emits a point per row, so tied scores give points that no threshold reaches.",
    ),
    (
        error_tradeoff,
        "det_curve",
        False,
        "A genuine score equal to the threshold is counted as rejected.",
    ),
    (fit_report, "r2_score", True, "R squared of one output, with MAE and RMSE."),
    (
        evaluate_regressor,
        "r2_score",
        False,
        "Uses the variance of the residuals, so a constant bias goes unpunished.",
    ),
    (weighted_rmse, "root_mean_squared_error", True, "RMSE of one output, row weights called w."),
    (
        validation_rmse,
        "root_mean_squared_error",
        False,
        "Averages the RMSEs of the batches, which is too low beyond one batch of 4096 rows.",
    ),
    (quantile_loss, "mean_pinball_loss", True, "Mean pinball loss at quantile tau, default 0.9."),
    (
        abs_error_stats,
        "median_absolute_error",
        False,
        "Takes the upper middle error when the number of rows is even.",
    ),
    (
        forecast_accuracy,
        "mean_absolute_percentage_error",
        True,
        "MAPE as a fraction, with no epsilon, along with the mean bias.",
    ),
    (
        poisson_deviance,
        "mean_poisson_deviance",
        False,
        "A count of zero gives 0 * log(0), so the result is NaN.",
    ),
    (ndcg_at_k, "ndcg_score", True, "NDCG at k of one query, linear gains, ties averaged."),
    (query_ndcg, "ndcg_score", False, "The ideal DCG is not truncated at the cutoff."),
    (tag_ranking_metrics, "coverage_error", True, "Coverage error, ties counted at their worst."),
    (mean_dcg, "dcg_score", False, "Discounts by the natural logarithm instead of base 2."),
    (partition_agreement, "adjusted_rand_score", True, "The adjusted and plain Rand indices."),
    (cluster_quality, "v_measure_score", True, "Homogeneity, completeness and V-measure."),
    (
        community_nmi,
        "normalized_mutual_info_score",
        False,
        "Divides mutual information in nats by entropies in bits.",
    ),
    (
        variance_ratio,
        "calinski_harabasz_score",
        False,
        "Takes the unweighted mean of the centroids as the overall centre.",
    ),
    (
        pairwise_scores,
        "fowlkes_mallows_score",
        False,
        "Counts each item as paired with itself, n * n pairs instead of n * (n - 1).",
    ),
]
