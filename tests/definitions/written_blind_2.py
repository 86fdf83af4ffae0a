"""Model-written functions for the metrics that scikit-learn lacks, some of them wrong."""

import bisect
import itertools
import math
import re
import string
from collections import Counter

import numpy as np
import pandas as pd
from scipy import special, stats

# Retrieval


def recall_at_k(retrieved_ids, relevant_ids, k=5):
    relevant = set(relevant_ids)
    if not relevant:
        return 0.0
    found = sum(1 for doc_id in retrieved_ids[:k] if doc_id in relevant)
    return found / len(relevant)


def evaluate_recall(qrels, results, top_k=10):
    recalls = []
    for query_id, judgements in qrels.items():
        positives = {doc_id for doc_id, rel in judgements.items() if rel > 0}
        if not positives:
            continue
        doc_scores = results.get(query_id, {})
        ranked = sorted(doc_scores.items(), key=lambda item: (item[1], item[0]), reverse=True)
        top_docs = {doc_id for doc_id, _ in ranked[:top_k]}
        recalls.append(len(top_docs & positives) / len(positives))
    return {f"Recall@{top_k}": float(np.mean(recalls)) if recalls else float("nan")}


def calc_recall(actual, predicted, topk):
    total = 0.0
    for bought, recommended in zip(actual, predicted, strict=True):
        act_set = set(bought)
        if act_set:
            total += len(act_set & set(recommended[:topk])) / len(act_set)
    return total / len(actual)


def precision_at_k(r, k):
    assert k >= 1
    hits = np.asarray(r)[:k] != 0
    return float(hits.sum()) / k


def retrieval_precision(retrieved_docs, ground_truth_docs, top_k=None):
    docs = list(dict.fromkeys(retrieved_docs))
    if top_k is not None:
        docs = docs[:top_k]
    if not docs:
        return 0.0
    return len(set(docs).intersection(ground_truth_docs)) / len(docs)


def mean_precision(recommended_lists, purchased_lists, k=10):
    scores = []
    for recommended, purchased in zip(recommended_lists, purchased_lists, strict=True):
        truth = set(purchased)
        hits = len(truth.intersection(recommended[:k]))
        scores.append(hits / min(k, len(truth)) if truth else 0.0)
    return float(np.mean(scores))


def get_hit_ratio(ranklist, gt_item, top_k=10):
    for item in ranklist[:top_k]:
        if item == gt_item:
            return 1
    return 0


def hit_rate(predictions, targets, k=10):
    hits = 0
    for ranked, target in zip(predictions, targets, strict=True):
        gold = set(target)
        rank = next((i for i, item in enumerate(ranked) if item in gold), None)
        if rank is not None and rank <= k:
            hits += 1
    return hits / len(targets)


def user_hit_rate(user_recs, test_items, n=20):
    users = [user for user, items in test_items.items() if len(items) > 0]
    if not users:
        return float("nan")
    hits = sum(not set(test_items[u]).isdisjoint(user_recs.get(u, [])[:n]) for u in users)
    return hits / len(users)


def compute_mrr(ranked_doc_ids, gold_doc_ids):
    gold = set(gold_doc_ids)
    score = 0.0
    for rank, doc_id in enumerate(ranked_doc_ids, start=1):
        if doc_id in gold:
            score = 1.0 / rank
    return score


def mean_reciprocal_rank(rs):
    firsts = (np.asarray(r).nonzero()[0] for r in rs)
    return np.mean([1.0 / (r[0] + 1) if r.size else 0.0 for r in firsts])


def passage_mrr(qids_to_relevant_passageids, qids_to_ranked_candidate_passages, max_rank=10):
    total = 0.0
    for qid, target_pids in qids_to_relevant_passageids.items():
        targets = set(target_pids)
        candidates = qids_to_ranked_candidate_passages.get(qid, [])
        for i, pid in enumerate(candidates[:max_rank]):
            if pid in targets:
                total += 1 / (i + 1)
                break
    n_queries = len(qids_to_relevant_passageids)
    return {"MRR": total / n_queries, "QueriesRanked": n_queries}


def apk(actual, predicted, k=12):
    actual = set(actual)
    if not actual:
        return 0.0
    score, num_hits, seen = 0.0, 0, set()
    for i, p in enumerate(predicted[:k]):
        if p in actual and p not in seen:
            num_hits += 1
            score += num_hits / (i + 1.0)
        seen.add(p)
    return score / min(len(actual), k)


def average_precision(ranking, positives, cutoff=10):
    positives = set(positives)
    if not positives:
        return 0.0
    precisions = []
    for position, doc in enumerate(list(dict.fromkeys(ranking))[:cutoff]):
        if doc in positives:
            precisions.append(len(precisions) / (position + 1))
    return sum(precisions) / len(positives)


def map_at_k(df, k=10, query_col="query_id", rank_col="rank", label_col="label"):
    aps = []
    for _, group in df.groupby(query_col):
        rel = group.sort_values(rank_col)[label_col].to_numpy() > 0
        top = rel[:k]
        precisions = np.cumsum(top) / np.arange(1, len(top) + 1)
        aps.append(precisions[top].sum() / rel.sum() if rel.any() else 0.0)
    return float(np.mean(aps))


def _dcg(gains):
    return sum(gain / math.log2(i + 2) for i, gain in enumerate(gains))


def ndcg_at_k(retrieved, relevance_scores, k=10):
    gains = [relevance_scores.get(doc, 0) for doc in list(dict.fromkeys(retrieved))[:k]]
    idcg = _dcg(sorted(gains, reverse=True))
    return _dcg(gains) / idcg if idcg > 0 else 0.0


def compute_ndcg(ranked_list, qrel, k=10):
    remaining = dict(qrel)
    gains = [2.0 ** remaining.pop(doc_id, 0) - 1 for doc_id in ranked_list[:k]]
    ideal = [2.0**rel - 1 for rel in sorted(qrel.values(), reverse=True)[:k]]
    idcg = _dcg(ideal)
    return _dcg(gains) / idcg if idcg > 0 else 0.0


