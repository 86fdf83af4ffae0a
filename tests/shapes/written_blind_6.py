"""Model-written functions in the shapes that people give them, half of them wrong."""

import math
from collections import Counter, namedtuple
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special, stats
from scipy.spatial.distance import cdist


@dataclass
class BinaryStats:
    precision: float
    recall: float
    f1: float
    support: int


@dataclass
class FitQuality:
    r2: float
    n_obs: int


@dataclass
class OperatingPoint:
    threshold: float
    precision: float
    recall: float


class RegressionErrors(NamedTuple):
    mae: float
    rmse: float
    max_error: float


Screening = namedtuple("Screening", "sensitivity specificity balanced_accuracy")


def _floats(*arrays):
    return [np.asarray(a, dtype=float) for a in arrays]


def _ratio(top, bottom):
    top, bottom = _floats(top, bottom)
    return np.divide(top, bottom, out=np.zeros_like(top), where=bottom != 0)


def _rms(values):
    scale = np.max(np.abs(values))
    return float(scale * np.sqrt(np.mean((values / scale) ** 2))) if scale else 0.0


def _shares(weights, n):
    weights = np.ones(n) if weights is None else np.asarray(weights, dtype=float)
    weights = weights / weights.max()
    return weights / weights.sum()


def _encode(first, second):
    classes, codes = np.unique(np.concatenate([first, second]), return_inverse=True)
    return codes[: len(first)], codes[len(first) :], len(classes)


def _class_counts(truth, guess, size):
    truth, guess = np.asarray(truth, dtype=np.int64), np.asarray(guess, dtype=np.int64)
    return _floats(*(np.bincount(a, minlength=size) for a in (truth[truth == guess], truth, guess)))


def _sweep(labels, scores):
    """Distinct scores, highest first, with the true and false positives at each."""
    cuts, bins = np.unique(scores, return_inverse=True)
    positive = np.asarray(labels) == 1
    tp = np.bincount(bins[positive], minlength=len(cuts))[::-1].cumsum()
    fp = np.bincount(bins[~positive], minlength=len(cuts))[::-1].cumsum()
    return cuts[::-1], tp.astype(float), fp.astype(float)


def _tie_averaged(gains, scores):
    """Gains by falling score, where tied items share their mean gain."""
    _, group, sizes = np.unique(scores, return_inverse=True, return_counts=True)
    return np.repeat(np.bincount(group, weights=gains) / sizes, sizes)[::-1]


def _discounted(gains):
    return float(np.sum(gains / np.log2(np.arange(len(gains)) + 2)))


def _overlaps(first, second):
    """Sizes of the non-empty intersections, and of the groups on either side."""
    _, a, a_sizes = np.unique(first, return_inverse=True, return_counts=True)
    _, b, b_sizes = np.unique(second, return_inverse=True, return_counts=True)
    return np.unique(a * len(b_sizes) + b, return_counts=True)[1], a_sizes, b_sizes


