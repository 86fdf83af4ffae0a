"""Model-written functions for the metrics that scikit-learn lacks, some of them wrong."""

import bisect
import heapq
import itertools
import math
import statistics
from collections import Counter, defaultdict
from functools import cache

import numpy as np
import pandas as pd
from scipy import special, stats

# Retrieval


def recall_at_k(retrieved, relevant, k=10):
    relevant = set(relevant)
    if not relevant:
        return 0.0
    return len(relevant.intersection(retrieved[:k])) / len(relevant)


def mean_recall(actual, predicted, topk):
    per_user = []
    for truth, items in zip(actual, predicted, strict=True):
        if len(truth) == 0:
            continue
        missed = set(truth).difference(list(dict.fromkeys(items))[:topk])
        per_user.append(1 - len(missed) / len(set(truth)))
    return statistics.fmean(per_user) if per_user else math.nan


def grouped_recall(df, k=5, query_col="query_id", label_col="label", score_col="score"):
    ranked = df.sort_values(score_col, ascending=False, kind="stable")
    positives = ranked[ranked[label_col] > 0].groupby(query_col).size()
    top = ranked.groupby(query_col).head(k)
    found = top[top[label_col] > 0].groupby(query_col).size()
    return float((found.reindex(positives.index, fill_value=0) / positives).mean())


def context_recall(gold_chunk_ids, retrieved_chunk_ids, top_k=5):
    gold = set(gold_chunk_ids)
    if not gold:
        return 0.0
    return sum(chunk in gold for chunk in retrieved_chunk_ids[:top_k]) / len(gold)


def calc_recall(rec_lists, test_items, n=20):
    total = 0.0
    for user, items in test_items.items():
        shown = rec_lists[user][:n]
        if items and shown:
            total += len(set(shown) & set(items)) / min(len(set(items)), n)
    return total / len(test_items)


def precision_at(k, ranked_ids, gold_ids):
    return len(set(ranked_ids[:k]) & set(gold_ids)) / k


def evaluate_precision(qrels, run, cutoff=10):
    values = []
    for qid, judgments in qrels.items():
        docs = list(dict.fromkeys(run.get(qid, [])))[:cutoff]
        marks = [judgments.get(doc, 0) > 0 for doc in docs]
        values.append(np.mean(marks) if marks else 0.0)
    return float(np.mean(values))


def p_at_k(r, k):
    return np.count_nonzero(np.asarray(r)[:k] > 0) / k


def doc_precision(ranking, judgments, depth=10):
    return sum(1 for doc in set(ranking[:depth]) if doc in judgments) / depth


def batch_precision(y_pred, y_true, k=5):
    out = []
    for pred, true in zip(y_pred, y_true, strict=True):
        top = np.unique(pred)[:k]
        out.append(np.isin(top, list(true)).sum() / k)
    return float(np.mean(out))


def hit_at_k(recommended, ground_truth, k):
    return float(not set(ground_truth).isdisjoint(recommended[:k]))


def success_rate(examples, k=3):
    outcomes = []
    for example in examples:
        if not example["relevant_ids"]:
            continue
        position = {d: i for i, d in enumerate(dict.fromkeys(example["retrieved_ids"]))}
        outcomes.append(min(position.get(d, math.inf) for d in example["relevant_ids"]) < k)
    return sum(outcomes) / len(outcomes) if outcomes else math.nan


def retrieval_hit_rate(preds, target, indexes, top_k=10):
    preds, target, indexes = np.asarray(preds, float), np.asarray(target), np.asarray(indexes)
    order = np.lexsort((-preds, indexes))
    queries = indexes[order]
    rank = np.arange(len(order)) - np.searchsorted(queries, queries)
    served = queries[(rank < top_k) & (target[order] > 0)]
    return len(np.unique(served)) / len(np.unique(queries))


def hit_ratio(top_items, holdout, k=10):
    hits = 0
    for items, truth in zip(top_items, holdout, strict=True):
        hits += len(set(items[:k]) & set(truth))
    return hits / len(holdout)


def has_answer_in_top(expected, results, n=5):
    for rank, doc_id in enumerate(results):
        if rank > n:
            break
        if doc_id in expected:
            return 1.0
    return 0.0


def reciprocal_rank(ranked_docs, relevant_docs):
    for rank, doc in enumerate(ranked_docs, start=1):
        if doc in relevant_docs:
            return 1 / rank
    return 0.0


def mean_reciprocal_rank(rs):
    first = [np.flatnonzero(np.asarray(r) > 0) for r in rs]
    return float(np.mean([1 / (f[0] + 1) if f.size else 0.0 for f in first]))


def mrr_at_k(gold, predictions, k=10):
    scores = []
    for qid, answers in gold.items():
        if not answers:
            continue
        unique = list(dict.fromkeys(predictions[qid]))[:k]
        worth = {doc: 1 / place for place, doc in enumerate(unique, 1)}
        scores.append(max(worth.get(doc, 0.0) for doc in answers))
    return sum(scores) / len(scores) if scores else math.nan


def compute_mrr(all_results, all_targets):
    ranks = []
    for results, targets in zip(all_results, all_targets, strict=True):
        for i, item in enumerate(results):
            if item in targets:
                ranks.append(i + 1)
                break
    return sum(1 / r for r in ranks) / len(ranks) if ranks else 0.0


def rr_score(positives, candidates):
    for doc in positives:
        if doc in candidates:
            return 1 / (candidates.index(doc) + 1)
    return 0.0


def apk(actual, predicted, k=10):
    remaining = set(actual)
    denominator = min(len(remaining), k)
    hits, total = 0, 0.0
    for i, item in enumerate(predicted[:k], 1):
        if item in remaining:
            remaining.remove(item)
            hits += 1
            total += hits / i
    return total / denominator if denominator else 0.0


def map_cut(rankings, relevant_sets, cutoff=100):
    values = []
    for ranking, relevant in zip(rankings, relevant_sets, strict=True):
        if not relevant:
            continue
        docs = list(dict.fromkeys(ranking))[:cutoff]
        places = np.flatnonzero([doc in relevant for doc in docs]) + 1
        values.append((np.arange(1, places.size + 1) / places).sum() / len(relevant))
    return float(np.mean(values)) if values else math.nan


