"""Model-written functions in the shapes that people give them, half of them wrong."""

import math
from collections import Counter, namedtuple
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse, special, stats


def _floats(values):
    return np.asarray(values, dtype=np.float64)


def _weights(weights, n):
    if weights is None:
        return np.ones(n)
    weights = _floats(weights)
    return weights / weights.max()


def _ratio(top, bottom):
    top, bottom = _floats(top), _floats(bottom)
    return np.divide(top, bottom, out=np.zeros_like(top), where=bottom != 0)


def _rescale(*arrays):
    """Divide the arrays by one power of two, so that sums of squares stay in range."""
    arrays = [_floats(a) for a in arrays]
    exponent = math.frexp(max(np.abs(a).max() for a in arrays))[1]
    return [np.ldexp(a, -exponent) for a in arrays]


def _rms(values):
    peak = np.abs(values).max()
    return float(peak * np.sqrt(np.mean((values / peak) ** 2))) if peak else 0.0


def _centre(values):
    shifted = values - values[0]
    return shifted - shifted.mean(axis=0)


def _tally(truth, guess):
    """The classes seen, and for each its hits, true count and predicted count."""
    classes, codes = np.unique(np.concatenate([truth, guess]), return_inverse=True)
    t, g = codes[: len(truth)], codes[len(truth) :]
    counts = [np.bincount(c, minlength=len(classes)).astype(float) for c in (t[t == g], t, g)]
    return classes, *counts


def _sweep(labels, scores):
    """Distinct scores from high to low, with the positives and negatives at or above each."""
    values, codes = np.unique(scores, return_inverse=True)
    positive = np.asarray(labels) == 1
    tp = np.cumsum(np.bincount(codes, weights=positive)[::-1])
    fp = np.cumsum(np.bincount(codes, weights=~positive)[::-1])
    return values[::-1], tp, fp


def _overlap(first, second):
    """The sizes of the non-empty cells, rows and columns of a contingency table."""
    _, a, rows = np.unique(first, return_inverse=True, return_counts=True)
    _, b, columns = np.unique(second, return_inverse=True, return_counts=True)
    return np.unique(a * len(columns) + b, return_counts=True)[1], rows, columns


def _shared_gains(relevance, scores):
    """Gains in ranked order, tied items sharing their mean gain."""
    _, codes, sizes = np.unique(scores, return_inverse=True, return_counts=True)
    return np.repeat(np.bincount(codes, weights=relevance) / sizes, sizes)[::-1]


def _centroids(points, assignments):
    _, codes, sizes = np.unique(assignments, return_inverse=True, return_counts=True)
    members = sparse.csr_array((np.ones(len(codes)), (codes, np.arange(len(codes)))))
    return codes, sizes, members @ points / sizes[:, None]


# Class labels


def compute_metrics(preds, labels):
    _, hits, support, called = _tally(labels, preds)
    return {
        "accuracy": float(hits.sum() / support.sum()),
        "macro_precision": float(_ratio(hits, called).mean()),
        "macro_recall": float(_ratio(hits, support).mean()),
        "macro_f1": float(np.mean(2 * hits / (support + called))),
    }


class PRF(NamedTuple):
    precision: float
    recall: float
    f1: float


def macro_prf(gold, predicted):
    _, hits, support, called = _tally(gold, predicted)
    precision = float(_ratio(hits, called).mean())
    recall = float(_ratio(hits, support).mean())
    f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
    return PRF(precision, recall, f1)


def mean_class_accuracy(predictions, targets, num_classes):
    predictions, targets = np.asarray(predictions), np.asarray(targets)
    seen = np.bincount(targets, minlength=num_classes)
    correct = np.bincount(targets[predictions == targets], minlength=num_classes)
    per_class = _ratio(correct, seen)
    return float(per_class.mean()), per_class.tolist()


@dataclass
class BinaryStats:
    tp: int
    fp: int
    fn: int
    tn: int
    mcc: float


