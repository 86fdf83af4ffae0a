"""The ways in which an input can vary, and how to meet every two of them in few inputs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..model.case import Array, Form
from ..model.recipe import Step


@dataclass(frozen=True, eq=False)
class Feature:
    """One value on an axis, such as float32 scores or sorted rows."""

    steps: Sequence[Step] = ()
    # The checks that try it alone. If one fails, is allowed or is skipped, the feature is left
    # out: its fault is known, and it would hide those of the features beside it.
    owners: Sequence[str] = ()
    start: Mapping[str, Any] = field(default_factory=dict)  # settings of the recipe's first step
    options: Mapping[str, Any] = field(default_factory=dict)
    form: Form | None = None
    earlier: Sequence[Step] = ()  # turn the input into that of an earlier call
    fits: Callable[[Mapping[str, Any]], bool] | None = None  # the options at which it is valid
    blunt: bool = False  # it widens the bound so far that the features beside it count as untried


PLAIN = Feature()


class Axis(NamedTuple):
    features: Sequence[Feature]  # the plainest first
    group: str = "extremes"  # the first group of checks in which it varies


Row = tuple[Feature, ...]


def feature(
    label: str, function: Callable[..., Any], *owners: str, blunt: bool = False, **settings: Any
) -> Feature:
    """One that a single step gives."""
    return Feature([Step(function, settings, label)], owners, blunt=blunt)


def every_pair(
    axes: Sequence[Sequence[Feature]], random: np.random.RandomState, focus: int | None = None
) -> Iterator[Row]:
    """Rows in which each feature meets each of every other axis, or of the axis `focus` alone."""
    features = [each for axis in axes for each in axis]
    axis_of = np.repeat(np.arange(len(axes)), list(map(len, axes)))
    is_first = np.diff(axis_of, prepend=-1) > 0
    fits = np.array([[_fits(one, other) for other in features] for one in features])
    allowed = fits & fits.T & (axis_of[:, np.newaxis] != axis_of)
    # A feature that fits nothing on some other axis can stand in no row.
    partners = np.add.reduceat(allowed, np.flatnonzero(is_first), axis=1, dtype=int)
    is_possible = np.count_nonzero(partners, axis=1) == len(axes) - 1
    allowed &= is_possible[:, np.newaxis] & is_possible
    in_focus = np.full(len(features), True) if focus is None else axis_of == focus
    unmet = allowed & (in_focus[:, np.newaxis] | in_focus)
    is_blunt = np.array([each.blunt for each in features])
    # The longest axes go first, since they decide how many rows it takes.
    lengths = np.bincount(axis_of)[axis_of]
    urgency = np.outer(lengths, lengths) + random.rand(*unmet.shape)
    while unmet.any():
        row = list(divmod(int((urgency * unmet).argmax()), len(features)))
        unmet[row, row[::-1]] = False
        counted = [point for point in row if is_blunt[point]]
        for axis in random.permutation(len(axes)):  # one that the row has allows nothing
            # Each further axis takes the feature that meets the most of what is still unmet.
            open_ = np.flatnonzero((axis_of == axis) & allowed[row].all(axis=0))
            gains = unmet[counted or row].sum(axis=0)[open_] + _luck(is_first[open_], random)
            if len(open_):
                row.append(int(open_[np.where(is_blunt[open_], -1, gains).argmax()]))
        if len(row) == len(axes):
            unmet[np.ix_(counted or row, row)] = unmet[np.ix_(row, counted or row)] = False
            yield tuple(features[point] for point in sorted(row))


def each_once(axes: Sequence[Sequence[Feature]], random: np.random.RandomState) -> Iterator[Row]:
    """Fewer rows, in which each feature occurs."""
    return (row[1:] for row in every_pair([[PLAIN], *axes], random, focus=0))


def _luck(is_plain: Array, random: np.random.RandomState) -> Array:
    """Breaks ties, half of them for the plain feature: most fast paths ask for plain input."""
    return np.where(is_plain & (random.rand() < 0.5), 0.99, 0.9 * random.rand(len(is_plain)))


def _fits(one: Feature, other: Feature) -> bool:
    return not (one.fits and other.options) or one.fits(other.options)
