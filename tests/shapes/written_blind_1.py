"""Model-written functions in the shapes that people give them, half of them wrong."""

import math
from collections import Counter, defaultdict, namedtuple
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special, stats
from scipy.spatial.distance import cdist

PRF = namedtuple("PRF", "precision recall f1")
Agreement = namedtuple("Agreement", "observed chance kappa")
OperatingPoint = namedtuple("OperatingPoint", "threshold tpr fpr")


class ClusterQuality(NamedTuple):
    homogeneity: float
    completeness: float
    v_measure: float


@dataclass
class SegmentationScores:
    pixel_acc: float
    class_iou: list
    miou: float


@dataclass(frozen=True)
class BinaryStats:
    tp: int
    fp: int
    fn: int
    tn: int
    mcc: float


@dataclass
class FitSummary:
    n_obs: int
    bias: float
    r_squared: float


@dataclass
class PRCurve:
    thresholds: np.ndarray
    precisions: np.ndarray
    recalls: np.ndarray


def _floats(*columns):
    return [np.asarray(column, dtype=np.float64) for column in columns]


def _ratio(top, bottom):
    return top / bottom if bottom else 0.0


def _rms(values):
    peak = np.max(np.abs(values))
    return float(peak * np.sqrt(np.mean((values / peak) ** 2))) if peak else 0.0


def _centred(values):
    shifted = values - values[0]
    return shifted - shifted.mean()


def _table(rows, columns, size):
    table = np.zeros((size, size))
    np.add.at(table, (np.asarray(rows, dtype=int), np.asarray(columns, dtype=int)), 1)
    return table


def _sweep(labels, scores):
    labels, scores = np.asarray(labels), np.asarray(scores)
    order = np.argsort(scores)[::-1]
    scores = scores[order]
    ends = np.append(np.flatnonzero(scores[1:] != scores[:-1]), len(scores) - 1)
    hits = np.cumsum(labels[order] == 1)[ends]
    return scores[ends], hits, ends + 1 - hits


def _entropy(counts):
    total = sum(counts)
    return math.fsum(count / total * math.log1p((total - count) / count) for count in counts)


def _information(first, second):
    left, right, n = Counter(first), Counter(second), len(first)
    terms = []
    for (a, b), count in Counter(zip(first, second, strict=True)).items():
        product = left[a] * right[b]
        terms.append(count / n * math.log1p((count * n - product) / product))
    return max(math.fsum(terms), 0.0), _entropy(left.values()), _entropy(right.values())


def _pairs(items):
    return sum(math.comb(count, 2) for count in Counter(items).values())


# Class labels


def summarize_tagger(gold, guessed):
    support, emitted = Counter(gold), Counter(guessed)
    hits = Counter(g for g, p in zip(gold, guessed, strict=True) if g == p)
    f1 = {tag: 2 * hits[tag] / (support[tag] + emitted[tag]) for tag in support | emitted}
    return {
        "accuracy": hits.total() / len(gold),
        "macro": {"f1": math.fsum(f1.values()) / len(f1), "n_tags": len(f1)},
    }


def intent_scores(expected, predicted):
    support, emitted = Counter(expected), Counter(predicted)
    hits = Counter(e for e, p in zip(expected, predicted, strict=True) if e == p)
    f1 = {name: 2 * hits[name] / (support[name] + emitted[name]) for name in support | emitted}
    return {
        "acc": hits.total() / len(expected),
        "weighted_f1": sum(f1[name] * emitted[name] for name in f1) / len(expected),
    }


def detection_prf(flagged, is_fraud):
    flagged, is_fraud = np.asarray(flagged) == 1, np.asarray(is_fraud) == 1
    caught, alerts, frauds = int((flagged & is_fraud).sum()), flagged.sum(), is_fraud.sum()
    return PRF(_ratio(caught, alerts), _ratio(caught, frauds), _ratio(2 * caught, alerts + frauds))


def segmentation_scores(pred_mask, gt_mask, n_classes):
    table = _table(np.ravel(gt_mask), np.ravel(pred_mask), n_classes)
    overlap = table.diagonal()
    union = table.sum(axis=0) + table.sum(axis=1) - overlap
    iou = [_ratio(a, b) for a, b in zip(overlap, union, strict=True)]
    return SegmentationScores(overlap.sum() / table.sum(), iou, float(np.mean(iou)))


