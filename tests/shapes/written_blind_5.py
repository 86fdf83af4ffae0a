"""Model-written functions in the shapes that people give them, half of them wrong."""

import math
import statistics
from collections import Counter, namedtuple
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist
from scipy.stats import rankdata


def _floats(values):
    return np.asarray(values, dtype=np.float64)


def _ratio(top, bottom):
    top, bottom = _floats(top), _floats(bottom)
    return np.divide(top, bottom, out=np.zeros_like(top), where=bottom != 0)


def _unit(values):
    """A power of two near the largest magnitude, to divide by before squaring."""
    return math.ldexp(1.0, math.frexp(float(np.max(np.abs(values))))[1] - 1)


def _rms(values, weights=None):
    unit = _unit(values)
    return unit * math.sqrt(np.average((values / unit) ** 2, weights=weights))


def _class_counts(truth, guess):
    """The classes seen, with the hits, true count and predicted count of each."""
    classes, codes = np.unique(np.concatenate([truth, guess]), return_inverse=True)
    t, g = codes[: len(truth)], codes[len(truth) :]
    hits, support, called = (np.bincount(c, minlength=len(classes)) for c in (t[t == g], t, g))
    return classes, hits, support, called


def _sweep(labels, scores):
    """Distinct scores from high to low, with the true and false positives at each."""
    cuts, codes = np.unique(scores, return_inverse=True)
    positive = np.asarray(labels) == 1
    tp = np.bincount(codes[positive], minlength=len(cuts))[::-1].cumsum()
    fp = np.bincount(codes[~positive], minlength=len(cuts))[::-1].cumsum()
    return cuts[::-1], tp, fp


def _shared_gains(relevance, scores):
    """Gains in rank order, where tied items share their mean gain."""
    _, codes, sizes = np.unique(scores, return_inverse=True, return_counts=True)
    return np.repeat(np.bincount(codes, weights=_floats(relevance)) / sizes, sizes)[::-1]


def _discounted(gains):
    return float(np.sum(gains / np.log2(np.arange(len(gains)) + 2)))