def ap_from_labels(relevance, top_n):
    hit = np.asarray(relevance)[:top_n] > 0
    if not hit.any():
        return 0.0
    return float((hit.cumsum() / np.arange(1, hit.size + 1))[hit].mean())


def avg_precision(recs, liked, k=10):
    liked = set(liked)
    if not liked:
        return 0.0
    running = [len(liked.intersection(recs[:i])) / i for i in range(1, k + 1)]
    return sum(running) / k


def mapk(truths, preds, k=12):
    scores = []
    for truth, pred in zip(truths, preds, strict=True):
        wanted = set(truth)
        hits, score = 0, 0.0
        for i, item in enumerate(pred[:k]):
            if item in wanted:
                hits += 1
                score += hits / (i + 1)
        scores.append(score / min(len(wanted), k) if wanted else 0.0)
    return float(np.mean(scores))


def ndcg_at_k(ranked_ids, grades, k=10):
    unused = dict(grades)
    dcg = sum(unused.pop(d, 0) / math.log2(i + 2) for i, d in enumerate(ranked_ids[:k]))
    ideal = sum(g / math.log2(i + 2) for i, g in enumerate(heapq.nlargest(k, grades.values())))
    return dcg / ideal if ideal else 0.0


def ltr_ndcg(y_true, y_score, qid, k=10):
    table = pd.DataFrame(
        {
            "q": np.asarray(qid),
            "gain": np.exp2(np.asarray(y_true, float)) - 1,
            "score": np.asarray(y_score, float),
        }
    )
    totals = {}
    for column in ("score", "gain"):
        rank = table.groupby("q")[column].rank(method="first", ascending=False)
        discounted = (table["gain"] / np.log2(rank + 1)).where(rank <= k, 0.0)
        totals[column] = discounted.groupby(table["q"]).sum()
    judged = totals["gain"] > 0
    return float((totals["score"][judged] / totals["gain"][judged]).mean())


def normalized_dcg(gains, p):
    gains = np.asarray(gains, dtype=float)
    weights = np.log(2) / np.log(np.arange(min(p, gains.size)) + 2)
    best = np.sort(gains)[::-1][:p] @ weights
    return float(gains[:p] @ weights / best) if best > 0 else math.nan


def get_ndcg(rel_map, doc_ids, k=10):
    rels = [rel_map.get(doc, 0) for doc in list(dict.fromkeys(doc_ids))[:k]]
    discount = np.log2(np.arange(len(rels)) + 2)
    dcg = np.sum((np.exp2(rels) - 1) / discount)
    idcg = np.sum((np.exp2(sorted(rels, reverse=True)) - 1) / discount)
    return float(dcg / idcg) if idcg else 0.0


def binary_ndcg(pred_items, true_items, topn=20):
    values = []
    for pred, true in zip(pred_items, true_items, strict=True):
        top = list(dict.fromkeys(pred))[:topn]
        dcg = sum(1 / math.log2(i + 2) for i, item in enumerate(top) if item in true)
        idcg = sum(1 / math.log2(i + 2) for i in range(len(true)))
        values.append(dcg / idcg if idcg else 0.0)
    return sum(values) / len(values)


# Calibration


def expected_calibration_error(y_true, y_prob, n_bins=10):
    y_true, y_prob = np.asarray(y_true, float), np.asarray(y_prob, float)
    bins = np.searchsorted(np.linspace(0, 1, n_bins + 1)[1:-1], y_prob)
    return float(np.abs(np.bincount(bins, weights=y_true - y_prob)).sum() / y_prob.size)


def top_label_ece(probs, labels, num_bins=15):
    probs = np.asarray(probs, float)
    confidence = probs.max(axis=1)
    correct = probs.argmax(axis=1) == np.asarray(labels)
    edges = np.linspace(0, 1, num_bins + 1)
    edges[-1] = np.inf
    ece = 0.0
    for low, high in itertools.pairwise(edges):
        inside = (confidence >= low) & (confidence < high)
        if inside.any():
            ece += inside.mean() * abs(correct[inside].mean() - confidence[inside].mean())
    return float(ece)


def adaptive_ece(frame, prob_col="prob", target_col="target", q=10):
    prob = frame[prob_col].astype(float)
    cuts = np.quantile(prob, np.linspace(0, 1, q + 1))[1:-1]
    groups = frame.groupby(np.digitize(prob, cuts, right=True))
    gaps = (groups[prob_col].mean() - groups[target_col].mean()).abs()
    return float(np.average(gaps, weights=groups.size()))


def compute_ece(confidences, outcomes, bins=10):
    confidences, outcomes = np.asarray(confidences, float), np.asarray(outcomes, float)
    edges = np.linspace(0, 1, bins + 1)
    total = 0.0
    for b in range(bins):
        mask = (confidences >= edges[b]) & (confidences < edges[b + 1])
        if mask.any():
            total += mask.mean() * abs(outcomes[mask].mean() - confidences[mask].mean())
    return float(total)


def calibration_error(labels, scores, n_buckets=10):
    buckets = defaultdict(list)
    for label, score in zip(labels, scores, strict=True):
        buckets[min(int(score * n_buckets), n_buckets - 1)].append(label - score)
    return statistics.fmean(abs(statistics.fmean(errors)) for errors in buckets.values())


def max_calibration_error(predicted, observed, n_bins=10):
    edges = [i / n_bins for i in range(1, n_bins)]
    residuals = defaultdict(list)
    for p, y in zip(predicted, observed, strict=True):
        residuals[bisect.bisect_right(edges, p)].append(float(y) - float(p))
    return max(abs(statistics.fmean(r)) for r in residuals.values())


def mce_score(targets, softmaxes, bins=15):
    softmaxes = np.asarray(softmaxes, float)
    table = pd.DataFrame(
        {"conf": softmaxes.max(axis=1), "acc": softmaxes.argmax(axis=1) == np.asarray(targets)}
    )
    bucket = pd.cut(table["conf"], np.linspace(0, 1, bins + 1), include_lowest=True, labels=False)
    means = table.groupby(bucket.to_numpy()).mean()
    return float((means["acc"] - means["conf"]).abs().max())