def tally_confusion(actual, predicted, class_names):
    size = len(class_names)
    counts = np.zeros((size, size), dtype=np.int64)
    counts[np.asarray(actual, dtype=int), np.asarray(predicted, dtype=int)] += 1
    return {"classes": list(class_names), "matrix": counts.tolist()}


def rater_agreement(rater_a, rater_b):
    n, left, right = len(rater_a), Counter(rater_a), Counter(rater_b)
    same = sum(1 for a, b in zip(rater_a, rater_b, strict=True) if a == b)
    chance = sum(count * right[label] for label, count in left.items())
    kappa = (n * same - chance) / (n * n - chance) if chance != n * n else math.nan
    return Agreement(same / n, chance / n**2, kappa)


def qwk(grades, predicted_grades, num_grades):
    observed = _table(grades, predicted_grades, num_grades)
    pooled = (observed.sum(axis=0) + observed.sum(axis=1)) / 2
    expected = np.outer(pooled, pooled) / observed.sum()
    cost = np.subtract.outer(np.arange(num_grades), np.arange(num_grades)) ** 2
    return float(1 - (cost * observed).sum() / (cost * expected).sum())


def binary_stats(outputs, targets):
    outputs, targets = np.asarray(outputs) == 1, np.asarray(targets) == 1
    tp, fp = np.sum(outputs & targets), np.sum(outputs & ~targets)
    fn, tn = np.sum(~outputs & targets), np.sum(~outputs & ~targets)
    spread = np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
    return BinaryStats(int(tp), int(fp), int(fn), int(tn), float(_ratio(tp * tn - fp * fn, spread)))


def mean_class_accuracy(preds, labels):
    preds, labels = np.asarray(preds), np.asarray(labels)
    _, codes, support = np.unique(labels, return_inverse=True, return_counts=True)
    recalls = np.bincount(codes, weights=preds == labels) / support
    return float(recalls.mean()), recalls.tolist()


def screening_f2(diagnosis, test_result):
    sick, positive = np.asarray(diagnosis) == 1, np.asarray(test_result) == 1
    found = np.sum(sick & positive)
    ppv, sensitivity = _ratio(found, positive.sum()), _ratio(found, sick.sum())
    f2 = _ratio(5 * ppv * sensitivity, ppv + 4 * sensitivity)
    return {"ppv": ppv, "sensitivity": sensitivity, "f2": f2}


def survey_accuracy(coded, reference, design_weight=None):
    agree = np.asarray(coded) == np.asarray(reference)
    weights = None if design_weight is None else np.asarray(design_weight, dtype=float)
    return {"n": len(agree), "accuracy": float(np.average(agree, weights=weights))}


# Scores


def discrimination(risk, defaulted):
    bad = np.asarray(defaulted) == 1
    n_bad, n_good = int(bad.sum()), int((~bad).sum())
    wins = stats.rankdata(risk)[bad].sum() - n_bad * (n_bad + 1) / 2
    auc = float(wins / (n_bad * n_good))
    return {"auc": auc, "gini": 2 * auc - 1, "n_bad": n_bad}


def link_prediction_metrics(edge_labels, edge_scores):
    labels, scores = np.asarray(edge_labels), np.asarray(edge_scores)
    positives, negatives = scores[labels == 1], np.sort(scores[labels != 1])
    beaten = np.searchsorted(negatives, positives)
    return {"auroc": float(beaten.mean() / len(negatives)), "num_edges": len(positives)}


def anomaly_ap(anomaly_scores, ground_truth):
    _, hits, misses = _sweep(ground_truth, anomaly_scores)
    ap = np.sum(np.diff(hits, prepend=0) * (hits / (hits + misses))) / hits[-1]
    return float(ap), float(np.mean(ground_truth))


def class_ap(matches, confidences):
    _, hits, misses = _sweep(matches, confidences)
    precision = np.maximum.accumulate((hits / (hits + misses))[::-1])[::-1]
    ap = np.sum(np.diff(hits, prepend=0) * precision) / hits[-1]
    return {"AP": float(ap), "total_positives": int(hits[-1])}


def forecast_verification(prob_rain, rained, station_weights=None):
    prob, outcome = _floats(prob_rain, rained)
    weights = None if station_weights is None else np.asarray(station_weights, dtype=float)
    return {
        "brier": float(np.average((prob - outcome) ** 2, weights=weights)),
        "base_rate": float(np.average(outcome, weights=weights)),
    }


