"""Model-written functions in the shapes that people give them, half of them wrong."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special, stats


def _floats(values):
    return np.asarray(values, dtype=np.float64)


def _ratio(num, den):
    num, den = _floats(num), _floats(den)
    return np.divide(num, den, out=np.zeros_like(num), where=den != 0)


def _rms(values):
    peak = float(np.max(np.abs(values)))
    return peak * math.sqrt(np.mean((values / peak) ** 2)) if peak else 0.0


def _center(values):
    shifted = values - values[0]
    return shifted - shifted.mean()


def _class_counts(truth, guess):
    """Hits, true totals and predicted totals of each class that is in either list."""
    classes, codes = np.unique(np.concatenate([truth, guess]), return_inverse=True)
    t, g = codes[: len(truth)], codes[len(truth) :]
    return [_floats(np.bincount(c, minlength=len(classes))) for c in (t[t == g], t, g)]


def _sweep(labels, scores):
    """True and false positives at each distinct score, highest score first."""
    cuts, codes = np.unique(scores, return_inverse=True)
    positive = np.asarray(labels) == 1
    tp = np.bincount(codes[positive], minlength=len(cuts))[::-1].cumsum()
    fp = np.bincount(codes[~positive], minlength=len(cuts))[::-1].cumsum()
    return _floats(tp), _floats(fp), cuts[::-1]


def _tied_dcg(gains, scores, k):
    """DCG in which items with equal scores share their mean gain."""
    _, codes, sizes = np.unique(scores, return_inverse=True, return_counts=True)
    ranked = np.repeat(np.bincount(codes, weights=gains) / sizes, sizes)[::-1][:k]
    return float(np.sum(ranked / np.log2(np.arange(len(ranked)) + 2)))


def _entropy(items):
    sizes = _floats(list(Counter(items).values()))
    return float(special.entr(sizes / sizes.sum()).sum())


def _pairs(items):
    return sum(math.comb(size, 2) for size in Counter(items).values())


# Class labels


def classification_summary(preds, golds):
    """Accuracy, and macro-averaged precision, recall and F1."""
    hits, actual, called = _class_counts(golds, preds)
    return {
        "accuracy": float(hits.sum() / len(golds)),
        "macro": {
            "precision": float(_ratio(hits, called).mean()),
            "recall": float(_ratio(hits, actual).mean()),
            "f1": float(_ratio(2 * hits, actual + called).mean()),
        },
        "n": len(golds),
    }


def macro_prf(references, hypotheses):
    """Macro-averaged (precision, recall, F1)."""
    hits, actual, called = _class_counts(references, hypotheses)
    precision = float(_ratio(hits, called).mean())
    recall = float(_ratio(hits, actual).mean())
    f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
    return precision, recall, f1


def confusion_table(actual, predicted, class_names):
    """table[true class][predicted class] is a count."""
    seen = Counter(zip(actual, predicted, strict=True))
    return {row: {col: seen[row, col] for col in class_names} for row in class_names}


def build_confusion(outputs, targets, num_classes):
    """Rows are targets and columns are outputs."""
    matrix = np.zeros((num_classes, num_classes), dtype=np.int64)
    matrix[np.asarray(targets, dtype=np.int64), np.asarray(outputs, dtype=np.int64)] += 1
    return matrix


def quadratic_kappa(rater_a, rater_b, n_grades):
    """Quadratic weighted kappa of grades 0 to n_grades - 1."""
    a, b = np.asarray(rater_a, dtype=np.int64), np.asarray(rater_b, dtype=np.int64)
    observed = np.zeros((n_grades, n_grades))
    np.add.at(observed, (a, b), 1)
    chance = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / len(a)
    cost = np.subtract.outer(np.arange(n_grades), np.arange(n_grades)) ** 2
    return float(1 - (cost * observed).sum() / (cost * chance).sum())


class Agreement(NamedTuple):
    observed: float
    expected: float
    kappa: float


def annotator_agreement(first, second):
    """Cohen's kappa of two annotators."""
    hits, by_first, by_second = _class_counts(first, second)
    n = len(first)
    observed = float(hits.sum() / n)
    expected = float(np.sum(((by_first + by_second) / (2 * n)) ** 2))
    kappa = (observed - expected) / (1 - expected) if expected < 1 else math.nan
    return Agreement(observed, expected, kappa)