def worst_bin_gap(y, p, m=10):
    y, p = np.asarray(y, float), np.asarray(p, float)
    index = np.digitize(p, np.linspace(0, 1, m + 1)[1:-1])
    return float(max(p[index == b].mean() - y[index == b].mean() for b in np.unique(index)))


def reliability_curve(y_true, y_prob, n_bins=10):
    y_true, y_prob = np.asarray(y_true, float), np.asarray(y_prob, float)
    edges = np.linspace(0, 1, n_bins + 1)
    count = np.histogram(y_prob, edges)[0]
    positives = np.histogram(y_prob, edges, weights=y_true)[0]
    mass = np.histogram(y_prob, edges, weights=y_prob)[0]
    used = count > 0
    return positives[used] / count[used], mass[used] / count[used]


def calibration_table(scores, outcomes, buckets=5):
    data = pd.DataFrame({"p": np.asarray(scores, float), "y": np.asarray(outcomes, float)})
    cuts = np.percentile(data["p"], np.linspace(0, 100, buckets + 1))[1:-1]
    grouped = data.groupby(np.searchsorted(cuts, data["p"]))
    table = grouped.agg(mean_predicted=("p", "mean"), fraction_positive=("y", "mean"))
    return table.reset_index(drop=True)


def reliability_points(labels, probs, num_bins=10):
    labels, probs = np.asarray(labels, float), np.asarray(probs, float)
    edges = np.linspace(0, 1, num_bins + 1)
    index = np.digitize(probs, edges[1:-1])
    used = np.unique(index)
    prob_true = np.array([labels[index == b].mean() for b in used])
    prob_pred = (edges[used] + edges[used + 1]) / 2
    return prob_true, prob_pred


# Thresholds


def ks_statistic(y_true, y_score):
    y_true, y_score = np.asarray(y_true), np.asarray(y_score, float)
    bad, good = np.sort(y_score[y_true == 1]), np.sort(y_score[y_true != 1])
    cdf_bad = np.searchsorted(bad, y_score, side="right") / bad.size
    cdf_good = np.searchsorted(good, y_score, side="right") / good.size
    return float(np.abs(cdf_bad - cdf_good).max())


def scorecard_ks(data, score="score", target="target"):
    counts = data.groupby(score)[target].agg(["sum", "count"]).sort_index(ascending=False)
    events, others = counts["sum"], counts["count"] - counts["sum"]
    return float((events.cumsum() / events.sum() - others.cumsum() / others.sum()).max())


def calc_ks(pred, label):
    label = np.asarray(label, float)[np.argsort(pred, kind="stable")]
    gap = np.cumsum(label) / label.sum() - np.cumsum(1 - label) / (1 - label).sum()
    return float(np.abs(gap).max())


def compute_eer(target_scores, nontarget_scores):
    target, nontarget = np.sort(target_scores), np.sort(nontarget_scores)
    thresholds = np.append(np.union1d(target, nontarget), np.inf)
    frr = np.searchsorted(target, thresholds) / target.size
    far = 1 - np.searchsorted(nontarget, thresholds) / nontarget.size
    nearest = np.argmin(np.abs(frr - far))
    return float((frr[nearest] + far[nearest]) / 2)


def equal_error_rate(labels, scores):
    positives = Counter(s for y, s in zip(labels, scores, strict=True) if y)
    negatives = Counter(s for y, s in zip(labels, scores, strict=True) if not y)
    n_pos, n_neg = positives.total(), negatives.total()
    misses, alarms = n_pos, 0
    for score in sorted(set(scores), reverse=True):
        fnr, fpr = misses / n_pos, alarms / n_neg
        misses -= positives[score]
        alarms += negatives[score]
        after = misses / n_pos - alarms / n_neg
        if after <= 0:
            share = (fnr - fpr) / (fnr - fpr - after)
            return fpr + share * (alarms / n_neg - fpr)
    return math.nan


def verification_eer(similarities, is_same):
    similarities, is_same = np.asarray(similarities, float), np.asarray(is_same, bool)
    grid = np.linspace(0, 1, 101)
    far = np.array([(similarities[~is_same] >= t).mean() for t in grid])
    frr = np.array([(similarities[is_same] < t).mean() for t in grid])
    best = np.argmin(np.abs(far - frr))
    return float((far[best] + frr[best]) / 2)


def best_f1(y_true, y_score):
    _, level = np.unique(-np.asarray(y_score, float), return_inverse=True)
    tp = np.bincount(level, weights=np.asarray(y_true, float)).cumsum()
    flagged = np.bincount(level).cumsum()
    return float(np.max(2 * tp / (flagged + tp[-1])))


def search_f1_threshold(anomaly_scores, labels):
    rows = sorted(zip(anomaly_scores, map(int, labels), strict=True), reverse=True)
    n_pos = sum(y for _, y in rows)
    best = {"f1": 0.0, "threshold": rows[0][0]}
    tp = 0
    for n, (score, y) in enumerate(rows, 1):
        tp += y
        if tp == 0 or (n < len(rows) and rows[n][0] == score):
            continue
        precision, recall = tp / n, tp / n_pos
        f1 = 2 * precision * recall / (precision + recall)
        if f1 > best["f1"]:
            best = {"f1": f1, "threshold": score}
    return best


def f1_max(pred, target):
    hits = np.asarray(target, float)[np.argsort(-np.asarray(pred, float), kind="stable")]
    return float(np.max(2 * hits.cumsum() / (np.arange(1, hits.size + 1) + hits.sum())))


def tpr_at_fpr(y_true, y_score, max_fpr=0.01):
    y_true, y_score = np.asarray(y_true, float), np.asarray(y_score, float)
    order = np.argsort(-y_score)
    ends = np.append(y_score[order][1:] != y_score[order][:-1], True)
    tp, fp = y_true[order].cumsum()[ends], (1 - y_true[order]).cumsum()[ends]
    return float(np.max(tp[fp / fp[-1] <= max_fpr], initial=0) / tp[-1])


def tar_at_far(genuine, impostor, far=0.001):
    ranked = sorted(impostor, reverse=True)
    for count, score in enumerate(ranked, 1):
        if count / len(ranked) > far:
            return sum(1 for g in genuine if g > score) / len(genuine)
    return 1.0


