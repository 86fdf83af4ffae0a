"""Read columns of labels, and count their rows by class."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._inputs import Array, column, finite, not_empty, optional_weights, same_length

Labels = Sequence[Any] | Array | None
NAMES = ("y_true", "y_pred")
OWN_CODES = range(256)  # labels that serve as indices, which spares a sort
WHOLE_FLOATS = 2**53  # from here on, float64 takes neighbouring integers for one


class Totals(NamedTuple):
    """The weight of each class's rows."""

    hit: Array
    predicted: Array
    true: Array


def class_labels(values: ArrayLike, name: str) -> Array:
    y = not_empty(column(values, name), name)
    if y.dtype == object and all(isinstance(label, str) for label in y):
        return y.astype(str)
    if _is_text(y) or np.can_cast(y.dtype, int):
        return y
    if not np.issubdtype(y.dtype, np.number) or np.modf(finite(y, name))[0].any():
        raise ValueError(f"{name} must hold whole numbers or strings, which name classes.")
    return y


def _is_text(y: Array) -> bool:
    return y.dtype.type is np.str_


def both_columns(y_true: ArrayLike, y_pred: ArrayLike, names: Sequence[str] = NAMES) -> list[Array]:
    true, predicted = map(class_labels, (y_true, y_pred), names)
    same_length(true, names[0], **{names[1]: predicted})
    if _is_text(true) != _is_text(predicted):
        raise ValueError("The labels are strings in one column, and numbers in the other.")
    return [true, predicted]


def _refuse_merged(classes: Array, one: Array, other: Array) -> None:
    """numpy compares int64 with uint64, or with floats, in float64."""
    is_cast = one.dtype != other.dtype and np.result_type(one, other) == np.float64
    if is_cast and np.abs(classes).max() >= WHOLE_FLOATS:
        raise ValueError("Labels of 2**53 or more must have the same dtype in every argument.")


def _coded(true: Array, predicted: Array) -> tuple[Array, Array, Array]:
    """Ascending classes, not all of which need occur, and the place of each label among them."""
    if all(np.can_cast(labels.dtype, int) for labels in (true, predicted)):
        # It is negative if any label is, and otherwise no less than the greatest.
        top = int(np.bitwise_or.reduce(true) | np.bitwise_or.reduce(predicted))
        if top in OWN_CODES:
            return np.arange(top + 1), np.asarray(true, int), predicted
    classes = np.union1d(true, predicted)
    _refuse_merged(classes, true, predicted)
    return classes, classes.searchsorted(true), classes.searchsorted(predicted)


def totals(columns: Sequence[Array], sample_weight: ArrayLike | None) -> tuple[Array, Totals]:
    """The classes that occur, whatever their weight, and the totals of each."""
    classes, true, predicted = _coded(*columns)
    true_and_hit = 2 * true + (true == predicted)

    def counted(weight: Array | None) -> Array:
        missed, hit = np.bincount(true_and_hit, weight, 2 * len(classes)).reshape(len(classes), 2).T
        return np.array([hit, np.bincount(predicted, weight, len(classes)), hit + missed])

    counts = counted(None)
    occurs = counts.any(axis=0)
    if (weight := optional_weights(sample_weight, true)) is not None:
        counts = counted(weight)
    return classes[occurs].astype(np.result_type(*columns)), Totals(*counts[:, occurs])


def table(columns: Sequence[Array], labels: Labels, sample_weight: ArrayLike | None) -> Array:
    """The weight of the rows of each true class, by their predicted one."""
    classes, true, predicted = _coded(*columns)
    asked = None if labels is None else label_list(labels)
    if asked is not None and len(classes) > len(OWN_CODES):  # too many for a table of them all
        place = places(classes, asked)
        classes, true, predicted = asked, place[true], place[predicted]
    side = len(classes) + 2  # one line for classes that are not asked for, and an empty one
    cells = true * side + predicted
    counts = np.bincount(cells, minlength=side**2).reshape(side, side)
    if asked is None:
        chosen = np.flatnonzero(counts.any(axis=0) | counts.any(axis=1))
    elif not counts[chosen := _lines(asked, classes)].any():
        raise ValueError("At least one of labels must occur in the truth.")
    if (weight := optional_weights(sample_weight, true)) is not None:
        counts = np.bincount(cells, weight, side**2).reshape(side, side)
    return counts[np.ix_(chosen, chosen)]


def _lines(labels: Array, classes: Array) -> Array:
    """As in scikit-learn, a label that is repeated has an empty line at all but its last place."""
    left = {label: place for place, label in enumerate(classes.tolist())}
    return np.array([left.pop(label, -1) for label in labels.tolist()[::-1]])[::-1]


def label_list(labels: Sequence[Any] | Array, name: str = "labels") -> Array:
    asked = not_empty(column(list(labels), name), name)
    if asked.dtype == object:
        raise ValueError(f"{name} must name classes by numbers or strings.")
    return asked


def places(labels: Array, among: Array) -> Array:
    """The last place of each label among these, or one past their end."""
    known = {label: place for place, label in enumerate(among.tolist())}
    return np.array([known.get(label, len(among)) for label in labels.tolist()])


def totals_of(labels: Array, present: Array, counts: Totals) -> Totals:
    """As in scikit-learn, a number beside text is read as text, so that 1 names the class "1"."""
    if _is_text(labels) or _is_text(present):
        labels, present = labels.astype(str), present.astype(str)
    chosen = places(labels, present)
    return Totals(*(np.append(side, 0)[chosen] for side in counts))


def true_columns(y_true: ArrayLike, labels: Labels, scores: Array, name: str) -> Array:
    """The column of each row's class. A vector of scores is that of the second class."""
    y = class_labels(y_true, "y_true")
    same_length(y, **{name: scores})
    classes = np.unique(y if labels is None else label_list(labels))
    if labels is not None:
        _refuse_merged(classes, classes, y)
        is_named = _is_text(classes) == _is_text(y) and np.isin(y, classes).all()
        if not (is_named and np.array_equal(classes, labels)):
            raise ValueError("labels must ascend, and name every class of y_true once.")
    if scores.shape[1:] != (len(classes),) and (scores.ndim, len(classes)) != (1, 2):
        raise ValueError(
            f"{name} has shape {scores.shape}, but there are {len(classes)} classes. If one does "
            "not occur in y_true, name them all in labels."
        )
    return classes.searchsorted(y)