def binary_stats(actual, predicted, positive=1):
    pairs = Counter((a == positive, p == positive) for a, p in zip(actual, predicted, strict=True))
    tp, fp = pairs[True, True], pairs[False, True]
    fn, tn = pairs[True, False], pairs[False, False]
    root = math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
    return BinaryStats(tp, fp, fn, tn, (tp * tn - fp * fn) / root if root else 0.0)


def site_prediction_scores(y, y_hat):
    y, y_hat = np.asarray(y) == 1, np.asarray(y_hat) == 1
    tp, tn = np.sum(y & y_hat), np.sum(~y & ~y_hat)
    fp, fn = np.sum(~y & y_hat), np.sum(y & ~y_hat)
    root = np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
    return {
        "Sn": float(_ratio(tp, tp + fn)),
        "Sp": float(_ratio(tn, tn + fp)),
        "ACC": float((tp + tn) / len(y)),
        "MCC": float(_ratio(tp * tn - fp * fn, root)),
    }


def per_class_report(y_true, y_pred, class_names):
    y_true, y_pred = np.asarray(y_true), np.asarray(y_pred)
    n = len(class_names)
    hits = np.bincount(y_true[y_true == y_pred], minlength=n)
    support, called = np.bincount(y_true, minlength=n), np.bincount(y_pred, minlength=n)
    precision, recall = _ratio(hits, called), _ratio(hits, support)
    return {
        name: {"precision": precision[i], "recall": recall[i], "support": int(support[i])}
        for i, name in enumerate(class_names)
    }


def f_measure(reference, hypothesis, b=2.0):
    reference, hypothesis = np.asarray(reference) == 1, np.asarray(hypothesis) == 1
    tp = np.count_nonzero(reference & hypothesis)
    if tp == 0:
        return {"precision": 0.0, "recall": 0.0, "f_beta": 0.0}
    p, r = tp / hypothesis.sum(), tp / reference.sum()
    f_beta = (1 + b**2) * p * r / (b * p + r)
    return {"precision": float(p), "recall": float(r), "f_beta": float(f_beta)}


def quadratic_weighted_kappa(rater_a, rater_b, n_grades):
    observed = np.zeros((n_grades, n_grades))
    np.add.at(observed, (np.asarray(rater_a), np.asarray(rater_b)), 1)
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / observed.sum()
    grades = np.arange(n_grades, dtype=float)
    cost = (grades[:, None] - grades) ** 2
    return float(1 - (cost * observed).sum() / (cost * expected).sum())


def evaluate_tagger(true_tags, pred_tags):
    _, hits, support, called = _tally(true_tags, pred_tags)
    precision, recall = _ratio(hits, called), _ratio(hits, support)
    return {
        "macro": {"precision": float(precision.mean()), "recall": float(recall.mean())},
        "weighted": {
            "precision": float(np.average(precision, weights=called)),
            "recall": float(np.average(recall, weights=support)),
        },
    }


def segmentation_iou(pred, target, num_classes):
    pred, target = np.ravel(pred), np.ravel(target)
    inter = np.bincount(target[pred == target], minlength=num_classes)
    area = np.bincount(pred, minlength=num_classes) + np.bincount(target, minlength=num_classes)
    iou = np.where(area > 0, _ratio(inter, area - inter), np.nan)
    return {"miou": float(np.nanmean(iou)), "class_iou": iou.tolist()}


def hit_rate(outputs, targets, importance=None):
    correct = _floats(np.asarray(outputs) == np.asarray(targets))
    if importance is not None:
        correct = correct * _floats(importance)
    accuracy = float(correct.mean())
    return {"acc": accuracy, "err": 1 - accuracy, "n": len(correct)}


# Scores


def discrimination(scores, is_bad, exposure=None):
    bad = np.asarray(is_bad) == 1
    w = _weights(exposure, len(bad))
    codes = np.unique(scores, return_inverse=True)[1]
    pos, neg = np.bincount(codes, weights=w * bad), np.bincount(codes, weights=w * ~bad)
    pos, neg = pos / pos.sum(), neg / neg.sum()
    auc = float(pos @ (np.cumsum(neg) - neg / 2))
    ks = float(np.abs(np.cumsum(pos - neg)).max())
    return {"auc": auc, "gini": 2 * auc - 1, "ks": ks}


