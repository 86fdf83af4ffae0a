"""Model-written functions in the shapes that people give them, half of them wrong."""

import math
from collections import Counter, namedtuple
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import linalg, stats


def _floats(*arrays):
    return [np.asarray(a, dtype=float) for a in arrays]


def _rescaled(*arrays):
    """Divide by one power of two, so that squares and sums stay in range."""
    arrays = _floats(*arrays)
    _, exponent = math.frexp(max(np.abs(a).max() for a in arrays))
    return [np.ldexp(a, -exponent) for a in arrays]


def _shares(weights, n):
    if weights is None:
        return np.full(n, 1 / n)
    (weights,) = _rescaled(weights)
    return weights / weights.sum()


def _mean(values):
    return float(np.sum(values / values.size))


def _rms(values):
    return float(linalg.norm(values.ravel() / math.sqrt(values.size)))


def _ratio(top, bottom):
    return top / bottom if bottom else 0.0


def _tally(truth, guess):
    """Per-class hits, true counts and predicted counts."""
    truth, guess = np.asarray(truth).tolist(), np.asarray(guess).tolist()
    hits = Counter(t for t, g in zip(truth, guess, strict=True) if t == g)
    return hits, Counter(truth), Counter(guess)


def _binary_counts(truth, guess, positive=1):
    truth, guess = np.asarray(truth) == positive, np.asarray(guess) == positive
    cells = (truth & guess, ~truth & guess, truth & ~guess, ~truth & ~guess)
    return [int(cell.sum()) for cell in cells]


def _sweep(labels, scores):
    """Cumulative true and false positives at each distinct score, highest first."""
    scores = np.asarray(scores)
    order = np.argsort(scores)[::-1]
    scores = scores[order]
    ends = np.flatnonzero(np.append(scores[1:] != scores[:-1], True))
    tp = np.cumsum(np.asarray(labels)[order] == 1)[ends]
    return tp, ends + 1 - tp, scores[ends]


def _overlaps(first, second):
    first, second = np.asarray(first).tolist(), np.asarray(second).tolist()
    return Counter(zip(first, second, strict=True)), Counter(first), Counter(second)


def _pairs(counts):
    return sum(math.comb(c, 2) for c in counts.values())


def _mutual_information(joint, rows, cols):
    n = rows.total()
    terms = (c / n * math.log(n * c / (rows[a] * cols[b])) for (a, b), c in joint.items())
    return max(math.fsum(terms), 0.0)


def _discounted_gain(gains, scores, k):
    """Tied documents share the discounts of the positions that they fill."""
    discounts = 1 / np.log2(np.arange(len(gains)) + 2)
    if k is not None:
        discounts[k:] = 0
    _, group, sizes = np.unique(scores, return_inverse=True, return_counts=True)
    mean_gains = np.bincount(group, weights=gains / sizes[group])
    return float(np.repeat(mean_gains, sizes)[::-1] @ discounts)


def _centroids(points, assignments):
    (points,) = _rescaled(points)
    (points,) = _rescaled(points - points[0])
    _, member, sizes = np.unique(assignments, return_inverse=True, return_counts=True)
    sums = np.zeros((len(sizes), points.shape[1]))
    np.add.at(sums, member, points)
    return points, member, sizes, sums / sizes[:, None]


# Class labels


def evaluate_predictions(preds, labels, weights=None):
    correct = np.asarray(preds) == np.asarray(labels)
    shares = _shares(weights, len(correct))
    return {
        "accuracy": float(shares[correct].sum()),
        "error_rate": float(shares[~correct].sum()),
        "n": len(correct),
    }


def macro_scores(gold, predicted):
    hits, support, called = _tally(gold, predicted)
    classes = sorted(support | called)
    precision = sum(_ratio(hits[c], called[c]) for c in classes) / len(classes)
    recall = sum(_ratio(hits[c], support[c]) for c in classes) / len(classes)
    f1 = _ratio(2 * precision * recall, precision + recall)
    return {"macro_precision": precision, "macro_recall": recall, "macro_f1": f1}