def batch_ndcg(pred_items, test_data, topk=20):
    discounts = 1.0 / np.log2(np.arange(2, topk + 2))
    scores = []
    for items, ground_true in zip(pred_items, test_data, strict=True):
        truth = set(ground_true)
        if not truth:
            continue
        top = list(dict.fromkeys(items))[:topk]
        dcg = sum(discounts[i] for i, item in enumerate(top) if item in truth)
        scores.append(dcg / discounts[: len(truth)].sum())
    return float(np.mean(scores)) if scores else float("nan")


# Calibration


def expected_calibration_error(y_true, y_prob, n_bins=10):
    y_true, y_prob = np.asarray(y_true, dtype=float), np.asarray(y_prob, dtype=float)
    edges = np.linspace(0.0, 1.0, n_bins + 1)
    ece = 0.0
    for lo, hi in itertools.pairwise(edges):
        mask = (y_prob >= lo) & (y_prob < hi)
        if mask.any():
            ece += mask.mean() * abs(y_true[mask].mean() - y_prob[mask].mean())
    return float(ece)


def ece_score(probs, labels, num_bins=15):
    probs, labels = np.asarray(probs, dtype=float), np.asarray(labels)
    if probs.ndim == 1:
        probs = np.column_stack([1 - probs, probs])
    confidences = probs.max(axis=1)
    accuracies = probs.argmax(axis=1) == labels
    boundaries = np.linspace(0, 1, num_bins + 1)
    ece = 0.0
    for bin_lower, bin_upper in itertools.pairwise(boundaries):
        in_bin = (confidences > bin_lower) & (confidences <= bin_upper)
        if in_bin.any():
            ece += abs(confidences[in_bin].mean() - accuracies[in_bin].mean()) * in_bin.mean()
    return float(ece)


def calc_ece(preds, outcomes, bins=10):
    preds, outcomes = np.asarray(preds, dtype=float), np.asarray(outcomes, dtype=float)
    idx = np.digitize(preds, np.linspace(0, 1, bins + 1)[1:-1])
    pred_sums = np.bincount(idx, weights=preds, minlength=bins)
    true_sums = np.bincount(idx, weights=outcomes, minlength=bins)
    return float(np.abs(pred_sums - true_sums).sum() / len(preds))


def max_calibration_error(y_true, y_pred_proba, n_bins=10):
    df = pd.DataFrame({"y": np.asarray(y_true, float), "p": np.asarray(y_pred_proba, float)})
    df["bin"] = np.searchsorted(np.linspace(0, 1, n_bins + 1)[1:-1], df["p"].to_numpy())
    means = df.groupby("bin")[["y", "p"]].mean()
    return float((means["y"] - means["p"]).abs().max())


def compute_mce(probabilities, targets, num_bins=10):
    probabilities = np.asarray(probabilities, dtype=float)
    targets = np.asarray(targets, dtype=float)
    ids = np.digitize(probabilities, np.linspace(0, 1, num_bins + 1)[1:-1], right=True)
    gaps = [probabilities[ids == b].mean() - targets[ids == b].mean() for b in np.unique(ids)]
    return float(abs(max(gaps)))


def calibration_errors(labels, scores, n_bins=20):
    labels, scores = np.asarray(labels, dtype=float), np.asarray(scores, dtype=float)
    edges = np.linspace(0, 1, n_bins + 1)
    ece = mce = 0.0
    for i in range(n_bins):
        below = scores <= edges[i + 1] if i == n_bins - 1 else scores < edges[i + 1]
        members = (scores >= edges[i]) & below
        if members.any():
            gap = abs(labels[members].mean() - scores[members].mean())
            ece += gap * members.mean()
            mce = max(mce, gap)
    return {"ece": float(ece), "mce": float(mce)}


def reliability_curve(y_true, y_score, bins=10):
    y_true, y_score = np.asarray(y_true, dtype=float), np.asarray(y_score, dtype=float)
    ids = np.digitize(y_score, np.linspace(0, 1, bins + 1)[1:-1])
    mean_score, empirical_prob = np.full(bins, np.nan), np.full(bins, np.nan)
    for b in range(bins):
        selected = ids == b
        if selected.any():
            mean_score[b] = y_score[selected].mean()
            empirical_prob[b] = y_true[selected].mean()
    return mean_score, empirical_prob


def get_calibration_curve(y_true, y_prob, n_bins=5, strategy="uniform"):
    y_true, y_prob = np.asarray(y_true, dtype=float), np.asarray(y_prob, dtype=float)
    edges = np.linspace(0, 1, n_bins + 1)
    if strategy == "quantile":
        edges = np.quantile(y_prob, edges)
    ids = np.searchsorted(edges[1:-1], y_prob)
    totals = np.bincount(ids, minlength=n_bins)
    used = totals > 0
    prob_true = np.bincount(ids, weights=y_true, minlength=n_bins)[used] / totals[used]
    prob_pred = np.bincount(ids, weights=y_prob, minlength=n_bins)[used] / totals[used]
    return prob_true, prob_pred


def reliability_diagram_data(labels, probs, n_bins=10):
    labels, probs = np.asarray(labels, dtype=float), np.asarray(probs, dtype=float)
    edges = np.linspace(0, 1, n_bins + 1)
    ids = np.digitize(probs, edges[1:-1])
    fraction_of_positives, mean_predicted_value = [], []
    for b in np.unique(ids):
        fraction_of_positives.append(labels[ids == b].mean())
        mean_predicted_value.append((edges[b] + edges[b + 1]) / 2)
    return np.array(fraction_of_positives), np.array(mean_predicted_value)


# Thresholds


def _counts_by_threshold(labels, scores):
    labels, scores = np.asarray(labels) == 1, np.asarray(scores, dtype=float)
    order = np.argsort(-scores, kind="stable")
    labels, scores = labels[order], scores[order]
    last = np.r_[np.flatnonzero(scores[1:] != scores[:-1]), len(scores) - 1]
    tps = np.cumsum(labels)[last]
    return np.r_[0, last + 1 - tps], np.r_[0, tps], np.r_[np.inf, scores[last]]


def _roc(labels, scores):
    fps, tps, thresholds = _counts_by_threshold(labels, scores)
    return fps / fps[-1], tps / tps[-1], thresholds