def ctr_logloss(clicks, pctr, impressions=None):
    clicks, pctr = _floats(clicks, pctr)
    losses = -special.xlogy(clicks, pctr) - special.xlog1py(1 - clicks, -pctr)
    if impressions is not None:
        losses = losses * np.asarray(impressions, dtype=float)
    return float(losses.mean())


def svm_objective(margins, y):
    margins = np.asarray(margins, dtype=float)
    slack = np.maximum(0.0, 1 - np.where(np.asarray(y) == 1, margins, -margins))
    return {"hinge": float(slack.mean()), "n_violations": int(np.count_nonzero(slack))}


def topk_hits(logits, target, topk=2):
    logits, target = np.asarray(logits), np.asarray(target)
    best = np.argsort(logits, axis=1, kind="stable")[:, :topk]
    correct = int((best == target[:, None]).any(axis=1).sum())
    return {"correct": correct, "total": len(target), "topk_acc": correct / len(target)}


# Curves


def roc_points(scores, labels):
    cuts, hits, misses = _sweep(labels, scores)
    rows = zip(
        cuts.tolist(), (hits / hits[-1]).tolist(), (misses / misses[-1]).tolist(), strict=True
    )
    return [OperatingPoint(math.inf, 0.0, 0.0), *(OperatingPoint(*row) for row in rows)]


def roc_for_dashboard(outcomes, probabilities):
    cuts, hits, misses = _sweep(outcomes, probabilities)
    return {
        "fpr": [0.0, *(misses / len(outcomes)).tolist()],
        "tpr": [0.0, *(hits / hits[-1]).tolist()],
        "thresholds": [math.inf, *cuts.tolist()],
    }


def build_pr_curve(relevant, similarity):
    relevant, similarity = np.asarray(relevant), np.asarray(similarity)
    cuts, everything = np.unique(similarity), np.sort(similarity)
    positives = np.sort(similarity[relevant == 1])
    kept = len(everything) - np.searchsorted(everything, cuts)
    hits = len(positives) - np.searchsorted(positives, cuts)
    return PRCurve(cuts, np.append(hits / kept, 1.0), np.append(hits / len(positives), 0.0))


def exposure_summary(times, concentrations):
    times, level = _floats(times, concentrations)
    step = (times[-1] - times[0]) / (len(times) - 1)
    area = abs(step) * np.sum(level[1:] / 2 + level[:-1] / 2)
    return {"auc": float(area), "cmax": float(level.max()), "tmax": float(times[level.argmax()])}


# Regression


def forecast_errors(forecast, actual):
    forecast, actual = _floats(forecast, actual)
    error = forecast - actual
    return {"MAE": float(np.abs(error).mean()), "RMSE": _rms(error), "ME": float(error.mean())}


def goodness_of_fit(simulated, observed):
    simulated, observed = _floats(simulated, observed)
    spread, error = _rms(_centred(observed)), simulated - observed
    r_squared = 1 - np.square(_rms(error) / spread) if spread else math.nan
    return FitSummary(len(observed), float(error.mean()), float(r_squared))


def calibration_fit(measured, estimated):
    measured, estimated = _floats(measured, estimated)
    residual = measured - estimated
    spread = _rms(_centred(measured))
    r2 = 1 - np.square(_rms(_centred(residual)) / spread) if spread else math.nan
    return {"fit": {"r2": float(r2), "rmse": _rms(residual)}, "n": len(measured)}


def quantile_loss(demand, forecast, q=0.5):
    demand, forecast = _floats(demand, forecast)
    error = forecast - demand
    return float(np.mean(np.maximum(q * error, (q - 1) * error)))


def claim_frequency_deviance(claims, expected_claims, exposure=None):
    claims, expected = _floats(claims, expected_claims)
    weights = np.ones(len(claims)) if exposure is None else np.asarray(exposure, dtype=float)
    some = claims > 0
    unit = 2 * special.kl_div(claims[some], expected[some])
    total = float(np.sum(weights[some] * unit))
    return {"mean_deviance": total / weights.sum(), "exposure": float(weights.sum())}


def price_rmsle(predicted_prices, sale_prices):
    predicted, sold = _floats(predicted_prices, sale_prices)
    gap = np.log1p(np.abs(predicted - sold) / (1 + np.minimum(predicted, sold)))
    return _rms(gap)