def class_report(y_true, y_pred, class_names=None):
    hits, support, called = _tally(y_true, y_pred)
    rows = {}
    for c in sorted(support | called):
        rows[str(c) if class_names is None else class_names[c]] = {
            "precision": _ratio(hits[c], called[c]),
            "recall": _ratio(hits[c], support[c]),
            "f1": 2 * hits[c] / (support[c] + called[c]),
            "support": support[c],
        }
    macro = {
        key: math.fsum(row[key] for row in rows.values()) / len(rows)
        for key in ("precision", "recall", "f1")
    }
    return {"per_class": rows, "macro": macro}


def mean_class_accuracy(outputs, targets, num_classes):
    hits, support, _ = _tally(targets, outputs)
    per_class = [_ratio(hits[c], support[c]) for c in range(num_classes)]
    return sum(per_class) / num_classes, per_class


def confusion_table(actual, predicted, n_classes):
    table = np.zeros((n_classes, n_classes), dtype=np.int64)
    np.add.at(table, (np.asarray(actual, dtype=int), np.asarray(predicted, dtype=int)), 1)
    return table.tolist()


def weighted_prf(references, hypotheses):
    hits, support, called = _tally(references, hypotheses)
    n = support.total()
    precision = sum(called[c] * (hits[c] / called[c]) for c in called) / n
    recall = sum(support[c] * (hits[c] / support[c]) for c in support) / n
    f1 = sum(support[c] * 2 * hits[c] / (support[c] + called[c]) for c in support) / n
    return precision, recall, f1


@dataclass
class BinaryStats:
    tp: int
    fp: int
    fn: int
    tn: int
    sensitivity: float
    specificity: float
    mcc: float


def binary_stats(truth, calls, positive=1):
    tp, fp, fn, tn = _binary_counts(truth, calls, positive)
    mcc = _ratio(tp * tn - fp * fn, math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)))
    return BinaryStats(tp, fp, fn, tn, _ratio(tp, tp + fn), _ratio(tn, tn + fp), mcc)


def phi_summary(labels, preds):
    labels, preds = np.asarray(labels) == 1, np.asarray(preds) == 1
    tn, fp, fn, tp = np.bincount(2 * labels + preds, minlength=4)
    margins = (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)
    return {
        "mcc": float(_ratio(tp * tn - fp * fn, np.sqrt(margins))),
        "counts": {"tp": int(tp), "fp": int(fp), "fn": int(fn), "tn": int(tn)},
    }


class Agreement(NamedTuple):
    observed: float
    expected: float
    kappa: float


def rater_agreement(rater_a, rater_b):
    hits, first, second = _tally(rater_a, rater_b)
    n, same = first.total(), hits.total()
    chance = sum(first[c] * second[c] for c in first)
    kappa = (n * same - chance) / (n * n - chance) if n * n != chance else math.nan
    return Agreement(same / n, chance / (n * n), kappa)


FMeasure = namedtuple("FMeasure", "precision recall fscore")


def f_measure(predicted, expected, beta=2.0):
    tp, fp, fn, _ = _binary_counts(expected, predicted)
    precision, recall = _ratio(tp, tp + fp), _ratio(tp, tp + fn)
    fscore = _ratio((1 + beta**2) * precision * recall, beta * precision + recall)
    return FMeasure(precision, recall, fscore)


def segmentation_iou(pred, target, num_classes):
    hits, area, drawn = _tally(np.ravel(target), np.ravel(pred))
    ious = []
    for c in range(num_classes):
        union = area[c] + drawn[c] - hits[c]
        ious.append(hits[c] / union if union else math.nan)
    return {"miou": float(np.nanmean(ious)), "class_iou": ious}


# Scores


def discrimination(scores, outcomes):
    positive = np.asarray(outcomes) == 1
    n_pos, n_neg = int(positive.sum()), int((~positive).sum())
    _, group, sizes = np.unique(scores, return_inverse=True, return_counts=True)
    ranks = (np.cumsum(sizes) - (sizes - 1) / 2)[group]
    auc = float((ranks[positive].sum() - n_pos * (n_pos + 1) / 2) / (n_pos * n_neg))
    return {"auc": auc, "gini": 2 * auc - 1, "n_pos": n_pos, "n_neg": n_neg}