def ks_stat(y_true, y_proba):
    df = pd.DataFrame({"bad": np.asarray(y_true, float), "score": np.asarray(y_proba)})
    df = df.sort_values("score", ascending=False)
    cum_bad = df["bad"].cumsum() / df["bad"].sum()
    cum_good = (1 - df["bad"]).cumsum() / (1 - df["bad"]).sum()
    return float((cum_bad - cum_good).abs().max())


def calc_ks(data, target="target", prob="score"):
    table = data.groupby(prob)[target].agg(["sum", "count"]).sort_index()
    events = table["sum"]
    non_events = table["count"] - events
    gap = events.cumsum() / events.sum() - non_events.cumsum() / non_events.sum()
    return float(gap.abs().max())


def get_ks(y_pred, y_true):
    fpr, tpr, thresholds = _roc(y_true, y_pred)
    best = int(np.argmax(tpr - fpr))
    return float(tpr[best] - fpr[best]), float(thresholds[best])


def compute_eer(target_scores, nontarget_scores):
    targets = np.sort(np.asarray(target_scores, dtype=float))
    nontargets = np.sort(np.asarray(nontarget_scores, dtype=float))
    thresholds = np.r_[np.unique(np.r_[targets, nontargets]), np.inf]
    misses = np.searchsorted(targets, thresholds)
    false_alarms = len(nontargets) - np.searchsorted(nontargets, thresholds)
    i = np.argmin(np.abs(misses * len(nontargets) - false_alarms * len(targets)))
    eer = (misses[i] / len(targets) + false_alarms[i] / len(nontargets)) / 2
    return float(eer), float(thresholds[i])


def calculate_eer(y, y_score):
    fpr, tpr, _ = _roc(y, y_score)
    fnr = 1 - tpr
    return float(np.interp(0.0, fpr - fnr, fpr))


def eer_from_scores(scores, labels):
    far, tpr, _ = _roc(labels, scores)
    frr = 1 - tpr
    return float(np.min((far + frr) / 2))


def find_best_f1(y_true, y_scores):
    fps, tps, thresholds = _counts_by_threshold(y_true, y_scores)
    f1 = 2 * tps[1:] / (tps[1:] + fps[1:] + tps[-1])
    best = int(np.argmax(f1))
    return float(f1[best]), float(thresholds[1:][best])


def threshold_search(y_true, y_proba):
    y_true, y_proba = np.asarray(y_true) == 1, np.asarray(y_proba, dtype=float)
    best_threshold, best_score = 0.0, 0.0
    for threshold in np.arange(100) / 100:
        y_pred = y_proba >= threshold
        total = y_pred.sum() + y_true.sum()
        score = 2 * (y_pred & y_true).sum() / total if total else 0.0
        if score > best_score:
            best_threshold, best_score = float(threshold), float(score)
    return {"threshold": best_threshold, "f1": best_score}


def optimal_f1(scores, labels, high_score_more_similar=True):
    rows = sorted(
        zip(scores, labels, strict=True), key=lambda row: row[0], reverse=high_score_more_similar
    )
    n_positive = sum(1 for _, label in rows if label == 1)
    best = {"f1": 0.0, "precision": 0.0, "recall": 0.0, "threshold": None}
    n_correct = 0
    for i, (score, label) in enumerate(rows):
        n_correct += int(label == 1)
        if n_correct == 0 or (i + 1 < len(rows) and rows[i + 1][0] == score):
            continue
        precision, recall = n_correct / (i + 1), n_correct / n_positive
        f1 = 2 * precision * recall / (precision + recall)
        if f1 > best["f1"]:
            best = {"f1": f1, "precision": precision, "recall": recall, "threshold": score}
    return best


def tpr_at_fpr(y_true, y_score, target_fpr=0.01):
    fpr, tpr, _ = _roc(y_true, y_score)
    return float(tpr[np.argmin(np.abs(fpr - target_fpr))])


def tar_at_far(scores, labels, far=1e-3):
    fpr, tpr, _ = _roc(labels, scores)
    return float(np.interp(far, fpr, tpr))


def recall_at_fixed_fpr(labels, predictions, max_fpr=0.05):
    fpr, tpr, thresholds = _roc(labels, predictions)
    idx = np.flatnonzero(fpr <= max_fpr)[-1]
    return float(tpr[idx]), float(thresholds[idx])


# Correlation


def pearson_corr(x, y):
    x, y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    if x.min() == x.max() or y.min() == y.max():
        return 0.0
    xm, ym = x - x.mean(), y - y.mean()
    xm, ym = xm / np.abs(xm).max(), ym / np.abs(ym).max()
    r = np.dot(xm, ym) / (np.linalg.norm(xm) * np.linalg.norm(ym))
    return float(np.clip(r, -1.0, 1.0))


def correlation_score(y_true, y_pred):
    y_true, y_pred = np.asarray(y_true, dtype=float), np.asarray(y_pred, dtype=float)
    return float(np.cov(y_true, y_pred)[0, 1] / (np.std(y_true) * np.std(y_pred)))


def pearson_and_spearman(preds, labels):
    preds, labels = np.asarray(preds, dtype=float), np.asarray(labels, dtype=float)
    pearson = float(stats.pearsonr(preds, labels)[0])
    spearman = float(stats.spearmanr(preds, labels)[0])
    return {"pearson": pearson, "spearmanr": spearman, "corr": (pearson + spearman) / 2}


def spearman_rho(a, b):
    d = stats.rankdata(a) - stats.rankdata(b)
    n = len(d)
    return 1 - 6 * float(np.sum(d**2)) / (n * (n**2 - 1))


def rank_ic(factor, forward_returns):
    ranks = pd.DataFrame({"f": np.asarray(factor), "r": np.asarray(forward_returns)}).rank()
    return float(ranks["f"].corr(ranks["r"]))


def compute_srcc(pred_mos, true_mos):
    if len(np.unique(pred_mos)) < 2 or len(np.unique(true_mos)) < 2:
        return 0.0
    return float(np.corrcoef(stats.rankdata(pred_mos), stats.rankdata(true_mos))[0, 1])


