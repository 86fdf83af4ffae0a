"""Model-written functions in the shapes that people give them, half of them wrong."""

import math
from collections import Counter, defaultdict, namedtuple
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import linalg, stats
from scipy.spatial.distance import cdist


def _floats(*columns):
    return [np.asarray(column, dtype=float) for column in columns]


def _ratio(top, bottom):
    return top / bottom if bottom else 0.0


def _class_counts(truth, guess):
    """Map each class seen on either side to (hits, times predicted, support)."""
    truth, guess = np.asarray(truth).tolist(), np.asarray(guess).tolist()
    hits = Counter(t for t, g in zip(truth, guess, strict=True) if t == g)
    support, predicted = Counter(truth), Counter(guess)
    return {c: (hits[c], predicted[c], support[c]) for c in sorted({*support, *predicted})}


def _sweep(labels, scores):
    """Distinct scores from high to low, with the true and false positives at each."""
    cutoffs, bucket = np.unique(scores, return_inverse=True)
    positive = np.asarray(labels) == 1
    tp = np.bincount(bucket[positive], minlength=len(cutoffs))[::-1].cumsum()
    fp = np.bincount(bucket[~positive], minlength=len(cutoffs))[::-1].cumsum()
    return cutoffs[::-1], tp.astype(float), fp.astype(float)


def _rms(values):
    return float(linalg.norm(np.ravel(values) / math.sqrt(np.size(values))))


def _centred(values):
    shifted = values - values[0]
    return shifted - shifted.mean()


def _group_sizes(first, second):
    """Sizes of the groups of each partition, and of their non-empty intersections."""
    _, a, a_sizes = np.unique(first, return_inverse=True, return_counts=True)
    _, b, b_sizes = np.unique(second, return_inverse=True, return_counts=True)
    return a_sizes, b_sizes, np.unique(a * len(b_sizes) + b, return_counts=True)[1]


def _tie_averaged_gains(relevance, scores):
    _, group, sizes = np.unique(scores, return_inverse=True, return_counts=True)
    return np.repeat(np.bincount(group, weights=relevance) / sizes, sizes)[::-1]


# Class labels


def compute_metrics(preds, labels):
    counts = list(_class_counts(labels, preds).values())
    return {
        "accuracy": sum(hit for hit, _, _ in counts) / len(labels),
        "macro_f1": float(np.mean([2 * hit / (said + real) for hit, said, real in counts])),
        "n_examples": len(labels),
    }


def macro_prf(gold, system):
    counts = list(_class_counts(gold, system).values())
    precision = float(np.mean([_ratio(hit, said) for hit, said, _ in counts]))
    recall = float(np.mean([_ratio(hit, real) for hit, _, real in counts]))
    return precision, recall, _ratio(2 * precision * recall, precision + recall)


def per_class_report(y_true, y_pred, class_names=None):
    report = {"classes": {}, "weighted": {"precision": 0.0, "recall": 0.0}}
    for label, (hit, said, real) in _class_counts(y_true, y_pred).items():
        row = {"precision": _ratio(hit, said), "recall": _ratio(hit, real), "support": real}
        report["classes"][label if class_names is None else class_names[label]] = row
        report["weighted"]["precision"] += row["precision"] * said / len(y_true)
        report["weighted"]["recall"] += row["recall"] * real / len(y_true)
    return report


def confusion_table(actual, predicted):
    """table[actual class][predicted class] is a count."""
    actual, predicted = np.asarray(actual).tolist(), np.asarray(predicted).tolist()
    classes = sorted({*actual, *predicted})
    pairs = Counter(zip(actual, predicted, strict=True))
    return {a: {p: pairs[a, p] for p in classes} for a in classes}


@dataclass
class BinaryStats:
    tp: int
    fp: int
    fn: int
    tn: int
    mcc: float


def binary_stats(predictions, ground_truth, positive=1):
    said, real = np.asarray(predictions) == positive, np.asarray(ground_truth) == positive
    tp, fp = int(np.sum(said & real)), int(np.sum(said & ~real))
    fn, tn = int(np.sum(~said & real)), int(np.sum(~said & ~real))
    spread = math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
    return BinaryStats(tp, fp, fn, tn, _ratio(tp * tn - fp * fn, spread))


