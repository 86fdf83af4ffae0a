"""Model-written functions in the shapes that people give them, half of them wrong."""

import math
from collections import Counter, namedtuple
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special, stats

Screening = namedtuple("Screening", "sensitivity specificity ppv mcc")
OperatingPoint = namedtuple("OperatingPoint", "threshold fpr tpr")
PairScores = namedtuple("PairScores", "rand adjusted_rand")


class FitQuality(NamedTuple):
    r_squared: float
    bias: float
    n: int


@dataclass
class SegmentationScores:
    pixel_accuracy: float
    mean_iou: float


@dataclass(frozen=True)
class Discrimination:
    auc: float
    gini: float
    n_pos: int
    n_neg: int


@dataclass
class ForecastErrors:
    mae: float
    rmse: float
    worst: float


@dataclass
class PRCurve:
    precision: np.ndarray
    recall: np.ndarray
    thresholds: np.ndarray


def _floats(*columns):
    return [np.asarray(column, dtype=np.float64) for column in columns]


def _ratio(top, bottom):
    top, bottom = _floats(top, bottom)
    return np.divide(top, bottom, out=np.zeros_like(top), where=bottom != 0)


def _norm(values):
    scale = np.max(np.abs(values))
    return float(scale * np.sqrt(np.sum((values / scale) ** 2))) if scale else 0.0


def _mean(values, weights=None):
    if weights is None:
        return float(np.mean(values))
    weights = np.asarray(weights, dtype=np.float64)
    weights = weights / weights.max()
    return float(np.sum(values * weights) / weights.sum())


def _class_counts(truth, guess):
    """Hits, true counts and predicted counts of each class that occurs."""
    classes, codes = np.unique(np.concatenate([truth, guess]), return_inverse=True)
    t, g = codes[: len(truth)], codes[len(truth) :]
    return [np.bincount(c, minlength=len(classes)).astype(float) for c in (t[t == g], t, g)]


def _sweep(labels, scores):
    """Distinct scores from the highest down, with the true and false positives at each."""
    cuts, codes = np.unique(scores, return_inverse=True)
    positive = np.asarray(labels) == 1
    tp = np.bincount(codes[positive], minlength=len(cuts))[::-1].cumsum()
    fp = np.bincount(codes[~positive], minlength=len(cuts))[::-1].cumsum()
    return cuts[::-1], tp.astype(float), fp.astype(float)


def _tied_dcg(gains, scores, cutoff):
    discount = 1 / np.log2(np.arange(len(gains)) + 2)
    if cutoff is not None:
        discount[cutoff:] = 0
    _, codes, sizes = np.unique(scores, return_inverse=True, return_counts=True)
    mean_gain = (np.bincount(codes, weights=gains) / sizes)[::-1]
    return float(np.sum(np.repeat(mean_gain, sizes[::-1]) * discount))