def kendall_tau(x, y):
    x, y = stats.rankdata(x), stats.rankdata(y)
    n = len(x)
    total = 0.0
    for i in range(n - 1):
        total += np.dot(np.sign(x[i + 1 :] - x[i]), np.sign(y[i + 1 :] - y[i]))
    return float(total) / (n * (n - 1) / 2)


def kendall_correlation(human_scores, metric_scores):
    tau, p_value = stats.kendalltau(human_scores, metric_scores)
    return {"tau": float(tau), "p_value": float(p_value)}


def compute_krcc(pred, target):
    pred, target = stats.rankdata(pred), stats.rankdata(target)
    concordant = discordant = 0
    for i in range(len(pred) - 1):
        product = (pred[i + 1 :] - pred[i]) * (target[i + 1 :] - target[i])
        concordant += int((product > 0).sum())
        discordant += int((product < 0).sum())
    if concordant + discordant == 0:
        return float("nan")
    return (concordant - discordant) / (concordant + discordant)


# Forecasts


def smape(y_true, y_pred):
    y_true, y_pred = np.asarray(y_true, dtype=float), np.asarray(y_pred, dtype=float)
    denominator = np.abs(y_true) + np.abs(y_pred)
    diff = np.zeros_like(denominator)
    np.divide(np.abs(y_true - y_pred), denominator, out=diff, where=denominator != 0)
    return 200 * float(np.mean(diff))


def symmetric_mape(actual, forecast):
    actual, forecast = np.asarray(actual, dtype=float), np.asarray(forecast, dtype=float)
    keep = (actual != 0) & (forecast != 0)
    actual, forecast = actual[keep], forecast[keep]
    return float(100 * np.mean(2 * np.abs(forecast - actual) / (np.abs(actual) + np.abs(forecast))))


def smape_loss(forecast, target):
    terms = [
        2 * (abs(f - t) / (abs(f) + abs(t)))
        for f, t in zip(map(float, forecast), map(float, target), strict=True)
        if f != 0 or t != 0
    ]
    return math.fsum(terms) / len(terms) if terms else float("nan")


def wape(y_true, y_pred):
    y_true, y_pred = np.asarray(y_true, dtype=float), np.asarray(y_pred, dtype=float)
    return float(np.abs(y_true - y_pred).sum() / y_true.sum())


def wmape(df, actual_col="actual", forecast_col="forecast"):
    actual = df[actual_col].astype(float)
    return float(100 * ((actual - df[forecast_col]).abs().sum() / actual.abs().sum()))


def normalized_deviation(pred, true):
    pred, true = np.asarray(pred, dtype=float), np.asarray(true, dtype=float)
    volume = np.abs(true).sum()
    return float(np.abs(pred - true).sum() / volume) if volume > 0 else float("nan")


def mase(insample, y_test, y_hat_test, freq=1):
    insample = np.asarray(insample, dtype=float)
    naive_error = np.mean(np.abs(insample[freq:] - insample[:-freq]))
    errors = np.asarray(y_test, dtype=float) - np.asarray(y_hat_test, dtype=float)
    return float(np.mean(np.abs(errors)) / naive_error)


def mean_absolute_scaled_error(y_true, y_pred, y_train, sp=1):
    y_true, y_pred = np.asarray(y_true, dtype=float), np.asarray(y_pred, dtype=float)
    scale = np.mean(np.abs(np.diff(np.asarray(y_train, dtype=float), n=sp)))
    return float(np.mean(np.abs(y_true - y_pred)) / scale)


def calculate_mase(training_series, testing_series, prediction_series):
    training_series = np.asarray(training_series, dtype=float)
    d = np.abs(np.diff(training_series)).sum() / (training_series.shape[0] - 1)
    errors = np.abs(np.asarray(testing_series, float) - np.asarray(prediction_series, float))
    return errors.mean() / d


def _rms(values):
    peak = np.abs(values).max()
    return peak * np.sqrt(np.mean((values / peak) ** 2)) if peak > 0 else np.float64(0.0)


def rmsse(y_true, y_pred, y_hist):
    errors = np.asarray(y_true, dtype=float) - np.asarray(y_pred, dtype=float)
    y_hist = np.asarray(y_hist, dtype=float)
    return float(_rms(errors) / np.abs(np.diff(y_hist)).mean())


def item_rmsse(train_sales, valid_sales, preds):
    series = np.asarray(train_sales, dtype=float)
    series = series[np.argmax(series != 0) :]
    errors = np.asarray(valid_sales, dtype=float) - np.asarray(preds, dtype=float)
    return float(_rms(errors) / _rms(np.diff(series)))


def root_mean_squared_scaled_error(actual, predicted, history, seasonality=1):
    history = np.asarray(history, dtype=float)
    errors = np.asarray(actual, dtype=float) - np.asarray(predicted, dtype=float)
    return float(_rms(errors) / _rms(history[seasonality:] - history[:-seasonality]))


def picp(y_true, y_lower, y_upper):
    y_true = np.asarray(y_true)
    return float(np.mean((y_true >= np.asarray(y_lower)) & (y_true <= np.asarray(y_upper))))


def coverage_and_width(intervals, y_test):
    intervals, y_test = np.asarray(intervals, dtype=float), np.asarray(y_test, dtype=float)
    inside = (intervals[:, 0] < y_test) & (y_test < intervals[:, 1])
    width = intervals[:, 1] - intervals[:, 0]
    return {"coverage": 100 * float(inside.mean()), "avg_length": float(width.mean())}


def empirical_coverage(lower, upper, actuals):
    covered = sum(lo <= y < hi for lo, hi, y in zip(lower, upper, actuals, strict=True))
    return covered / len(actuals)


def winkler_score(y_true, lower, upper, alpha=0.1):
    scores = []
    for y, lo, hi in zip(y_true, lower, upper, strict=True):
        y, lo, hi = float(y), float(lo), float(hi)
        score = hi - lo
        if y < lo:
            score += 2 / alpha * (lo - y)
        elif y > hi:
            score += 2 / alpha * (y - hi)
        scores.append(score)
    return float(np.mean(scores))


def mean_interval_score(observations, q_left, q_right, alpha=0.05):
    observations = np.asarray(observations, dtype=float)
    q_left, q_right = np.asarray(q_left, dtype=float), np.asarray(q_right, dtype=float)
    sharpness = q_right - q_left
    misses = np.clip(q_left - observations, 0, None) + np.clip(observations - q_right, 0, None)
    return float(np.mean(sharpness + misses * 2 / alpha))