@dataclass
class DetectorResult:
    auroc: float
    n_anomalies: int


def score_detector(is_anomaly, anomaly_score):
    flagged, values = np.asarray(is_anomaly) == 1, np.asarray(anomaly_score)
    anomalies, normals = values[flagged], np.sort(values[~flagged])
    wins = np.searchsorted(normals, anomalies).sum()
    return DetectorResult(float(wins / (len(anomalies) * len(normals))), len(anomalies))


def pr_summary(confidences, labels):
    tp, fp, _ = _sweep(labels, confidences)
    precision, recall = np.append(1.0, tp / (tp + fp)), np.append(0.0, tp / tp[-1])
    return {
        "average_precision": float(np.trapezoid(precision, recall)),
        "prevalence": float(precision[-1]),
    }


def nll_and_perplexity(probs, targets):
    (probs,) = _floats(probs)
    targets = np.asarray(targets, dtype=int)
    with np.errstate(divide="ignore"):
        if probs.ndim == 1:
            logs = np.where(targets == 1, np.log(probs), np.log1p(-probs))
        else:
            logs = np.log(probs[np.arange(len(targets)), targets])
    nll = -_mean(logs)
    return nll, float(np.exp(nll))


def forecast_skill(forecasts, outcomes, importance=None):
    forecasts, outcomes = _floats(forecasts, outcomes)
    shares = _shares(importance, len(outcomes))
    brier = float(shares @ (forecasts - outcomes) ** 2)
    base_rate = float(shares @ outcomes)
    reference = base_rate * (1 - base_rate)
    skill = 1 - brier / reference if reference > 0 else math.nan
    return {"brier": brier, "skill": skill, "base_rate": base_rate}


def margin_loss(margins, labels, example_weights=None):
    (margins,) = _floats(margins)
    losses = np.maximum(0, 1 - np.where(np.asarray(labels) == 1, margins, -margins))
    if example_weights is not None:
        losses = losses * np.asarray(example_weights, dtype=float)
    return {"hinge": _mean(losses), "violations": int(np.count_nonzero(losses))}


def topk_hit_rate(logits, target, topk=2):
    logits, target = np.asarray(logits), np.asarray(target)
    best = np.argsort(logits, axis=1, kind="stable")[:, :topk]
    hits = int((best == target[:, None]).any(axis=1).sum())
    return hits / len(target), hits


# Curves

RocPoint = namedtuple("RocPoint", "fpr tpr threshold")


def roc_points(scores, labels):
    tp, fp, cuts = _sweep(labels, scores)
    rows = zip((fp / fp[-1]).tolist(), (tp / tp[-1]).tolist(), cuts.tolist(), strict=True)
    return [RocPoint(0.0, 0.0, math.inf), *(RocPoint(*row) for row in rows)]


def roc_for_plot(y, prob):
    prob = np.asarray(prob)
    order = np.argsort(prob)[::-1]
    positive = np.asarray(y)[order] == 1
    return {
        "fpr": np.append(0.0, np.cumsum(~positive) / (~positive).sum()),
        "tpr": np.append(0.0, np.cumsum(positive) / positive.sum()),
        "thresholds": np.append(np.inf, prob[order]),
    }


def threshold_sweep(labels, scores):
    tp, fp, cuts = _sweep(labels, scores)
    return {
        "threshold": cuts.tolist(),
        "precision": (tp / (tp + fp)).tolist(),
        "recall": (tp / tp[-1]).tolist(),
    }


def operating_points(ground_truth, confidence):
    confidence, positive = np.asarray(confidence), np.asarray(ground_truth) == 1
    cuts, everyone, positives = np.unique(confidence), np.sort(confidence), confidence[positive]
    kept = len(everyone) - np.searchsorted(everyone, cuts, side="right")
    found = len(positives) - np.searchsorted(np.sort(positives), cuts, side="right")
    return [
        {"threshold": cut, "precision": tp / n if n else 1.0, "recall": tp / len(positives)}
        for cut, tp, n in zip(cuts.tolist(), found.tolist(), kept.tolist(), strict=True)
    ]


# Regression