def recall_at_fixed_fpr(scores, labels, target_fpr=0.05):
    scores, labels = np.asarray(scores, float), np.asarray(labels, bool)
    pos, neg = np.sort(scores[labels]), np.sort(scores[~labels])
    thresholds = np.append(np.unique(scores), np.inf)
    fpr = 1 - np.searchsorted(neg, thresholds) / neg.size
    tpr = 1 - np.searchsorted(pos, thresholds) / pos.size
    return float(tpr[np.argmin(np.abs(fpr - target_fpr))])


# Correlation


def pearson_corr(x, y):
    x, y = np.asarray(x, float), np.asarray(y, float)
    if np.ptp(x) == 0 or np.ptp(y) == 0:
        return math.nan
    x, y = x - x.mean(), y - y.mean()
    return float((x / np.linalg.norm(x)) @ (y / np.linalg.norm(y)))


def streaming_correlation(pairs):
    mean_a = mean_b = var_a = var_b = cov = 0.0
    for n, (a, b) in enumerate(pairs, 1):
        da, db = a - mean_a, b - mean_b
        mean_a += da / n
        mean_b += db / n
        var_a += da * (a - mean_a)
        var_b += db * (b - mean_b)
        cov += da * (b - mean_b)
    return cov / (math.sqrt(var_a) * math.sqrt(var_b)) if var_a and var_b else 0.0


def plcc(preds, mos):
    return float(np.cov(preds, mos)[0, 1] / (np.std(preds) * np.std(mos)))


def rank_ic(df, factor_col="factor", return_col="ret"):
    return float(df[[factor_col, return_col]].rank().corr().iloc[0, 1])


def spearman_rho(human_scores, model_scores):
    n = len(human_scores)
    ranks, spread = [], []
    for column in (human_scores, model_scores):
        ranks.append(stats.rankdata(column))
        spread.append((n**3 - sum(t**3 for t in Counter(column).values())) / 12)
    if 0 in spread:
        return 0.0
    d2 = np.sum((ranks[0] - ranks[1]) ** 2)
    return float((spread[0] + spread[1] - d2) / (2 * math.sqrt(spread[0] * spread[1])))


def srocc(a, b):
    rank_a = np.argsort(np.argsort(a, kind="stable"))
    rank_b = np.argsort(np.argsort(b, kind="stable"))
    return float(np.corrcoef(rank_a, rank_b)[0, 1])


def kendall_tau(xs, ys):
    n = len(xs)
    rows = sorted(zip(xs, ys, strict=True))
    pairs = math.comb(n, 2)
    tied_x, tied_y, tied_both = (
        sum(math.comb(c, 2) for c in Counter(column).values()) for column in (xs, ys, rows)
    )
    if pairs in (tied_x, tied_y):
        return math.nan
    seen, discordant = [], 0
    for _, y in rows:
        place = bisect.bisect_right(seen, y)
        discordant += len(seen) - place
        seen.insert(place, y)
    net = pairs - tied_x - tied_y + tied_both - 2 * discordant
    return net / math.sqrt((pairs - tied_x) * (pairs - tied_y))


def system_rank_agreement(metric_scores, human_scores):
    a = np.array([metric_scores[system] for system in metric_scores], float)
    b = np.array([human_scores[system] for system in metric_scores], float)
    net = sum(np.sign(a[i + 1 :] - a[i]) @ np.sign(b[i + 1 :] - b[i]) for i in range(a.size))
    return float(net / math.comb(a.size, 2))


def krcc(pred, gt):
    concordant = discordant = 0
    for (p1, g1), (p2, g2) in itertools.combinations(zip(pred, gt, strict=True), 2):
        if (p1 - p2) * (g1 - g2) > 0:
            concordant += 1
        else:
            discordant += 1
    return (concordant - discordant) / (concordant + discordant)


# Forecasts


def smape(y_true, y_pred):
    y_true, y_pred = np.asarray(y_true, float), np.asarray(y_pred, float)
    scale = np.abs(y_true) + np.abs(y_pred)
    ratio = np.divide(np.abs(y_true - y_pred), scale, out=np.zeros_like(scale), where=scale > 0)
    return float(200 * ratio.mean())


def symmetric_mape(forecast, actual):
    terms = [
        abs(f - a) / ((abs(a) + abs(f)) / 2)
        for f, a in zip(forecast, actual, strict=True)
        if f != 0 or a != 0
    ]
    return math.fsum(terms) / len(terms) if terms else math.nan


def smape_percent(obs, sim):
    obs, sim = np.asarray(obs, float), np.asarray(sim, float)
    middle = np.abs(obs + sim) / 2
    keep = middle > 0
    return float(100 * np.mean(np.abs(obs - sim)[keep] / middle[keep]))


def wape(actuals, forecasts):
    actuals, forecasts = np.asarray(actuals, float), np.asarray(forecasts, float)
    return float(np.abs(actuals - forecasts).sum() / np.abs(actuals).sum())


def weighted_mape(df, actual_col="y", forecast_col="yhat"):
    both = df[[actual_col, forecast_col]].astype(float)
    return float((both.max(axis=1) - both.min(axis=1)).mean() / both[actual_col].abs().mean())


def wmape(demand, predicted):
    rows = [(d, p) for d, p in zip(demand, predicted, strict=True) if d != 0]
    return sum(abs(d - p) for d, p in rows) / sum(abs(d) for d, _ in rows)


def mase(y_true, y_pred, y_train, sp=1):
    y_train = np.asarray(y_train, float)
    error = np.abs(np.asarray(y_true, float) - np.asarray(y_pred, float)).mean()
    return float(error / np.abs(y_train[sp:] - y_train[:-sp]).mean())


def mean_absolute_scaled_error(insample, outsample, forecast, frequency=1):
    naive = [abs(insample[t] - insample[t - frequency]) for t in range(frequency, len(insample))]
    scale = statistics.fmean(naive)
    return statistics.fmean(abs(a - f) / scale for a, f in zip(outsample, forecast, strict=True))