def mis(target, lower_bound, upper_bound, alpha=0.05):
    target = np.asarray(target, dtype=float)
    lo, hi = np.asarray(lower_bound, dtype=float), np.asarray(upper_bound, dtype=float)
    under = 2 / alpha * (lo - target) * (target < lo)
    over = 2 / alpha * (hi - target) * (target > hi)
    return float(np.mean(hi - lo + under + over))


# Drift


def calculate_psi(expected, actual, buckets=10):
    expected, actual = np.asarray(expected, dtype=float), np.asarray(actual, dtype=float)
    breakpoints = np.quantile(expected, np.linspace(0, 1, buckets + 1))
    expected_percents = np.histogram(expected, breakpoints)[0] / len(expected)
    actual_percents = np.histogram(actual, breakpoints)[0] / len(actual)
    expected_percents[expected_percents == 0] = 0.0001
    actual_percents[actual_percents == 0] = 0.0001
    terms = (actual_percents - expected_percents) * np.log(actual_percents / expected_percents)
    return float(terms.sum())


def psi(reference, current, bins=10, eps=1e-4):
    reference, current = np.asarray(reference, dtype=float), np.asarray(current, dtype=float)
    cuts = np.quantile(reference, np.arange(1, bins) / bins)
    ref_pct = np.bincount(np.searchsorted(cuts, reference), minlength=bins) / len(reference)
    cur_pct = np.bincount(np.searchsorted(cuts, current), minlength=bins) / len(current)
    ref_pct, cur_pct = np.where(ref_pct == 0, eps, ref_pct), np.where(cur_pct == 0, eps, cur_pct)
    return float(np.sum((cur_pct - ref_pct) * np.log(cur_pct / ref_pct)))


def stability_index(score_initial, score_new, num_bins=10):
    initial, new = np.asarray(score_initial, dtype=float), np.asarray(score_new, dtype=float)
    edges = np.linspace(min(initial.min(), new.min()), max(initial.max(), new.max()), num_bins + 1)
    table = pd.DataFrame(
        {
            "initial": np.histogram(initial, edges)[0] / len(initial) + 1e-6,
            "new": np.histogram(new, edges)[0] / len(new) + 1e-6,
        }
    )
    table["psi"] = (table["new"] - table["initial"]) * np.log(table["new"] / table["initial"])
    return float(table["psi"].sum()), table


# Survival


def c_index(risk_pred, y, e):
    risk, time, event = np.asarray(risk_pred), np.asarray(y), np.asarray(e).astype(bool)
    concordant, permissible = 0.0, 0
    for i in np.flatnonzero(event):
        others = risk[(time > time[i]) | ((time == time[i]) & ~event)]
        permissible += len(others)
        concordant += np.sum(others < risk[i]) + 0.5 * np.sum(others == risk[i])
    return float(concordant / permissible) if permissible else float("nan")


def concordance_index(event_times, predicted_times, event_observed=None):
    times, preds = np.asarray(event_times).tolist(), np.asarray(predicted_times).tolist()
    events = [1] * len(times) if event_observed is None else list(event_observed)
    by_time = {}
    for time, pred, event in zip(times, preds, events, strict=True):
        by_time.setdefault(time, []).append((pred, event))
    died, n_correct, n_pairs = [], 0.0, 0
    for time in sorted(by_time):
        for pred, _ in by_time[time]:
            n_pairs += len(died)
            n_correct += (bisect.bisect_left(died, pred) + bisect.bisect_right(died, pred)) / 2
        for pred, event in by_time[time]:
            if event:
                bisect.insort(died, pred)
    if n_pairs == 0:
        raise ZeroDivisionError("No admissible pairs.")
    return n_correct / n_pairs


def harrell_c(durations, events, risk_scores):
    durations, risk_scores = np.asarray(durations), np.asarray(risk_scores)
    concordant = comparable = 0
    for i in np.flatnonzero(np.asarray(events)):
        later = risk_scores[durations > durations[i]]
        comparable += len(later)
        concordant += int(np.sum(risk_scores[i] > later))
    return concordant / comparable if comparable else float("nan")


# Vision


def dice_coef(im1, im2, empty_score=1.0):
    im1, im2 = np.asarray(im1).astype(bool), np.asarray(im2).astype(bool)
    im_sum = im1.sum() + im2.sum()
    if im_sum == 0:
        return empty_score
    return float(2.0 * np.logical_and(im1, im2).sum() / im_sum)


def dice_metric(pred_mask, gt_mask):
    pred, gt = np.asarray(pred_mask) > 0, np.asarray(gt_mask) > 0
    tp, fp, fn = (pred & gt).sum(), (pred & ~gt).sum(), (~pred & gt).sum()
    if tp + fp + fn == 0:
        return 1.0
    return float(2 * tp / (tp + fp + fn))


def multiclass_dice(prediction, label, num_classes):
    prediction, label = np.asarray(prediction), np.asarray(label)
    scores = []
    for c in range(1, num_classes):
        pred_c, label_c = prediction == c, label == c
        total = pred_c.sum() + label_c.sum()
        if total > 0:
            scores.append(2 * (pred_c & label_c).sum() / total)
    return float(np.mean(scores)) if scores else float("nan")


def segmentation_scores(label_trues, label_preds, n_class):
    hist = np.zeros((n_class, n_class))
    for lt, lp in zip(label_trues, label_preds, strict=True):
        lt, lp = np.ravel(lt).astype(np.int64), np.ravel(lp).astype(np.int64)
        mask = (lt >= 0) & (lt < n_class)
        counts = np.bincount(n_class * lt[mask] + lp[mask], minlength=n_class**2)
        hist += counts.reshape(n_class, n_class)
    with np.errstate(divide="ignore", invalid="ignore"):
        iu = np.diag(hist) / (hist.sum(axis=1) + hist.sum(axis=0) - np.diag(hist))
        acc = np.diag(hist).sum() / hist.sum()
    return {"Pixel Accuracy": float(acc), "Mean IoU": float(np.nanmean(iu))}


