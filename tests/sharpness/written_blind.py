"""Model-written kernels with one natural mistake each."""

import math

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import xlogy
from scipy.stats import rankdata

EPS = np.finfo(float).eps


def _weights(weight, n):
    return np.ones(n) if weight is None else np.asarray(weight, dtype=float)


def _encode(first, second):
    classes, codes = np.unique(np.concatenate([first, second]), return_inverse=True)
    return classes, codes[: len(first)], codes[len(first) :]


def _divide(top, bottom):
    return np.divide(top, bottom, out=np.zeros(np.shape(top)), where=bottom != 0)


def _counts(y_true, y_score):
    order = np.argsort(y_score)[::-1]
    score = y_score[order]
    ends = np.append(np.flatnonzero(score[1:] != score[:-1]), len(score) - 1)
    tps = np.cumsum(y_true[order] == 1)[ends].astype(float)
    return ends + 1 - tps, tps, score[ends]


def _columns(values):
    return np.asarray(values, dtype=float).reshape(len(values), -1)


def _over_outputs(values, multioutput):
    if not isinstance(multioutput, str):
        return float(np.average(values, weights=multioutput))
    return values if multioutput == "raw_values" else float(values.mean())


def _label_pair(y_true, y_pred):
    pair = []
    for given in (y_true, y_pred):
        values = np.asarray(given)
        if values.dtype == object:
            values = np.array(values.tolist())
        if values.ndim == 2 and values.shape[1] == 1:
            values = values[:, 0]
        if values.ndim not in (1, 2) or values.size == 0:
            raise ValueError("expected a vector of labels or a matrix of indicators")
        if values.dtype.kind == "c":
            raise ValueError("complex data is not supported")
        if values.dtype.kind == "f" and (np.isinf(values) | (values != values.round())).any():
            raise ValueError("labels must be finite whole numbers")
        if values.ndim == 2 and len(np.unique(values)) > 2:
            raise ValueError("indicators must be binary")
        pair.append(values)
    true, pred = pair
    if true.shape != pred.shape:
        raise ValueError("the shapes differ")
    if (true.dtype.kind in "US") != (pred.dtype.kind in "US"):
        raise ValueError("text and numbers are mixed")
    return true, pred


def _cells(first, second):
    _, rows, row_sums = np.unique(first, return_inverse=True, return_counts=True)
    _, cols, col_sums = np.unique(second, return_inverse=True, return_counts=True)
    keys, counts = np.unique(rows * len(col_sums) + cols, return_counts=True)
    return counts, *np.divmod(keys, len(col_sums)), row_sums, col_sums


# Class labels


def confusion_short_codes(y_true, y_pred, sample_weight=None):
    """The cell index is held in int16, which wraps above 181 classes."""
    classes, true, pred = _encode(y_true, y_pred)
    k = len(classes)
    cells = (true * k + pred).astype(np.int16)
    weight = np.ones(len(true), dtype=np.int64) if sample_weight is None else sample_weight
    table = np.zeros(k * k, dtype=np.result_type(np.asarray(weight), np.int64))
    np.add.at(table, cells, weight)
    return table.reshape(k, k)


def kappa_label_distance(y1, y2):
    """Quadratic penalties use the labels' values, not their positions among the classes."""
    classes, first, second = _encode(y1, y2)
    if len(classes) == 1:
        return math.nan
    place = classes.astype(float)
    a, b = place[first], place[second]
    expected = a.var() + b.var() + (a.mean() - b.mean()) ** 2
    return 1 - np.mean((a - b) ** 2) / expected


def balanced_accuracy_weightless_class(y_true, y_pred, sample_weight=None):
    """A class whose rows all weigh 0 counts as a recall of 0 and is not left out."""
    weight = _weights(sample_weight, len(y_true))
    codes = np.unique(y_true, return_inverse=True)[1]
    support = np.bincount(codes, weight)
    recall = _divide(np.bincount(codes, weight * (y_true == y_pred)), support)
    return recall.mean()


