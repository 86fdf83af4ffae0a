"""The wrong formulas of ranking metrics that amount to the right one on other scores."""

from collections.abc import Callable
from functools import partial
from typing import Literal

import numpy as np

from ..model.case import Array
from .wrong import OF_REAL_INPUT, OF_WEIGHTS, Formula, WrongFormulas

Change = Callable[[Array, Array], Array]  # of labels and scores
ADVICE = "They must form one threshold."


def _on(scores: Change) -> Formula:
    return lambda right, case: right(case.but(y_pred=scores(case.y_true, case.y_pred)))


def _in_order(order: Change) -> Formula:
    return _on(lambda y, scores: -np.argsort(order(y, scores)))


def _by_row(kind: Literal["stable", "quick"]) -> list[Formula]:
    sort = partial(np.argsort, kind=kind)
    return [_in_order(lambda y, s: sort(-s)), _in_order(lambda y, s: sort(s)[::-1])]


def _rounded(decimals: int, labels: Array, scores: Array) -> Array:
    return scores.round(decimals)


def _merged(gap: float, share: float, labels: Array, scores: Array) -> Array:
    """Neighbours within a gap, and a share of their size, form one level."""
    levels, places = np.unique(scores, return_inverse=True)
    return np.append(0, np.diff(levels) > gap + share * np.abs(levels[1:])).cumsum()[places]


def _negated(labels: Array, scores: Array) -> Array:
    return np.array([-value for value in (-scores).tolist()], dtype=object)


def _squashed(labels: Array, scores: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-scores)))


def _squashed_if_logits(labels: Array, scores: Array) -> Array:
    return scores if scores.min() >= 0 and scores.max() <= 1 else _squashed(labels, scores)


_MERGED = [
    *(partial(_rounded, decimals) for decimals in range(1, 16)),
    *(partial(_merged, 10.0**-digits, 0) for digits in range(3, 17)),
    partial(_merged, 1e-8, 1e-5),  # numpy's isclose
]
WRONG: WrongFormulas = {
    f"tied scores are ranked by row order. {ADVICE}": _by_row("stable") + _by_row("quick"),
    f"tied scores are ranked by their labels. {ADVICE}": [
        _in_order(lambda y, s: np.lexsort((y, -s))),
        _in_order(lambda y, s: np.lexsort((-y, -s))),
    ],
    "low scores are ranked first.": [
        _on(lambda y, s: -s.astype(np.float64)),
        _in_order(lambda y, s: np.argsort(s)),
    ],
    "scores are negated to sort them, which wraps in this type.": _on(_negated),
    "integer scores are cast to float, which merges them.": _on(lambda y, s: 1.0 * s),
    "close scores are merged, as by rounding.": list(map(_on, _MERGED)),
    "scores are clipped to [0, 1].": _on(lambda y, s: np.clip(s, 0, 1)),
    "a sigmoid saturates and makes ties.": [_on(_squashed), _on(_squashed_if_logits)],
    **OF_WEIGHTS,
    **OF_REAL_INPUT,
}


def _own_class_moved(sign: int, labels: Array, scores: Array) -> Array:
    """By so little that only ties change, and each row still sums to 1."""
    is_own = np.unique(labels, return_inverse=True)[1][:, None] == np.arange(scores.shape[1])
    return np.where(is_own, np.nextafter(scores, sign), scores)


OF_SEVERAL_CLASSES: WrongFormulas = {
    f"a tie counts as a {word}. It counts as half of one.": _on(partial(_own_class_moved, sign))
    for word, sign in (("win", 2), ("loss", -1))
}