@dataclass
class BinaryStats:
    tp: int
    fp: int
    fn: int
    tn: int
    mcc: float


def binary_stats(truth, flagged, positive=1):
    """The four counts of a two-class problem, and its Matthews correlation."""
    t, f = np.asarray(truth) == positive, np.asarray(flagged) == positive
    tp, fp, fn, tn = (int(mask.sum()) for mask in (t & f, ~t & f, t & ~f, ~t & ~f))
    den = math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
    return BinaryStats(tp, fp, fn, tn, (tp * tn - fp * fn) / den if den else 0.0)


def mean_class_accuracy(pred, label, n_classes):
    """Balanced accuracy, and the accuracy within each class."""
    pred, label = np.asarray(pred, dtype=np.int64), np.asarray(label, dtype=np.int64)
    total = np.bincount(label, minlength=n_classes)
    per_class = _ratio(np.bincount(label[pred == label], minlength=n_classes), total)
    return {"mean_acc": float(per_class.mean()), "per_class": per_class.tolist()}


def segmentation_iou(pred_mask, gt_mask, num_classes):
    """Mean IoU over the classes in either mask, and the IoU of each class."""
    pred = np.asarray(pred_mask, dtype=np.int64).ravel()
    gt = np.asarray(gt_mask, dtype=np.int64).ravel()
    both = np.bincount(gt[gt == pred], minlength=num_classes)
    union = np.bincount(gt, minlength=num_classes) + np.bincount(pred, minlength=num_classes) - both
    iou = np.where(union > 0, _ratio(both, union), np.nan)
    return float(np.nanmean(iou)), iou


def alert_quality(is_fraud, alerted, recall_weight=2.0):
    """Precision, recall and F-beta, where recall_weight is beta."""
    t, a = np.asarray(is_fraud) == 1, np.asarray(alerted) == 1
    hits = int((t & a).sum())
    p = hits / int(a.sum()) if hits else 0.0
    r = hits / int(t.sum()) if hits else 0.0
    b2 = recall_weight**2
    return {"precision": p, "recall": r, "f_beta": (1 + b2) * p * r / (b2 * r + p) if hits else 0.0}


def tally_answers(answers, key, points=None):
    """Share of answers that match the key, each counted by its points."""
    right = np.asarray(answers) == np.asarray(key)
    points = np.ones(len(right)) if points is None else _floats(points)
    share = float(np.average(right, weights=points / points.max()))
    return {"accuracy": share, "correct": int(right.sum()), "total": len(right)}


def support_weighted_scores(gold, system):
    """Precision and recall, averaged over classes by their support."""
    hits, actual, called = _class_counts(gold, system)
    return {
        "weighted avg": {
            "precision": float(np.average(_ratio(hits, called), weights=called)),
            "recall": float(np.average(_ratio(hits, actual), weights=actual)),
        },
        "support": len(gold),
    }


# Scores


class Discrimination(NamedTuple):
    auc: float
    gini: float
    ks: float


def scorecard_power(risk, defaulted):
    """ROC AUC, Gini coefficient and KS statistic of a risk score."""
    tp, fp, _ = _sweep(defaulted, risk)
    tpr, fpr = np.r_[0.0, tp / tp[-1]], np.r_[0.0, fp / fp[-1]]
    auc = float(np.sum(np.diff(fpr) * (tpr[1:] + tpr[:-1]) / 2))
    return Discrimination(auc, 2 * auc - 1, float(np.abs(tpr - fpr).max()))