def regression_report(actual, predicted):
    actual, predicted = _floats(actual, predicted)
    errors, shifted = predicted - actual, actual - actual[0]
    rmse, spread = _rms(errors), _rms(shifted - _mean(shifted))
    relative = rmse / spread if spread else math.nan
    return {"mae": _mean(np.abs(errors)), "rmse": rmse, "r2": 1 - relative * relative}


@dataclass
class FitQuality:
    r_squared: float
    bias: float
    n: int


def fit_quality(observed, modelled):
    observed, modelled = _floats(observed, modelled)
    residuals, shifted = modelled - observed, observed - observed[0]
    bias, spread = _mean(residuals), _rms(shifted - _mean(shifted))
    relative = _rms(residuals - bias) / spread if spread else math.nan
    return FitQuality(1 - relative * relative, bias, len(observed))


def area_weighted_rmse(forecast, obs, w=None):
    forecast, obs = _floats(forecast, obs)
    return float(linalg.norm(np.sqrt(_shares(w, len(obs))) * (forecast - obs)))


def quantile_loss(preds, target, q=0.5):
    preds, target = _floats(preds, target)
    gap = target - preds
    return _mean(np.maximum(q * gap, (q - 1) * gap))


def quantile_eval(y, y_hat, tau=0.9):
    y, y_hat = _floats(y, y_hat)
    error = y_hat - y
    loss = _mean(np.maximum(tau * error, (tau - 1) * error))
    return {"pinball": loss, "coverage": float(np.mean(y <= y_hat))}


ErrorSpread = namedtuple("ErrorSpread", "median_ae max_ae")


