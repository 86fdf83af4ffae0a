import warnings

import numpy as np
from corpus.validation import named_after

from .entries import Corpus
from .inputs import ascending, discrete, floats, numbers, sortable, weights
from .ranking import run_ends
from .samples import call, in_order, scored, uneven

corpus = Corpus("roc_curve")
MAX_POINTS = 10_000


def validated(formula):
    """`formula` gives the running false and true positives, and their thresholds."""

    @named_after(formula)
    def roc_curve(y_true, y_score, *, pos_label=None, sample_weight=None, drop_intermediate=True):
        if not isinstance(drop_intermediate, bool | np.bool_):
            raise ValueError("drop_intermediate must be a bool")
        y = discrete(y_true)
        scores, w = numbers(y_score, len(y)), weights(sample_weight, len(y))
        if pos_label is None:
            if np.unique(y).tolist() not in ([0, 1], [-1, 1], [0], [-1], [1]):
                raise ValueError("y_true is not in {0, 1} or {-1, 1}, so pos_label is needed")
            pos_label = 1
        fps, tps, thresholds = formula(y == pos_label, scores, w, drop_intermediate)
        thresholds = np.append(np.inf, thresholds.astype(float))
        return rate(fps, "negative", "false"), rate(tps, "positive", "true"), thresholds

    return roc_curve


def rate(running, side, kind):
    if running[-1] > 0:
        return np.append(0, running / running[-1])
    message = f"No {side} samples in y_true, {kind} positive value should be meaningless"
    warnings.warn(message, stacklevel=3)
    return np.full(len(running) + 1, np.nan)


def ranked(positive, scores, w):
    """The rows that have weight, from the top. Tied rows keep their order."""
    order = len(scores) - 1 - np.argsort(scores[::-1], kind="stable")[::-1]
    w = floats(w, len(scores))
    order = order[w[order] != 0]
    return positive[order], scores[order], w[order]


def points(positive, scores, w, ends=None):
    ends = run_ends(scores) if ends is None else ends
    return np.cumsum(w * ~positive)[ends], np.cumsum(w * positive)[ends], scores[ends]


def thinned(curve, drop):
    fps, tps, _ = curve
    if not drop or len(fps) <= 2:
        return curve
    kept = np.r_[True, (np.diff(fps, 2) != 0) | (np.diff(tps, 2) != 0), True]
    return [column[kept] for column in curve]


def careful(positive, scores, w, drop):
    return thinned(points(*ranked(positive, scores, w)), drop)


drop_in = validated(careful)


@corpus.wrong(lambda: call(np.array([0, 1]), np.array([0.2, 0.2])))
@validated
def tied_scores_give_a_point_each(positive, scores, w, drop):
    return thinned(points(*ranked(positive, scores, w), ends=slice(None)), drop)


@corpus.wrong(lambda: call(np.array([0, 1, 0, 1]), np.arange(4.0), sample_weight=[1, 1, 0, 1]))
@validated
def rows_without_weight_give_thresholds(positive, scores, w, drop):
    order = len(scores) - 1 - np.argsort(scores[::-1], kind="stable")[::-1]
    return thinned(points(positive[order], scores[order], floats(w, len(order))[order]), drop)


@corpus.wrong(lambda: call(scored(20)[0] + 1, scored(20)[1]))
def greater_label_guessed_positive(y_true, y_score, *, pos_label=None, **kwargs):
    classes = np.unique(discrete(y_true)).tolist()
    if pos_label is None and len(classes) == 2 and not isinstance(classes[0], str):
        pos_label = classes[-1]
    return drop_in(y_true, y_score, pos_label=pos_label, **kwargs)


@corpus.wrong(lambda: call(*scored(25_000), drop_intermediate=False))
@validated
def long_curves_always_thinned(positive, scores, w, drop):
    curve = points(*ranked(positive, scores, w))
    return thinned(curve, drop or len(curve[0]) > MAX_POINTS)


@corpus.wrong(lambda: call(scored(3000)[0], np.uint8(10 * scored(3000)[1])))
@validated
def unsigned_scores_negated_to_sort(positive, scores, w, drop):
    if len(scores) <= 2048 or w is not None or scores.dtype == bool:
        return careful(positive, scores, w, drop)
    order = np.argsort(-scores)
    return thinned(points(positive[order], scores[order], 1.0), drop)


def narrow_weights_on_sorted_rows():
    return call(*in_order(scored(70_000, 2), 1, -1), sample_weight=np.float16(uneven(70_000) / 10))


@corpus.missed(narrow_weights_on_sorted_rows)
@validated
def presorted_path_sums_in_the_dtype_of_the_weights(positive, scores, w, drop):
    if w is not None and len(w) > 2**16 and w.all() and ascending(scores[::-1]):
        return thinned(points(positive, scores, w), drop)
    return careful(positive, scores, w, drop)


# Which points are dropped depends on how fractional weights round as they are summed. So each
# of these sums them row by row, in scikit-learn's order.


def one_of_three_classes():
    y, scores = scored(6000)
    return call(y * (1 + np.arange(6000) % 2), scores, pos_label=1)


@corpus.right()
@validated
def two_sorts_and_bisection(positive, scores, w, drop):
    if w is not None:
        return careful(positive, scores, w, drop)
    scores = sortable(scores)
    levels, sides = np.unique(scores), (np.sort(scores[~positive]), np.sort(scores[positive]))
    fps, tps = (len(side) - side.searchsorted(levels) for side in sides)
    return thinned((fps[::-1], tps[::-1], levels[::-1]), drop)


@corpus.right()
@validated
def histogram_of_small_integers(positive, scores, w, drop):
    if w is not None or scores.dtype.kind == "f" or scores.itemsize > 2:
        return careful(positive, scores, w, drop)
    top = int(scores.max())
    depth = top - scores.astype(int)
    rows, hits = np.bincount(depth), np.bincount(depth, positive)
    seen = np.flatnonzero(rows)
    return thinned(((rows - hits).cumsum()[seen], hits.cumsum()[seen], top - seen), drop)


@corpus.right()
@validated
def sort_skipped_for_descending_scores(positive, scores, w, drop):
    if len(scores) >= 500 and (w is None or w.all()) and ascending(scores[::-1]):
        return thinned(points(positive, scores, floats(w, len(scores))), drop)
    return careful(positive, scores, w, drop)