def f_measure(reference, hypothesis, beta=1.0, target_class=1):
    hit, said, real = _class_counts(reference, hypothesis).get(target_class, (0, 0, 0))
    p, r = _ratio(hit, said), _ratio(hit, real)
    return {"P": p, "R": r, "F": _ratio((1 + beta**2) * p * r, beta**2 * r + p)}


Agreement = namedtuple("Agreement", "kappa observed expected")


def rater_agreement(rater_a, rater_b):
    counts = list(_class_counts(rater_a, rater_b).values())
    n = len(rater_a)
    same = sum(hit for hit, _, _ in counts)
    chance = sum(b * a for _, b, a in counts)
    kappa = (same * n - chance) / (n * n - chance) if chance < n * n else math.nan
    return Agreement(kappa, same / n, chance / (n * n))


def annotator_kappa(first: list, second: list) -> dict:
    counts = list(_class_counts(first, second).values())
    n = len(first)
    p_o = sum(hit for hit, _, _ in counts) / n
    p_e = sum(((a + b) / (2 * n)) ** 2 for _, b, a in counts)
    return {"cohens_kappa": (p_o - p_e) / (1 - p_e) if p_e < 1 else math.nan, "agreement": p_o}


def mean_iou(pred, target, num_classes):
    pred, target = np.ravel(pred).astype(np.int64), np.ravel(target).astype(np.int64)
    overlap = np.bincount(target[pred == target], minlength=num_classes)
    area = np.bincount(pred, minlength=num_classes) + np.bincount(target, minlength=num_classes)
    iou = np.divide(overlap, area - overlap, out=np.full(len(area), np.nan), where=area > 0)
    return float(np.nanmean(iou)), iou