def error_spread(truth, estimates):
    errors = sorted(abs(float(t) - float(e)) for t, e in zip(truth, estimates, strict=True))
    return ErrorSpread(errors[len(errors) // 2], errors[-1])


def forecast_errors(actuals, forecasts):
    actuals, forecasts = _floats(actuals, forecasts)
    misses = np.abs(actuals - forecasts)
    return {
        "absolute": {"mae": _mean(misses)},
        "relative": {"mape": _mean(misses / actuals)},
    }


def log_errors(sales, predicted_sales):
    sales, predicted_sales = _floats(sales, predicted_sales)
    rmsle = _rms(np.log1p(predicted_sales) - np.log1p(sales))
    return rmsle * rmsle, rmsle


# Rankings


def query_ndcg(relevance, scores, k=None):
    (gains,) = _rescaled(relevance)
    return _ratio(_discounted_gain(gains, scores, k), _discounted_gain(gains, gains, k))


def ndcg_at_cutoff(doc_scores, grades, cutoff=10):
    (gains,) = _rescaled(grades)
    doc_scores = np.asarray(doc_scores)
    if len(gains) > cutoff:
        shortlist = doc_scores >= np.partition(doc_scores, -cutoff)[-cutoff]
        gains, doc_scores = gains[shortlist], doc_scores[shortlist]
    ideal = _discounted_gain(gains, gains, cutoff)
    return {"ndcg": _ratio(_discounted_gain(gains, doc_scores, cutoff), ideal), "k": cutoff}


def tag_depth(tag_scores, true_tags):
    tag_scores, true_tags = np.asarray(tag_scores), np.asarray(true_tags) == 1
    lowest = np.where(true_tags, tag_scores, tag_scores.max()).min(axis=1, keepdims=True)
    depth = (tag_scores >= lowest).sum(axis=1) * true_tags.any(axis=1)
    return {"coverage": float(depth.mean()), "worst": int(depth.max())}


def lrap(truth, scores):
    per_clip = []
    for tags, row in zip(np.asarray(truth) == 1, np.asarray(scores), strict=True):
        wanted = np.sort(row[tags])
        above = len(row) - np.searchsorted(np.sort(row), wanted)
        wanted_above = len(wanted) - np.searchsorted(wanted, wanted)
        per_clip.append(wanted_above / above if len(wanted) else np.ones(1))
    return float(np.concatenate(per_clip).mean())


# Clusterings


class PairScores(NamedTuple):
    rand: float
    ari: float


def compare_partitions(found, reference):
    joint, rows, cols = _overlaps(found, reference)
    both, a, b, total = _pairs(joint), _pairs(rows), _pairs(cols), math.comb(rows.total(), 2)
    if both == a == b:
        return PairScores(1.0, 1.0)
    ari = 2 * (both * total - a * b) / ((a + b) * total - 2 * a * b)
    return PairScores((total + 2 * both - a - b) / total, ari)


def cluster_quality(classes, clusters):
    joint, rows, cols = _overlaps(classes, clusters)
    shared = _mutual_information(joint, rows, cols)
    h_classes, h_clusters = stats.entropy(list(rows.values())), stats.entropy(list(cols.values()))
    homogeneity = float(shared / h_classes) if h_classes else 1.0
    completeness = float(shared / h_clusters) if h_clusters else 1.0
    return {
        "homogeneity": homogeneity,
        "completeness": completeness,
        "v_measure": _ratio(2 * homogeneity * completeness, homogeneity + completeness),
    }


def community_overlap(communities, ground_truth):
    joint, rows, cols = _overlaps(communities, ground_truth)
    shared = _mutual_information(joint, rows, cols)
    entropy = sum(stats.entropy(list(side.values()), base=2) for side in (rows, cols)) / 2
    return {"nmi": float(shared / entropy) if entropy else 1.0, "n_communities": len(rows)}


def pairwise_scores(true_ids, pred_ids):
    joint, rows, cols = _overlaps(true_ids, pred_ids)
    both, actual, linked = (sum(c * c for c in t.values()) / 2 for t in (joint, rows, cols))
    precision, recall = both / linked, both / actual
    return {
        "precision": precision,
        "recall": recall,
        "fowlkes_mallows": math.sqrt(precision * recall),
    }


@dataclass
class Separation:
    variance_ratio: float
    n_clusters: int


def cluster_separation(embeddings, assignments):
    points, member, sizes, centres = _centroids(embeddings, assignments)
    n, k = len(points), len(sizes)
    between = sizes @ ((centres - points.mean(axis=0)) ** 2).sum(axis=1)
    within = ((points - centres[member]) ** 2).sum()
    return Separation(float(between * (n - k) / (within * (k - 1))) if within else math.inf, k)


def db_index(features, cluster_ids):
    points, member, sizes, centres = _centroids(features, cluster_ids)
    squared = ((points - centres[member]) ** 2).sum(axis=1)
    scatter = np.bincount(member, weights=squared) / sizes
    worst = []
    for own_scatter, centre in zip(scatter, centres, strict=True):
        gaps = ((centres - centre) ** 2).sum(axis=1)
        worst.append(float(np.max((own_scatter + scatter) / np.where(gaps > 0, gaps, np.inf))))
    return sum(worst) / len(worst), worst


CASES = [
    (
        evaluate_predictions,
        "accuracy_score",
        True,
        "Accuracy, optionally weighted, beside the error rate and the row count.",
    ),
    (
        macro_scores,
        "f1_score",
        False,
        "Macro F1 is the harmonic mean of macro precision and recall, not the mean of class F1s.",
    ),
    (
        class_report,
        "f1_score",
        True,
        "Per-class and macro precision, recall and F1 in a nested dict.",
    ),
    (
        mean_class_accuracy,
        "balanced_accuracy_score",
        False,
        "A class absent from the targets counts as a recall of zero instead of being left out.",
    ),
    (
        confusion_table,
        "confusion_matrix",
        True,
        "Counts for classes 0 to n_classes - 1 as lists, with the actual class in the rows.",
    ),
    (
        weighted_prf,
        "precision_score",
        False,
        "Weighted precision weights each class by its predicted count instead of its support.",
    ),
    (
        binary_stats,
        "matthews_corrcoef",
        True,
        "Binary MCC beside the four counts, sensitivity and specificity.",
    ),
    (
        phi_summary,
        "matthews_corrcoef",
        False,
        "The product of the four margins overflows int64 from about 110,000 rows.",
    ),
    (
        rater_agreement,
        "cohen_kappa_score",
        True,
        "Unweighted kappa beside the observed and the expected agreement.",
    ),
    (f_measure, "fbeta_score", False, "Beta is not squared in the denominator."),
    (
        segmentation_iou,
        "jaccard_score",
        True,
        "Per-class IoU and its mean over the classes that occur in either input.",
    ),
    (
        discrimination,
        "roc_auc_score",
        True,
        "Binary ROC AUC from midranks, beside the Gini coefficient and the class counts.",
    ),
    (
        score_detector,
        "roc_auc_score",
        False,
        "A tie between a positive and a negative earns nothing instead of one half.",
    ),
    (
        pr_summary,
        "average_precision_score",
        False,
        "Average precision is integrated by trapezoids instead of steps.",
    ),
    (
        nll_and_perplexity,
        "log_loss",
        True,
        "Mean negative log likelihood, unclipped, and its exponential.",
    ),
    (
        forecast_skill,
        "brier_score_loss",
        True,
        "Binary Brier score, optionally weighted, beside the skill score and the base rate.",
    ),
    (
        margin_loss,
        "hinge_loss",
        False,
        "Weighted losses are divided by the row count instead of the sum of the weights.",
    ),
    (
        topk_hit_rate,
        "top_k_accuracy_score",
        False,
        "It takes the first k of an ascending sort, which are the lowest scores.",
    ),
    (
        roc_points,
        "roc_curve",
        True,
        "The ROC curve as points: the origin, then one for each distinct score.",
    ),
    (
        roc_for_plot,
        "roc_curve",
        False,
        "It gives a point for each row, so tied scores make points that no threshold reaches.",
    ),
    (
        threshold_sweep,
        "precision_recall_curve",
        True,
        "Precision and recall of score >= threshold at each distinct score, highest first.",
    ),
    (
        operating_points,
        "precision_recall_curve",
        False,
        "It keeps scores > threshold instead of >=, which loses the point that keeps every row.",
    ),
    (regression_report, "r2_score", True, "R squared of one output, beside MAE and RMSE."),
    (
        fit_quality,
        "r2_score",
        False,
        "It uses the variance of the residuals, not their mean square, so bias goes unpunished.",
    ),
    (
        area_weighted_rmse,
        "root_mean_squared_error",
        True,
        "RMSE of one output with optional weights w.",
    ),
    (quantile_loss, "mean_pinball_loss", True, "Mean pinball loss at the quantile q."),
    (
        quantile_eval,
        "mean_pinball_loss",
        False,
        "The error has the wrong sign, so it scores the quantile 1 - tau.",
    ),
    (
        error_spread,
        "median_absolute_error",
        False,
        "For an even count it takes the upper middle error instead of the mean of the two.",
    ),
    (
        forecast_errors,
        "mean_absolute_percentage_error",
        False,
        "It divides by the actual value, not its magnitude, so negative actuals subtract.",
    ),
    (log_errors, "mean_squared_log_error", True, "MSLE and its root, as a tuple."),
    (
        query_ndcg,
        "ndcg_score",
        True,
        "NDCG of one query at an optional k, with linear gains and ties averaged.",
    ),
    (
        ndcg_at_cutoff,
        "ndcg_score",
        False,
        "The fast path for long lists takes the ideal ranking from the shortlist alone.",
    ),
    (
        tag_depth,
        "coverage_error",
        True,
        "Mean and worst depth of the ranking that is needed to cover every true tag.",
    ),
    (
        lrap,
        "label_ranking_average_precision_score",
        False,
        "It averages over all true labels at once, so rows with more labels weigh more.",
    ),
    (
        compare_partitions,
        "adjusted_rand_score",
        True,
        "The Rand index and the adjusted Rand index, from exact pair counts.",
    ),
    (cluster_quality, "v_measure_score", True, "V-measure beside homogeneity and completeness."),
    (
        community_overlap,
        "normalized_mutual_info_score",
        False,
        "Mutual information is in nats but the entropies are in bits.",
    ),
    (
        pairwise_scores,
        "fowlkes_mallows_score",
        False,
        "It counts n * n / 2 pairs in a group instead of n * (n - 1) / 2.",
    ),
    (
        cluster_separation,
        "calinski_harabasz_score",
        True,
        "The Calinski-Harabasz variance ratio beside the number of clusters.",
    ),
    (
        db_index,
        "davies_bouldin_score",
        False,
        "It uses squared Euclidean distances, never taking the root.",
    ),
]