def _pairs(sizes):
    return sum(s * (s - 1) // 2 for s in sizes.tolist())


# Class labels


def compute_metrics(preds, labels):
    truth, guess, size = _encode(labels, preds)
    tp, actual, called = _class_counts(truth, guess, size)
    return {
        "accuracy": float(tp.sum() / len(truth)),
        "macro_f1": float(np.mean(2 * tp / (actual + called))),
    }


def macro_prf(gold, predicted):
    tp, actual, called = _class_counts(*_encode(gold, predicted))
    precision = float(_ratio(tp, called).mean())
    recall = float(_ratio(tp, actual).mean())
    f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
    return precision, recall, f1


def binary_stats(actual, predicted, positive=1):
    truth, flagged = np.asarray(actual) == positive, np.asarray(predicted) == positive
    tp, support, called = int((truth & flagged).sum()), int(truth.sum()), int(flagged.sum())
    return BinaryStats(
        precision=tp / called if called else 0.0,
        recall=tp / support if support else 0.0,
        f1=2 * tp / (support + called) if tp else 0.0,
        support=support,
    )


def mean_iou(pred, target, num_classes):
    tp, actual, called = _class_counts(target, pred, num_classes)
    present = actual > 0
    iou = _ratio(tp, actual + called - tp)
    return {"miou": float(iou[present].mean()), "pixel_acc": float(tp.sum() / actual.sum())}


def per_class_report(y_true, y_pred, class_names):
    tp, actual, called = _class_counts(y_true, y_pred, len(class_names))
    precision, recall = _ratio(tp, called), _ratio(tp, actual)
    return {
        name: {
            "precision": float(precision[i]),
            "recall": float(recall[i]),
            "support": int(actual[i]),
        }
        for i, name in enumerate(class_names)
    }


def annotator_agreement(rater_a, rater_b):
    n = len(rater_a)
    observed = sum(1 for a, b in zip(rater_a, rater_b, strict=True) if a == b) / n
    pooled = Counter(rater_a) + Counter(rater_b)
    chance = sum((count / (2 * n)) ** 2 for count in pooled.values())
    kappa = (observed - chance) / (1 - chance) if chance < 1 else math.nan
    return {"agreement": observed, "kappa": kappa}


def qwk(human, model, n_grades):
    """Quadratic weighted kappa of the grades 0 .. n_grades - 1."""
    human, model = _floats(human, model)
    if max(human.max(), model.max()) >= n_grades:
        raise ValueError("grade out of range")
    chance = human.var() + model.var() + (human.mean() - model.mean()) ** 2
    return float(1 - np.mean((human - model) ** 2) / chance) if chance else math.nan


def phi_coefficient(predictions, references):
    guess, truth = np.asarray(predictions) == 1, np.asarray(references) == 1
    tp, tn = np.sum(guess & truth), np.sum(~guess & ~truth)
    fp, fn = np.sum(guess & ~truth), np.sum(~guess & truth)
    spread = np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
    return {"mcc": float((tp * tn - fp * fn) / spread) if spread else 0.0}


def multiclass_mcc(gold, system):
    n = len(gold)
    correct = sum(1 for g, s in zip(gold, system, strict=True) if g == s)
    actual, called = Counter(gold), Counter(system)
    top = correct * n - sum(count * called[label] for label, count in actual.items())
    left = n * n - sum(count * count for count in actual.values())
    right = n * n - sum(count * count for count in called.values())
    return top / math.sqrt(left * right) if left and right else 0.0


def confusion_table(outputs, targets, n_classes):
    """Rows are targets, columns are outputs."""
    cells = np.asarray(targets, dtype=np.int64) * n_classes + np.asarray(outputs, dtype=np.int64)
    return np.bincount(cells, minlength=n_classes**2).reshape(n_classes, n_classes).tolist()


def screening_summary(truth, calls):
    sick, flagged = np.asarray(truth) == 1, np.asarray(calls) == 1
    tp, tn = np.sum(sick & flagged), np.sum(~sick & ~flagged)
    fn = np.sum(sick & ~flagged)
    sensitivity = float(_ratio(tp, tp + fn))
    specificity = float(_ratio(tn, tn + fn))
    return Screening(sensitivity, specificity, (sensitivity + specificity) / 2)


def hit_rate(guesses, answers, importance=None):
    correct = np.asarray(guesses) == np.asarray(answers)
    if importance is not None:
        correct = correct * np.asarray(importance, dtype=float)
    return {"acc": float(correct.mean()), "n": len(correct)}


# Scores


def discrimination(scores, labels):
    _, tp, fp = _sweep(labels, scores)
    area = np.sum(np.diff(fp, prepend=0) * (tp + np.r_[0, tp[:-1]])) / 2
    auc = float(area / (tp[-1] * fp[-1]))
    return {"auc": auc, "gini": 2 * auc - 1}


def fast_auc(y, prob):
    positive = np.asarray(y)[np.argsort(prob, kind="stable")] == 1
    n_pos, n_neg = int(positive.sum()), int((~positive).sum())
    return float(np.cumsum(~positive)[positive].sum(dtype=float) / (n_pos * n_neg))


def forecast_brier(probs, outcomes, exposure=None):
    probs, outcomes = _floats(probs, outcomes)
    shares = _shares(exposure, len(probs))
    return {
        "brier": float(shares @ (probs - outcomes) ** 2),
        "base_rate": float(shares @ outcomes),
    }


def evaluate_probabilities(probs, targets):
    probs, targets = np.asarray(probs, dtype=float), np.asarray(targets, dtype=np.int64)
    if probs.ndim == 1:
        loss = -np.mean(special.xlogy(targets, probs))
    else:
        loss = -np.mean(np.log(probs[np.arange(len(targets)), targets]))
    return {"loss": float(loss), "perplexity": float(np.exp(loss))}


def topk_accuracies(logits, target, ks=(1, 2, 3)):
    """Ties go to the class with the higher index."""
    order = np.argsort(logits, axis=1, kind="stable")[:, ::-1]
    found = order == np.asarray(target)[:, None]
    return {f"top{k}": float(found[:, :k].any(axis=1).mean()) for k in ks}


def detector_ap(confidences, is_positive):
    _, tp, fp = _sweep(is_positive, confidences)
    recall, precision = np.r_[0, tp / tp[-1]], np.r_[1, tp / (tp + fp)]
    ap = np.sum(np.diff(recall) * (precision[1:] + precision[:-1]) / 2)
    return {"average_precision": float(ap), "n_pos": int(tp[-1])}


# Curves


def roc_points(labels, scores):
    _, tp, fp = _sweep(labels, scores)
    return [(0.0, 0.0), *zip((fp / fp[-1]).tolist(), (tp / tp[-1]).tolist(), strict=True)]


def roc_table(scores, truth):
    scores, positive = np.asarray(scores), np.asarray(truth) == 1
    cuts = np.unique(scores)[::-1]
    pos, neg = np.sort(scores[positive]), np.sort(scores[~positive])
    return {
        "fpr": (len(neg) - np.searchsorted(neg, cuts, side="right")) / len(neg),
        "tpr": (len(pos) - np.searchsorted(pos, cuts, side="right")) / len(pos),
        "thresholds": cuts,
    }


def pr_tradeoff(y_score, y_true):
    cuts, tp, fp = _sweep(y_true, y_score)
    return {"thresholds": cuts, "precision": tp / (tp + fp), "recall": tp / tp[-1]}


def operating_points(labels, confidences):
    ranked = sorted(zip(confidences, labels, strict=True), key=lambda row: row[0], reverse=True)
    total = sum(1 for label in labels if label == 1)
    points, hits = [], 0
    for seen, (confidence, label) in enumerate(ranked, start=1):
        hits += int(label == 1)
        if not points or confidence != points[-1].threshold:
            points.append(OperatingPoint(confidence, hits / seen, hits / total))
    return points


# Regression


def regression_errors(predicted, observed):
    predicted, observed = _floats(predicted, observed)
    gaps = np.abs(predicted - observed)
    return RegressionErrors(float(np.sum(gaps / len(gaps))), _rms(gaps), float(gaps.max()))


def goodness_of_fit(fitted, observed):
    fitted, observed = _floats(fitted, observed)
    spread = _rms(observed - observed.mean())
    residuals = observed - fitted
    residuals = residuals - residuals.mean()
    return FitQuality(1 - (_rms(residuals) / spread) ** 2 if spread else math.nan, len(observed))


def nash_sutcliffe(sim, obs):
    sim, obs = _floats(sim, obs)
    shifted = obs - obs[0]
    spread = _rms(shifted - np.sum(shifted / len(obs)))
    if not spread:
        return math.nan
    relative = _rms(sim - obs) / spread
    return 1 - relative * relative


def forecast_accuracy(actuals, forecasts):
    actuals, forecasts = _floats(actuals, forecasts)
    gaps = np.abs(actuals - forecasts)
    return {
        "absolute": {"mae": float(np.sum(gaps / len(gaps)))},
        "relative": {"mape": float(np.mean(gaps / actuals))},
    }


def quantile_loss(forecast, demand, q=0.5):
    forecast, demand = _floats(forecast, demand)
    short = demand - forecast
    return float(np.sum(np.maximum(q * short, (q - 1) * short) / len(short)))


def pinball(y, y_hat, tau=0.5):
    y, y_hat = _floats(y, y_hat)
    error = y_hat - y
    return float(np.sum(np.maximum(tau * error, (tau - 1) * error) / len(error))), len(error)


def typical_miss(estimates, truths):
    gaps = sorted(abs(float(e) - float(t)) for e, t in zip(estimates, truths, strict=True))
    return {"median_ae": gaps[len(gaps) // 2], "worst": gaps[-1]}


def validation_rmse(preds, targets, batch_size=256):
    preds, targets = _floats(preds, targets)
    errors = preds - targets
    batches = [_rms(errors[i : i + batch_size]) for i in range(0, len(errors), batch_size)]
    return {"val_rmse": float(np.mean(batches))}


def log_errors(price, estimate, w=None):
    price, estimate = _floats(price, estimate)
    gaps = np.log1p(estimate) - np.log1p(price)
    shares = _shares(w, len(gaps))
    return {
        "rmsle": _rms(gaps * np.sqrt(shares * len(gaps))),
        "log_bias": float(shares @ gaps),
    }


# Rankings


def query_ndcg(relevance, scores, cutoff=None):
    gains = np.asarray(relevance, dtype=float)
    if not gains.any():
        return 0.0
    gains = gains / gains.max()
    ideal = _discounted(np.sort(gains)[::-1][:cutoff])
    return _discounted(_tie_averaged(gains, scores)[:cutoff]) / ideal


def ndcg_at_k(scores, grades, k=10):
    gains = np.asarray(grades, dtype=float)
    if not gains.any():
        return 0.0
    gains = gains / gains.max()
    ideal = _discounted(np.sort(gains)[::-1])
    return _discounted(_tie_averaged(gains, scores)[:k]) / ideal


def tag_coverage(tag_scores, true_tags):
    tag_scores, wanted = np.asarray(tag_scores), np.asarray(true_tags) == 1
    lowest = np.where(wanted, tag_scores, tag_scores.max()).min(axis=1, keepdims=True)
    depth = (tag_scores >= lowest).sum(axis=1) * wanted.any(axis=1)
    return {"coverage": float(depth.mean()), "tags_per_item": float(wanted.sum(axis=1).mean())}


def search_dcg(judgements, model_scores, depth=None):
    """Mean DCG with linear gains over a list of queries."""
    per_query = []
    for grades, scores in zip(judgements, model_scores, strict=True):
        gains = _tie_averaged(np.asarray(grades, dtype=float), scores)[:depth]
        per_query.append(float(np.sum(gains / np.log(np.arange(len(gains)) + 2))))
    return {"dcg": float(np.mean(per_query)), "queries": len(per_query)}


# Clusterings


def partition_agreement(clusters, classes):
    both, left, right = (_pairs(sizes) for sizes in _overlaps(clusters, classes))
    total = math.comb(len(clusters), 2)
    room = total * (left + right) - 2 * left * right
    return {
        "ari": 2 * (total * both - left * right) / room if room else 1.0,
        "rand": (total + 2 * both - left - right) / total if total else 1.0,
    }


def cluster_quality(assignments, ground_truth):
    joint, h_found, h_true = (stats.entropy(s) for s in _overlaps(assignments, ground_truth))
    shared = max(h_found + h_true - joint, 0.0)
    return {
        "homogeneity": float(shared / h_found) if h_found else 1.0,
        "completeness": float(shared / h_true) if h_true else 1.0,
    }


def nmi(communities, reference):
    joint, h_found, h_true = (stats.entropy(s) for s in _overlaps(communities, reference))
    total = h_found + h_true
    return float(2 * max(total - joint, 0.0) / total) if total else 1.0


def pairwise_cluster_scores(true_ids, pred_ids):
    both, actual, called = (
        float(np.sum(sizes.astype(float) ** 2)) / 2 for sizes in _overlaps(true_ids, pred_ids)
    )
    precision, recall = both / called, both / actual
    return {"pairs": {"precision": precision, "recall": recall}, "fmi": (precision * recall) ** 0.5}


def cluster_separation(embeddings, cluster_ids):
    points = np.asarray(embeddings, dtype=float)
    points = points - points[0]
    points = points / (np.abs(points).max() or 1.0)
    _, member, sizes = np.unique(cluster_ids, return_inverse=True, return_counts=True)
    centres = np.column_stack([np.bincount(member, weights=c) / sizes for c in points.T])
    offsets = np.linalg.norm(points - centres[member], axis=1)
    scatter = np.bincount(member, weights=offsets) / sizes
    similarity = _ratio(scatter[:, None] + scatter, cdist(centres, centres))
    return {"davies_bouldin": float(similarity.max(axis=1).mean()), "n_clusters": len(sizes)}


CASES = [
    (compute_metrics, "f1_score", True, "Macro F1 over the classes seen, beside accuracy."),
    (
        macro_prf,
        "f1_score",
        False,
        "Macro F1 is the harmonic mean of macro precision and recall, not the mean of class F1s.",
    ),
    (binary_stats, "recall_score", True, "Recall of the positive class, beside precision and F1."),
    (
        mean_iou,
        "jaccard_score",
        False,
        "Masks on support rather than union, so a class that is only predicted leaves the mean.",
    ),
    (per_class_report, "precision_score", True, "Precision of each class, keyed by its name."),
    (
        annotator_agreement,
        "cohen_kappa_score",
        False,
        "Chance agreement pools the two raters' marginals, which gives Scott's pi.",
    ),
    (qwk, "cohen_kappa_score", True, "Quadratic weighted kappa on the grades 0 .. n_grades - 1."),
    (
        phi_coefficient,
        "matthews_corrcoef",
        False,
        "The product of the four margins overflows int64 from about 110,000 rows.",
    ),
    (multiclass_mcc, "matthews_corrcoef", True, "Multiclass Matthews correlation of two lists."),
    (confusion_table, "confusion_matrix", True, "Counts as nested lists, true classes in rows."),
    (
        screening_summary,
        "balanced_accuracy_score",
        False,
        "Specificity divides by tn + fn rather than tn + fp.",
    ),
    (
        hit_rate,
        "accuracy_score",
        False,
        "With weights it divides by the number of rows rather than the sum of the weights.",
    ),
    (discrimination, "roc_auc_score", True, "Binary ROC AUC, beside the Gini coefficient."),
    (fast_auc, "roc_auc_score", False, "Tied scores are ranked by row order, not given half."),
    (forecast_brier, "brier_score_loss", True, "Binary Brier score, optionally weighted."),
    (
        evaluate_probabilities,
        "log_loss",
        False,
        "The path for 1-D probabilities leaves out the term of the negative class.",
    ),
    (topk_accuracies, "top_k_accuracy_score", True, "Top-k accuracy for several k at once."),
    (
        detector_ap,
        "average_precision_score",
        False,
        "Integrates the precision-recall curve by trapezoids rather than steps.",
    ),
    (roc_points, "roc_curve", True, "The full ROC curve as (fpr, tpr) points."),
    (
        roc_table,
        "roc_curve",
        False,
        "Counts scores > the threshold rather than >=, so the curve never reaches (1, 1).",
    ),
    (
        pr_tradeoff,
        "precision_recall_curve",
        True,
        "Precision and recall at each distinct score, highest first, with no added end point.",
    ),
    (
        operating_points,
        "precision_recall_curve",
        False,
        "Emits each point at the first row of a group of tied scores rather than the last.",
    ),
    (regression_errors, "root_mean_squared_error", True, "RMSE, beside MAE and the largest error."),
    (
        goodness_of_fit,
        "r2_score",
        False,
        "Uses the variance of the residuals, so a constant bias costs nothing.",
    ),
    (nash_sutcliffe, "r2_score", True, "Nash-Sutcliffe efficiency, which is R squared."),
    (
        forecast_accuracy,
        "mean_absolute_percentage_error",
        False,
        "Divides by the signed actual, so negative actuals give negative errors.",
    ),
    (quantile_loss, "mean_pinball_loss", True, "Mean pinball loss at the quantile q."),
    (
        pinball,
        "mean_pinball_loss",
        False,
        "The error has the wrong sign, so it scores the quantile 1 - tau.",
    ),
    (
        typical_miss,
        "median_absolute_error",
        False,
        "Takes the upper middle value when the number of rows is even.",
    ),
    (
        validation_rmse,
        "root_mean_squared_error",
        False,
        "Averages the RMSE of batches, which is wrong beyond one batch of 256 rows.",
    ),
    (log_errors, "root_mean_squared_log_error", True, "RMSLE, optionally weighted, beside bias."),
    (query_ndcg, "ndcg_score", True, "NDCG of one query with linear gains and averaged ties."),
    (ndcg_at_k, "ndcg_score", False, "The ideal DCG is not cut off at k."),
    (tag_coverage, "coverage_error", True, "Mean depth needed to cover all the true tags."),
    (search_dcg, "dcg_score", False, "Discounts by the natural logarithm rather than log2."),
    (partition_agreement, "adjusted_rand_score", True, "Adjusted Rand index, beside the plain."),
    (
        cluster_quality,
        "homogeneity_score",
        False,
        "The entropies are swapped, so homogeneity and completeness change places.",
    ),
    (nmi, "normalized_mutual_info_score", True, "Mutual information over the mean entropy."),
    (
        pairwise_cluster_scores,
        "fowlkes_mallows_score",
        False,
        "Counts n * n / 2 pairs in a group rather than n * (n - 1) / 2.",
    ),
    (cluster_separation, "davies_bouldin_score", True, "The Davies-Bouldin index."),
]