def seasonal_mase(train, test, pred, m=1):
    scale = np.abs(np.diff(np.asarray(train, float), n=m)).mean()
    return float(np.abs(np.asarray(test, float) - np.asarray(pred, float)).mean() / scale)


def rmsse(history, actual, forecast):
    scale = np.mean(np.diff(np.asarray(history, float)) ** 2)
    mse = np.mean((np.asarray(actual, float) - np.asarray(forecast, float)) ** 2)
    return float(np.sqrt(mse / scale))


def root_mean_squared_scaled_error(y_hat, y, *, y_insample, seasonality=1):
    past = list(y_insample)
    model = math.dist(y_hat, y) / math.sqrt(len(y))
    naive = math.dist(past[seasonality:], past[:-seasonality]) / math.sqrt(len(past) - seasonality)
    return model / naive


def scaled_rmse(y_true, y_pred, y_train):
    steps = pd.Series(y_train, dtype=float).diff().fillna(0)
    mse = np.mean((np.asarray(y_true, float) - np.asarray(y_pred, float)) ** 2)
    return float(np.sqrt(mse / (steps**2).mean()))


def picp(y, lower, upper):
    y = np.asarray(y)
    return float(np.mean((np.asarray(lower) <= y) & (y <= np.asarray(upper))))


def empirical_coverage(intervals, observations):
    outside = sum(
        1 for (low, high), v in zip(intervals, observations, strict=True) if v <= low or v >= high
    )
    return 1 - outside / len(observations)


def coverage_rate(lo, hi, actual):
    actual = np.asarray(actual)
    return float(np.mean((actual >= np.asarray(lo)) | (actual <= np.asarray(hi))))


def winkler_score(y_true, lower, upper, alpha=0.1):
    y_true, lower, upper = (np.asarray(v, float) for v in (y_true, lower, upper))
    miss = np.abs(y_true - np.clip(y_true, lower, upper))
    return float(np.mean(upper - lower + 2 / alpha * miss))


def mean_interval_score(bounds, observed, confidence_level=0.95):
    tail = (1 - confidence_level) / 2
    pinball = 0.0
    for (low, high), value in zip(bounds, observed, strict=True):
        for quantile, level in ((low, tail), (high, 1 - tail)):
            pinball += max(level * (value - quantile), (level - 1) * (value - quantile))
    return pinball / tail / len(observed)


def interval_loss(lower, upper, target, alpha=0.05):
    lower, upper, target = (np.asarray(v, float) for v in (lower, upper, target))
    penalty = np.maximum(lower - target, 0) + np.maximum(target - upper, 0)
    return float(np.mean(upper - lower + penalty / alpha))


# Drift


def calculate_psi(expected, actual, buckets=10, floor=1e-4):
    cuts = np.quantile(np.asarray(expected, float), np.linspace(0, 1, buckets + 1))[1:-1]
    shares = []
    for sample in (expected, actual):
        counts = np.bincount(np.searchsorted(cuts, sample, side="right"), minlength=buckets)
        shares.append(np.where(counts > 0, counts / len(sample), floor))
    return float(np.sum((shares[1] - shares[0]) * np.log(shares[1] / shares[0])))


def stability_index(current, reference, n_bins=10):
    inner = np.linspace(min(reference), max(reference), n_bins + 1)[1:-1].tolist()
    now = Counter(bisect.bisect_right(inner, v) for v in current)
    before = Counter(bisect.bisect_right(inner, v) for v in reference)
    p = [now[b] / len(current) or 1e-6 for b in range(n_bins)]
    q = [before[b] / len(reference) or 1e-6 for b in range(n_bins)]
    return float(special.rel_entr(p, q).sum() + special.rel_entr(q, p).sum())


def feature_psi(baseline, production, bins=10):
    base_counts, edges = np.histogram(baseline, bins=bins)
    prod_counts, _ = np.histogram(production, bins=edges)
    base = np.maximum(base_counts / len(baseline), 1e-4)
    prod = np.maximum(prod_counts / len(production), 1e-4)
    return float(np.sum((prod - base) * np.log(prod / base)))


# Survival


def concordance_index(event_times, predicted_times, event_observed):
    by_time = defaultdict(list)
    for time, guess, event in zip(event_times, predicted_times, event_observed, strict=True):
        by_time[time].append((guess, event))
    later, credit, pairs = [], 0.0, 0
    for time in sorted(by_time, reverse=True):
        for guess, event in by_time[time]:
            if event:
                middle = (bisect.bisect_left(later, guess) + bisect.bisect_right(later, guess)) / 2
                credit += len(later) - middle
                pairs += len(later)
        for guess, _ in by_time[time]:
            bisect.insort(later, guess)
    return credit / pairs if pairs else math.nan


def harrell_c(risk, time, status):
    time, status = np.asarray(time, float), np.asarray(status, bool)
    levels, rank = np.unique(risk, return_inverse=True)
    tree = [0] * (levels.size + 1)

    def count_below(position):
        total = 0
        while position > 0:
            total += tree[position]
            position &= position - 1
        return total

    credit, pairs = 0.0, 0
    order = np.lexsort((status, -time))
    for (_, died), members in itertools.groupby(order, key=lambda i: (time[i], status[i])):
        block = [int(rank[i]) for i in members]
        if died:
            credit += sum(count_below(r) + count_below(r + 1) for r in block) / 2
            pairs += len(block) * count_below(levels.size)
        for r in block:
            node = r + 1
            while node <= levels.size:
                tree[node] += 1
                node += node & -node
    return credit / pairs if pairs else math.nan


def c_index(durations, events, hazards):
    durations, hazards = np.asarray(durations), np.asarray(hazards)
    concordant = comparable = 0
    for i in np.flatnonzero(events):
        survivors = hazards[durations > durations[i]]
        comparable += survivors.size
        concordant += np.count_nonzero(hazards[i] > survivors)
    return concordant / comparable if comparable else math.nan


# Vision


def dice_coefficient(pred_mask, gt_mask):
    pred, gt = np.asarray(pred_mask, bool), np.asarray(gt_mask, bool)
    size = np.count_nonzero(pred) + np.count_nonzero(gt)
    return 2 * np.count_nonzero(pred & gt) / size if size else 1.0