def eta_error_stats(actual_minutes, eta_minutes):
    errors = sorted(
        abs(float(actual) - float(eta))
        for actual, eta in zip(actual_minutes, eta_minutes, strict=True)
    )
    return {"median_abs_error": errors[len(errors) // 2], "worst": errors[-1]}


def sales_accuracy(actuals, forecasts):
    actuals, forecasts = _floats(actuals, forecasts)
    error = np.abs(actuals - forecasts)
    return float(error.mean()), float(np.mean(error / actuals))


# Rankings


def query_ndcg(scores, relevance, cutoff=None):
    gains = np.asarray(relevance, dtype=float)
    if not gains.any():
        return 0.0
    gains = gains / gains.max()
    discount = 1 / np.log2(np.arange(len(gains)) + 2)
    if cutoff is not None:
        discount[cutoff:] = 0
    _, group, sizes = np.unique(scores, return_inverse=True, return_counts=True)
    shared = np.repeat(np.bincount(group, weights=gains) / sizes, sizes)[::-1]
    return float(shared @ discount / (np.sort(gains)[::-1] @ discount))


def evaluate_ranker(judgments, model_scores, top_n=5):
    per_query = []
    for grades, scores in zip(judgments, model_scores, strict=True):
        _, group, sizes = np.unique(scores, return_inverse=True, return_counts=True)
        gains = np.bincount(group, weights=np.asarray(grades, dtype=float)) / sizes
        shown = np.repeat(gains, sizes)[::-1][:top_n]
        discount = 1 / np.log2(np.arange(len(shown)) + 2)
        ideal = np.sort(np.asarray(grades, dtype=float))[::-1]
        best = np.sum(ideal / np.log2(np.arange(len(ideal)) + 2))
        per_query.append(float(_ratio(shown @ discount, best)))
    return {"ndcg": float(np.mean(per_query)), "per_query": per_query}


def tag_coverage(tag_scores, true_tags):
    depths = []
    for scores, tags in zip(np.asarray(tag_scores), np.asarray(true_tags), strict=True):
        wanted = scores[tags == 1]
        depths.append(int(np.sum(scores >= wanted.min())) if len(wanted) else 0)
    return {"coverage": sum(depths) / len(depths), "deepest": max(depths)}


def lrap(truth, scores):
    per_clip = []
    for row, score in zip(np.asarray(truth), np.asarray(scores), strict=True):
        if not row.any():
            per_clip.append(1.0)
            continue
        _, hits, misses = _sweep(row, score)
        per_clip.append(float(np.diff(hits, prepend=0) @ (hits / (hits + misses)) / hits[-1]))
    return math.fsum(per_clip) / len(per_clip), per_clip


# Clusterings


def compare_partitions(found, reference):
    both = _pairs(zip(found, reference, strict=True))
    left, right, total = _pairs(found), _pairs(reference), math.comb(len(found), 2)
    room = total * (left + right) - 2 * left * right
    return {
        "rand": (total + 2 * both - left - right) / total if total else 1.0,
        "ari": 2 * (both * total - left * right) / room if room else 1.0,
    }


def cluster_quality(cluster_ids, gold_classes):
    shared, h_clusters, h_classes = _information(cluster_ids, gold_classes)
    homogeneity = shared / h_classes if h_classes else 1.0
    completeness = shared / h_clusters if h_clusters else 1.0
    v_measure = _ratio(2 * homogeneity * completeness, homogeneity + completeness)
    return ClusterQuality(homogeneity, completeness, v_measure)


def community_nmi(planted, detected):
    shared, _, _ = _information(planted, detected)
    sizes = [list(Counter(side).values()) for side in (planted, detected)]
    spread = sum(stats.entropy(counts, base=2) for counts in sizes)
    return {"nmi": 2 * shared / spread if spread else 1.0, "communities": len(set(detected))}


def pairwise_cluster_scores(true_entities, resolved_entities):
    both = _pairs(zip(true_entities, resolved_entities, strict=True))
    precision = _ratio(both, _pairs(resolved_entities))
    recall = _ratio(both, _pairs(true_entities))
    fmi = _ratio(2 * precision * recall, precision + recall)
    return {"precision": precision, "recall": recall, "fmi": fmi}


def embedding_silhouette(embeddings, assignments):
    points = np.asarray(embeddings, dtype=float)
    points = points / (np.abs(points).max() or 1.0)
    _, codes, sizes = np.unique(assignments, return_inverse=True, return_counts=True)
    widths = defaultdict(list)
    for point, own in zip(points, codes.tolist(), strict=True):
        means = np.bincount(codes, weights=cdist(point[None], points)[0]) / sizes
        inside, nearest = means[own], np.delete(means, own).min()
        widths[own].append(_ratio(nearest - inside, max(inside, nearest)) if sizes[own] > 1 else 0)
    return {
        "silhouette": math.fsum(map(math.fsum, widths.values())) / len(points),
        "by_cluster": {own: float(np.mean(values)) for own, values in widths.items()},
    }


CASES = [
    (summarize_tagger, "f1_score", True, "Macro F1 over the labels of either column."),
    (intent_scores, "f1_score", False, "Weighted F1 weighs by predicted counts, not by support."),
    (detection_prf, "recall_score", True, "Binary recall, with the predictions first."),
    (segmentation_scores, "jaccard_score", True, "Mean IoU of n_classes; an absent one counts 0."),
    (tally_confusion, "confusion_matrix", False, "An indexed += counts each cell at most once."),
    (rater_agreement, "cohen_kappa_score", True, "Unweighted Cohen's kappa."),
    (qwk, "cohen_kappa_score", False, "Quadratic kappa takes chance from pooled marginals."),
    (binary_stats, "matthews_corrcoef", False, "The product of the margins overflows int64."),
    (mean_class_accuracy, "balanced_accuracy_score", True, "Mean recall of the true classes."),
    (screening_f2, "fbeta_score", False, "Beta squared multiplies recall, so F2 is F0.5."),
    (survey_accuracy, "accuracy_score", True, "Weighted accuracy."),
    (discrimination, "roc_auc_score", True, "Binary ROC AUC from mean ranks."),
    (link_prediction_metrics, "roc_auc_score", False, "Tied pairs count 0 instead of a half."),
    (anomaly_ap, "average_precision_score", True, "Average precision, then the prevalence."),
    (class_ap, "average_precision_score", False, "Precision is replaced by its upper envelope."),
    (forecast_verification, "brier_score_loss", True, "The weighted binary Brier score."),
    (ctr_logloss, "log_loss", False, "The weighted sum is divided by rows, not by total weight."),
    (svm_objective, "hinge_loss", True, "Mean binary hinge loss; label 1 is the positive one."),
    (topk_hits, "top_k_accuracy_score", False, "It takes the k lowest scores, not the highest."),
    (roc_points, "roc_curve", True, "Every ROC point as (threshold, tpr, fpr), none dropped."),
    (roc_for_dashboard, "roc_curve", False, "False positives are divided by all of the rows."),
    (build_pr_curve, "precision_recall_curve", True, "The curve, by ascending threshold."),
    (exposure_summary, "auc", False, "The trapezoid rule assumes evenly spaced x."),
    (forecast_errors, "root_mean_squared_error", True, "RMSE, beside MAE and the mean error."),
    (goodness_of_fit, "r2_score", True, "R squared, with the predictions first."),
    (calibration_fit, "r2_score", False, "Residuals are centred, so a bias goes unpunished."),
    (quantile_loss, "mean_pinball_loss", False, "The error's sign is flipped, so q acts as 1 - q."),
    (
        claim_frequency_deviance,
        "mean_poisson_deviance",
        False,
        "Rows with no claims add nothing, though they should add twice the prediction.",
    ),
    (price_rmsle, "root_mean_squared_log_error", True, "RMSLE, with the predictions first."),
    (eta_error_stats, "median_absolute_error", False, "An even count takes the upper middle."),
    (
        sales_accuracy,
        "mean_absolute_percentage_error",
        False,
        "MAPE, the second item, divides by the signed truth, not by its absolute value.",
    ),
    (query_ndcg, "ndcg_score", True, "NDCG of one query, with linear gains and ties averaged."),
    (evaluate_ranker, "ndcg_score", False, "The ideal DCG is not cut off at top_n."),
    (tag_coverage, "coverage_error", True, "Coverage error, with the scores first."),
    (lrap, "label_ranking_average_precision_score", True, "LRAP, then its value for each row."),
    (compare_partitions, "adjusted_rand_score", True, "The adjusted Rand index, beside Rand's."),
    (cluster_quality, "homogeneity_completeness_v_measure", True, "All three, clusters first."),
    (
        community_nmi,
        "normalized_mutual_info_score",
        False,
        "The information is in nats and the entropies are in bits.",
    ),
    (
        pairwise_cluster_scores,
        "fowlkes_mallows_score",
        False,
        "Pair precision and recall are combined by their harmonic mean, not the geometric one.",
    ),
    (
        embedding_silhouette,
        "silhouette_score",
        False,
        "A point's distance to itself is counted in the mean of its own cluster.",
    ),
]