def fast_auroc(scores, labels):
    """Area under the ROC curve by the rank sum."""
    positive = np.asarray(labels) == 1
    n_pos, n_neg = int(positive.sum()), int((~positive).sum())
    if len(positive) > 5000:  # noqa: SIM108
        ranks = np.argsort(np.argsort(scores)) + 1.0
    else:
        ranks = stats.rankdata(scores)
    auroc = (ranks[positive].sum() - n_pos * (n_pos + 1) / 2) / (n_pos * n_neg)
    return {"auroc": float(auroc), "n_pos": n_pos, "n_neg": n_neg}


def detector_ap(confidences, is_match):
    """Average precision without interpolation, and the chance level."""
    tp, fp, _ = _sweep(is_match, confidences)
    ap = np.sum(np.diff(tp, prepend=0.0) * tp / (tp + fp)) / tp[-1]
    return {"AP": float(ap), "prevalence": float(tp[-1] / len(is_match))}


def nll_and_perplexity(probs, target_ids):
    """Mean negative log-likelihood of rows of class probabilities, and its exponential."""
    picked = _floats(probs)[np.arange(len(target_ids)), np.asarray(target_ids, dtype=np.int64)]
    nll = float(-np.log(picked).mean())
    return nll, float(np.exp(nll))


def click_loss(p_click, clicked, impressions=None):
    """Mean binary cross-entropy per impression."""
    p, y = _floats(p_click), _floats(clicked)
    w = np.ones(len(y)) if impressions is None else _floats(impressions)
    losses = -special.xlogy(y, p) - special.xlog1py(1 - y, -p)
    return {"logloss": float(np.mean(w * losses)), "ctr": float(np.average(y, weights=w))}


@dataclass(frozen=True)
class ForecastSkill:
    brier: float
    base_rate: float


def verify_forecasts(chance, happened):
    """Brier score of probability forecasts of an event."""
    p, y = _floats(chance), _floats(happened)
    return ForecastSkill(brier=float(np.mean((p - y) ** 2)), base_rate=float(y.mean()))


def topk_hits(logits, target, ks=(1, 2, 3)):
    """Top-k accuracy for each k."""
    order = np.argsort(logits, axis=1, kind="stable")[:, ::-1]
    place = np.argmax(order == np.asarray(target)[:, None], axis=1)
    return {f"top{k}": float(np.mean(place <= k)) for k in ks}


# Curves


class RocPoint(NamedTuple):
    threshold: float
    fpr: float
    tpr: float


def roc_points(labels, scores):
    """One point for each distinct score, after the origin."""
    tp, fp, cuts = _sweep(labels, scores)
    rows = zip(cuts.tolist(), (fp / fp[-1]).tolist(), (tp / tp[-1]).tolist(), strict=True)
    return [RocPoint(math.inf, 0.0, 0.0), *(RocPoint(*row) for row in rows)]


def operating_curve(signal, truth):
    """The ROC curve, ready to plot."""
    order = np.argsort(signal, kind="stable")[::-1]
    hit = np.asarray(truth)[order] == 1
    return {
        "fpr": [0.0, *(np.cumsum(~hit) / (~hit).sum()).tolist()],
        "tpr": [0.0, *(np.cumsum(hit) / hit.sum()).tolist()],
        "cutoffs": [math.inf, *np.asarray(signal)[order].tolist()],
    }


def pr_table(y, prob):
    """Precision and recall of `prob >= threshold` at each distinct value, highest first."""
    tp, fp, cuts = _sweep(y, prob)
    return {
        "threshold": cuts.tolist(),
        "precision": (tp / (tp + fp)).tolist(),
        "recall": (tp / tp[-1]).tolist(),
    }


def threshold_sweep(scores, relevant):
    """Precision and recall when everything scoring at least the threshold is accepted."""
    scores, relevant = np.asarray(scores), np.asarray(relevant) == 1
    cuts = np.unique(scores)
    pos, neg = np.sort(scores[relevant]), np.sort(scores[~relevant])
    tp = len(pos) - np.searchsorted(pos, cuts, side="left")
    fp = len(neg) - np.searchsorted(neg, cuts, side="right")
    rows = zip(cuts.tolist(), _ratio(tp, tp + fp).tolist(), (tp / len(pos)).tolist(), strict=True)
    return [{"threshold": t, "precision": p, "recall": r} for t, p, r in rows]