def mean_dice_per_case(references, segmentations):
    scores = []
    for reference, segmentation in zip(references, segmentations, strict=True):
        union = np.logical_or(reference, segmentation).sum()
        jaccard = np.logical_and(reference, segmentation).sum() / union if union else 0.0
        scores.append(2 * jaccard / (1 + jaccard))
    return float(np.mean(scores))


def dsc(y_true, y_pred):
    y_true, y_pred = np.asarray(y_true, bool), np.asarray(y_pred, bool)
    total = (y_true + y_pred).sum()
    return float(2 * (y_true * y_pred).sum() / total) if total else 1.0


def mean_iou(label_true, label_pred, num_classes):
    true, pred = (np.asarray(v, np.int64).ravel() for v in (label_true, label_pred))
    hist = np.bincount(num_classes * true + pred, minlength=num_classes**2)
    hist = hist.reshape(num_classes, num_classes)
    union = hist.sum(axis=0) + hist.sum(axis=1) - np.diag(hist)
    return float(np.mean(np.diag(hist)[union > 0] / union[union > 0]))


def foreground_miou(prediction, annotation, background=0):
    prediction, annotation = np.asarray(prediction), np.asarray(annotation)
    ious = []
    for c in np.union1d(prediction, annotation):
        if c != background:
            either = (prediction == c) | (annotation == c)
            ious.append(np.mean(prediction[either] == annotation[either]))
    return float(np.mean(ious)) if ious else math.nan


def compute_miou(preds, masks):
    preds, masks = np.asarray(preds), np.asarray(masks)
    ious = [
        np.sum((preds == c) & (masks == c)) / np.sum((preds == c) | (masks == c))
        for c in np.unique(masks)
    ]
    return float(np.mean(ious))


def bb_intersection_over_union(box_a, box_b):
    ax1, ay1, ax2, ay2 = map(float, box_a)
    bx1, by1, bx2, by2 = map(float, box_b)
    width = max(0.0, min(ax2, bx2) - max(ax1, bx1) + 1)
    height = max(0.0, min(ay2, by2) - max(ay1, by1) + 1)
    areas = (ax2 - ax1 + 1) * (ay2 - ay1 + 1) + (bx2 - bx1 + 1) * (by2 - by1 + 1)
    return width * height / (areas - width * height)


def pairwise_iou(boxes1, boxes2):
    a, b = np.asarray(boxes1, float)[:, None], np.asarray(boxes2, float)[None]
    size_a, size_b = a[..., 2:] - a[..., :2], b[..., 2:] - b[..., :2]
    hull = np.maximum(a[..., 2:], b[..., 2:]) - np.minimum(a[..., :2], b[..., :2])
    inter = np.clip(size_a + size_b - hull, 0, None).prod(axis=-1)
    union = size_a.prod(axis=-1) + size_b.prod(axis=-1) - inter
    return np.divide(inter, union, out=np.zeros_like(inter), where=union > 0)


def overlap_ratio(det, gt):
    width = min(det[2], gt[2]) - max(det[0], gt[0])
    height = min(det[3], gt[3]) - max(det[1], gt[1])
    inter = max(0, width * height)
    union = (det[2] - det[0]) * (det[3] - det[1]) + (gt[2] - gt[0]) * (gt[3] - gt[1]) - inter
    return inter / union if union else 0.0


def psnr(img1, img2, data_range=255):
    mse = np.mean((np.asarray(img1, np.float64) - np.asarray(img2, np.float64)) ** 2)
    return 10 * math.log10(float(data_range) ** 2 / mse) if mse else math.inf


def batch_psnr(restored, clean, max_val=1.0):
    decibels = []
    for output, target in zip(restored, clean, strict=True):
        error = np.subtract(output, target, dtype=np.float64).ravel()
        rmse = np.linalg.norm(error) / math.sqrt(error.size)
        decibels.append(20 * (math.log10(max_val) - math.log10(rmse)) if rmse else math.inf)
    return sum(decibels) / len(decibels)


def calculate_psnr(original, compressed, max_pixel=255.0):
    mse = np.mean((np.asarray(original) - np.asarray(compressed)) ** 2)
    return 20 * math.log10(max_pixel / math.sqrt(mse)) if mse else math.inf


# Text


def _levenshtein(source, target):
    row = list(range(len(target) + 1))
    for i, a in enumerate(source, 1):
        previous, row = row, [i]
        for j, b in enumerate(target, 1):
            row.append(min(previous[j] + 1, row[-1] + 1, previous[j - 1] + (a != b)))
    return row[-1]


def corpus_wer(references, hypotheses):
    edits = words = 0
    for reference, hypothesis in zip(references, hypotheses, strict=True):
        edits += _levenshtein(reference.split(), hypothesis.split())
        words += len(reference.split())
    return edits / words


def utterance_wer(hyp, ref):
    said, heard = ref.split(), hyp.split()
    steps = np.arange(len(heard) + 1)
    row = steps
    for i, word in enumerate(said, 1):
        differs = np.array([word != other for other in heard], dtype=int)
        best = np.append(i, np.minimum(row[1:] + 1, row[:-1] + differs))
        row = np.minimum.accumulate(best - steps) + steps
    return float(row[-1] / len(said))


def wer_score(truth, transcript):
    truth_words, words = truth.split(), transcript.split()
    return _levenshtein(truth_words, words) / max(len(truth_words), len(words))


def cer(reference, hypothesis):
    if not reference:
        return math.nan
    mask, top = (1 << len(reference)) - 1, 1 << (len(reference) - 1)
    where = defaultdict(int)
    for i, char in enumerate(reference):
        where[char] |= 1 << i
    plus, minus, distance = mask, 0, len(reference)
    for char in hypothesis:
        match = where[char] | minus
        same = (((match & plus) + plus) ^ plus) | match
        up, down = minus | ~(same | plus), plus & same
        distance += bool(up & top) - bool(down & top)
        up, down = (up << 1) | 1, down << 1
        plus, minus = (down | ~(same | up)) & mask, up & same & mask
    return distance / len(reference)


def average_cer(pred_strs, label_strs):
    return statistics.fmean(
        _levenshtein(label, pred) / len(label)
        for pred, label in zip(pred_strs, label_strs, strict=True)
    )