AurocResult = namedtuple("AurocResult", "auroc n_pos n_neg")


def rank_auroc(labels, confidences):
    positive = np.asarray(labels) == 1
    n_pos = int(positive.sum())
    n_neg = len(positive) - n_pos
    ranks = np.empty(len(positive))
    ranks[np.argsort(confidences, kind="stable")] = np.arange(1, len(positive) + 1)
    u = ranks[positive].sum() - n_pos * (n_pos + 1) / 2
    return AurocResult(float(u / (n_pos * n_neg)), n_pos, n_neg)


@dataclass(frozen=True)
class ForecastVerification:
    brier: float
    base_rate: float
    mean_forecast: float


def verify_forecasts(probs, outcomes):
    probs, outcomes = _floats(probs), _floats(np.asarray(outcomes) == 1)
    brier = float(np.mean((probs - outcomes) ** 2))
    return ForecastVerification(brier, float(outcomes.mean()), float(probs.mean()))


def anomaly_eval(anomaly_scores, ground_truth):
    _, tp, fp = _sweep(ground_truth, anomaly_scores)
    precision, recall = np.r_[1.0, tp / (tp + fp)], np.r_[0.0, tp / tp[-1]]
    return {
        "average_precision": float(np.trapezoid(precision, recall)),
        "best_f1": float(np.max(2 * tp / (tp + fp + tp[-1]))),
    }


def nll_and_perplexity(probabilities, target_ids):
    probabilities = _floats(probabilities)
    if probabilities.ndim == 1:
        probabilities = np.column_stack([1 - probabilities, probabilities])
    picked = probabilities[np.arange(len(probabilities)), np.asarray(target_ids, dtype=int)]
    nll = float(-np.log(picked).mean())
    return nll, float(np.exp(nll))


def click_logloss(p_click, clicked, w=None):
    p, y = _floats(p_click), _floats(clicked)
    w = np.ones(len(y)) if w is None else _floats(w)
    losses = -w * special.xlogy(y, p) - special.xlog1py(1 - y, -p)
    return {"logloss": float(losses.sum() / w.sum()), "ctr": float(np.average(y, weights=w))}


def topk_accuracies(logits, target, ks=(1, 2, 3)):
    ranked = np.argsort(logits, axis=1, kind="stable")[:, ::-1]
    found = ranked == np.asarray(target)[:, None]
    return {f"top{k}": float(found[:, :k].any(axis=1).mean()) for k in ks}


def svm_objective(decision_values, labels):
    """Mean hinge loss and the count of margin violations, for labels 0/1 or -1/+1."""
    slack = np.maximum(0.0, 1 - _floats(labels) * _floats(decision_values))
    return {"hinge": float(slack.mean()), "violations": int(np.count_nonzero(slack))}


# Curves

RocPoint = namedtuple("RocPoint", "threshold fpr tpr")


def roc_points(scores, labels):
    thresholds, tp, fp = _sweep(labels, scores)
    rows = zip(thresholds.tolist(), (fp / fp[-1]).tolist(), (tp / tp[-1]).tolist(), strict=True)
    return [RocPoint(math.inf, 0.0, 0.0), *(RocPoint(*row) for row in rows)]


def build_roc(y, prob):
    order = np.argsort(prob, kind="stable")[::-1]
    positive, ranked = np.asarray(y)[order] == 1, np.asarray(prob)[order]
    keep = np.flatnonzero(np.r_[True, ranked[1:] != ranked[:-1]])
    return {
        "fpr": [0.0, *(np.cumsum(~positive)[keep] / np.sum(~positive)).tolist()],
        "tpr": [0.0, *(np.cumsum(positive)[keep] / np.sum(positive)).tolist()],
        "thresholds": [math.inf, *ranked[keep].tolist()],
    }


