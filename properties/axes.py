"""The ways in which an input can vary, and how to meet every two of them in few inputs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..model.case import Case, Form
from ..model.recipe import Step


@dataclass(frozen=True, eq=False)
class Feature:
    """One value on an axis, such as float32 scores or sorted rows."""

    steps: Sequence[Step] = ()
    # The checks that try it alone. If one fails, is allowed or is skipped, the feature is left
    # out: its fault is known, and it would hide those of the features beside it.
    owners: Sequence[str] = ()
    start: Mapping[str, Any] = field(default_factory=dict)  # settings of the sample's recipe
    options: Mapping[str, Any] = field(default_factory=dict)
    is_left_out: bool = False  # `options` then hold by default, and are not passed
    form: Form | None = None
    earlier: Sequence[Step] = ()  # turn the input into that of an earlier call
    fits: Callable[[Mapping[str, Any]], bool] | None = None  # the options at which it is valid
    blunt: bool = False  # it widens the bound so far that the features beside it count as untried
    unless: Sequence[str] = ()  # other checks that leave it out if they fail
    is_sharp: bool = False  # with it, a fault in one cell of many still shows
    first: Sequence[Step] = ()  # come before the steps of all the domain's axes
    sized: Callable[[Case], Mapping[str, Any]] | None = None  # options that follow from the input

    @property
    def label(self) -> str:
        return self.steps[-1].label if self.steps else ""


PLAIN = Feature()


class Axis(NamedTuple):
    features: Sequence[Feature]  # the plainest first
    group: str = "extremes"  # the first group of checks in which it varies


Row = tuple[Feature, ...]


def feature(
    label: str,
    function: Callable[..., Any],
    *owners: str,
    blunt: bool = False,
    is_sharp: bool = False,
    **settings: Any,
) -> Feature:
    """One that a single step gives."""
    return Feature([Step(function, settings, label)], owners, blunt=blunt, is_sharp=is_sharp)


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
    # The longest axes go first, since they decide how many rows it takes.
    lengths = np.bincount(axis_of)[axis_of]
    urgency = np.outer(lengths, lengths) + random.rand(*unmet.shape)
    by_urgency = np.argwhere(unmet)[np.argsort(-urgency[unmet], kind="stable")]
    # From here on each step is too small for numpy to be quick.
    members = [np.flatnonzero(axis_of == axis).tolist() for axis in range(len(axes))]
    allows, to_meet = (
        [set(np.flatnonzero(line).tolist()) for line in table] for table in (allowed, unmet)
    )
    for one, other in by_urgency.tolist():
        if other not in to_meet[one]:
            continue
        _meet(to_meet, [one], [other])
        row, fitting = [one, other], allows[one] & allows[other]
        counted = [point for point in row if features[point].blunt]
        for axis in random.permutation(len(axes)).tolist():  # one that the row has allows nothing
            # Each further axis takes the feature that meets the most of what is still unmet.
            open_ = [point for point in members[axis] if point in fitting]
            lucks = _luck([point == members[axis][0] for point in open_], random)
            gains = [
                -1 if features[point].blunt else len(to_meet[point] & {*(counted or row)}) + luck
                for point, luck in zip(open_, lucks, strict=True)
            ]
            if open_:
                row.append(open_[gains.index(max(gains))])
                fitting &= allows[row[-1]]
        if len(row) == len(axes):
            _meet(to_meet, counted or row, row)
            yield tuple(features[point] for point in sorted(row))


def each_once(axes: Sequence[Sequence[Feature]], random: np.random.RandomState) -> Iterator[Row]:
    """Fewer rows, in which each feature occurs."""
    return (row[1:] for row in every_pair([[PLAIN], *axes], random, focus=0))


def _meet(to_meet: Sequence[set[int]], these: Sequence[int], those: Sequence[int]) -> None:
    for points, partners in ((these, those), (those, these)):
        for point in points:
            to_meet[point].difference_update(partners)


def _luck(are_plain: Sequence[bool], random: np.random.RandomState) -> list[float]:
    """Breaks ties, half of them for the plain feature: most fast paths ask for plain input."""
    coin, *draws = random.rand(1 + len(are_plain)).tolist()
    return [
        0.99 if is_plain and coin < 0.5 else 0.9 * draw
        for is_plain, draw in zip(are_plain, draws, strict=True)
    ]


def _fits(one: Feature, other: Feature) -> bool:
    return not (one.fits and other.options) or one.fits(other.options)