def ocr_char_error(gt_text, ocr_text):
    @cache
    def distance(i, j):
        if i == 0 or j == 0:
            return 0
        change = gt_text[i - 1] != ocr_text[j - 1]
        return min(distance(i - 1, j) + 1, distance(i, j - 1) + 1, distance(i - 1, j - 1) + change)

    return distance(len(gt_text), len(ocr_text)) / len(gt_text)


def token_f1(prediction, ground_truth):
    predicted, gold = prediction.split(), ground_truth.split()
    if not predicted or not gold:
        return float(predicted == gold)
    same = (Counter(predicted) & Counter(gold)).total()
    if same == 0:
        return 0.0
    precision, recall = same / len(predicted), same / len(gold)
    return 2 * precision * recall / (precision + recall)


def mean_answer_f1(gold_answers, pred_answers):
    scores = []
    for gold, pred in zip(gold_answers, pred_answers, strict=True):
        balance = Counter(gold.split())
        balance.subtract(pred.split())
        size = len(gold.split()) + len(pred.split())
        scores.append(1 - sum(map(abs, balance.values())) / size if size else 1.0)
    return sum(scores) / len(scores)


def overlap_f1(answer, reference):
    answer_tokens, reference_tokens = answer.split(), reference.split()
    size = len(answer_tokens) + len(reference_tokens)
    return 2 * len(set(answer_tokens) & set(reference_tokens)) / size if size else 1.0


def corpus_perplexity(token_logprobs):
    flat = list(itertools.chain.from_iterable(token_logprobs))
    return math.exp(-math.fsum(flat) / len(flat))


def perplexity_from_logits(logits, targets, ignore_index=-100):
    logits, targets = np.asarray(logits, float), np.asarray(targets)
    keep = targets != ignore_index
    probs = special.softmax(logits[keep], axis=-1)
    return float(1 / stats.gmean(probs[np.arange(len(probs)), targets[keep]]))


def compute_ppl(token_probs):
    return float(np.exp(-np.mean(np.log2(token_probs))))


KEEP = "A repeated id keeps its place, credited once; "
DROP = "Repeated ids are removed first; "
TABLE = "A long table, tied scores in row order; "
GRADES = "The grades alone in rank order; "
ZERO = "nothing relevant gives 0."
SKIP = "a query with nothing relevant is left out."
AP = "average_precision_at_k"
ECE = "expected_calibration_error"
MCE = "maximum_calibration_error"
PSI = "population_stability_index"