def compute_miou(pred, target, num_classes=21, ignore_index=255):
    pred, target = np.asarray(pred).ravel(), np.asarray(target).ravel()
    valid = target != ignore_index
    index = target[valid] * num_classes + pred[valid]
    cm = np.bincount(index, minlength=num_classes**2).reshape(num_classes, num_classes)
    intersection = np.diag(cm)
    union = cm.sum(axis=0) + cm.sum(axis=1) - intersection
    present = union > 0
    return float(np.mean(intersection[present] / union[present]))


def mean_iou(outputs, masks, n_classes, ignore_index=255):
    preds, masks = np.argmax(outputs, axis=1), np.asarray(masks).astype(np.int64)
    valid = masks != ignore_index
    ious = []
    for cls in range(n_classes):
        pred_inds, target_inds = (preds == cls) & valid, (masks == cls) & valid
        union = (pred_inds | target_inds).sum()
        ious.append((pred_inds & target_inds).sum() / union if union else 1.0)
    return float(np.mean(ious))


def calculate_psnr(img1, img2, max_value=255.0):
    diff = np.asarray(img1, dtype=np.float64) - np.asarray(img2, dtype=np.float64)
    mse = np.mean(diff**2)
    if mse == 0:
        return float("inf")
    return 20 * math.log10(max_value / math.sqrt(mse))


def peak_snr(original, compressed, max_pixel=255.0):
    mse = np.mean((np.asarray(original) - np.asarray(compressed)) ** 2, dtype=np.float64)
    if mse == 0:
        return float("inf")
    return 20 * math.log10(max_pixel / math.sqrt(mse))


def batch_psnr(img, imclean, data_range):
    img, imclean = np.asarray(img, dtype=np.float64), np.asarray(imclean, dtype=np.float64)
    mse = ((img - imclean) ** 2).reshape(len(img), -1).mean(axis=1)
    with np.errstate(divide="ignore"):
        return float(np.mean(10 * np.log10(float(data_range) ** 2 / mse)))


def bb_intersection_over_union(box_a, box_b):
    ax1, ay1, ax2, ay2 = map(float, box_a)
    bx1, by1, bx2, by2 = map(float, box_b)
    width = max(0.0, min(ax2, bx2) - max(ax1, bx1) + 1)
    height = max(0.0, min(ay2, by2) - max(ay1, by1) + 1)
    area_a = (ax2 - ax1 + 1) * (ay2 - ay1 + 1)
    area_b = (bx2 - bx1 + 1) * (by2 - by1 + 1)
    return width * height / (area_a + area_b - width * height)


def get_iou(pred_box, gt_box):
    ix1, iy1 = max(pred_box[0], gt_box[0]), max(pred_box[1], gt_box[1])
    ix2, iy2 = min(pred_box[2], gt_box[2]), min(pred_box[3], gt_box[3])
    inter = max(0.0, float(ix2 - ix1) * float(iy2 - iy1))
    pred_area = float(pred_box[2] - pred_box[0]) * float(pred_box[3] - pred_box[1])
    gt_area = float(gt_box[2] - gt_box[0]) * float(gt_box[3] - gt_box[1])
    union = pred_area + gt_area - inter
    return inter / union if union else float("nan")


def bbox_overlaps(bboxes1, bboxes2):
    b1, b2 = np.asarray(bboxes1, dtype=float), np.asarray(bboxes2, dtype=float)
    wh = np.clip(np.minimum(b1[:, 2:], b2[:, 2:]) - np.maximum(b1[:, :2], b2[:, :2]), 0, None)
    overlap = wh[:, 0] * wh[:, 1]
    area1 = (b1[:, 2] - b1[:, 0]) * (b1[:, 3] - b1[:, 1])
    area2 = (b2[:, 2] - b2[:, 0]) * (b2[:, 3] - b2[:, 1])
    with np.errstate(invalid="ignore"):
        return overlap / (area1 + area2 - overlap)


# Text


def _levenshtein(a, b):
    previous = list(range(len(b) + 1))
    for i, token_a in enumerate(a, start=1):
        current = [i]
        for j, token_b in enumerate(b, start=1):
            substitution = previous[j - 1] + (token_a != token_b)
            current.append(min(previous[j] + 1, current[-1] + 1, substitution))
        previous = current
    return previous[-1]


def wer(reference, hypothesis, ignore_case=False):
    if ignore_case:
        reference, hypothesis = reference.lower(), hypothesis.lower()
    ref_words = reference.split()
    if not ref_words:
        raise ValueError("The reference must have at least one word.")
    return _levenshtein(ref_words, hypothesis.split()) / len(ref_words)


def word_error_rate(hypotheses, references):
    errors = words = 0
    for hyp, ref in zip(hypotheses, references, strict=True):
        hyp_words, ref_words = hyp.split(" "), ref.split(" ")
        errors += _levenshtein(ref_words, hyp_words)
        words += len(ref_words)
    return errors / words


def compute_wer(refs, hyps):
    table = str.maketrans("", "", string.punctuation)
    errors = words = 0
    for ref, hyp in zip(refs, hyps, strict=True):
        ref_words = ref.lower().translate(table).split()
        errors += _levenshtein(ref_words, hyp.lower().translate(table).split())
        words += len(ref_words)
    rate = 100 * errors / words if words else float("nan")
    return {"wer": rate, "errors": errors, "num_words": words}


def cer(ground_truth, prediction):
    longest = max(len(ground_truth), len(prediction))
    return _levenshtein(ground_truth, prediction) / longest if longest else float("nan")


def char_error_rate(pred_texts, gt_texts):
    pairs = zip(pred_texts, gt_texts, strict=True)
    total_edits = sum(_levenshtein(gt, pred) for pred, gt in pairs)
    return total_edits / sum(len(gt) for gt in gt_texts)


def calculate_cer(s1, s2):
    """s1 is the transcript and s2 the decoded sentence."""
    s1, s2 = "".join(s1.lower().split()), "".join(s2.lower().split())
    return 100 * _levenshtein(s1, s2) / len(s1)


def _normalize_answer(text):
    text = "".join(ch for ch in text.lower() if ch not in string.punctuation)
    return " ".join(re.sub(r"\b(a|an|the)\b", " ", text).split())


