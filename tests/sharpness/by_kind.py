"""One of each kind: a size other than the rows, further forms, content, programs and strategies."""

import numpy as np
from hypothesis import strategies as st

from metricgate import kernels


def f1_indexes_its_table_in_int32(y_true, y_pred):
    classes, codes = np.unique(np.concatenate([y_true, y_pred]), return_inverse=True)
    true, predicted = codes.astype(np.int32).reshape(2, -1)
    count = np.int32(len(classes))
    cells, sizes = np.unique(true * count + predicted, return_counts=True)
    is_hit = (cells // count == cells % count) & (cells >= 0)
    hits = np.bincount(cells[is_hit] // count, sizes[is_hit], count)
    return np.mean(2 * hits / np.bincount(codes))


def hinge_drops_the_last_block(y_true, pred_decision):
    if pred_decision.ndim != 2:
        raise ValueError("It takes a margin for each class.")
    rows, width = np.arange(len(y_true)), pred_decision.shape[1]
    others = pred_decision.copy()
    others[rows, y_true] = -np.inf
    best = np.full(len(rows), -np.inf)
    for block in range(max(1, width // 512)):
        best = np.maximum(best, others[:, 512 * block : 512 * (block + 1)].max(axis=1))
    return np.maximum(1 - pred_decision[rows, y_true] + best, 0).mean()


def silhouette_mislabels_its_second_chunk(points, labels):
    codes = np.unique(labels, return_inverse=True)[1]
    members, sizes, scores = np.eye(codes.max() + 1)[codes], np.bincount(codes), []
    chunk = max(1, 64 * 2**20 // (8 * len(points)))
    for start in range(0, len(points), chunk):
        block = points[start : start + chunk]
        gaps = np.sqrt(sum((a[:, None] - b) ** 2 for a, b in zip(block.T, points.T, strict=True)))
        rows, own = np.arange(len(block)), codes[: len(block)]
        sums = gaps @ members
        inside, means = sums[rows, own] / np.maximum(sizes[own] - 1, 1), sums / sizes
        means[rows, own] = np.inf
        larger = np.maximum(inside, means.min(axis=1))
        scores.append((means.min(axis=1) - inside) / np.where(larger, larger, 1) * (sizes[own] > 1))
    return np.concatenate(scores).mean()


def recall_keeps_places_in_int8(y_true, y_pred, labels=None):
    recalls = kernels.recall_score(y_true, y_pred, labels=labels, average=None)
    return recalls[np.arange(len(recalls)).astype(int if labels is None else np.int8)].mean()


def top_k_ignores_ties_for_large_k(y_true, y_score, k=2):
    own, places = y_score[np.arange(len(y_true)), y_true, None], np.arange(y_score.shape[1])
    above = y_score > own
    if k < 8:
        above |= (y_score == own) & (places > y_true[:, None])
    return np.mean(above.sum(axis=1) < k)


def mse_flattens_in_memory_order(y_true, y_pred):
    true, predicted = (np.asarray(each, float).ravel("K") for each in (y_true, y_pred))
    return np.mean((true - predicted) ** 2)


def r2_of_outputs_in_one_pass(y_true, y_pred, multioutput="uniform_average"):
    if y_true.ndim == 1 or (y_true == y_true[0]).all(axis=0).any() or len(y_true) < 2:
        return kernels.r2_score(y_true, y_pred, multioutput=multioutput)
    true, predicted = y_true.astype(float), y_pred.astype(float)
    spread = (true**2).sum(axis=0) - true.sum(axis=0) ** 2 / len(true)
    return np.mean(1 - ((true - predicted) ** 2).sum(axis=0) / np.where(spread, spread, 1))


def subset_accuracy_in_one_word(y_true, y_pred):
    if np.ndim(y_true) == 1 or np.shape(y_true)[1] == 1:
        return kernels.accuracy_score(y_true, y_pred)
    bits = np.uint64(1) << np.arange(np.shape(y_true)[1], dtype=np.uint64)
    return np.mean((np.asarray(y_true) == 1) @ bits == (np.asarray(y_pred) == 1) @ bits)


def accuracy_narrows_its_ids(y_true, y_pred):
    both = [np.asarray(each) for each in (y_true, y_pred)]
    return kernels.accuracy_score(*(v.astype(np.int32) if v.dtype == np.int64 else v for v in both))


def kappa_weights_by_value(y1, y2):
    chance = np.var(y1) + np.var(y2) + (np.mean(y1) - np.mean(y2)) ** 2
    return 1 - np.mean((y1 - y2) ** 2) / chance if chance else np.nan


def perplexity(targets, probabilities, ignore_index=-100):
    is_kept = targets != ignore_index
    return np.exp(-np.log(probabilities[is_kept, targets[is_kept]]).mean())


def perplexity_counts_padding(targets, probabilities, ignore_index=-100):
    is_kept = targets != ignore_index
    return np.exp(-np.log(probabilities[is_kept, targets[is_kept]]).sum() / len(targets))


class Sums:
    def __init__(self):
        self.state = np.zeros(2)

    def update(self, y_true, y_pred, sample_weight=None):
        weights = np.ones(len(y_true)) if sample_weight is None else sample_weight
        self.add(np.abs(1.0 * y_true - y_pred), weights)

    def add(self, errors, weights):
        self.state += [errors @ weights, weights.sum()]

    def compute(self):
        return self.state[0] / self.state[1]

    def reset(self):
        self.state = np.zeros(2)

    def merge(self, other):
        self.state += other.state


class MergeAliasesItsSource(Sums):
    def merge(self, other):
        if self.state[1]:
            self.state += other.state
        else:
            self.state = other.state


class ResetHandsOutItsDefault(Sums):
    def __init__(self):
        self.default, self.state = np.zeros(2), np.zeros(2)

    def reset(self):
        self.state = self.default


class SpoiledByAnEmptyBatch(Sums):
    def add(self, errors, weights):
        self.state += [np.mean(errors * weights) * len(errors), weights.sum()]


class SpoiledByAnEmptyShard(Sums):
    def merge(self, other):
        self.state += [other.compute() * other.state[1], other.state[1]]


class SpoiledByAWeightlessBatch(Sums):
    def add(self, errors, weights):
        if len(errors):
            self.state += [errors @ (weights / weights.sum()) * weights.sum(), weights.sum()]


class ClipsItsStateBetweenBatches(Sums):
    def add(self, errors, weights):
        self.state = np.minimum(self.state, np.finfo(np.float32).max)
        super().add(errors, weights)


class KeepsItsLastBatches(Sums):
    def __init__(self):
        self.batches = []

    def add(self, errors, weights):
        self.batches.append((errors @ weights, weights.sum()))

    def compute(self):
        return np.divide(*np.sum(self.batches[-4096:], axis=0))

    reset = merge = None


def error_rate(reference, hypothesis):
    row = list(range(len(hypothesis) + 1))
    for place, word in enumerate(reference, 1):
        above, row = row, [place]
        for at, other in enumerate(hypothesis):
            row.append(min(above[at] + (word != other), above[at + 1] + 1, row[at] + 1))
    return row[-1] / len(reference)


def edit_table_in_uint8(reference, hypothesis):
    return round(error_rate(reference, hypothesis) * len(reference)) % (1 << 8) / len(reference)


def concordance(time, event, risk):
    time, event, risk = map(np.asarray, (time, event, risk))
    is_pair = (time[:, None] < time) & (event[:, None] == 1)
    if not is_pair.any():
        raise ZeroDivisionError
    return ((risk[:, None] > risk) + (risk[:, None] == risk) / 2)[is_pair].mean()


def concordance_drops_a_row_of_each_block(time, event, risk):
    is_kept = np.arange(len(time)) % 256 < 255
    return concordance(time, np.asarray(event) * is_kept, risk)


WORDS = st.lists(st.sampled_from(["a", "b", "c"]), min_size=1, max_size=1000)
SUBJECTS = st.lists(
    st.tuples(st.floats(0.1, 99), st.integers(0, 1), st.floats(-5, 5)), min_size=2, max_size=1000
).map(lambda rows: tuple(map(np.array, zip(*rows, strict=True))))
KERNEL = {"contract": "kernel"}
MACRO = {"option": {"average": "macro"}, **KERNEL}
MANY, MAE = "extremes.many_classes", "mean_absolute_error"
OUTPUTS = {"option": {"multioutput": "uniform_average"}, **KERNEL}
QUADRATIC = {"option": {"weights": "quadratic"}, **KERNEL}
PADDED = {"against": perplexity, "inputs": "class_scores"}
TEXTS = {"against": error_rate, "inputs": st.tuples(WORDS, WORDS)}
SURVIVAL = {"against": concordance, "inputs": SUBJECTS}
CASES = [
    (f1_indexes_its_table_in_int32, "f1_score", MACRO, MANY),
    (hinge_drops_the_last_block, "hinge_loss", KERNEL, MANY),
    (
        silhouette_mislabels_its_second_chunk,
        "silhouette_score",
        KERNEL,
        "extremes.block_boundaries",
    ),
    (recall_keeps_places_in_int8, "recall_score", MACRO, MANY),
    (top_k_ignores_ties_for_large_k, "top_k_accuracy_score", KERNEL, MANY),
    (mse_flattens_in_memory_order, "mean_squared_error", {}, "interface.memory_order"),
    (r2_of_outputs_in_one_pass, "r2_score", OUTPUTS, "extremes.large_outputs"),
    (subset_accuracy_in_one_word, "accuracy_score", {}, "extremes.large_multilabel"),
    (accuracy_narrows_its_ids, "accuracy_score", {}, "interface.label_types"),
    (kappa_weights_by_value, "cohen_kappa_score", QUADRATIC, "extremes.label_gaps"),
    (perplexity_counts_padding, None, PADDED, "interface.ignored_labels"),
    (MergeAliasesItsSource, MAE, KERNEL, "streaming.programs"),
    (ResetHandsOutItsDefault, MAE, KERNEL, "streaming.programs"),
    (KeepsItsLastBatches, MAE, KERNEL, "streaming.many_batches"),
    (SpoiledByAnEmptyBatch, MAE, KERNEL, "streaming.empty_batches"),
    (SpoiledByAnEmptyShard, MAE, KERNEL, "streaming.empty_shards"),
    (SpoiledByAWeightlessBatch, MAE, KERNEL, "streaming.weightless_batches"),
    (ClipsItsStateBetweenBatches, MAE, KERNEL, "streaming.hard_inputs"),
    (edit_table_in_uint8, None, TEXTS, "extremes.long_draws"),
    (concordance_drops_a_row_of_each_block, None, SURVIVAL, "extremes.long_draws"),
]
