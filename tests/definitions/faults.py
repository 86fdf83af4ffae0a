"""Faults of the kinds that are seen in public code, each with a part of its true cause."""

import math

import numpy as np


def recall(relevant_ids, ranked_ids, k):
    return sum(each in relevant_ids for each in ranked_ids[:k]) / len(relevant_ids)


def _dcg(hits):
    return sum(hit / math.log2(place + 2) for place, hit in enumerate(hits))


def ndcg_with_repeats(ranked, relevant, k):
    hits = [each in relevant for each in ranked[:k]]
    return _dcg(hits) / _dcg([1] * min(k, len(relevant))) if relevant else 0.0


def ndcg_of_the_retrieved(ranked, relevant, k):
    hits = [each in relevant for each in [*dict.fromkeys(ranked)][:k]]
    return _dcg(hits) / _dcg(sorted(hits, reverse=True)) if any(hits) else 0.0


def _gaps(y, p, places, bins):
    masks = [places == each for each in bins if (places == each).any()]
    return np.array([abs(y[m].mean() - p[m].mean()) for m in masks]), np.array(
        [m.mean() for m in masks]
    )


def ece_without_1(y, p, n_bins=10):
    gaps, shares = _gaps(y, p, np.digitize(p, np.linspace(0, 1, n_bins + 1)) - 1, range(n_bins))
    return gaps @ shares


def ece_with_a_bin_for_1(y, p, n_bins=10):
    gaps, shares = _gaps(y, p, (p * n_bins).astype(int), range(n_bins + 1))
    return gaps @ shares


def ece_unweighted(y, p, n_bins=10):
    return _gaps(y, p, np.minimum((p * n_bins).astype(int), n_bins - 1), range(n_bins))[0].mean()


def spearman(x, y):
    def ranks(values):
        ordered = np.sort(values)
        return (ordered.searchsorted(values) + ordered.searchsorted(values, "right")) / 2

    return 1 - 6 * np.sum((ranks(x) - ranks(y)) ** 2) / (len(x) * (len(x) ** 2 - 1.0))


def ks(labels, scores):
    labels = labels[np.argsort(scores)]
    return np.abs(labels.cumsum() / labels.sum() - (1 - labels).cumsum() / (1 - labels).sum()).max()


def psi(expected, actual, buckets=10):
    edges = np.quantile(expected, np.linspace(0, 1, buckets + 1))
    e, a = (np.histogram(each, edges)[0] / len(each) for each in (expected, actual))
    e, a = np.where(e == 0, 1e-4, e), np.where(a == 0, 1e-4, a)
    return np.sum((a - e) * np.log(a / e))


def psnr(original, restored):
    return 10 * np.log10(255**2 / np.mean((original - restored) ** 2))


def iou(a, b):
    shared = (min(a[2], b[2]) - max(a[0], b[0])) * (min(a[3], b[3]) - max(a[1], b[1]))
    return max(shared, 0) / (
        (a[2] - a[0]) * (a[3] - a[1]) + (b[2] - b[0]) * (b[3] - b[1]) - max(shared, 0)
    )


def wer(reference, hypothesis):
    r, h = reference.split(), hypothesis.split()
    table = np.zeros((len(r) + 1, len(h) + 1), dtype=np.uint8)
    table[:, 0], table[0] = np.arange(len(r) + 1), np.arange(len(h) + 1)
    for i in range(len(r)):
        line = np.minimum(table[i, :-1] + (np.array(h, str) != r[i]), table[i, 1:] + 1)
        steps = np.arange(len(h) + 1)
        table[i + 1] = np.minimum.accumulate(np.append(table[i + 1, 0], line) - steps) + steps
    return int(table[-1, -1]) / len(r)


def perplexity(logits, targets, ignore_index=-100):
    counts = targets != ignore_index
    logs = logits - np.log(np.exp(logits).sum(axis=-1, keepdims=True))
    own = np.take_along_axis(logs, np.where(counts, targets, 0)[..., None], -1)[..., 0]
    return np.exp(-(own * counts).sum() / targets.size)


def perplexity_with_one_marker(logits, targets):
    return perplexity(logits, targets, -100)


FAULTS = [
    (recall, "recall_at_k", "credited twice"),
    (ndcg_with_repeats, "ndcg_at_k", "credited twice"),
    (ndcg_of_the_retrieved, "ndcg_at_k", "the ideal comes from what was retrieved"),
    (ece_without_1, "expected_calibration_error", "1 falls in no bin"),
    (ece_with_a_bin_for_1, "expected_calibration_error", "a bin of its own"),
    (ece_unweighted, "expected_calibration_error", "not weighted by their rows"),
    (spearman, "spearmanr", "the shortcut by squared differences"),
    (ks, "ks_statistic", "ties are split"),
    (psi, "population_stability_index", "outside the expected range vanish"),
    (psnr, "psnr", "where they wrap"),
    (iou, "box_iou", "two negative sides"),
    (wer, "word_error_rate", "8-bit integer"),
    (perplexity, "perplexity", "padding is in the divisor"),
    (perplexity_with_one_marker, "perplexity", "padding is in the divisor"),
]