def f1_score(prediction, ground_truth):
    pred_tokens = _normalize_answer(prediction).split()
    gold_tokens = _normalize_answer(ground_truth).split()
    if not pred_tokens or not gold_tokens:
        same = float(pred_tokens == gold_tokens)
        return same, same, same
    num_same = sum((Counter(pred_tokens) & Counter(gold_tokens)).values())
    if num_same == 0:
        return 0.0, 0.0, 0.0
    precision, recall = num_same / len(pred_tokens), num_same / len(gold_tokens)
    return 2 * precision * recall / (precision + recall), precision, recall


def compute_f1(a_gold, a_pred):
    gold_tokens = _normalize_answer(a_gold).split()
    pred_tokens = _normalize_answer(a_pred).split()
    if not gold_tokens or not pred_tokens:
        return float(gold_tokens == pred_tokens)
    common = set(gold_tokens) & set(pred_tokens)
    if not common:
        return 0.0
    precision, recall = len(common) / len(pred_tokens), len(common) / len(gold_tokens)
    return 2 * precision * recall / (precision + recall)


def answer_f1(predictions, answers):
    scores = []
    for prediction, answer in zip(predictions, answers, strict=True):
        pred, gold = Counter(prediction.lower().split()), Counter(answer.lower().split())
        size = sum(pred.values()) + sum(gold.values())
        scores.append(2 * sum((pred & gold).values()) / size if size else 1.0)
    return float(np.mean(scores))


def perplexity(token_logprobs):
    return float(np.exp(-np.mean(np.asarray(token_logprobs, dtype=np.float64))))


def compute_perplexity(logits, labels, ignore_index=-100):
    logits, labels = np.asarray(logits, dtype=np.float64), np.asarray(labels)
    shift_logits, shift_labels = logits[:, :-1], labels[:, 1:]
    keep = shift_labels != ignore_index
    log_probs = special.log_softmax(shift_logits[keep], axis=-1)
    nll = -log_probs[np.arange(len(log_probs)), shift_labels[keep]]
    return float(np.exp(nll.mean()))


def evaluate_ppl(losses, attention_mask):
    losses, mask = np.asarray(losses, dtype=np.float64), np.asarray(attention_mask) > 0
    return float(np.exp(np.where(mask, losses, 0.0).mean()))