def _pairs(items):
    return sum(n * (n - 1) // 2 for n in Counter(items).values())


def _entropy(items):
    counts = Counter(items).values()
    total = sum(counts)
    return math.fsum(n / total * math.log1p((total - n) / n) for n in counts)


def _mutual_information(a, b):
    n, left, right = len(a), Counter(a), Counter(b)
    terms = []
    for (i, j), count in Counter(zip(a, b, strict=True)).items():
        product = left[i] * right[j]
        terms.append(count / n * math.log1p((count * n - product) / product))
    return max(math.fsum(terms), 0.0)


# Class labels


def evaluate_classifier(gold, predicted):
    hits, support, called = _class_counts(gold, predicted)
    per_class = {
        "precision": _ratio(hits, called),
        "recall": _ratio(hits, support),
        "f1": _ratio(2 * hits, support + called),
    }
    return {
        "accuracy": float(hits.sum() / support.sum()),
        "macro": {name: float(values.mean()) for name, values in per_class.items()},
        "weighted": {name: _mean(values, support) for name, values in per_class.items()},
    }


def weighted_prf(targets, outputs):
    hits, support, called = _class_counts(targets, outputs)
    precision = _mean(_ratio(hits, called), called)
    recall = _mean(_ratio(hits, support), support)
    f1 = _mean(_ratio(2 * hits, support + called), support)
    return precision, recall, f1


def confusion_table(preds, targets, n_classes):
    table = np.zeros((n_classes, n_classes), dtype=np.int64)
    np.add.at(table, (np.asarray(targets, dtype=int), np.asarray(preds, dtype=int)), 1)
    return table.tolist()


def tally_predictions(actual, predicted, class_names):
    size = len(class_names)
    matrix = np.zeros((size, size), dtype=np.int64)
    matrix[np.asarray(actual, dtype=int), np.asarray(predicted, dtype=int)] += 1
    return {"classes": list(class_names), "matrix": matrix}


def screening_stats(disease, test_result):
    cells = Counter(zip(map(int, disease), map(int, test_result), strict=True))
    tp, fp, fn, tn = cells[1, 1], cells[0, 1], cells[1, 0], cells[0, 0]
    spread = math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
    return Screening(
        sensitivity=tp / (tp + fn) if tp else 0.0,
        specificity=tn / (tn + fp) if tn else 0.0,
        ppv=tp / (tp + fp) if tp else 0.0,
        mcc=(tp * tn - fp * fn) / spread if spread else 0.0,
    )


def segmentation_scores(pred_mask, gt_mask, num_classes):
    pred, gt = np.asarray(pred_mask, dtype=int), np.asarray(gt_mask, dtype=int)
    overlap = np.bincount(gt[gt == pred], minlength=num_classes)
    union = np.bincount(gt, minlength=num_classes) + np.bincount(pred, minlength=num_classes)
    union = union - overlap
    iou = _ratio(overlap, union)
    mean_iou = float(iou[iou > 0].mean()) if overlap.any() else 0.0
    return SegmentationScores(float(overlap.sum() / gt.size), mean_iou)


def annotator_agreement(rater_a, rater_b):
    n, left, right = len(rater_a), Counter(rater_a), Counter(rater_b)
    same = sum(1 for a, b in zip(rater_a, rater_b, strict=True) if a == b)
    chance = sum(count * right[label] for label, count in left.items())
    kappa = (n * same - chance) / (n * n - chance) if chance != n * n else math.nan
    return {"observed": same / n, "expected": chance / (n * n), "kappa": kappa}


def qwk(grades, predicted_grades, n_grades):
    observed = np.zeros((n_grades, n_grades))
    cells = np.asarray(grades, dtype=int), np.asarray(predicted_grades, dtype=int)
    np.add.at(observed, cells, 1)
    marginal = observed.sum(axis=1)
    expected = np.outer(marginal, marginal) / observed.sum()
    penalty = np.subtract.outer(np.arange(n_grades), np.arange(n_grades)) ** 2
    chance = np.sum(penalty * expected)
    return float(1 - np.sum(penalty * observed) / chance) if chance else math.nan


def uar(reference, hypothesis):
    seen = Counter(reference)
    found = Counter(r for r, h in zip(reference, hypothesis, strict=True) if r == h)
    recalls = {label: found[label] / count for label, count in seen.items()}
    return math.fsum(recalls.values()) / len(recalls), recalls


def alert_quality(alerts, incidents, beta=2.0):
    fired, real = np.asarray(alerts) == 1, np.asarray(incidents) == 1
    tp = int(np.sum(fired & real))
    if not tp:
        return {"precision": 0.0, "recall": 0.0, "f_beta": 0.0}
    precision, recall = tp / int(fired.sum()), tp / int(real.sum())
    f_beta = (1 + beta**2) * precision * recall / (precision + beta**2 * recall)
    return {"precision": precision, "recall": recall, "f_beta": f_beta}


def share_correct(answers, key, importance=None):
    return _mean(np.asarray(answers) == np.asarray(key), importance)


def recall_by_class(y, y_hat, class_names):
    y, y_hat = np.asarray(y), np.asarray(y_hat)
    report = {}
    for index, name in enumerate(class_names):
        support = int(np.sum(y == index))
        found = int(np.sum((y == index) & (y_hat == index)))
        report[name] = {"recall": found / support if support else 0.0, "support": support}
    return report


# Scores


def discrimination(risk_scores, outcomes):
    positive = np.asarray(outcomes) == 1
    n_pos, n_neg = int(positive.sum()), int((~positive).sum())
    if not n_pos or not n_neg:
        return Discrimination(math.nan, math.nan, n_pos, n_neg)
    _, tp, fp = _sweep(outcomes, risk_scores)
    wins = np.sum(np.diff(fp, prepend=0) * (tp - np.diff(tp, prepend=0) / 2))
    auc = float(wins / (n_pos * n_neg))
    return Discrimination(auc, 2 * auc - 1, n_pos, n_neg)


def ctr_auc(clicks, pctr):
    clicked, pctr = np.asarray(clicks) == 1, np.asarray(pctr)
    if len(pctr) > 20_000 and pctr.min() >= 0 and pctr.max() <= 1:
        pctr = (pctr * 1000).astype(np.int16)
    n_pos, n_neg = int(clicked.sum()), int((~clicked).sum())
    if not n_pos or not n_neg:
        return {"auc": math.nan, "impressions": len(pctr)}
    wins = stats.rankdata(pctr)[clicked].sum() - n_pos * (n_pos + 1) / 2
    return {"auc": float(wins / (n_pos * n_neg)), "impressions": len(pctr)}


def detector_summary(is_anomaly, anomaly_score):
    _, tp, fp = _sweep(is_anomaly, anomaly_score)
    ap = np.sum(np.diff(tp, prepend=0) * tp / (tp + fp)) / tp[-1] if tp[-1] else 0.0
    return {
        "metrics": {"ap": float(ap), "best_f1": float(np.max(2 * tp / (tp + fp + tp[-1])))},
        "counts": {"anomalies": int(tp[-1]), "normal": int(fp[-1])},
    }


def retrieval_ap(confidences, matches):
    ranked = sorted(zip(confidences, matches, strict=True), reverse=True)
    found, precisions = 0, []
    for rank, (_, match) in enumerate(ranked, start=1):
        if match == 1:
            found += 1
            precisions.append(found / rank)
    return math.fsum(precisions) / found if found else 0.0


def forecast_verification(prob, occurred, w=None):
    prob, occurred = _floats(prob, occurred)
    return {"brier": _mean((prob - occurred) ** 2, w), "base_rate": _mean(occurred, w)}


def binary_xent(probs, labels, weight=None):
    probs, labels = _floats(probs, labels)
    losses = -(special.xlogy(labels, probs) + special.xlog1py(1 - labels, -probs))
    if weight is not None:
        losses = losses * np.asarray(weight, dtype=float)
    return float(losses.mean())


def topk_hits(logits, target, topk=2):
    logits, target = np.asarray(logits), np.asarray(target, dtype=int)
    best = np.argsort(logits, axis=1, kind="stable")[:, ::-1][:, :topk]
    hits = int((best == target[:, None]).any(axis=1).sum())
    return {"hits": hits, "total": len(target), "accuracy": hits / len(target)}


def svm_loss(class_scores, y):
    scores, y = np.asarray(class_scores, dtype=float), np.asarray(y, dtype=int)
    rows = np.arange(len(y))
    rivals = scores.copy()
    rivals[rows, y] = 0
    losses = np.maximum(0, 1 - (scores[rows, y] - rivals.max(axis=1)))
    return {"hinge": float(losses.mean()), "violations": int(np.count_nonzero(losses))}


# Curves


def roc_points(labels, scores):
    cuts, tp, fp = _sweep(labels, scores)
    rows = zip(cuts.tolist(), (fp / fp[-1]).tolist(), (tp / tp[-1]).tolist(), strict=True)
    return [OperatingPoint(math.inf, 0.0, 0.0), *(OperatingPoint(*row) for row in rows)]


def roc_for_plot(scores, truth):
    scores, positive = np.asarray(scores), np.asarray(truth) == 1
    cuts = np.unique(scores)[::-1]
    curve = {"thresholds": [math.inf, *cuts.tolist()]}
    for name, group in (("fpr", scores[~positive]), ("tpr", scores[positive])):
        above = len(group) - np.searchsorted(np.sort(group), cuts, side="right")
        curve[name] = [0.0, *(above / len(group)).tolist()]
    return curve


def pr_tradeoff(y, confidence):
    cuts, tp, fp = _sweep(y, confidence)
    recall = tp / tp[-1] if tp[-1] else np.ones_like(tp)
    return PRCurve(
        precision=np.append((tp / (tp + fp))[::-1], 1.0),
        recall=np.append(recall[::-1], 0.0),
        thresholds=cuts[::-1],
    )


def area_under(xs, ys):
    xs, ys = _floats(xs, ys)
    if xs[0] > xs[-1]:
        xs, ys = xs[::-1], ys[::-1]
    xs, first = np.unique(xs, return_index=True)
    ys = ys[first]
    area = float(np.sum(np.diff(xs) * (ys[1:] + ys[:-1]) / 2))
    return {"area": area, "x_range": (float(xs[0]), float(xs[-1]))}


# Regression


def forecast_errors(forecast, actual):
    forecast, actual = _floats(forecast, actual)
    error = np.abs(forecast - actual)
    rmse = _norm(error / math.sqrt(error.size))
    return ForecastErrors(float(error.mean()), rmse, float(error.max()))


def fit_quality(observed, simulated):
    observed, simulated = _floats(observed, simulated)
    shifted = observed - observed[0]
    residual, total = _norm(simulated - observed), _norm(shifted - shifted.mean())
    share = residual / total if total else math.inf
    r_squared = 1 - share * share if total else float(residual == 0)
    return FitQuality(r_squared, float(np.mean(simulated - observed)), len(observed))


def regression_report(y, y_fit):
    y, y_fit = _floats(y, y_fit)
    residual = y - y_fit
    unexplained, total = residual.var(), y.var()
    return {
        "errors": {"mae": float(np.abs(residual).mean()), "mse": float(np.mean(residual**2))},
        "fit": {"r2": float(1 - unexplained / total) if total else float(not residual.any())},
    }


def quantile_loss(demand, forecast, tau=0.5, volume=None):
    demand, forecast = _floats(demand, forecast)
    gap = demand - forecast
    return _mean(np.where(gap >= 0, tau * gap, (tau - 1) * gap), volume)


def backtest_scores(actuals, forecasts):
    actuals, forecasts = _floats(actuals, forecasts)
    miss = np.abs(actuals - forecasts)
    return {"MAE": float(miss.mean()), "MAPE": float(np.mean(miss / actuals))}


def typical_miss(estimates, sale_prices):
    misses = sorted(abs(float(e) - float(p)) for e, p in zip(estimates, sale_prices, strict=True))
    return {"median_abs_error": misses[len(misses) // 2], "max_abs_error": misses[-1]}


def claims_deviance(claims, expected, exposure=None):
    claims, expected = _floats(claims, expected)
    unit = np.zeros_like(claims)
    seen = claims > 0
    y, mu = claims[seen], expected[seen]
    unit[seen] = 2 * (y * np.log(y / mu) - y + mu)
    return _mean(unit, exposure)


# Rankings


def query_ndcg(relevance, scores, cutoff=None):
    gains = np.asarray(relevance, dtype=float)
    if not gains.any():
        return 0.0
    gains = gains / gains.max()
    return _tied_dcg(gains, scores, cutoff) / _tied_dcg(gains, gains, cutoff)


def ndcg_at(predicted_scores, grades, top_n=10):
    gains = np.asarray(grades, dtype=float)
    dcg = _tied_dcg(gains, predicted_scores, top_n)
    ideal = _tied_dcg(gains, gains, None)
    return {"dcg": dcg, "ndcg": dcg / ideal if ideal else 0.0}


def tag_depth(tag_scores, true_tags):
    depths = []
    for scores, tags in zip(np.asarray(tag_scores), np.asarray(true_tags) == 1, strict=True):
        depths.append(int(np.sum(scores >= scores[tags].min())) if tags.any() else 0)
    return {"coverage": sum(depths) / len(depths), "deepest": max(depths)}


def evaluate_run(qrels, run):
    per_query = []
    for grades, scores in zip(qrels, run, strict=True):
        gains = np.asarray(grades, dtype=float)
        if gains.any():
            per_query.append(_tied_dcg(gains, scores, None))
    return {"mean_dcg": float(np.mean(per_query)) if per_query else 0.0, "queries": len(qrels)}


# Clusterings


def pair_agreement(clusters, classes):
    total = len(classes) * (len(classes) - 1) // 2
    both, a, b = _pairs(zip(clusters, classes, strict=True)), _pairs(clusters), _pairs(classes)
    if a == b == both:
        return PairScores(1.0, 1.0)
    adjusted = 2 * (both * total - a * b) / ((a + b) * total - 2 * a * b)
    return PairScores((total + 2 * both - a - b) / total, adjusted)


def community_nmi(planted, detected):
    h_planted, h_detected = _entropy(planted), _entropy(detected)
    shared = _mutual_information(planted, detected)
    nmi = 2 * shared / (h_planted + h_detected) if h_planted or h_detected else 1.0
    return {"nmi": nmi, "mi": shared, "entropy": {"planted": h_planted, "detected": h_detected}}


def cluster_quality(true_labels, cluster_ids):
    shared = _mutual_information(true_labels, cluster_ids)
    h_true, h_found = _entropy(true_labels), _entropy(cluster_ids)
    homogeneity = shared / h_found if h_found else 1.0
    completeness = shared / h_true if h_true else 1.0
    both = homogeneity + completeness
    v_measure = 2 * homogeneity * completeness / both if both else 0.0
    return {"homogeneity": homogeneity, "completeness": completeness, "v_measure": v_measure}


def dedup_scores(entity_ids, match_groups):
    both = float(_pairs(zip(entity_ids, match_groups, strict=True)))
    if not both:
        return {"pair_precision": 0.0, "pair_recall": 0.0, "fmi": 0.0}
    precision, recall = both / _pairs(match_groups), both / _pairs(entity_ids)
    fmi = 2 * precision * recall / (precision + recall)
    return {"pair_precision": precision, "pair_recall": recall, "fmi": fmi}


def variance_ratio(embeddings, assignments):
    points = np.asarray(embeddings, dtype=float)
    points = points - points[0]
    _, codes, sizes = np.unique(assignments, return_inverse=True, return_counts=True)
    centres = np.zeros((len(sizes), points.shape[1]))
    np.add.at(centres, codes, points)
    centres /= sizes[:, None]
    between = _norm((centres - centres.mean(axis=0)) * np.sqrt(sizes)[:, None])
    within = _norm(points - centres[codes])
    n, k = len(points), len(sizes)
    score = (between / within) ** 2 * (n - k) / (k - 1) if within else 1.0
    return {"calinski_harabasz": score, "n_clusters": k}


CASES = [
    (evaluate_classifier, "f1_score", True, "Macro and weighted F1 in a nested dict."),
    (
        weighted_prf,
        "precision_score",
        False,
        "Weighted precision is weighted by predicted counts rather than by support.",
    ),
    (
        confusion_table,
        "confusion_matrix",
        True,
        "The confusion matrix of n classes as lists, with the predictions passed first.",
    ),
    (
        tally_predictions,
        "confusion_matrix",
        False,
        "Fancy-indexed += counts each repeated cell only once.",
    ),
    (screening_stats, "matthews_corrcoef", True, "Binary MCC in a named tuple."),
    (
        segmentation_scores,
        "jaccard_score",
        False,
        "To skip absent classes it drops every class of IoU 0, also those wholly missed.",
    ),
    (annotator_agreement, "cohen_kappa_score", True, "Unweighted kappa in a dict."),
    (
        qwk,
        "cohen_kappa_score",
        False,
        "The expected table of quadratic kappa uses the first rater's marginal twice.",
    ),
    (uar, "balanced_accuracy_score", True, "Mean recall of the true classes, first of a tuple."),
    (
        alert_quality,
        "fbeta_score",
        False,
        "Beta squared multiplies recall rather than precision in the denominator.",
    ),
    (share_correct, "accuracy_score", True, "Accuracy, with weights called importance."),
    (recall_by_class, "recall_score", True, "Recall of each named class, in a dict of dicts."),
    (discrimination, "roc_auc_score", True, "Binary ROC AUC in a dataclass, scores first."),
    (
        ctr_auc,
        "roc_auc_score",
        False,
        "Above 20,000 rows it puts probabilities in 1,000 buckets, which makes false ties.",
    ),
    (detector_summary, "average_precision_score", True, "Average precision in a nested dict."),
    (
        retrieval_ap,
        "average_precision_score",
        False,
        "Sorting (score, label) pairs ranks positives first among tied scores.",
    ),
    (
        forecast_verification,
        "brier_score_loss",
        True,
        "The binary Brier score, probabilities first, with weights called w.",
    ),
    (
        binary_xent,
        "log_loss",
        False,
        "The weighted loss is divided by the number of rows rather than the sum of weights.",
    ),
    (
        topk_hits,
        "top_k_accuracy_score",
        True,
        "Top-k accuracy from a column a class, scores first, with k called topk.",
    ),
    (
        svm_loss,
        "hinge_loss",
        False,
        "The true class is masked with 0 rather than -inf, so negative rivals count as 0.",
    ),
    (roc_points, "roc_curve", True, "The whole ROC curve as (threshold, fpr, tpr) points."),
    (
        roc_for_plot,
        "roc_curve",
        False,
        "It counts scores strictly above each threshold, so the curve never reaches (1, 1).",
    ),
    (pr_tradeoff, "precision_recall_curve", True, "The precision-recall curve as a dataclass."),
    (
        area_under,
        "auc",
        False,
        "It keeps only the first point at each x, which turns vertical steps into slopes.",
    ),
    (forecast_errors, "root_mean_squared_error", True, "RMSE in a dataclass, forecast first."),
    (fit_quality, "r2_score", True, "R squared in a named tuple."),
    (
        regression_report,
        "r2_score",
        False,
        "It takes the variance of the residuals, so a constant bias costs nothing.",
    ),
    (
        quantile_loss,
        "mean_pinball_loss",
        True,
        "The pinball loss, with alpha called tau and weights called volume.",
    ),
    (
        backtest_scores,
        "mean_absolute_percentage_error",
        False,
        "It divides by the signed actual rather than its absolute value.",
    ),
    (
        typical_miss,
        "median_absolute_error",
        False,
        "For an even count it takes the upper middle error rather than the mean of the two.",
    ),
    (
        claims_deviance,
        "mean_poisson_deviance",
        False,
        "Rows with no claims get deviance 0 rather than twice the prediction.",
    ),
    (query_ndcg, "ndcg_score", True, "NDCG of one query from 1-D arrays, with k called cutoff."),
    (ndcg_at, "ndcg_score", False, "The ideal DCG is not cut off at top_n."),
    (tag_depth, "coverage_error", True, "Coverage error in a dict, scores first."),
    (
        evaluate_run,
        "dcg_score",
        False,
        "Queries with no relevant item are left out of the mean rather than counted as 0.",
    ),
    (pair_agreement, "adjusted_rand_score", True, "The adjusted Rand index in a named tuple."),
    (community_nmi, "normalized_mutual_info_score", True, "Arithmetic-mean NMI in a dict."),
    (
        cluster_quality,
        "homogeneity_score",
        False,
        "The two entropies are swapped, so homogeneity is completeness.",
    ),
    (
        dedup_scores,
        "fowlkes_mallows_score",
        False,
        "It takes the harmonic mean of pair precision and recall rather than the geometric.",
    ),
    (
        variance_ratio,
        "calinski_harabasz_score",
        False,
        "The overall centre is the unweighted mean of the centroids rather than of the points.",
    ),
]