def _overlaps(first, second):
    """Group sizes of two partitions and of their non-empty intersections."""
    _, a, rows = np.unique(first, return_inverse=True, return_counts=True)
    _, b, cols = np.unique(second, return_inverse=True, return_counts=True)
    keys, cells = np.unique(a * len(cols) + b, return_counts=True)
    return rows, cols, cells, rows[keys // len(cols)], cols[keys % len(cols)]


def _entropy(sizes):
    share = sizes / sizes.sum()
    return float(-np.sum(share * np.log(share)))


def _centroids(points, assignment):
    points = _floats(points)
    points = points / _unit(points)
    points = points - points.mean(axis=0)
    _, codes, sizes = np.unique(assignment, return_inverse=True, return_counts=True)
    sums = np.column_stack([np.bincount(codes, weights=column) for column in points.T])
    return points, codes, sizes, sums / sizes[:, None]


# Class labels


def classification_summary(preds, labels):
    _, hits, support, called = _class_counts(labels, preds)
    return {
        "accuracy": float(hits.sum() / support.sum()),
        "macro": {
            "precision": float(_ratio(hits, called).mean()),
            "recall": float(_ratio(hits, support).mean()),
            "f1": float(_ratio(2 * hits, support + called).mean()),
        },
        "n": len(labels),
    }


def macro_prf(gold, predicted):
    _, hits, support, called = _class_counts(gold, predicted)
    precision = float(_ratio(hits, called).mean())
    recall = float(_ratio(hits, support).mean())
    f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
    return precision, recall, f1


def confusion_table(actual, predicted, class_names):
    """Labels are positions in class_names; rows are actual classes."""
    size = len(class_names)
    matrix = np.zeros((size, size), dtype=np.int64)
    np.add.at(matrix, (np.asarray(actual, dtype=int), np.asarray(predicted, dtype=int)), 1)
    return {"classes": list(class_names), "matrix": matrix.tolist()}


def segmentation_scores(pred, target, num_classes):
    pred, target = np.asarray(pred, dtype=int).ravel(), np.asarray(target, dtype=int).ravel()
    overlap = np.bincount(target[pred == target], minlength=num_classes)
    area = np.bincount(pred, minlength=num_classes) + np.bincount(target, minlength=num_classes)
    union = area - overlap
    seen = overlap > 0
    return {
        "pixel_acc": float(overlap.sum() / len(target)),
        "mean_iou": float(np.mean(overlap[seen] / union[seen])) if seen.any() else 0.0,
    }


@dataclass
class BinaryStats:
    tp: int
    fp: int
    fn: int
    tn: int
    mcc: float


def binary_stats(truth, flagged):
    truth, flagged = np.asarray(truth) == 1, np.asarray(flagged) == 1
    tp, fp = int(np.sum(truth & flagged)), int(np.sum(~truth & flagged))
    fn, tn = int(np.sum(truth & ~flagged)), int(np.sum(~truth & ~flagged))
    spread = math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
    return BinaryStats(tp, fp, fn, tn, (tp * tn - fp * fn) / spread if spread else 0.0)


def screening_metrics(y, y_hat):
    y, y_hat = np.asarray(y) == 1, np.asarray(y_hat) == 1
    tn, fp, fn, tp = np.bincount(2 * y + y_hat, minlength=4)
    spread = np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
    return {
        "sensitivity": float(_ratio(tp, tp + fn)),
        "specificity": float(_ratio(tn, tn + fp)),
        "mcc": float(_ratio(tp * tn - fp * fn, spread)),
    }


Agreement = namedtuple("Agreement", "kappa observed expected")


def rater_agreement(rater_a, rater_b):
    n = len(rater_a)
    count_a, count_b = Counter(rater_a), Counter(rater_b)
    same = sum(1 for a, b in zip(rater_a, rater_b, strict=True) if a == b)
    chance = sum(count * count_b[label] for label, count in count_a.items())
    kappa = (n * same - chance) / (n * n - chance) if chance != n * n else math.nan
    return Agreement(kappa, same / n, chance / (n * n))


def support_weighted_report(references, predictions):
    classes, hits, support, called = _class_counts(references, predictions)
    precision = _ratio(hits, called)
    return {
        "per_class": dict(zip(classes.tolist(), precision.tolist(), strict=True)),
        "weighted": {
            "precision": float(np.average(precision, weights=called)),
            "recall": float(np.average(_ratio(hits, support), weights=support)),
        },
    }


def mean_class_accuracy(pred, gt, n_classes):
    pred, gt = np.asarray(pred, dtype=int), np.asarray(gt, dtype=int)
    total = np.bincount(gt, minlength=n_classes)
    correct = np.bincount(gt[pred == gt], minlength=n_classes)
    return float(np.mean(correct[total > 0] / total[total > 0]))


def f_measure(expected, observed, b=2.0, positive=1):
    pairs = Counter((e == positive, o == positive) for e, o in zip(expected, observed, strict=True))
    tp, fp, fn = pairs[True, True], pairs[False, True], pairs[True, False]
    if tp == 0:
        return 0.0
    precision, recall = tp / (tp + fp), tp / (tp + fn)
    return (1 + b**2) * precision * recall / (precision + b**2 * recall)


# Scores


def auc_and_gini(scores, defaulted):
    bad = np.asarray(defaulted) == 1
    n_bad, n_good = int(bad.sum()), int((~bad).sum())
    if not n_bad or not n_good:
        return math.nan, math.nan
    auc = float(rankdata(scores)[bad].sum() - n_bad * (n_bad + 1) / 2) / (n_bad * n_good)
    return auc, 2 * auc - 1


def discrimination(outcome, risk, exact_limit=1000):
    event, risk = np.asarray(outcome) == 1, np.asarray(risk)
    n_pos, n_neg = int(event.sum()), int((~event).sum())
    if not n_pos or not n_neg:
        return {"auroc": math.nan, "n_pos": n_pos, "n_neg": n_neg}
    if len(risk) <= exact_limit:
        cases, controls = risk[event][:, None], risk[~event][None, :]
        wins = np.sum(cases > controls) + 0.5 * np.sum(cases == controls)
    else:
        wins = np.searchsorted(np.sort(risk[~event]), risk[event]).sum()
    return {"auroc": float(wins) / (n_pos * n_neg), "n_pos": n_pos, "n_neg": n_neg}


@dataclass(frozen=True)
class ForecastSkill:
    brier: float
    base_rate: float
    n: int


def forecast_skill(probs, outcomes):
    probs, happened = _floats(probs), np.asarray(outcomes) == 1
    brier = float(np.mean((probs - happened) ** 2))
    return ForecastSkill(brier, float(happened.mean()), len(probs))


def cross_entropy(probs, targets, row_weights=None):
    """Mean negative log-likelihood of an (n, classes) matrix of probabilities."""
    probs, targets = _floats(probs), np.asarray(targets, dtype=int)
    with np.errstate(divide="ignore"):
        losses = -np.log(probs[np.arange(len(targets)), targets])
    if row_weights is not None:
        losses = losses * _floats(row_weights)
    loss = float(losses.mean())
    return {"loss": loss, "perplexity": float(np.exp(loss))}


def detector_quality(confidences, is_match):
    _, tp, fp = _sweep(is_match, confidences)
    if tp[-1] == 0:
        return {"ap": math.nan, "n_positives": 0}
    ap = np.sum(np.diff(tp, prepend=0) * (tp / (tp + fp))) / tp[-1]
    return {"ap": float(ap), "n_positives": int(tp[-1])}


def mean_ap(score_matrix, label_matrix):
    per_class = []
    columns = zip(np.asarray(score_matrix).T, np.asarray(label_matrix).T, strict=True)
    for scores, labels in columns:
        hit = labels[np.argsort(scores, kind="stable")[::-1]] == 1
        precision = np.cumsum(hit) / np.arange(1, len(hit) + 1)
        per_class.append(float(precision[hit].mean()) if hit.any() else 0.0)
    return statistics.fmean(per_class), per_class


def top_hits(logits, target, topk=2):
    best = np.argsort(logits, axis=1, kind="stable")[:, -1:-topk:-1]
    correct = int(np.sum(best == np.asarray(target)[:, None]))
    return {"top_k_acc": correct / len(target), "correct": correct, "total": len(target)}


MarginStats = namedtuple("MarginStats", "hinge violations")


def margin_stats(decision_values, labels):
    """Binary labels, of which 1 is the positive one."""
    slack = np.maximum(0.0, 1.0 - _floats(labels) * _floats(decision_values))
    return MarginStats(float(slack.mean()), int(np.count_nonzero(slack)))


# Curves


class RocPoint(NamedTuple):
    threshold: float
    fpr: float
    tpr: float


def roc_points(scores, labels):
    cuts, tp, fp = _sweep(labels, scores)
    rows = zip(cuts.tolist(), (fp / fp[-1]).tolist(), (tp / tp[-1]).tolist(), strict=True)
    return [RocPoint(math.inf, 0.0, 0.0)] + [RocPoint(*row) for row in rows]


def roc_for_plot(y, prob):
    cuts, codes = np.unique(prob, return_inverse=True)
    positive = np.asarray(y) == 1
    pos, neg = np.zeros(len(cuts)), np.zeros(len(cuts))
    pos[codes[positive]] += 1
    neg[codes[~positive]] += 1
    return {
        "fpr": [0.0, *(neg[::-1].cumsum() / neg.sum()).tolist()],
        "tpr": [0.0, *(pos[::-1].cumsum() / pos.sum()).tolist()],
        "thresholds": [math.inf, *cuts[::-1].tolist()],
    }


def pr_table(labels, confidence):
    cuts, tp, fp = _sweep(labels, confidence)
    return {"cutoff": cuts, "recall": tp / tp[-1], "precision": tp / (tp + fp)}


def threshold_sweep(y_true, y_prob):
    """Precision and recall when everything at or above each threshold is flagged."""
    y_prob = np.asarray(y_prob)
    cuts = np.unique(y_prob)
    positives = np.sort(y_prob[np.asarray(y_true) == 1])
    tp = len(positives) - np.searchsorted(positives, cuts, side="left")
    flagged = len(y_prob) - np.arange(len(cuts))
    return [
        {"threshold": cut, "precision": hits / n, "recall": hits / len(positives)}
        for cut, hits, n in zip(cuts.tolist(), tp.tolist(), flagged.tolist(), strict=True)
    ]


# Regression


@dataclass
class FitReport:
    mae: float
    rmse: float
    r2: float


def fit_report(observed, modelled):
    observed = _floats(observed)
    error = observed - _floats(modelled)
    shifted = observed - observed[0]
    rmse, spread = _rms(error), _rms(shifted - shifted.mean())
    share = rmse / spread if spread else math.nan
    return FitReport(float(np.abs(error).mean()), rmse, 1 - share * share)


def evaluate_regressor(predictions, targets):
    targets = _floats(targets)
    residual = targets - _floats(predictions)
    shifted = targets - targets[0]
    spread = _rms(shifted - shifted.mean())
    share = _rms(residual - residual.mean()) / spread if spread else math.nan
    return {"mae": float(np.abs(residual).mean()), "r2": 1 - share * share}


def forecast_rmse(forecast, actual, importance=None):
    error = _floats(forecast) - _floats(actual)
    if importance is None:
        return _rms(error)
    importance = _floats(importance)
    used = importance > 0
    return _rms(error[used], importance[used] / _unit(importance))


def validation_errors(outputs, targets, batch_size=256):
    error = _floats(outputs) - _floats(targets)
    batches = [error[start : start + batch_size] for start in range(0, len(error), batch_size)]
    return {
        "val_mae": statistics.fmean(np.abs(batch).mean() for batch in batches),
        "n_samples": len(error),
    }


def quantile_loss(pred, obs, tau=0.5):
    gap = _floats(obs) - _floats(pred)
    return float(np.mean(np.maximum(tau * gap, (tau - 1) * gap)))


def demand_accuracy(actuals, forecasts):
    """MAPE is a fraction, not a percentage."""
    actuals = _floats(actuals)
    error = _floats(forecasts) - actuals
    return {"mape": float(np.mean(np.abs(error) / actuals)), "bias": float(error.mean())}


def error_profile(truth, estimate):
    errors = [abs(float(t) - float(e)) for t, e in zip(truth, estimate, strict=True)]
    return {
        "count": len(errors),
        "abs_error": {"median": statistics.median(errors), "max": max(errors)},
    }


class Residuals(NamedTuple):
    median_ae: float
    max_ae: float


def residual_summary(measured, fitted):
    errors = sorted(abs(float(m) - float(f)) for m, f in zip(measured, fitted, strict=True))
    return Residuals(errors[len(errors) // 2], errors[-1])


# Rankings


def query_ndcg(scores, relevance, cutoff=None):
    """One query, with linear gains."""
    relevance = _floats(relevance)
    relevance = relevance / _unit(relevance)
    ideal = _discounted(np.sort(relevance)[::-1][:cutoff])
    return _discounted(_shared_gains(relevance, scores)[:cutoff]) / ideal if ideal else 0.0


def search_quality(grades, model_scores, top_n=10):
    """One query, with linear gains."""
    grades = _floats(grades)
    shown = np.argsort(model_scores, kind="stable")[::-1][:top_n]
    dcg = _discounted(_shared_gains(grades, model_scores)[:top_n])
    ideal = _discounted(np.sort(grades[shown])[::-1])
    return {"dcg": dcg, "ndcg": dcg / ideal if ideal else 0.0}


def dcg_over_queries(all_gains, all_scores, k=None):
    per_query = [
        _discounted(_shared_gains(gains, scores)[:k])
        for gains, scores in zip(all_gains, all_scores, strict=True)
    ]
    return {"mean_dcg": statistics.fmean(per_query), "per_query": per_query}


def tag_coverage(tag_scores, tags):
    """How many of the top tags must be read, on average, to see all the true ones."""
    ranks = rankdata(tag_scores, method="min", axis=1)
    depth = np.where(np.asarray(tags) == 1, ranks.shape[1] - ranks, 0).max(axis=1)
    return float(depth.mean())


def multilabel_ranking(outputs, targets):
    relevant = np.asarray(targets) == 1
    ranks = rankdata(outputs, method="min", axis=1)
    depth = ranks.shape[1] + 1 - ranks
    among_true = rankdata(np.where(relevant, depth, np.inf), method="max", axis=1)
    counts = relevant.sum(axis=1)
    per_row = _ratio(np.sum(relevant * among_true / depth, axis=1), counts)
    return {
        "lrap": float(np.where(counts > 0, per_row, 1.0).mean()),
        "labels_per_row": float(counts.mean()),
    }


# Clusterings


def partition_agreement(found, reference):
    rows, cols, cells, _, _ = _overlaps(reference, found)
    in_ref, in_found, in_both = (int(np.sum(s * (s - 1) // 2)) for s in (rows, cols, cells))
    pairs = math.comb(len(found), 2)
    top = 2 * (in_both * pairs - in_ref * in_found)
    bottom = (in_ref + in_found) * pairs - 2 * in_ref * in_found
    return {"ari": top / bottom if bottom else 1.0, "n_clusters": len(cols)}


VScores = namedtuple("VScores", "homogeneity completeness v_measure")


def cluster_scores(classes, clusters):
    rows, cols, cells, row_of, col_of = _overlaps(classes, clusters)
    n = float(len(classes))
    info = max(0.0, float(np.sum(cells / n * np.log(n * cells / (_floats(row_of) * col_of)))))
    h = info / _entropy(rows) if len(rows) > 1 else 1.0
    c = info / _entropy(cols) if len(cols) > 1 else 1.0
    return VScores(h, c, 2 * h * c / (h + c) if h + c else 0.0)


def community_nmi(detected, ground_truth):
    rows, cols, cells, row_of, col_of = _overlaps(ground_truth, detected)
    n = float(len(detected))
    info = float(np.sum(cells / n * np.log2(n * cells / (_floats(row_of) * col_of))))
    mean_entropy = (_entropy(rows) + _entropy(cols)) / 2
    return {"nmi": info / mean_entropy if mean_entropy else 1.0, "communities": len(cols)}


@dataclass
class Separation:
    calinski_harabasz: float
    k: int


def cluster_separation(embeddings, assignments):
    points, codes, sizes, centres = _centroids(embeddings, assignments)
    between = float(sizes @ np.sum((centres - points.mean(axis=0)) ** 2, axis=1))
    within = float(np.sum((points - centres[codes]) ** 2))
    n, k = len(points), len(sizes)
    return Separation(between * (n - k) / (within * (k - 1)) if within else math.inf, k)


def db_index(data, cluster_ids):
    points, codes, sizes, centres = _centroids(data, cluster_ids)
    squared = np.sum((points - centres[codes]) ** 2, axis=1)
    scatter = np.bincount(codes, weights=squared) / sizes
    spread = _ratio(scatter[:, None] + scatter[None, :], cdist(centres, centres, "sqeuclidean"))
    worst = spread.max(axis=1)
    return float(worst.mean()), worst.tolist()


CASES = [
    (classification_summary, "f1_score", True, "Macro F1 over the classes seen, at macro.f1."),
    (
        macro_prf,
        "f1_score",
        False,
        "Takes the harmonic mean of macro precision and macro recall, not the mean of class F1s.",
    ),
    (confusion_table, "confusion_matrix", True, "Counts with actual classes as rows."),
    (
        segmentation_scores,
        "jaccard_score",
        False,
        "Skips absent classes by overlap > 0 instead of union > 0, dropping classes with IoU 0.",
    ),
    (binary_stats, "matthews_corrcoef", True, "Binary MCC with 1 as the positive label."),
    (
        screening_metrics,
        "matthews_corrcoef",
        False,
        "The product of the four margins overflows int64 from about 110,000 rows.",
    ),
    (rater_agreement, "cohen_kappa_score", True, "Unweighted kappa between two raters."),
    (
        support_weighted_report,
        "precision_score",
        False,
        "Weights class precisions by predicted counts instead of support.",
    ),
    (
        mean_class_accuracy,
        "balanced_accuracy_score",
        True,
        "Mean recall over the classes present in the ground truth.",
    ),
    (
        f_measure,
        "fbeta_score",
        False,
        "Puts beta squared on recall instead of precision in the denominator.",
    ),
    (auc_and_gini, "roc_auc_score", True, "Binary ROC AUC from mid-ranks, then the Gini."),
    (
        discrimination,
        "roc_auc_score",
        False,
        "The fast path above 1,000 rows gives tied pairs no credit instead of half.",
    ),
    (forecast_skill, "brier_score_loss", True, "Binary Brier score."),
    (
        cross_entropy,
        "log_loss",
        False,
        "Divides the weighted loss by the number of rows instead of the sum of the weights.",
    ),
    (detector_quality, "average_precision_score", True, "Binary step-wise average precision."),
    (
        mean_ap,
        "average_precision_score",
        False,
        "Ranks tied scores by row order instead of treating them as one threshold.",
    ),
    (
        top_hits,
        "top_k_accuracy_score",
        False,
        "The reversed slice stops one short, so only the top k - 1 classes are looked at.",
    ),
    (margin_stats, "hinge_loss", False, "Does not map 0/1 labels to -1/+1."),
    (roc_points, "roc_curve", True, "A ROC point for every distinct score, after the origin."),
    (
        roc_for_plot,
        "roc_curve",
        False,
        "Counts with += on a fancy index, so rows of a class with tied scores count only once.",
    ),
    (
        pr_table,
        "precision_recall_curve",
        True,
        "Precision and recall at every distinct score, high to low, with no added end point.",
    ),
    (
        threshold_sweep,
        "precision_recall_curve",
        False,
        "Counts flagged rows from the position among distinct scores, which is wrong with ties.",
    ),
    (fit_report, "r2_score", True, "R squared of one output, beside MAE and RMSE."),
    (
        evaluate_regressor,
        "r2_score",
        False,
        "Uses the variance of the residuals, so a constant bias is not penalised.",
    ),
    (forecast_rmse, "root_mean_squared_error", True, "RMSE of one output, optionally weighted."),
    (
        validation_errors,
        "mean_absolute_error",
        False,
        "Averages batch means equally, overweighting a short last batch.",
    ),
    (quantile_loss, "mean_pinball_loss", True, "Mean pinball loss at quantile tau."),
    (
        demand_accuracy,
        "mean_absolute_percentage_error",
        False,
        "Divides by the actual value rather than its magnitude, so negative actuals subtract.",
    ),
    (error_profile, "median_absolute_error", True, "Median absolute error, at abs_error.median."),
    (
        residual_summary,
        "median_absolute_error",
        False,
        "Takes the upper middle value of an even count instead of the mean of the middle two.",
    ),
    (query_ndcg, "ndcg_score", True, "NDCG of one query with linear gains and averaged ties."),
    (
        search_quality,
        "ndcg_score",
        False,
        "Builds the ideal ranking from the top_n items shown instead of from all items.",
    ),
    (dcg_over_queries, "dcg_score", True, "Mean DCG with linear gains and averaged ties."),
    (
        tag_coverage,
        "coverage_error",
        False,
        "Uses the zero-based position of the last true tag as a count, so it is one too low.",
    ),
    (
        multilabel_ranking,
        "label_ranking_average_precision_score",
        True,
        "Label ranking average precision, with tied labels taking the worst rank.",
    ),
    (partition_agreement, "adjusted_rand_score", True, "Adjusted Rand index from pair counts."),
    (cluster_scores, "v_measure_score", True, "V-measure, beside its two components."),
    (
        community_nmi,
        "normalized_mutual_info_score",
        False,
        "Measures mutual information in bits but the entropies in nats.",
    ),
    (cluster_separation, "calinski_harabasz_score", True, "The Calinski-Harabasz variance ratio."),
    (
        db_index,
        "davies_bouldin_score",
        False,
        "Uses squared Euclidean distances instead of distances.",
    ),
]