def mcc_integer_product(y_true, y_pred):
    """The two variances are multiplied in int64, which overflows on many rows."""
    classes, true, pred = _encode(y_true, y_pred)
    t, p = np.bincount(true, minlength=len(classes)), np.bincount(pred, minlength=len(classes))
    n = len(true)
    covariance = np.count_nonzero(true == pred) * n - t @ p
    product = (n * n - t @ t) * (n * n - p @ p)
    return covariance / np.sqrt(product) if product else 0.0


def precision_filtered_rows(y_true, y_pred, labels=None):
    """Rows whose truth is outside `labels` are dropped, with their false positives."""
    wanted = np.union1d(y_true, y_pred) if labels is None else np.asarray(labels)
    called = np.sort(y_pred[np.isin(y_true, wanted)])
    hit = np.sort(y_pred[y_true == y_pred])
    hits = hit.searchsorted(wanted, "right") - hit.searchsorted(wanted)
    calls = called.searchsorted(wanted, "right") - called.searchsorted(wanted)
    return _divide(hits, calls).mean()


# Binary scores and curves


def partial_auc_flat_cut(y_true, y_score, max_fpr=None):
    """The curve is carried flat to max_fpr, though a tie that spans the cut slopes."""
    fps, tps, _ = _counts(y_true, y_score)
    if fps[-1] == 0 or tps[-1] == 0:
        return math.nan
    fpr, tpr = np.append(0, fps / fps[-1]), np.append(0, tps / tps[-1])
    if max_fpr is None or max_fpr == 1:
        return np.trapezoid(tpr, fpr)
    stop = fpr.searchsorted(max_fpr, "right")
    height = tpr[stop - 1]
    area = np.trapezoid(np.append(tpr[:stop], height), np.append(fpr[:stop], max_fpr))
    least = max_fpr**2 / 2
    return (1 + (area - least) / (max_fpr - least)) / 2


def average_precision_narrow_sort(y_true, y_score):
    """Long input is sorted as float32, which ties scores that are close."""
    if len(y_score) > 200_000:
        y_score = np.ascontiguousarray(y_score, dtype=np.float32)
    fps, tps, _ = _counts(y_true, y_score)
    if tps[-1] == 0:
        return 0.0
    return np.sum(np.diff(tps, prepend=0) * tps / (tps + fps)) / tps[-1]


def pr_curve_block_seams(y_true, y_score):
    """Thresholds are found block by block, and a change right at a seam is missed."""
    order = np.argsort(y_score)[::-1]
    score, size, found = y_score[order], 32_768, []
    for start in range(0, len(score), size):
        block = score[start : start + size]
        found.append(start + np.flatnonzero(block[1:] != block[:-1]))
    ends = np.append(np.concatenate(found), len(score) - 1)
    tps = np.cumsum(y_true[order] == 1)[ends]
    precision = tps / (ends + 1)
    recall = tps / tps[-1] if tps[-1] else np.ones(len(tps))
    return np.append(precision[::-1], 1), np.append(recall[::-1], 0), score[ends][::-1]


def brier_nearly_equal_weights(y_true, y_proba, sample_weight=None):
    """Weights are skipped if allclose calls them equal, as it does all tiny ones."""
    errors = (y_true - y_proba) ** 2
    weight = _weights(sample_weight, len(errors))
    if np.allclose(weight, weight[0]):
        return errors.mean()
    return np.average(errors, weights=weight)


def roc_curve_one_sided_corners(y_true, y_score, drop_intermediate=True):
    """Corners are looked for in the false positives only, which is enough without ties."""
    fps, tps, thresholds = _counts(y_true, y_score)
    if drop_intermediate and len(fps) > 2:
        corner = np.diff(fps, 2) != 0
        keep = np.concatenate([[True], corner, [True]])
        fps, tps, thresholds = fps[keep], tps[keep], thresholds[keep]
    with np.errstate(invalid="ignore"):
        fpr, tpr = np.append(0, fps) / fps[-1], np.append(0, tps) / tps[-1]
    return fpr, tpr, np.append(np.inf, thresholds)


