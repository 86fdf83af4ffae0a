"""One input to a metric: named columns with named axes, its options, and its delivery."""

import hashlib
import math
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from .feeding import Feeding, held_after
from .recipe import Array as Array
from .recipe import Arrays, MadeOnDemand, Recipe, Step

TRUTH, PREDICTION, WEIGHTS = "y_true", "y_pred", "sample_weight"  # the usual columns
ROW = "row"
MEMBER = "member"  # of an ensemble that the metric takes as a whole
DRAW = "draw"  # one of several predictions for a row, of which the metric takes one at a time
LARGE = 5000  # cells; a larger input is not kept in memory if it has a recipe

Form = Callable[[Array], Any]
T = TypeVar("T")


class Delivery(NamedTuple):
    """How the function meets the values. None of it changes which values are right."""

    form: Form | None = None  # turns each array into what the function is handed
    before: "Case | None" = None  # a call made just before, in the same buffers if they fit
    feeding: Feeding | None = None  # for a streaming class, which otherwise gets one batch


@dataclass(frozen=True, eq=False)
class Case:
    arrays: Arrays
    options: Mapping[str, Any] = field(default_factory=dict)
    axes: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # see `axes_of`
    delivery: Delivery = field(default_factory=Delivery)
    recipe: Recipe | None = None
    read_at: tuple[float, ...] = ()  # where to read a result that is a function
    says: str = ""  # for invalid input, a pattern that a strict kernel's message matches

    @classmethod
    def of(cls, y_true: ArrayLike, y_pred: ArrayLike, **columns: ArrayLike) -> "Case":
        return cls({}).but(y_true=y_true, y_pred=y_pred, **columns)

    @classmethod
    def made_by(cls, function: Callable[..., Arrays], **settings: Any) -> "Case":
        return cls({}).following(Recipe((Step(function, settings),)))

    @property
    def y_true(self) -> Array:
        return self.arrays[TRUTH]

    @property
    def y_pred(self) -> Array:
        return self.arrays[PREDICTION]

    @property
    def weights(self) -> Array:
        if WEIGHTS not in self.arrays:
            return np.ones(self.rows)
        return np.asarray(self.arrays[WEIGHTS], dtype=np.float64)

    @property
    def outline(self) -> Arrays:
        """The columns, or a few rows of them if they would have to be made."""
        return self.arrays.recipe.outline if isinstance(self.arrays, MadeOnDemand) else self.arrays

    @property
    def rows(self) -> int:
        if self.recipe:
            return self.recipe.rows
        return len(np.atleast_1d(next(iter(self.arrays.values()), 0)))

    @cached_property
    def size(self) -> int:
        """The cells of the largest column."""
        if isinstance(self.arrays, MadeOnDemand):
            return _cells(self.arrays.recipe)
        return max((values.size for values in self.arrays.values()), default=1)

    @cached_property
    def digest(self) -> bytes:
        """Names the values alone, however they are delivered."""
        digest = hashlib.sha1(_spelled((sorted(self.options.items()), self.read_at)).encode())
        digest.update(repr(self.has_axis(DRAW)).encode())
        if isinstance(self.arrays, MadeOnDemand):
            digest.update(self.arrays.recipe.name.encode())
            return digest.digest()
        for name, rows in self.arrays.items():
            digest.update(f"{name}{rows.dtype.str}{rows.shape}".encode())
            # The bytes of an object are its address, and a long double's include stray padding.
            is_spelled = rows.dtype.char in "Og"
            digest.update(repr(rows.tolist()).encode() if is_spelled else rows.tobytes())
        return digest.digest()

    @cached_property
    def key(self) -> tuple[object, ...]:
        form, before, feeding = self.delivery
        return self.digest, form, before and before.key, feeding

    def axes_of(self, name: str) -> tuple[str, ...]:
        """Rows come first. A further axis that has not been named belongs to its column alone."""
        dimensions = self.outline[name].ndim
        if len(named := self.axes.get(name, ())) == dimensions:
            return named
        return (ROW, *(f"{name} {axis}" for axis in range(1, dimensions)))[:dimensions]

    def has_axis(self, axis: str) -> bool:
        named = [name for name, axes in self.axes.items() if axis in axes and name in self.arrays]
        return any(axis in self.axes_of(name) for name in named)

    def lengths(self, axis: str) -> set[int]:
        """Valid input has one length along each axis."""
        named = ((values.shape, self.axes_of(name)) for name, values in self.arrays.items())
        return {shape[axes.index(axis)] for shape, axes in named if axis in axes}

    def with_axis(self, name: str, axis: str) -> "Case":
        return replace(self, axes={**self.axes, name: (ROW, axis)})

    def but(self, **columns: ArrayLike) -> "Case":
        """A copy with other columns."""
        if scalars := [name for name, values in columns.items() if np.isscalar(values)]:
            raise TypeError(f"{scalars[0]} is no column. Options are set with `given`.")
        arrays = {name: np.asarray(values) for name, values in columns.items()}
        return self._holding({**self.arrays, **arrays}, None)

    def given(self, **options: Any) -> "Case":
        """A copy with other options."""
        return replace(self, options={**self.options, **options})

    def delivered(self, form: Form | None = None, before: "Case | None" = None) -> "Case":
        return replace(self, delivery=Delivery(form, before, self.delivery.feeding))

    def fed(self, feeding: Feeding | None) -> "Case":
        """The rows that must not count stay only as long as a twist needs them."""
        form, before, _ = self.delivery
        is_needed = feeding and feeding.needs_other_rows
        return replace(self, delivery=Delivery(form, before if is_needed else None, feeding))

    def running(self, feeding: Feeding) -> "Case":
        """The rows that the last instance of this program holds. Its batches are cut from these."""
        spans, rows = feeding.spans(self.rows), np.arange(self.rows)
        held = held_after(feeding.program)[feeding.program[-1].on]
        own = self.take(np.concatenate([rows[:0], *(rows[spans[batch]] for batch in held)]))
        return replace(own, delivery=Delivery(self.delivery.form, self, feeding))

    def without(self, name: str) -> "Case":
        """A copy that lacks a column, or leaves an option at its default."""
        if name in self.arrays:
            return self.then(Step(dropped, {"column": name}))
        return replace(self, options={k: v for k, v in self.options.items() if k != name})

    def following(self, recipe: Recipe) -> "Case":
        is_large = recipe.rows > LARGE or (recipe.rows > 100 and _cells(recipe) > LARGE)
        return self._holding(MadeOnDemand(recipe) if is_large else recipe.made(), recipe)

    def then(self, *steps: Step) -> "Case":
        """A copy after these steps, which keeps its recipe."""
        recipe = self.recipe and Recipe((*self.recipe.steps, *steps))
        if recipe and isinstance(self.arrays, MadeOnDemand):
            return self.following(recipe)
        arrays = self.arrays
        for step in steps:
            arrays = step.on(arrays)
        return self._holding(arrays, recipe)

    def each_array(self, change: Callable[[Array], Array]) -> "Case":
        return self.but(**{name: change(rows) for name, rows in self.arrays.items()})

    def take(self, index: Array | slice, axis: str = ROW) -> "Case":
        """Slices each column that has this axis."""
        if np.ndim(index) > 1:  # type: ignore[arg-type]
            raise ValueError("A mask of cells would turn them into rows.")
        named = ((name, values, self.axes_of(name)) for name, values in self.arrays.items())
        return self.but(
            **{
                name: values[(*[slice(None)] * axes.index(axis), index)]
                for name, values, axes in named
                if axis in axes
            }
        )

    def flat(self) -> "Case":
        """With a row for each draw."""
        if not self.has_axis(DRAW):
            return self
        return replace(self.but(**a_row_for_each_draw(self.arrays)), axes={})

    def vectors(self) -> "Case":
        """The values as most definitions read them: flat, and with (n, 1) read as (n,)."""
        flat = self.flat()
        if all(rows.shape[1:] != (1,) for rows in flat.outline.values()):
            return flat
        return flat.each_array(lambda rows: rows.ravel() if rows.shape[1:] == (1,) else rows)

    def _holding(self, arrays: Arrays, recipe: Recipe | None) -> "Case":
        """As `replace` does, in a third of its time."""
        return Case(arrays, self.options, self.axes, self.delivery, recipe, self.read_at, self.says)


def once_a_case(work: Callable[[Case], T]) -> Callable[[Case], T]:
    """Keeps a small result for as long as its case lives."""
    known: WeakKeyDictionary[Case, T] = WeakKeyDictionary()

    @wraps(work)
    def remembered(case: Case) -> T:
        if case not in known:
            known[case] = work(case)
        return known[case]

    return remembered


def _spelled(value: object) -> str:
    if "array(" not in (text := repr(value)):
        return text
    with np.printoptions(threshold=sys.maxsize, floatmode="unique"):  # no digit is left out
        return repr(value)


def _cells(recipe: Recipe) -> int:
    return recipe.rows * max(math.prod(values.shape[1:]) for values in recipe.outline.values())


def dropped(data: Any, column: Any) -> Any:
    return {name: values for name, values in data.items() if name != column}


def a_row_for_each_draw(data: Any) -> Any:
    draws = max(values.shape[1] for values in data.values() if values.ndim == 2)
    return {
        name: values.ravel() if values.ndim == 2 else np.repeat(values, draws)
        for name, values in data.items()
    }