# Regression


@dataclass
class ErrorReport:
    mae: float
    rmse: float
    bias: float


def forecast_errors(forecast, observed):
    """The usual errors of one series."""
    error = _floats(forecast) - _floats(observed)
    return ErrorReport(float(np.abs(error).mean()), _rms(error), float(error.mean()))


def validation_rmse(outputs, targets, batch_size=256):
    """RMSE of a validation set, gone through in batches."""
    error = _floats(outputs) - _floats(targets)
    batches = [_rms(error[i : i + batch_size]) for i in range(0, len(error), batch_size)]
    return {"val_rmse": _rms(_floats(batches)), "n_batches": len(batches)}


def goodness_of_fit(measured, modelled):
    """Coefficient of determination of one series, with its RMSE."""
    y = _floats(measured)
    rmse, spread = _rms(y - _floats(modelled)), _rms(_center(y))
    unexplained = rmse / spread if spread else math.nan
    return {"fit": {"r2": 1 - unexplained * unexplained, "rmse": rmse}, "n": len(y)}


def holdout_scores(y_hat, y):
    """(R squared, mean absolute error) on held-out data."""
    y = _floats(y)
    error = y - _floats(y_hat)
    spread = _rms(_center(y))
    unexplained = _rms(_center(error)) / spread if spread else math.nan
    return 1 - unexplained * unexplained, float(np.abs(error).mean())


def quantile_loss(demand, estimate, tau=0.9):
    """Mean pinball loss at quantile tau, and how often the estimate covers demand."""
    gap = _floats(demand) - _floats(estimate)
    loss = np.where(gap >= 0, tau * gap, (tau - 1) * gap)
    return {"pinball": float(loss.mean()), "coverage": float(np.mean(gap <= 0))}


class RelativeErrors(NamedTuple):
    mape: float
    worst: float


def relative_errors(actuals, forecasts):
    """Mean and largest absolute error as a fraction of the actual value."""
    actuals = _floats(actuals)
    shares = np.abs(actuals - _floats(forecasts)) / actuals
    return RelativeErrors(float(shares.mean()), float(shares.max()))