CASES = [
    (recall_at_k, "recall_at_k", False, "A relevant id that is retrieved twice counts twice."),
    (evaluate_recall, "recall_at_k", True, "empty=left_out; a run cannot repeat an id"),
    (calc_recall, "recall_at_k", True, "repeats=kept, empty=zero"),
    (precision_at_k, "precision_at_k", True, "divisor=k, empty=zero"),
    (retrieval_precision, "precision_at_k", True, "divisor=returned, repeats=removed, empty=zero"),
    (
        mean_precision,
        "precision_at_k",
        False,
        "It divides by the lesser of k and the number of relevant ids.",
    ),
    (get_hit_ratio, "hit_rate_at_k", True, "repeats=kept; one relevant id"),
    (hit_rate, "hit_rate_at_k", False, "A rank from 0 is held to <= k, so place k + 1 counts."),
    (user_hit_rate, "hit_rate_at_k", True, "repeats=kept, empty=left_out"),
    (
        compute_mrr,
        "reciprocal_rank",
        False,
        "The loop has no break, so the last hit counts, not the first.",
    ),
    (mean_reciprocal_rank, "reciprocal_rank", True, "empty=zero"),
    (passage_mrr, "reciprocal_rank", True, "repeats=kept, empty=zero; cut at max_rank"),
    (apk, "average_precision_at_k", True, "divisor=lesser, repeats=kept, empty=zero"),
    (
        average_precision,
        "average_precision_at_k",
        False,
        "The precision at a hit leaves out that hit itself.",
    ),
    (map_at_k, "average_precision_at_k", True, "divisor=relevant, empty=zero"),
    (
        ndcg_at_k,
        "ndcg_at_k",
        False,
        "The ideal is made of the retrieved top k, not of all that is relevant.",
    ),
    (compute_ndcg, "ndcg_at_k", True, "gain=exponential, repeats=kept, empty=zero"),
    (batch_ndcg, "ndcg_at_k", True, "0/1 gains, repeats=removed, empty=left_out"),
    (
        expected_calibration_error,
        "expected_calibration_error",
        False,
        "A probability of exactly 1 is in no bin.",
    ),
    (ece_score, "expected_calibration_error", True, "closed=right, binning=uniform, label=top"),
    (calc_ece, "expected_calibration_error", True, "closed=left, binning=uniform, label=positive"),
    (
        max_calibration_error,
        "maximum_calibration_error",
        True,
        "closed=right, binning=uniform, label=positive",
    ),
    (
        compute_mce,
        "maximum_calibration_error",
        False,
        "The absolute value is taken after the maximum, not before.",
    ),
    (
        calibration_errors,
        "maximum_calibration_error",
        True,
        "closed=left, binning=uniform, label=positive",
    ),
    (
        reliability_curve,
        "calibration_curve",
        True,
        "closed=left, binning=uniform, label=positive, empty=nan",
    ),
    (
        get_calibration_curve,
        "calibration_curve",
        True,
        "closed=right, binning=uniform, label=positive, empty=left_out",
    ),
    (
        reliability_diagram_data,
        "calibration_curve",
        False,
        "It gives each bin's centre as its mean predicted probability.",
    ),
    (
        ks_stat,
        "ks_statistic",
        False,
        "It measures the gap row by row, so also inside a group of tied scores.",
    ),
    (calc_ks, "ks_statistic", True, "sides=2"),
    (get_ks, "ks_statistic", True, "sides=1"),
    (compute_eer, "equal_error_rate", True, "between=nearest"),
    (calculate_eer, "equal_error_rate", True, "between=interpolated"),
    (
        eer_from_scores,
        "equal_error_rate",
        False,
        "It takes the least mean of both rates, not where they meet.",
    ),
    (find_best_f1, "best_f1", True, "every distinct score as a threshold"),
    (
        threshold_search,
        "best_f1",
        False,
        "It tries only a grid of hundredths, and misses cuts between them.",
    ),
    (optimal_f1, "best_f1", True, "every distinct score as a threshold"),
    (
        tpr_at_fpr,
        "tpr_at_fpr",
        False,
        "It takes the first point of nearest FPR, which may be over the limit.",
    ),
    (tar_at_far, "tpr_at_fpr", True, "between=interpolated"),
    (recall_at_fixed_fpr, "tpr_at_fpr", True, "between=step"),
    (pearson_corr, "pearsonr", True, "constant=zero"),
    (
        correlation_score,
        "pearsonr",
        False,
        "The covariance divides by n - 1 and the deviations by n.",
    ),
    (pearson_and_spearman, "pearsonr", True, "constant=nan"),
    (
        spearman_rho,
        "spearmanr",
        False,
        "The formula of squared rank differences is wrong with ties.",
    ),
    (rank_ic, "spearmanr", True, "constant=nan"),
    (compute_srcc, "spearmanr", True, "constant=zero"),
    (kendall_tau, "kendalltau", True, "variant=a, constant=zero"),
    (kendall_correlation, "kendalltau", True, "variant=b, constant=nan"),
    (
        compute_krcc,
        "kendalltau",
        False,
        "Tied pairs are dropped from the divisor, which gives gamma.",
    ),
    (smape, "smape", True, "scale=200, zeros=zero"),
    (
        symmetric_mape,
        "smape",
        False,
        "It drops rows where either value is 0, not only where both are.",
    ),
    (smape_loss, "smape", True, "scale=2, zeros=left_out"),
    (wape, "wape", False, "The divisor sums the actual values without their absolute value."),
    (wmape, "wape", True, "scale=100"),
    (normalized_deviation, "wape", True, "scale=1"),
    (mase, "mase", True, "scaled by the seasonal naive error of the history"),
    (
        mean_absolute_scaled_error,
        "mase",
        False,
        "np.diff(n=sp) is a difference of order sp, not at lag sp.",
    ),
    (calculate_mase, "mase", True, "a season of 1 only"),
    (
        rmsse,
        "rmsse",
        False,
        "It scales by the mean absolute naive error, not the root mean square.",
    ),
    (item_rmsse, "rmsse", True, "start=first_sale; a season of 1 only"),
    (root_mean_squared_scaled_error, "rmsse", True, "start=first_row"),
    (picp, "interval_coverage", True, "ends=held, scale=1"),
    (coverage_and_width, "interval_coverage", True, "ends=not_held, scale=100"),
    (
        empirical_coverage,
        "interval_coverage",
        False,
        "The interval holds its lower end but not its upper end.",
    ),
    (winkler_score, "interval_score", True, "the mean over the rows"),
    (mean_interval_score, "interval_score", True, "the mean over the rows"),
    (mis, "interval_score", False, "The penalty above the upper end has the wrong sign."),
    (
        calculate_psi,
        "population_stability_index",
        False,
        "Actual values outside the expected range are in no bin.",
    ),
    (
        psi,
        "population_stability_index",
        True,
        "binning=quantile, closed=right, floor=0.0001, floored=empty",
    ),
    (
        stability_index,
        "population_stability_index",
        True,
        "binning=equal_over_both, closed=left, floor=1e-06, floored=every",
    ),
    (c_index, "concordance_index", True, "higher=earlier, tied_times=event_first"),
    (concordance_index, "concordance_index", True, "higher=later, tied_times=never"),
    (harrell_c, "concordance_index", False, "A pair of tied risks counts 0, not one half."),
    (dice_coef, "dice_score", True, "binary masks; pooling=pooled, background=without, empty=one"),
    (dice_metric, "dice_score", False, "The divisor counts the true positives once, not twice."),
    (multiclass_dice, "dice_score", True, "pooling=pooled, background=without, empty=left_out"),
    (segmentation_scores, "mean_iou", True, "pooling=pooled, background=with, empty=left_out"),
    (
        compute_miou,
        "mean_iou",
        False,
        "The confusion index overflows for uint8 masks of over 16 classes.",
    ),
    (
        mean_iou,
        "mean_iou",
        True,
        "pooling=pooled, background=with, empty=one; class scores on axis 1",
    ),
    (calculate_psnr, "psnr", True, "pooling=pooled"),
    (
        peak_snr,
        "psnr",
        False,
        "It subtracts and squares uint8 images without a cast, so they wrap.",
    ),
    (batch_psnr, "psnr", True, "pooling=by_image"),
    (bb_intersection_over_union, "box_iou", True, "side=inclusive; one pair"),
    (
        get_iou,
        "box_iou",
        False,
        "It clamps the area, not each side, so boxes apart on both axes overlap.",
    ),
    (bbox_overlaps, "box_iou", True, "side=plain, pairs=paired"),
    (wer, "word_error_rate", True, "one pair; case=kept, punctuation=kept, scale=1"),
    (
        word_error_rate,
        "word_error_rate",
        False,
        "Splitting on one space makes a word of an empty text or a double space.",
    ),
    (
        compute_wer,
        "word_error_rate",
        True,
        "pooling=pooled, case=ignored, punctuation=removed, scale=100",
    ),
    (cer, "character_error_rate", False, "It divides by the longer text, not by the reference."),
    (
        char_error_rate,
        "character_error_rate",
        True,
        "pooling=pooled, case=kept, spaces=counted, scale=1",
    ),
    (
        calculate_cer,
        "character_error_rate",
        True,
        "one pair; case=ignored, spaces=removed, scale=100",
    ),
    (f1_score, "token_f1", True, "one pair; case=ignored, punctuation=removed, articles=removed"),
    (
        compute_f1,
        "token_f1",
        False,
        "The overlap is a set, so a word repeated in both texts counts once.",
    ),
    (answer_f1, "token_f1", True, "pooling=by_row, case=ignored, punctuation=kept, articles=kept"),
    (perplexity, "perplexity", True, "pooling=pooled; the log probability of each token"),
    (compute_perplexity, "perplexity", True, "pooling=pooled; logits for the next token"),
    (
        evaluate_ppl,
        "perplexity",
        False,
        "Padding is zeroed but still counts in the mean's divisor.",
    ),
]