def pr_table(truth, confidence):
    cutoffs, tp, fp = _sweep(truth, confidence)
    return {"cutoff": cutoffs, "precision": tp / (tp + fp), "recall": tp / tp[-1]}


def precision_recall_sweep(scores, targets):
    scores, positive = np.asarray(scores), np.asarray(targets) == 1
    thresholds = np.unique(scores)
    flagged = len(scores) - np.searchsorted(np.sort(scores), thresholds, side="left")
    total = int(positive.sum())
    tp = total - np.searchsorted(np.sort(scores[positive]), thresholds, side="right")
    return [
        {"threshold": t, "precision": hit / n, "recall": hit / total}
        for t, hit, n in zip(thresholds.tolist(), tp.tolist(), flagged.tolist(), strict=True)
    ]


# Regression


@dataclass
class RegressionReport:
    rmse: float
    mae: float
    bias: float
    n: int


def regression_report(predicted, observed):
    errors = _floats(predicted) - _floats(observed)
    n = len(errors)
    return RegressionReport(
        _rms(errors), float(np.sum(np.abs(errors) / n)), float(np.sum(errors / n)), n
    )


def validation_errors(preds, targets, batch_size=512):
    errors = _floats(preds) - _floats(targets)
    if len(errors) <= batch_size:
        return {"val_rmse": _rms(errors), "val_mae": float(np.abs(errors).mean())}
    batches = [errors[i : i + batch_size] for i in range(0, len(errors), batch_size)]
    rmse = np.average([_rms(b) for b in batches], weights=[len(b) for b in batches])
    return {"val_rmse": float(rmse), "val_mae": float(np.abs(errors).mean())}


def nash_sutcliffe(sim, obs):
    sim, obs = _rescale(sim, obs)
    ratio = np.divide(_rms(obs - sim), _rms(_centre(obs)))
    return float(1 - ratio**2)


FitQuality = namedtuple("FitQuality", ["r_squared", "rmse"])


def goodness_of_fit(measured, fitted):
    rmse = _rms(_floats(measured) - _floats(fitted))
    measured, fitted = _rescale(measured, fitted)
    ratio = np.divide(_rms(_centre(measured - fitted)), _rms(_centre(measured)))
    return FitQuality(float(1 - ratio**2), rmse)


def quantile_loss(forecast, demand, tau=0.9):
    gap = _floats(demand) - _floats(forecast)
    return float(np.sum(np.where(gap >= 0, tau * gap, (tau - 1) * gap) / len(gap)))