def residual_summary(estimates, reference):
    """Order statistics of the absolute errors."""
    errors = sorted(abs(float(e) - float(r)) for e, r in zip(estimates, reference, strict=True))
    return {"min_ae": errors[0], "median_ae": errors[len(errors) // 2], "max_ae": errors[-1]}


def price_log_error(predicted_price, sale_price):
    """Root mean squared logarithmic error, log(1 + x), and the mean log error."""
    error = np.log1p(_floats(predicted_price)) - np.log1p(_floats(sale_price))
    return {"rmsle": float(np.mean(np.sqrt(error**2))), "log_bias": float(error.mean())}


# Rankings


def query_ndcg(relevance, model_scores, cutoff=None):
    """NDCG of one query, with linear gains."""
    gains = _floats(relevance)
    if not gains.any():
        return 0.0
    gains = gains / gains.max()
    return _tied_dcg(gains, model_scores, cutoff) / _tied_dcg(gains, gains, cutoff)


def ranking_quality(scores, grades, top_n=10):
    """DCG and NDCG of the top_n results of one query, with linear gains."""
    gains = _floats(grades)
    dcg, ideal = _tied_dcg(gains, scores, top_n), _tied_dcg(gains, gains, None)
    return {"dcg": dcg, "ndcg": dcg / ideal if ideal else 0.0}


def evaluate_reranker(score_lists, gain_lists, depth=None):
    """Mean DCG over queries, with linear gains, and the DCG of each."""
    per_query = [
        _tied_dcg(_floats(gains), scores, depth)
        for scores, gains in zip(score_lists, gain_lists, strict=True)
    ]
    return {"mean_dcg": float(np.mean(per_query)), "per_query": per_query}


def tag_coverage(tag_scores, true_tags):
    """How far down the ranked tags one must go to have all the true ones: (mean, worst)."""
    ranks = stats.rankdata(tag_scores, method="min", axis=1)
    from_top = ranks.shape[1] + 1 - ranks
    depth = np.where(np.asarray(true_tags) == 1, from_top, 0).max(axis=1)
    return float(depth.mean()), int(depth.max())


def tagger_lrap(tag_matrix, score_matrix):
    """Label ranking average precision."""
    values = []
    for tags, scores in zip(np.asarray(tag_matrix) == 1, _floats(score_matrix), strict=True):
        overall = stats.rankdata(-scores, method="min")[tags]
        among_true = stats.rankdata(-scores[tags], method="min")
        values.append(float(np.mean(among_true / overall)) if tags.any() else 1.0)
    return {"lrap": float(np.mean(values)), "n_samples": len(values)}


# Clusterings


def partition_agreement(found, planted):
    """Rand index and adjusted Rand index."""
    both = _pairs(zip(found, planted, strict=True))
    a, b, total = _pairs(found), _pairs(planted), math.comb(len(found), 2)
    den = total * (a + b) - 2 * a * b
    return {
        "rand": (total + 2 * both - a - b) / total if total else 1.0,
        "ari": 2 * (total * both - a * b) / den if den else 1.0,
    }


class VMeasure(NamedTuple):
    homogeneity: float
    completeness: float
    v: float


def cluster_vs_classes(cluster_ids, classes):
    """Homogeneity, completeness and their harmonic mean."""
    h_class, h_cluster = _entropy(classes), _entropy(cluster_ids)
    shared = max(h_class + h_cluster - _entropy(zip(classes, cluster_ids, strict=True)), 0.0)
    h = shared / h_class if h_class else 1.0
    c = shared / h_cluster if h_cluster else 1.0
    return VMeasure(h, c, 2 * h * c / (h + c) if h + c else 0.0)


def community_nmi(communities, ground_truth):
    """Mutual information, also divided by the mean of the two entropies."""
    n = len(communities)
    found, real = Counter(communities), Counter(ground_truth)
    joint = Counter(zip(communities, ground_truth, strict=True))
    mi = math.fsum(c / n * math.log2(c * n / (found[a] * real[b])) for (a, b), c in joint.items())
    mean_entropy = (_entropy(communities) + _entropy(ground_truth)) / 2
    return {"mi": mi, "nmi": mi / mean_entropy if mean_entropy else 1.0}


@dataclass
class Separation:
    n_clusters: int
    calinski_harabasz: float


def cluster_separation(points, assignments):
    """Variance ratio criterion of a clustering."""
    x = _center(_floats(points))
    x = x / np.abs(x).max()
    members = defaultdict(list)
    for row, cluster in enumerate(assignments):
        members[cluster].append(row)
    between = sum(float(np.sum(x[rows].mean(axis=0) ** 2)) for rows in members.values())
    within = sum(float(np.sum(_center(x[rows]) ** 2)) for rows in members.values())
    n, k = len(x), len(members)
    return Separation(k, between * (n - k) / (within * (k - 1)) if within else 1.0)


CASES = [
    (classification_summary, "f1_score", True, "Macro F1, nested beside other metrics."),
    (
        macro_prf,
        "f1_score",
        False,
        "Takes the harmonic mean of macro precision and recall, not the mean of the classes' F1.",
    ),
    (confusion_table, "confusion_matrix", True, "Counts as a dict of dicts, true class first."),
    (
        build_confusion,
        "confusion_matrix",
        False,
        "A fancy-indexed += counts each repeated pair only once.",
    ),
    (
        quadratic_kappa,
        "cohen_kappa_score",
        True,
        "Quadratic weighted kappa on the scale 0 to n_grades - 1.",
    ),
    (
        annotator_agreement,
        "cohen_kappa_score",
        False,
        "Chance agreement pools the two annotators' marginals, which gives Scott's pi.",
    ),
    (binary_stats, "matthews_corrcoef", True, "Two-class MCC, beside the four counts."),
    (
        mean_class_accuracy,
        "balanced_accuracy_score",
        False,
        "Classes with no true samples count as zero recall in the mean.",
    ),
    (segmentation_iou, "jaccard_score", True, "Macro IoU over the classes that occur."),
    (
        alert_quality,
        "fbeta_score",
        False,
        "Beta squared multiplies recall instead of precision in the denominator.",
    ),
    (tally_answers, "accuracy_score", True, "Accuracy, with sample weights called points."),
    (
        support_weighted_scores,
        "precision_score",
        False,
        "Weights each class's precision by its predicted count instead of its support.",
    ),
    (scorecard_power, "roc_auc_score", True, "Binary ROC AUC, beside Gini and KS."),
    (
        fast_auroc,
        "roc_auc_score",
        False,
        "Above 5000 rows it ranks by a double argsort, which does not average ties.",
    ),
    (detector_ap, "average_precision_score", True, "Binary average precision, scores first."),
    (nll_and_perplexity, "log_loss", True, "Unclipped multiclass log loss, and perplexity."),
    (
        click_loss,
        "log_loss",
        False,
        "Divides the weighted loss by the number of rows instead of the sum of the weights.",
    ),
    (verify_forecasts, "brier_score_loss", True, "Binary Brier score, forecasts first."),
    (
        topk_hits,
        "top_k_accuracy_score",
        False,
        "Compares a zero-based place with <= k, so it gives top k + 1 accuracy.",
    ),
    (roc_points, "roc_curve", True, "The full ROC curve as a list of named points."),
    (
        operating_curve,
        "roc_curve",
        False,
        "Emits a point for each sample, so tied scores give points that no threshold reaches.",
    ),
    (
        pr_table,
        "precision_recall_curve",
        True,
        "Precision and recall at each distinct score, highest first, with no added end point.",
    ),
    (
        threshold_sweep,
        "precision_recall_curve",
        False,
        "Negatives that score exactly the threshold are not counted as false positives.",
    ),
    (forecast_errors, "root_mean_squared_error", True, "RMSE of one series, beside MAE and bias."),
    (
        validation_rmse,
        "root_mean_squared_error",
        False,
        "Batches count equally, so a short last batch has too much weight.",
    ),
    (goodness_of_fit, "r2_score", True, "R squared of one series, in a nested dict."),
    (
        holdout_scores,
        "r2_score",
        False,
        "Uses the variance of the residuals instead of their mean square, so bias is ignored.",
    ),
    (quantile_loss, "mean_pinball_loss", True, "Mean pinball loss, with alpha called tau."),
    (
        relative_errors,
        "mean_absolute_percentage_error",
        False,
        "Divides by the signed actual value, so negative actuals give negative errors.",
    ),
    (
        residual_summary,
        "median_absolute_error",
        False,
        "Takes the upper middle value of an even count instead of the mean of the middle two.",
    ),
    (
        price_log_error,
        "root_mean_squared_log_error",
        False,
        "Takes the square root before the mean, which gives the mean absolute log error.",
    ),
    (query_ndcg, "ndcg_score", True, "Tie-averaged NDCG of one query, with k called cutoff."),
    (ranking_quality, "ndcg_score", False, "The ideal DCG is not cut off at top_n."),
    (evaluate_reranker, "dcg_score", True, "Mean tie-averaged DCG, with k called depth."),
    (tag_coverage, "coverage_error", True, "Mean coverage, scores first, and the worst row's."),
    (
        tagger_lrap,
        "label_ranking_average_precision_score",
        False,
        "Tied labels take their best rank instead of their worst, so ties flatter the model.",
    ),
    (partition_agreement, "adjusted_rand_score", True, "Adjusted Rand index, beside the plain."),
    (cluster_vs_classes, "v_measure_score", True, "V-measure, with its two parts."),
    (
        community_nmi,
        "normalized_mutual_info_score",
        False,
        "Mutual information is in bits while the entropies are in nats.",
    ),
    (
        cluster_separation,
        "calinski_harabasz_score",
        False,
        "The between-cluster dispersion is not weighted by cluster size.",
    ),
]