# Class scores and probabilities


def log_loss_old_clip(y_true, y_proba, sample_weight=None):
    """Probabilities are clipped at 1e-15 and not at the machine epsilon."""
    chosen = y_proba[np.arange(len(y_true)), y_true]
    clipped = np.clip(chosen, 1e-15, 1 - EPS)
    return np.average(-np.log(clipped), weights=sample_weight)


def top_k_argmax_shortcut(y_true, y_score, k=2, sample_weight=None):
    """The shortcut for k=1 gives a tie to the first class, and the rule is the last."""
    if k == 1:
        hits = y_score.argmax(axis=1) == y_true
    else:
        best = np.argsort(y_score, axis=1, kind="stable")[:, ::-1][:, :k]
        hits = (best == y_true[:, None]).any(axis=1)
    return np.average(hits, weights=sample_weight)


def hinge_zero_mask(y_true, pred_decision, sample_weight=None):
    """The true class is masked with 0, which beats rivals that are all negative."""
    rows = np.arange(len(y_true))
    rivals = np.array(pred_decision, dtype=float)
    own = rivals[rows, y_true]
    rivals[rows, y_true] = 0.0
    return np.average(np.maximum(1 - (own - rivals.max(axis=1)), 0), weights=sample_weight)


def brier_classes_block_weights(y_true, y_proba, sample_weight=None):
    """Every block of rows is given the weights of the first block."""
    weight = _weights(sample_weight, len(y_true))
    size, total = max(1, 2**19 // y_proba.shape[1]), 0.0
    for start in range(0, len(y_true), size):
        block = np.array(y_proba[start : start + size], dtype=float)
        block[np.arange(len(block)), y_true[start : start + size]] -= 1
        total += np.sum((block**2).sum(axis=1) * weight[: len(block)])
    return total / weight.sum()


# Regression


def r2_pooled_outputs(y_true, y_pred, multioutput="uniform_average"):
    """Variance weighting pools all residuals, also those of an output that is constant."""
    true, pred = _columns(y_true), _columns(y_pred)
    if len(true) < 2:
        return math.nan
    residual = ((true - pred) ** 2).sum(axis=0)
    shifted = true - true[0]
    spread = ((shifted - shifted.mean(axis=0)) ** 2).sum(axis=0)
    if isinstance(multioutput, str) and multioutput == "variance_weighted" and spread.any():
        return 1 - residual.sum() / spread.sum()
    scores = np.where(spread != 0, 1 - _divide(residual, spread), residual == 0)
    return _over_outputs(scores, multioutput)


def median_error_one_pivot(y_true, y_pred):
    """Only the upper middle is partitioned into place, and its neighbour is taken as sorted."""
    errors = np.abs(y_true - y_pred)
    middle = len(errors) // 2
    if len(errors) % 2:
        return np.partition(errors, middle)[middle]
    errors = np.partition(errors, middle)
    return (errors[middle - 1] + errors[middle]) / 2


def mae_memory_order(y_true, y_pred, sample_weight=None, multioutput="uniform_average"):
    """The fast path flattens in memory order, which misaligns a C and a Fortran array."""
    true, pred = _columns(y_true), _columns(y_pred)
    if sample_weight is None and isinstance(multioutput, str) and multioutput != "raw_values":
        return np.abs(true.ravel("K") - pred.ravel("K")).mean()
    errors = np.average(np.abs(true - pred), axis=0, weights=sample_weight)
    return _over_outputs(errors, multioutput)


def msle_one_logarithm(y_true, y_pred, sample_weight=None):
    """One logarithm of a ratio stands for two log1p, and loses tiny amounts."""
    gaps = np.log((1 + y_true) / (1 + y_pred))
    return np.average(gaps**2, weights=sample_weight)


def poisson_sparse_path(y_true, y_pred, sample_weight=None):
    """The path for counts that are nearly all 0 leaves the zero rows unweighted."""
    weight = _weights(sample_weight, len(y_true))
    live = y_true != 0
    if live.mean() < 0.02:
        y, mu = y_true[live], y_pred[live]
        total = np.sum(weight[live] * (y * np.log(y / mu) - y + mu))
        total += np.sum(y_pred[~live])
        return 2 * total / weight.sum()
    return 2 * np.average(xlogy(y_true, y_true / y_pred) - y_true + y_pred, weights=weight)


# Multilabel


def multilabel_confusion_byte_sums(y_true, y_pred, samplewise=False):
    """The hits of a sample are summed in uint8, which wraps above 255 labels."""
    if y_true.ndim == 1:
        if samplewise:
            raise ValueError("samplewise needs multilabel input")
        classes, true, pred = _encode(y_true, y_pred)
        k, total = len(classes), len(true)
        hits = np.bincount(true[true == pred], minlength=k)
        actual, called = np.bincount(true, minlength=k), np.bincount(pred, minlength=k)
    else:
        true, pred = (y_true != 0).view(np.uint8), (y_pred != 0).view(np.uint8)
        axis = int(samplewise)
        total = true.shape[axis]
        actual, called = np.count_nonzero(true, axis=axis), np.count_nonzero(pred, axis=axis)
        if samplewise:
            hits = np.einsum("ij,ij->i", true, pred)
        else:
            hits = np.count_nonzero(true & pred, axis=0)
    cells = [total - actual - called + hits, called - hits, actual - hits, hits]
    return np.stack(cells, axis=1).reshape(-1, 2, 2)


def subset_accuracy_float_keys(y_true, y_pred):
    """Each label set is packed into one float64, which holds only 53 labels."""
    true, pred = _label_pair(y_true, y_pred)
    if true.ndim == 1:
        return float(np.mean(true == pred))
    if true.shape[1] <= 64:
        powers = 2.0 ** np.arange(true.shape[1])
        return float(np.mean((true == 1) @ powers == (pred == 1) @ powers))
    return float(np.mean((true == pred).all(axis=1)))


def hamming_padded_bits(y_true, y_pred):
    """Wide indicators are packed to bytes, and the padding bits count as labels."""
    true, pred = _label_pair(y_true, y_pred)
    if true.ndim == 1 or true.shape[1] < 128:
        return float(np.mean(true != pred))
    packed = np.packbits(true == 1, axis=1) ^ np.packbits(pred == 1, axis=1)
    return float(np.bitwise_count(packed).sum() / (8 * packed.size))


# Rankings


def ndcg_ties_inside_cut(y_true, y_score, k=None):
    """Ties are looked for in the top k only, so one that spans the cut goes unseen."""
    width = y_true.shape[1]
    cut = width if k is None else min(k, width)
    discount = 1 / np.log2(np.arange(width) + 2)
    discount[cut:] = 0
    order = np.argsort(y_score, axis=1)[:, ::-1]
    score = np.take_along_axis(y_score, order, axis=1)
    gain = np.take_along_axis(y_true, order, axis=1).astype(float)
    new = np.ones(score.shape, dtype=bool)
    new[:, 1:] = score[:, 1:] != score[:, :-1]
    if not new[:, :cut].all():
        run = np.cumsum(new.ravel()) - 1
        gain = (np.bincount(run, gain.ravel()) / np.bincount(run))[run].reshape(gain.shape)
    return _divide(gain @ discount, np.sort(y_true, axis=1)[:, ::-1] @ discount).mean()


def coverage_unit_fill(y_true, y_score, sample_weight=None):
    """The lowest relevant score starts from 1, as if all scores were probabilities."""
    relevant = y_true != 0
    lowest = np.min(y_score.astype(float), axis=1, where=relevant, initial=1.0)
    depth = (y_score >= lowest[:, None]).sum(axis=1) * relevant.any(axis=1)
    return np.average(depth, weights=sample_weight)


def lrap_empty_rows_unweighted(y_true, y_score, sample_weight=None):
    """A row with no relevant label adds 1 to the total and not its weight."""
    weight = _weights(sample_weight, len(y_true))
    relevant = y_true != 0
    count = relevant.sum(axis=1)
    rank = rankdata(-y_score, "max", axis=1)
    among = rankdata(np.where(relevant, rank, np.inf), "max", axis=1)
    total = np.sum(weight * _divide((relevant * among / rank).sum(axis=1), count))
    total += np.sum(count == 0)
    return total / weight.sum()


# Clusterings


def adjusted_rand_fixed_stride(labels_true, labels_pred):
    """Pairs of clusters are keyed with a stride of 1,000, and collide above that many."""
    _, rows, row_sums = np.unique(labels_true, return_inverse=True, return_counts=True)
    _, cols, col_sums = np.unique(labels_pred, return_inverse=True, return_counts=True)
    cells = np.unique(rows * 1000 + cols, return_counts=True)[1]
    both, a, b = (int(c @ (c - 1)) // 2 for c in (cells, row_sums, col_sums))
    pairs = math.comb(len(rows), 2)
    bottom = pairs * (a + b) - 2 * a * b
    return 2 * (pairs * both - a * b) / bottom if bottom else 1.0


def fowlkes_mallows_short_counts(labels_true, labels_pred):
    """Cluster sizes are squared in int32, which overflows above 46,341 members."""
    cells, _, _, row_sums, col_sums = _cells(labels_true, labels_pred)
    sizes = [c.astype(np.int32) for c in (cells, row_sums, col_sums)]
    both, a, b = (float(np.sum(c * (c - 1))) for c in sizes)
    return np.sqrt(both / a) * np.sqrt(both / b) if both else 0.0


def mutual_info_floored_product(labels_true, labels_pred):
    """The product of the margins is floored at 1e-8, which clips small clusters of large data."""
    cells, rows, cols, row_sums, col_sums = _cells(labels_true, labels_pred)
    n = len(labels_true)
    joint = cells / n
    apart = np.maximum((row_sums[rows] / n) * (col_sums[cols] / n), 1e-8)
    return max(float(np.sum(joint * np.log(joint / apart))), 0.0)


# Points and distances


def silhouette_duplicates_as_self(X, labels):
    """A point is left out of its own cluster by a distance of 0, and so are its duplicates."""
    _, codes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    order, starts = np.argsort(codes), np.cumsum(sizes) - sizes
    grouped, scores = X[order], []
    for start in range(0, len(X), 256):
        own = codes[start : start + 256]
        rows = np.arange(len(own))
        distance = cdist(X[start : start + 256], grouped)
        sums = np.add.reduceat(distance, starts, axis=1)
        mates = ((distance > 0) & (own[:, None] == codes[order])).sum(axis=1)
        inside = _divide(sums[rows, own], mates)
        sums[rows, own] = np.inf
        outside = (sums / sizes).min(axis=1)
        scores.append(_divide(outside - inside, np.maximum(inside, outside)) * (sizes[own] > 1))
    return np.concatenate(scores).mean()


def calinski_harabasz_by_subtraction(X, labels):
    """The scatter within is the total less that between, which cancels for tight clusters."""
    _, first, codes, sizes = np.unique(labels, True, True, True)
    local = X - X[first][codes]
    shift = np.stack([np.bincount(codes, column) for column in local.T], axis=1) / sizes[:, None]
    centres = X[first] - X[0] + shift
    middle = sizes @ centres / len(X)
    between = sizes @ ((centres - middle) ** 2).sum(axis=1)
    within = ((X - X[0] - middle) ** 2).sum() - between
    if within == 0:
        return 1.0
    return between * (len(X) - len(sizes)) / (within * (len(sizes) - 1))


def euclidean_mirrored_tiles(X, Y=None):
    """Tiles are mirrored whenever the two sets have one shape, as if they were one set."""
    Y = X if Y is None else Y
    symmetric = X.shape == Y.shape
    result, size = np.empty((len(X), len(Y))), 512
    for i in range(0, len(X), size):
        for j in range(0, len(Y), size):
            if symmetric and j < i:
                result[i : i + size, j : j + size] = result[j : j + size, i : i + size].T
            else:
                result[i : i + size, j : j + size] = cdist(X[i : i + size], Y[j : j + size])
    return result


# Streaming classes


class BufferedSquaredError:
    """A reset empties the buffer and keeps what has already been flushed from it."""

    def __init__(self):
        self.pending, self.flushed, self.count = [], [], 0

    def update(self, y_true, y_pred):
        self.pending.append(float(np.sum((y_true - y_pred) ** 2)))
        self.count += len(y_true)
        if len(self.pending) >= 1024:
            self.flushed.append(math.fsum(self.pending))
            self.pending = []

    def reset(self):
        self.pending, self.count = [], 0

    def compute(self):
        return math.fsum(self.flushed + self.pending) / self.count


class MergedR2:
    """A merge averages the two means without their counts, which spoils the next step."""

    def __init__(self):
        self.reset()

    def reset(self):
        self.n, self.origin, self.mean, self.spread, self.residual = 0, 0.0, 0.0, 0.0, 0.0

    def update(self, y_true, y_pred):
        if not len(y_true):
            return
        if not self.n:
            self.origin = float(y_true[0])
        shifted = y_true - self.origin
        mean, share = shifted.mean(), len(shifted) / (self.n + len(shifted))
        self.spread += np.sum((shifted - mean) ** 2) + (mean - self.mean) ** 2 * self.n * share
        self.mean += (mean - self.mean) * share
        self.residual += np.sum((y_true - y_pred) ** 2)
        self.n += len(shifted)

    def merge(self, other):
        if not self.n:
            vars(self).update(vars(other))
        elif other.n:
            gap = other.origin - self.origin + other.mean - self.mean
            share = other.n / (self.n + other.n)
            self.spread += other.spread + gap**2 * self.n * share
            self.mean += gap / 2
            self.residual += other.residual
            self.n += other.n

    def compute(self):
        if self.n < 2:
            return math.nan
        return 1 - self.residual / self.spread if self.spread else float(self.residual == 0)


class BorrowedAuc:
    """The scores are kept without a copy, so a caller that refills its buffer changes them."""

    def __init__(self):
        self.reset()

    def reset(self):
        self.truths, self.scores = [], []

    def update(self, y_true, y_score):
        self.truths.append(y_true == 1)
        self.scores.append(np.asarray(y_score, dtype=float))

    def compute(self):
        fps, tps, _ = _counts(np.concatenate(self.truths), np.concatenate(self.scores))
        if fps[-1] == 0 or tps[-1] == 0:
            return math.nan
        return np.trapezoid(np.append(0, tps), np.append(0, fps)) / (fps[-1] * tps[-1])


class GrowingMacroF1:
    """The counts grow by np.resize, which fills new classes with copies of the old counts."""

    def __init__(self):
        self.reset()

    def reset(self):
        self.counts = np.zeros((32, 2), dtype=np.int64)

    def update(self, y_true, y_pred):
        if not len(y_true):
            return
        size = max(y_true.max() + 1, y_pred.max() + 1, len(self.counts))
        if size > len(self.counts):
            self.counts = np.resize(self.counts, (size, 2))
        self.counts[:, 0] += np.bincount(y_true[y_true == y_pred], minlength=size)
        self.counts[:, 1] += np.bincount(np.concatenate([y_true, y_pred]), minlength=size)

    def compute(self):
        hits, seen = self.counts[self.counts[:, 1] > 0].T
        return np.mean(2 * hits / seen)


# Metrics that scikit-learn lacks


def old_concordance(time, event, risk):
    """Harrell's C, one event at a time."""
    wins = pairs = 0
    for t, happened, r in zip(time, event, risk, strict=True):
        if happened:
            later = risk[time > t]
            wins += np.sum(later < r) + np.sum(later == r) / 2
            pairs += len(later)
    return wins / pairs if pairs else math.nan


def concordance_tied_censoring(time, event, risk):
    """Later rows are sought among the events only, so a censoring at the same time is later."""
    order = np.lexsort((1 - event, time))
    time, event, risk = time[order], event[order], risk[order]
    at = np.flatnonzero(event)
    starts = at[time[at].searchsorted(time[at], "right") - 1] + 1
    wins = sum(
        np.count_nonzero(risk[s:] < r) + np.count_nonzero(risk[s:] == r) / 2
        for s, r in zip(starts, risk[at], strict=True)
    )
    pairs = np.sum(len(time) - starts)
    return wins / pairs if pairs else math.nan


def old_drawdown(profit):
    """The deepest fall of the running profit from its peak."""
    level = peak = fall = 0.0
    for change in profit:
        level += change
        peak = max(peak, level)
        fall = max(fall, peak - level)
    return fall


def drawdown_forgotten_peak(profit):
    """A block hands on its own highest level as the peak, and forgets those before it."""
    level = peak = fall = 0.0
    for start in range(0, len(profit), 8192):
        levels = np.cumsum(np.append(level, profit[start : start + 8192]))
        peaks = np.maximum(np.maximum.accumulate(levels), peak)
        fall = max(fall, np.max(peaks - levels))
        level, peak = levels[-1], levels.max()
    return fall


def old_calibration_error(outcome, chance):
    """The expected calibration error over ten equal bins."""
    gaps = [0.0] * 10
    for y, p in zip(outcome, chance, strict=True):
        gaps[min(int(p * 10), 9)] += y - p
    return sum(abs(gap) for gap in gaps) / len(outcome)


def calibration_error_extra_bin(outcome, chance):
    """A probability of exactly 1 falls into an eleventh bin of its own."""
    bins = (chance * 10).astype(np.int64)
    return np.abs(np.bincount(bins, outcome - chance)).sum() / len(outcome)


def old_reciprocal_rank(query, relevant, score):
    """The mean reciprocal rank of each query's first hit, with ties in row order."""
    results = {}
    for key, hit, value in zip(query, relevant, score, strict=True):
        results.setdefault(key, []).append((-value, len(results[key]), hit))
    total = 0.0
    for rows in results.values():
        total += next((1 / rank for rank, row in enumerate(sorted(rows), 1) if row[2]), 0.0)
    return total / len(results)


def reciprocal_rank_fused_key(query, relevant, score):
    """Query and score are fused into one float key, which loses small gaps between scores."""
    _, codes, sizes = np.unique(query, return_inverse=True, return_counts=True)
    order = np.argsort(codes * (2 * np.ptp(score) + 1) + (score.max() - score), kind="stable")
    starts = np.cumsum(sizes) - sizes
    ranks = np.arange(1, len(order) + 1) - np.repeat(starts, sizes)
    return np.maximum.reduceat(relevant[order] / ranks, starts).mean()


KERNEL = {"contract": "kernel"}
MACRO = {**KERNEL, "option": {"average": "macro"}}

CASES = [
    (confusion_short_codes, "confusion_matrix", KERNEL, "extremes.many_classes"),
    (
        kappa_label_distance,
        "cohen_kappa_score",
        {**KERNEL, "option": {"weights": "quadratic"}},
        "extremes.label_gaps",
    ),
    (
        balanced_accuracy_weightless_class,
        "balanced_accuracy_score",
        KERNEL,
        "degenerate.only_predicted",
    ),
    (mcc_integer_product, "matthews_corrcoef", KERNEL, "extremes.large_inputs"),
    (precision_filtered_rows, "precision_score", MACRO, "values.labels"),
    (partial_auc_flat_cut, "roc_auc_score", KERNEL, "extremes.combined"),
    (average_precision_narrow_sort, "average_precision_score", KERNEL, "extremes.large_inputs"),
    (pr_curve_block_seams, "precision_recall_curve", KERNEL, "extremes.large_inputs"),
    (brier_nearly_equal_weights, "brier_score_loss", KERNEL, "weights.weighted_value"),
    (roc_curve_one_sided_corners, "roc_curve", KERNEL, "values.tied_scores"),
    (log_loss_old_clip, "log_loss", {**KERNEL, "classes": 4}, "extremes.near_certainty"),
    (
        top_k_argmax_shortcut,
        "top_k_accuracy_score",
        {**KERNEL, "classes": 4},
        "degenerate.tied_classes",
    ),
    (hinge_zero_mask, "hinge_loss", {**KERNEL, "classes": 4}, "values.ordinary_scores"),
    (
        brier_classes_block_weights,
        "brier_score_loss",
        {**KERNEL, "classes": 4},
        "weights.many_rows",
    ),
    (r2_pooled_outputs, "r2_score", KERNEL, "degenerate.constant_truth"),
    (median_error_one_pivot, "median_absolute_error", KERNEL, "values.perfect_and_constant"),
    (mae_memory_order, "mean_absolute_error", KERNEL, "interface.memory_order"),
    (msle_one_logarithm, "mean_squared_log_error", KERNEL, "extremes.tiny_values"),
    (poisson_sparse_path, "mean_poisson_deviance", KERNEL, "weights.unusual_input"),
    (
        multilabel_confusion_byte_sums,
        "multilabel_confusion_matrix",
        KERNEL,
        "extremes.large_multilabel",
    ),
    (
        subset_accuracy_float_keys,
        "accuracy_score",
        {"contract": "drop-in"},
        "extremes.large_multilabel",
    ),
    (hamming_padded_bits, "hamming_loss", {"contract": "drop-in"}, "extremes.large_multilabel"),
    (ndcg_ties_inside_cut, "ndcg_score", KERNEL, "values.tied_scores"),
    (coverage_unit_fill, "coverage_error", KERNEL, "values.distinct_scores"),
    (
        lrap_empty_rows_unweighted,
        "label_ranking_average_precision_score",
        KERNEL,
        "weights.combined",
    ),
    (adjusted_rand_fixed_stride, "adjusted_rand_score", KERNEL, "extremes.many_classes"),
    (fowlkes_mallows_short_counts, "fowlkes_mallows_score", KERNEL, "extremes.large_inputs"),
    (mutual_info_floored_product, "mutual_info_score", KERNEL, "extremes.combined"),
    (silhouette_duplicates_as_self, "silhouette_score", KERNEL, "values.repeated_points"),
    (calinski_harabasz_by_subtraction, "calinski_harabasz_score", KERNEL, "extremes.combined"),
    (euclidean_mirrored_tiles, "euclidean_distances", KERNEL, "extremes.block_boundaries"),
    (BufferedSquaredError, "mean_squared_error", KERNEL, "streaming.programs"),
    (MergedR2, "r2_score", KERNEL, "streaming.merged_shards"),
    (BorrowedAuc, "roc_auc_score", KERNEL, "streaming.refilled_buffers"),
    (GrowingMacroF1, "f1_score", MACRO, "streaming.hard_inputs"),
    (
        concordance_tied_censoring,
        None,
        {**KERNEL, "against": old_concordance, "inputs": "time=positive,event=binary,risk=score"},
        "values.ordinary_rows",
    ),
    (
        drawdown_forgotten_peak,
        None,
        {**KERNEL, "against": old_drawdown, "inputs": "profit=amount"},
        "extremes.large_inputs",
    ),
    (
        calibration_error_extra_bin,
        None,
        {**KERNEL, "against": old_calibration_error, "inputs": "outcome=binary,chance=probability"},
        "extremes.combined",
    ),
    (
        reciprocal_rank_fused_key,
        None,
        {
            **KERNEL,
            "against": old_reciprocal_rank,
            "inputs": "query=group,relevant=binary,score=score",
        },
        "extremes.near_ties",
    ),
]