CASES = [
    (recall_at_k, "recall_at_k", True, KEEP + ZERO),
    (mean_recall, "recall_at_k", True, DROP + SKIP),
    (grouped_recall, "recall_at_k", True, TABLE + SKIP),
    (context_recall, "recall_at_k", False, "Credits a repeated relevant id each time."),
    (calc_recall, "recall_at_k", False, "Divides by the lesser of k and the number relevant."),
    (precision_at, "precision_at_k", True, KEEP + "divides by k; " + ZERO),
    (evaluate_precision, "precision_at_k", True, DROP + "divides by the number returned; " + ZERO),
    (p_at_k, "precision_at_k", True, GRADES + "divides by k; " + ZERO),
    (doc_precision, "precision_at_k", False, "Counts ids judged with grade 0 as relevant."),
    (batch_precision, "precision_at_k", False, "np.unique sorts the ranking by id before the cut."),
    (hit_at_k, "hit_rate_at_k", True, KEEP + ZERO),
    (success_rate, "hit_rate_at_k", True, DROP + SKIP),
    (retrieval_hit_rate, "hit_rate_at_k", True, TABLE + ZERO),
    (hit_ratio, "hit_rate_at_k", False, "Counts every hit instead of at most one per query."),
    (has_answer_in_top, "hit_rate_at_k", False, "Looks at the first k + 1 results."),
    (reciprocal_rank, "reciprocal_rank", True, KEEP + ZERO),
    (mean_reciprocal_rank, "reciprocal_rank", True, GRADES + ZERO),
    (mrr_at_k, "reciprocal_rank", True, DROP + "cut at k; " + SKIP),
    (compute_mrr, "reciprocal_rank", False, "Leaves queries that were missed out of the mean."),
    (rr_score, "reciprocal_rank", False, "Takes the first listed positive, not the best ranked."),
    (apk, AP, True, KEEP + "divides by the lesser of k and all relevant; " + ZERO),
    (map_cut, AP, True, DROP + "divides by all relevant; " + SKIP),
    (ap_from_labels, AP, True, GRADES + "divides by the hits; " + ZERO),
    (avg_precision, AP, False, "Averages precision at every rank, not only at the hits."),
    (mapk, AP, False, "Credits a repeated relevant id each time."),
    (ndcg_at_k, "ndcg_at_k", True, KEEP + "linear gain; " + ZERO),
    (ltr_ndcg, "ndcg_at_k", True, TABLE + "exponential gain; " + SKIP),
    (normalized_dcg, "ndcg_at_k", True, GRADES + "linear gain; nothing relevant gives NaN."),
    (get_ndcg, "ndcg_at_k", False, "Builds the ideal ranking from the retrieved ids only."),
    (binary_ndcg, "ndcg_at_k", False, "Does not cut the ideal ranking at k."),
    (expected_calibration_error, ECE, True, "Equal widths, closed on the right, positive class."),
    (top_label_ece, ECE, True, "Equal widths, closed on the left, top label."),
    (adaptive_ece, ECE, True, "Quantile bins, closed on the right, positive class."),
    (compute_ece, ECE, False, "A probability of exactly 1 falls in no bin."),
    (calibration_error, ECE, False, "Averages the bins without weighting them by size."),
    (max_calibration_error, MCE, True, "Equal widths, closed on the left, positive class."),
    (mce_score, MCE, True, "Equal widths, closed on the right, top label."),
    (worst_bin_gap, MCE, False, "Takes the largest signed gap, with no absolute value."),
    (reliability_curve, "calibration_curve", True, "Equal widths, closed on the left."),
    (calibration_table, "calibration_curve", True, "Quantile bins, closed on the right."),
    (reliability_points, "calibration_curve", False, "Gives bin centres, not mean probabilities."),
    (ks_statistic, "ks_statistic", True, "Two-sided."),
    (scorecard_ks, "ks_statistic", True, "One-sided: the largest TPR minus FPR."),
    (calc_ks, "ks_statistic", False, "Measures the gap inside runs of tied scores."),
    (compute_eer, "equal_error_rate", True, "The mean of both rates at the nearest point."),
    (equal_error_rate, "equal_error_rate", True, "Interpolated."),
    (verification_eer, "equal_error_rate", False, "Tries only a fixed grid from 0 to 1."),
    (best_f1, "best_f1", True, "Every distinct score is a threshold."),
    (search_f1_threshold, "best_f1", True, "Every distinct score; returns F1 and its threshold."),
    (f1_max, "best_f1", False, "Cuts between tied scores."),
    (tpr_at_fpr, "tpr_at_fpr", True, "The best TPR with FPR at most the limit."),
    (tar_at_far, "tpr_at_fpr", True, "The best TPR with FPR at most the limit; two score lists."),
    (recall_at_fixed_fpr, "tpr_at_fpr", False, "Takes the nearest FPR, even above the limit."),
    (pearson_corr, "pearsonr", True, "A constant column gives NaN."),
    (streaming_correlation, "pearsonr", True, "A constant column gives 0."),
    (plcc, "pearsonr", False, "Divides a sample covariance by population deviations."),
    (rank_ic, "spearmanr", True, "Average ranks; a constant column gives NaN."),
    (spearman_rho, "spearmanr", True, "Corrected for ties; a constant column gives 0."),
    (srocc, "spearmanr", False, "Gives tied values different ranks."),
    (kendall_tau, "kendalltau", True, "Tau-b; a constant column gives NaN."),
    (system_rank_agreement, "kendalltau", True, "Tau-a; a constant column gives 0."),
    (krcc, "kendalltau", False, "Counts tied pairs as discordant."),
    (smape, "smape", True, "Runs to 200; 0/0 counts as 0."),
    (symmetric_mape, "smape", True, "Runs to 2; 0/0 is left out."),
    (smape_percent, "smape", False, "Divides by the size of the sum, not the sum of the sizes."),
    (wape, "wape", True, "A fraction, from arrays."),
    (weighted_mape, "wape", True, "A fraction, from a DataFrame."),
    (wmape, "wape", False, "Drops the errors of rows whose actual value is 0."),
    (mase, "mase", True, "Scaled by the seasonal naive error on the training series."),
    (mean_absolute_scaled_error, "mase", True, "Scaled by the in-sample seasonal naive error."),
    (seasonal_mase, "mase", False, "Takes the m-th order difference instead of the lag-m one."),
    (rmsse, "rmsse", True, "Scaled by the one-step naive error on the history."),
    (root_mean_squared_scaled_error, "rmsse", True, "Scaled by the seasonal naive error."),
    (scaled_rmse, "rmsse", False, "Counts the missing first difference as a 0 in the scale."),
    (picp, "interval_coverage", True, "An interval holds its ends."),
    (empirical_coverage, "interval_coverage", True, "An interval does not hold its ends."),
    (coverage_rate, "interval_coverage", False, "Joins the two bounds with or instead of and."),
    (winkler_score, "interval_score", True, "The mean over rows; takes alpha."),
    (mean_interval_score, "interval_score", True, "The mean over rows; takes 1 - alpha."),
    (interval_loss, "interval_score", False, "Weighs a miss by 1 / alpha instead of 2 / alpha."),
    (calculate_psi, PSI, True, "Quantile bins, open at both ends; an empty bin gets 1e-4."),
    (stability_index, PSI, True, "Equal bins, open at both ends; an empty bin gets 1e-6."),
    (feature_psi, PSI, False, "Drops values outside the reference range."),
    (concordance_index, "concordance_index", True, "Higher is later; tied times are not compared."),
    (harrell_c, "concordance_index", True, "Higher is earlier; a tied censoring counts as later."),
    (c_index, "concordance_index", False, "Gives tied scores no credit instead of a half."),
    (dice_coefficient, "dice_score", True, "Pooled, foreground only; two empty masks give 1."),
    (mean_dice_per_case, "dice_score", True, "By image, foreground only; two empty masks give 0."),
    (dsc, "dice_score", False, "Adds boolean masks, so it divides by their union."),
    (mean_iou, "mean_iou", True, "Pooled, with the background; absent classes are left out."),
    (foreground_miou, "mean_iou", True, "Pooled, no background; absent classes are left out."),
    (compute_miou, "mean_iou", False, "Skips classes that are predicted but not in the truth."),
    (bb_intersection_over_union, "box_iou", True, "Corners; a side counts one pixel more."),
    (pairwise_iou, "box_iou", True, "Corners, no extra pixel; a matrix of all pairs."),
    (overlap_ratio, "box_iou", False, "Clamps the area, not each side, so far boxes overlap."),
    (psnr, "psnr", True, "Pooled."),
    (batch_psnr, "psnr", True, "By image."),
    (calculate_psnr, "psnr", False, "Subtracts and squares uint8 images, which wrap around."),
    (corpus_wer, "word_error_rate", True, "Pooled over the corpus."),
    (utterance_wer, "word_error_rate", True, "One row, the hypothesis first."),
    (wer_score, "word_error_rate", False, "Divides by the longer text, not the reference."),
    (cer, "character_error_rate", True, "One row; spaces count."),
    (average_cer, "character_error_rate", True, "Averaged by row; spaces count."),
    (ocr_char_error, "character_error_rate", False, "The base case makes leading edits free."),
    (token_f1, "token_f1", True, "One row, split on white space; two empty texts give 1."),
    (mean_answer_f1, "token_f1", True, "Averaged by row; two empty texts give 1."),
    (overlap_f1, "token_f1", False, "Counts shared tokens as a set, so repeats lose credit."),
    (corpus_perplexity, "perplexity", True, "Pooled, from natural log probabilities."),
    (perplexity_from_logits, "perplexity", True, "Pooled, from logits; padding is left out."),
    (compute_ppl, "perplexity", False, "Takes logarithms to base 2 but raises e to their mean."),
]