def error_summary(estimates, truths):
    errors = sorted(abs(float(e) - float(t)) for e, t in zip(estimates, truths, strict=True))
    return {"abs_error": {"min": errors[0], "median": errors[len(errors) // 2], "max": errors[-1]}}


def forecast_accuracy(actuals, forecasts):
    actuals, forecasts = _floats(actuals), _floats(forecasts)
    relative = (forecasts - actuals) / actuals
    return {"mape_pct": float(100 * np.abs(relative).mean()), "n_periods": len(actuals)}


def backtest_errors(realised, expected):
    realised = _floats(realised)
    miss = np.abs(realised - _floats(expected))
    return {"MAE": float(miss.mean()), "MAPE": float(np.mean(miss / realised))}


# Rankings


def ndcg_at_k(scores, relevance, k=10):
    (relevance,) = _rescale(relevance)
    gains = _shared_gains(relevance, scores)[:k]
    discounts = 1 / np.log2(np.arange(len(gains)) + 2)
    ideal = np.sort(relevance)[::-1][:k] @ discounts
    return float(gains @ discounts / ideal) if ideal else 0.0


def query_ndcg(grades, model_scores, cutoff=5):
    (grades,) = _rescale(grades)
    gains = _shared_gains(grades, model_scores)[:cutoff]
    discounts = 1 / np.log2(np.arange(len(gains)) + 2)
    retrieved = grades[np.argsort(model_scores, kind="stable")[::-1][:cutoff]]
    ideal = np.sort(retrieved)[::-1] @ discounts
    return {"ndcg": float(gains @ discounts / ideal) if ideal else 0.0, "depth": len(gains)}


def retrieval_scores(similarities, is_relevant):
    _, tp, fp = _sweep(is_relevant, similarities)
    ap = np.diff(tp, prepend=0) @ (tp / (tp + fp)) / tp[-1] if tp[-1] else 0.0
    return {"ap": float(ap), "num_relevant": int(tp[-1])}


def label_coverage(score_matrix, label_matrix):
    """How far down the ranked labels one must go to have them all, ties counting against."""
    ranks = stats.rankdata(score_matrix, method="max", axis=1)
    depth = np.shape(score_matrix)[1] + 1 - ranks
    per_row = np.where(np.asarray(label_matrix) == 1, depth, 0).max(axis=1)
    return float(per_row.mean()), per_row.tolist()


# Clusterings


class PairAgreement(NamedTuple):
    rand: float
    adjusted_rand: float


def partition_agreement(clusters, classes):
    both, first, second = (int(np.sum(c * (c - 1) // 2)) for c in _overlap(clusters, classes))
    pairs = math.comb(len(clusters), 2)
    if both == first == second:
        return PairAgreement(1.0, 1.0)
    ari = 2 * (both * pairs - first * second) / ((first + second) * pairs - 2 * first * second)
    return PairAgreement((pairs + 2 * both - first - second) / pairs, ari)


def community_similarity(found, planted):
    joint, h_found, h_planted = (float(stats.entropy(c)) for c in _overlap(found, planted))
    mi = max(h_found + h_planted - joint, 0.0)
    if h_found == h_planted == 0:
        return {"nmi": 1.0, "mi_bits": 0.0}
    mi /= math.log(2)
    return {"nmi": 2 * mi / (h_found + h_planted), "mi_bits": mi}


def cluster_quality(gold_labels, cluster_ids):
    joint, h_gold, h_found = (float(stats.entropy(c)) for c in _overlap(gold_labels, cluster_ids))
    mi = max(h_gold + h_found - joint, 0.0)
    homogeneity = mi / h_gold if h_gold else 1.0
    completeness = mi / h_found if h_found else 1.0
    total = homogeneity + completeness
    return {
        "homogeneity": homogeneity,
        "completeness": completeness,
        "v_measure": 2 * homogeneity * completeness / total if total else 0.0,
    }


def pairwise_cluster_scores(true_entities, predicted_entities):
    both, true_pairs, found_pairs = (
        float(np.sum(_floats(c) ** 2) / 2) for c in _overlap(true_entities, predicted_entities)
    )
    precision, recall = both / found_pairs, both / true_pairs
    return precision, recall, math.sqrt(precision * recall)


def variance_ratio(assignments, embeddings):
    points = _centre(_rescale(embeddings)[0])
    codes, sizes, centres = _centroids(points, assignments)
    between = sizes @ np.sum(centres**2, axis=1)
    within = np.sum((points - centres[codes]) ** 2)
    k = len(sizes)
    return {"k": k, "ch_index": float(between * (len(points) - k) / (within * (k - 1)))}


CASES = [
    (compute_metrics, "f1_score", True, "Macro F1 over the classes seen, in a dict."),
    (
        macro_prf,
        "f1_score",
        False,
        "Takes the harmonic mean of macro precision and recall, not the mean of the classes' F1.",
    ),
    (
        mean_class_accuracy,
        "balanced_accuracy_score",
        False,
        "Classes absent from the targets count as zero recall in the mean.",
    ),
    (binary_stats, "matthews_corrcoef", True, "Binary MCC with the four counts, in a dataclass."),
    (
        site_prediction_scores,
        "matthews_corrcoef",
        False,
        "The product under the root overflows int64 from about 110,000 rows.",
    ),
    (per_class_report, "recall_score", True, "Recall of each class 0..n-1, under its name."),
    (f_measure, "fbeta_score", False, "Beta is not squared in the denominator."),
    (
        quadratic_weighted_kappa,
        "cohen_kappa_score",
        True,
        "Kappa with quadratic weights over the grades 0..n_grades-1.",
    ),
    (
        evaluate_tagger,
        "precision_score",
        False,
        "Weighted precision is weighted by the predicted counts rather than by the support.",
    ),
    (segmentation_iou, "jaccard_score", True, "IoU per class, and its mean over classes seen."),
    (
        hit_rate,
        "accuracy_score",
        False,
        "With weights, it divides by the number of rows rather than by the sum of the weights.",
    ),
    (discrimination, "roc_auc_score", True, "Binary AUC, optionally weighted, with Gini and KS."),
    (rank_auroc, "roc_auc_score", False, "Tied scores get ranks by position, not their mean rank."),
    (verify_forecasts, "brier_score_loss", True, "The binary Brier score, in a dataclass."),
    (
        anomaly_eval,
        "average_precision_score",
        False,
        "Integrates the precision-recall curve with trapezoids rather than steps.",
    ),
    (nll_and_perplexity, "log_loss", True, "Unclipped mean cross-entropy, and its exponential."),
    (
        click_logloss,
        "log_loss",
        False,
        "For want of brackets, the weights multiply only the term of the positives.",
    ),
    (
        topk_accuracies,
        "top_k_accuracy_score",
        True,
        "Top-k accuracy of a score matrix for several k, ties going to the higher class.",
    ),
    (svm_objective, "hinge_loss", False, "Labels 0/1 are not mapped to -1/+1."),
    (roc_points, "roc_curve", True, "The ROC curve as points, one for each distinct score."),
    (build_roc, "roc_curve", False, "Keeps the first row of each run of ties, not the last."),
    (
        pr_table,
        "precision_recall_curve",
        True,
        "Precision and recall at each distinct score, high to low, with no added end point.",
    ),
    (
        precision_recall_sweep,
        "precision_recall_curve",
        False,
        "Counts true positives with > threshold but flagged rows with >= threshold.",
    ),
    (regression_report, "root_mean_squared_error", True, "RMSE with MAE and bias, in a dataclass."),
    (
        validation_errors,
        "root_mean_squared_error",
        False,
        "Beyond one batch of 512 rows, it averages the RMSEs of the batches.",
    ),
    (nash_sutcliffe, "r2_score", True, "Nash-Sutcliffe efficiency (R2), predictions first."),
    (
        goodness_of_fit,
        "r2_score",
        False,
        "Uses the variance of the residuals rather than their mean square, so bias goes unseen.",
    ),
    (quantile_loss, "mean_pinball_loss", True, "Mean pinball loss at tau, forecast first."),
    (
        error_summary,
        "median_absolute_error",
        False,
        "For an even count, takes the upper middle error rather than the mean of the middle two.",
    ),
    (forecast_accuracy, "mean_absolute_percentage_error", True, "MAPE in percent, no epsilon."),
    (
        backtest_errors,
        "mean_absolute_percentage_error",
        False,
        "Divides by the signed true value, so negative ones lower the error.",
    ),
    (ndcg_at_k, "ndcg_score", True, "NDCG at k of one query, with linear gains and ties averaged."),
    (
        query_ndcg,
        "ndcg_score",
        False,
        "The ideal ranking is made from the retrieved top items only, not from all of them.",
    ),
    (retrieval_scores, "average_precision_score", True, "Average precision of one query."),
    (
        label_coverage,
        "coverage_error",
        False,
        "Flipping ascending 'max' ranks gives tied labels their best rank, not their worst.",
    ),
    (partition_agreement, "adjusted_rand_score", True, "The Rand index and the adjusted one."),
    (
        community_similarity,
        "normalized_mutual_info_score",
        False,
        "Mutual information in bits is divided by entropies in nats.",
    ),
    (cluster_quality, "v_measure_score", True, "V-measure with homogeneity and completeness."),
    (
        pairwise_cluster_scores,
        "fowlkes_mallows_score",
        False,
        "Counts the pairs in a group as n*n/2 rather than n*(n-1)/2.",
    ),
    (variance_ratio, "calinski_harabasz_score", True, "The Calinski-Harabasz index, labels first."),
]