def tally_predictions(outputs, targets, n_classes, chunk_size=4096):
    outputs, targets = np.asarray(outputs, dtype=np.int64), np.asarray(targets, dtype=np.int64)
    matrix = np.zeros((n_classes, n_classes), dtype=np.int64)
    n_chunks = max(1, len(targets) // chunk_size)
    for i in range(n_chunks):
        part = slice(i * chunk_size, (i + 1) * chunk_size)
        np.add.at(matrix, (targets[part], outputs[part]), 1)
    return {"confusion_matrix": matrix.tolist(), "n_classes": n_classes}


def unweighted_average_recall(truth, guess, importance=None):
    truth, guess = np.asarray(truth), np.asarray(guess)
    w = np.ones(len(truth)) if importance is None else np.asarray(importance, dtype=float)
    index = np.unique(truth, return_inverse=True)[1]
    total = np.bincount(index, weights=w)
    found = np.bincount(index, weights=w * (truth == guess))
    return float(np.mean(found[total > 0] / total[total > 0]))


@dataclass
class ClassAccuracy:
    overall: float
    balanced: float


def class_accuracy(y_hat, y):
    counts = list(_class_counts(y, y_hat).values())
    return ClassAccuracy(
        overall=sum(hit for hit, _, _ in counts) / len(y),
        balanced=float(np.mean([_ratio(hit, real) for hit, _, real in counts])),
    )


# Scores


def discrimination(risk, outcome):
    event = np.asarray(outcome) == 1
    n_pos, n_neg = int(event.sum()), int((~event).sum())
    if not n_pos or not n_neg:
        return {"auc": math.nan, "gini": math.nan, "events": n_pos}
    _, group, sizes = np.unique(risk, return_inverse=True, return_counts=True)
    ranks = (sizes.cumsum() - (sizes - 1) / 2)[group]
    auc = float(ranks[event].sum() - n_pos * (n_pos + 1) / 2) / (n_pos * n_neg)
    return {"auc": auc, "gini": 2 * auc - 1, "events": n_pos}


def fast_auroc(clicks, ctr):
    """Return (AUC, number of positives, number of negatives)."""
    ordered = (np.asarray(clicks) == 1)[np.argsort(ctr, kind="stable")]
    n_pos, n_neg = int(ordered.sum()), int((~ordered).sum())
    wins = int(np.cumsum(~ordered)[ordered].sum())
    return (wins / (n_pos * n_neg) if n_pos and n_neg else math.nan), n_pos, n_neg


class DetectorQuality(NamedTuple):
    ap: float
    prevalence: float


def detector_quality(anomaly_scores, is_anomaly):
    _, tp, fp = _sweep(is_anomaly, anomaly_scores)
    ap = _ratio(np.sum(np.diff(tp, prepend=0) * tp / (tp + fp)), tp[-1])
    return DetectorQuality(float(ap), float(tp[-1] / len(is_anomaly)))


def summarize_pr(labels, confidences):
    _, tp, fp = _sweep(labels, confidences)
    if not tp[-1]:
        return {"average_precision": 0.0, "best_f1": 0.0}
    precision, recall = tp / (tp + fp), tp / tp[-1]
    return {
        "average_precision": float(np.sum(np.diff(recall) * precision[1:])),
        "best_f1": float(np.max(2 * tp / (tp + fp + tp[-1]))),
    }


def forecast_verification(forecast_probs, occurred, case_weights=None):
    p, o = _floats(forecast_probs, occurred)
    brier = float(np.average((p - o) ** 2, weights=case_weights))
    base = float(np.average(o, weights=case_weights))
    skill = 1 - brier / (base * (1 - base)) if 0 < base < 1 else math.nan
    return {"scores": {"brier": brier, "skill": skill}, "base_rate": base}


def cross_entropy(probs, targets, row_weights=None):
    probs, targets = np.asarray(probs, dtype=float), np.asarray(targets, dtype=np.int64)
    with np.errstate(divide="ignore"):
        if probs.ndim == 1:
            losses = -np.where(targets == 1, np.log(probs), np.log1p(-probs))
        else:
            losses = -np.log(probs[np.arange(len(targets)), targets])
    if row_weights is not None:
        losses = losses * np.asarray(row_weights, dtype=float)
    return {"loss": float(losses.mean()), "count": len(targets)}


def topk_hit_rates(logits, target, ks=(1, 2, 3)):
    best_first = np.argsort(logits, axis=1, kind="stable")[:, ::-1]
    hits = best_first == np.asarray(target)[:, None]
    return {f"top{k}": float(hits[:, :k].any(axis=1).mean()) for k in ks}


def margin_report(decision_values, classes):
    values, classes = _floats(decision_values, classes)
    margins = classes * values
    return {
        "hinge": float(np.maximum(0, 1 - margins).mean()),
        "violations": int(np.sum(margins < 1)),
    }


# Curves


RocPoint = namedtuple("RocPoint", "threshold fpr tpr")


def roc_points(scores, labels):
    cutoffs, tp, fp = _sweep(labels, scores)
    rows = zip(cutoffs.tolist(), (fp / fp[-1]).tolist(), (tp / tp[-1]).tolist(), strict=True)
    return [RocPoint(math.inf, 0.0, 0.0), *(RocPoint(*row) for row in rows)]


def operating_characteristic(y, prob):
    order = np.argsort(prob, kind="stable")[::-1]
    positive = (np.asarray(y) == 1)[order]
    ranked = np.asarray(prob, dtype=float)[order]
    last = np.append(~np.isclose(ranked[1:], ranked[:-1]), True)
    tp, fp = np.cumsum(positive)[last], np.cumsum(~positive)[last]
    return {
        "fpr": [0.0, *(fp / fp[-1]).tolist()],
        "tpr": [0.0, *(tp / tp[-1]).tolist()],
        "thresholds": [math.inf, *ranked[last].tolist()],
    }


@dataclass
class PrCurve:
    cutoffs: np.ndarray
    recall: np.ndarray
    precision: np.ndarray


def build_pr_curve(truth, confidence):
    cutoffs, tp, fp = _sweep(truth, confidence)
    return PrCurve(cutoffs, tp / tp[-1], tp / (tp + fp))


def threshold_table(is_fraud, model_score):
    """One row per distinct score, for the rule `flag when score >= threshold`."""
    positive, score = np.asarray(is_fraud) == 1, np.asarray(model_score)
    cutoffs = np.unique(score)
    flagged = len(score) - np.searchsorted(np.sort(score), cutoffs)
    n_pos = int(positive.sum())
    caught = n_pos - np.searchsorted(np.sort(score[positive]), cutoffs, side="right")
    return [
        {"threshold": cutoff, "precision": tp / n, "recall": _ratio(tp, n_pos)}
        for cutoff, tp, n in zip(cutoffs.tolist(), caught.tolist(), flagged.tolist(), strict=True)
    ]


# Regression


@dataclass(frozen=True)
class ErrorSummary:
    rmse: float
    mae: float
    bias: float


def error_summary(predicted, observed):
    predicted, observed = _floats(predicted, observed)
    error = predicted - observed
    share = error / error.size
    return ErrorSummary(_rms(error), float(np.abs(share).sum()), float(share.sum()))


def validation_errors(outputs, targets, batch_size=256):
    outputs, targets = _floats(outputs, targets)
    error = outputs - targets
    batches = [error[i : i + batch_size] for i in range(0, len(error), batch_size)]
    return {
        "val_mse": float(np.mean([np.mean(batch**2) for batch in batches])),
        "n_batches": len(batches),
    }


def nash_sutcliffe(sim, obs):
    sim, obs = _floats(sim, obs)
    spread = _rms(_centred(obs))
    if not spread:
        return math.nan
    relative = _rms(sim - obs) / spread
    return 1 - relative * relative


FitQuality = namedtuple("FitQuality", ["r2", "rmse", "n"])


def goodness_of_fit(measured, fitted):
    measured, fitted = _floats(measured, fitted)
    residual = measured - fitted
    spread = _rms(_centred(measured))
    relative = _rms(_centred(residual)) / spread if spread else math.nan
    return FitQuality(1 - relative * relative, _rms(residual), len(measured))


def quantile_loss(forecast, demand, tau=0.5):
    forecast, demand = _floats(forecast, demand)
    short = (demand - forecast) / demand.size
    under = float(tau * np.maximum(short, 0).sum())
    over = float((1 - tau) * np.maximum(-short, 0).sum())
    return {"pinball": under + over, "under_forecast": under, "over_forecast": over}


def forecast_accuracy(actuals, forecasts):
    actuals, forecasts = _floats(actuals, forecasts)
    miss = np.abs(actuals - forecasts)
    return {"MAPE": float(np.mean(miss / actuals)), "MAE": float(np.sum(miss / miss.size))}


def log_errors(sale_prices: list[float], estimates: list[float]) -> tuple[float, float]:
    """Return (RMSLE, MSLE)."""
    gaps = [math.log1p(e) - math.log1p(p) for p, e in zip(sale_prices, estimates, strict=True)]
    rmsle = _rms(gaps)
    return rmsle, rmsle * rmsle


def residual_profile(reference, estimate):
    reference, estimate = _floats(reference, estimate)
    errors = np.sort(np.abs(reference - estimate))
    return {
        "n": len(errors),
        "abs_error": {"median": float(errors[len(errors) // 2]), "max": float(errors[-1])},
    }


# Rankings


def ndcg_for_query(scores, relevance, cutoff=None):
    relevance = np.asarray(relevance, dtype=float)
    if not relevance.any():
        return 0.0
    relevance = relevance / relevance.max()
    ideal = np.sort(relevance)[::-1][:cutoff]
    discount = 1 / np.log2(np.arange(len(ideal)) + 2)
    gains = _tie_averaged_gains(relevance, scores)[:cutoff]
    return float(gains @ discount / (ideal @ discount))


def evaluate_ranker(grades_by_query, scores_by_query, top_n=None):
    per_query = []
    for grades, scores in zip(grades_by_query, scores_by_query, strict=True):
        grades = np.asarray(grades, dtype=float)
        gains = _tie_averaged_gains(grades, scores)[:top_n]
        discount = 1 / np.log2(np.arange(len(gains)) + 2)
        ideal = np.sort(grades[:top_n])[::-1]
        per_query.append(float(_ratio(gains @ discount, ideal @ discount)))
    return {"ndcg": float(np.mean(per_query)), "per_query": per_query}


def tag_coverage(tag_scores, true_tags):
    scores, relevant = np.asarray(tag_scores), np.asarray(true_tags) == 1
    lowest = np.where(relevant, scores, scores.max()).min(axis=1, keepdims=True)
    depth = (scores >= lowest).sum(axis=1) * relevant.any(axis=1)
    return {"coverage": float(depth.mean()), "deepest": int(depth.max())}


def discounted_gain(rels, preds, at=None):
    gains = _tie_averaged_gains(np.asarray(rels, dtype=float), preds)[:at].tolist()
    return math.fsum(gain / math.log(rank + 1) for rank, gain in enumerate(gains, start=1))


# Clusterings


class PairScores(NamedTuple):
    ari: float
    rand: float


def compare_partitions(found, planted):
    a, b, both = (
        sum(math.comb(size, 2) for size in sizes.tolist()) for sizes in _group_sizes(found, planted)
    )
    if a == b == both:
        return PairScores(1.0, 1.0)
    total = math.comb(len(found), 2)
    ari = 2 * (both * total - a * b) / ((a + b) * total - 2 * a * b)
    return PairScores(ari, (total - a - b + 2 * both) / total)


def pairwise_cluster_scores(gold_ids, cluster_ids):
    gold, found, both = (
        np.sum(sizes * (sizes - 1) // 2) for sizes in _group_sizes(gold_ids, cluster_ids)
    )
    return {
        "pair_precision": float(_ratio(both, found)),
        "pair_recall": float(_ratio(both, gold)),
        "fowlkes_mallows": float(both / np.sqrt(gold * found)) if both else 0.0,
    }


def community_overlap(assignments, ground_truth):
    h_a, h_b, h_joint = (float(stats.entropy(s)) for s in _group_sizes(assignments, ground_truth))
    shared = max(h_a + h_b - h_joint, 0.0)
    return {
        "nmi": 2 * shared / (h_a + h_b) if h_a + h_b else 1.0,
        "entropy": {"assignments": h_a, "ground_truth": h_b},
    }


def cluster_separation(embeddings, cluster_ids):
    points = _centred(np.asarray(embeddings, dtype=float))
    points = points / (np.abs(points).max() or 1.0)
    members = defaultdict(list)
    for row, cluster in enumerate(np.asarray(cluster_ids).tolist()):
        members[cluster].append(row)
    groups = [points[rows] for rows in members.values()]
    centres = np.array([group.mean(axis=0) for group in groups])
    scatter = np.array([_rms(cdist(g, [c])) for g, c in zip(groups, centres, strict=True)])
    apart = cdist(centres, centres)
    apart[apart == 0] = np.inf
    worst = ((scatter[:, None] + scatter) / apart).max(axis=1)
    return {"davies_bouldin": float(worst.mean()), "n_clusters": len(groups)}


CASES = [
    (
        compute_metrics,
        "f1_score",
        True,
        "Macro F1 over the classes seen on either side, beside accuracy.",
    ),
    (
        macro_prf,
        "f1_score",
        False,
        "Takes the harmonic mean of macro precision and macro recall, not the mean of class F1s.",
    ),
    (
        per_class_report,
        "precision_score",
        False,
        "Weights the class precisions by how often each class is predicted, not by its support.",
    ),
    (confusion_table, "confusion_matrix", True, "Counts as a dict of dicts, actual class first."),
    (binary_stats, "matthews_corrcoef", True, "Binary MCC, beside the four counts."),
    (
        f_measure,
        "fbeta_score",
        False,
        "Puts beta squared on recall in the denominator, not on precision; right only at beta 1.",
    ),
    (
        rater_agreement,
        "cohen_kappa_score",
        True,
        "Unweighted kappa, with observed and chance agreement.",
    ),
    (
        annotator_kappa,
        "cohen_kappa_score",
        False,
        "Pools the two raters' marginals for chance agreement, which gives Scott's pi.",
    ),
    (
        mean_iou,
        "jaccard_score",
        True,
        "Macro IoU over the classes that occur, and the IoU of each class.",
    ),
    (
        tally_predictions,
        "confusion_matrix",
        False,
        "Rounds the number of chunks down, so past 4096 rows the last partial chunk is dropped.",
    ),
    (
        unweighted_average_recall,
        "balanced_accuracy_score",
        True,
        "Mean recall of the true classes, with optional row weights.",
    ),
    (
        class_accuracy,
        "balanced_accuracy_score",
        False,
        "Counts a class that is only predicted, never true, as a recall of zero.",
    ),
    (discrimination, "roc_auc_score", True, "Binary AUC by midranks, beside the Gini coefficient."),
    (
        fast_auroc,
        "roc_auc_score",
        False,
        "Breaks tied scores by row order instead of giving them half credit.",
    ),
    (
        detector_quality,
        "average_precision_score",
        True,
        "Binary step-wise average precision, beside prevalence.",
    ),
    (
        summarize_pr,
        "average_precision_score",
        False,
        "Leaves out the first recall step, from zero to the recall at the highest score.",
    ),
    (
        forecast_verification,
        "brier_score_loss",
        True,
        "Binary Brier score with optional weights, beside skill and base rate.",
    ),
    (
        cross_entropy,
        "log_loss",
        False,
        "Divides the weighted losses by the number of rows, not by the sum of the weights.",
    ),
    (
        topk_hit_rates,
        "top_k_accuracy_score",
        True,
        "Top-k accuracy for several k from a matrix of scores; ties go to the higher class.",
    ),
    (
        margin_report,
        "hinge_loss",
        False,
        "Never maps 0/1 labels to -1/+1, so each row of class 0 costs exactly 1.",
    ),
    (roc_points, "roc_curve", True, "The origin and one ROC point per distinct score."),
    (
        operating_characteristic,
        "roc_curve",
        False,
        "Finds ties with np.isclose, so distinct scores that are close or tiny are merged.",
    ),
    (
        build_pr_curve,
        "precision_recall_curve",
        True,
        "Precision and recall at each distinct score, highest first, with no added end point.",
    ),
    (
        threshold_table,
        "precision_recall_curve",
        False,
        "Counts true positives with > but flagged rows with >=, losing positives at the threshold.",
    ),
    (error_summary, "root_mean_squared_error", True, "RMSE of one output, beside MAE and bias."),
    (
        validation_errors,
        "mean_squared_error",
        False,
        "Averages the batch means equally, so a short last batch weighs too much.",
    ),
    (
        nash_sutcliffe,
        "r2_score",
        True,
        "Nash-Sutcliffe efficiency, which is R2 of one output, with the simulation first.",
    ),
    (
        goodness_of_fit,
        "r2_score",
        False,
        "Uses the variance of the residuals, so bias is ignored and it gives explained variance.",
    ),
    (
        quantile_loss,
        "mean_pinball_loss",
        True,
        "Mean pinball loss at quantile tau, and its two parts.",
    ),
    (
        forecast_accuracy,
        "mean_absolute_percentage_error",
        False,
        "Divides by the actual value without taking its magnitude, so negative actuals subtract.",
    ),
    (log_errors, "root_mean_squared_log_error", True, "RMSLE and MSLE of two lists, as a tuple."),
    (
        residual_profile,
        "median_absolute_error",
        False,
        "Takes the upper middle error for an even count, not the mean of the middle two.",
    ),
    (
        ndcg_for_query,
        "ndcg_score",
        True,
        "NDCG of one query with linear gains, ties averaged, and an optional cutoff.",
    ),
    (
        evaluate_ranker,
        "ndcg_score",
        False,
        "Cuts the grades to top_n before sorting them, so the ideal DCG is wrong with a cutoff.",
    ),
    (
        tag_coverage,
        "coverage_error",
        True,
        "Mean depth in the ranking needed to cover all true tags.",
    ),
    (
        discounted_gain,
        "dcg_score",
        False,
        "Discounts by the natural logarithm instead of log base 2.",
    ),
    (
        compare_partitions,
        "adjusted_rand_score",
        True,
        "Adjusted Rand index in exact integers, beside the Rand index.",
    ),
    (
        pairwise_cluster_scores,
        "fowlkes_mallows_score",
        False,
        "Multiplies the two pair counts in int64, which overflows from about 100,000 rows.",
    ),
    (
        community_overlap,
        "normalized_mutual_info_score",
        True,
        "NMI normalised by the arithmetic mean of the entropies.",
    ),
    (
        cluster_separation,
        "davies_bouldin_score",
        False,
        "Measures scatter as the root mean square distance to the centre, not the mean distance.",
    ),
]
