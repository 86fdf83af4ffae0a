"""Any result as a flat table of leaves, and the one way to compare two of them."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from .recipe import Array

Leaf = float | Fraction | Array | str | None
Value = Mapping[str, Leaf]  # by path, such as "2" or "steps.3.brier"
WHOLE = ""  # the path of a result that is a single leaf
NO_VALUE: Value = {}  # of a call that did not return
FURTHEST = 3


class Unjudged(str):
    """Stands for a part that `--pick` leaves out. No result is read as one, whatever it holds."""


class Record(dict[str, Any]):
    """A named tuple, whose parts count by position as those of any tuple do."""


def flattened(result: Any, path: str = WHOLE) -> Value:
    if not isinstance(result, dict | list | tuple):
        return {path: float(result) if isinstance(result, int | np.number) else result}
    if not result:
        return {path: np.empty(0)}
    if isinstance(result, Record):
        result = list(result.values())
    leaves: dict[str, Leaf] = {}
    for key, part in result.items() if isinstance(result, dict) else enumerate(result):
        inner = f"{path}.{key}" if path else str(key)
        if type(part) is float:
            leaves[inner] = part
        else:
            leaves.update(flattened(part, inner))
    return leaves


def cells(value: Value) -> int:
    return sum(leaf.size for leaf in value.values() if isinstance(leaf, np.ndarray))


def is_finite(value: Value) -> bool:
    """Whether it holds numbers, and each of them is finite."""
    numbers = [leaf for leaf in value.values() if isinstance(leaf, float | np.ndarray)]
    return bool(numbers) and all(np.isfinite(leaf).all() for leaf in numbers)


def parts_of(value: Value, pattern: str) -> Value:
    if not pattern or WHOLE in value:
        return value
    return {path: leaf for path, leaf in value.items() if re.search(pattern, path)}


def each_number(value: Value, change: Callable[[Any], Any]) -> Value:
    def changed(leaf: Leaf) -> Leaf:
        if isinstance(leaf, np.ndarray):
            return np.asarray(change(leaf))
        return float(change(float(leaf))) if isinstance(leaf, float | Fraction) else leaf

    return {path: changed(leaf) for path, leaf in value.items()}


@dataclass(frozen=True)
class Bound:
    """How far a result may lie from the right one."""

    sizes: Mapping[str, Any]  # by path; that of WHOLE serves each path that has none
    share: float = 0.0  # of the right value, allowed on top
    grows: bool = False  # in proportion to a right value above 1, as for counts and costs

    @classmethod
    def of(cls, size: float | Array) -> "Bound":
        return cls({WHOLE: size})

    def at(self, path: str, right: Any = 0.0) -> Any:
        size = self.sizes.get(path, self.sizes.get(WHOLE, 0.0))
        if self.grows and isinstance(right, float) and abs(right) > 1:
            size = size * abs(right)
        if not self.share:
            return size
        return size + self.share * np.where(np.isfinite(right), np.abs(right), 0)

    def each(self, change: Callable[[Any], Any]) -> "Bound":
        return Bound(
            {path: change(size) for path, size in self.sizes.items()}, self.share, self.grows
        )

    def __mul__(self, factor: float) -> "Bound":
        return Bound(self.each(lambda size: size * factor).sizes, self.share * factor, self.grows)

    def __add__(self, other: "Bound") -> "Bound":
        sizes = {path: self.at(path) + other.at(path) for path in {*self.sizes, *other.sizes}}
        return Bound(sizes, self.share + other.share, self.grows or other.grows)


def excesses(got: Value, right: Value, bound: Bound) -> dict[str, float]:
    """How far apart each part is, in units of the bound. A part that one side lacks is far off."""
    rows = got.get(WHOLE)
    if isinstance(rows, np.ndarray) and WHOLE not in right and len(rows) == len(right):
        got = flattened(list(rows))  # an array unpacks as a tuple does
    return {
        path: _excess(got[path], right[path], bound, path)
        if path in got and path in right
        else math.inf
        for path in {**right, **got}
    }


def excess(got: Value, right: Value, bound: Bound) -> float:
    """At most 1 if `got` is within `bound` of `right`. NaN and infinity match only themselves."""
    return max(excesses(got, right, bound).values(), default=0.0)


def cell_excesses(got: Array, right: Array, size: Any) -> Array:
    with np.errstate(all="ignore"):
        same = (got == right) | (np.isnan(got) & np.isnan(right))
        shares = np.abs(got - right) / size
    return np.where(same, 0.0, np.where(np.isnan(shares), np.inf, shares))


def furthest(got: Leaf, right: Array, size: Any) -> Array:
    """The few cells at which an array is furthest off, by their flat index."""
    if not isinstance(got, np.ndarray) or got.shape != right.shape:
        return np.arange(right.size)[:FURTHEST]
    return np.sort(np.argsort(cell_excesses(got, right, size), axis=None)[-FURTHEST:])


def _excess(got: Leaf, right: Leaf, bound: Bound, path: str) -> float:
    if type(got) is float and type(right) is float and got == right:
        return 0.0
    if isinstance(got, Unjudged):
        return 0.0
    if isinstance(right, np.ndarray):
        if not isinstance(got, np.ndarray) or got.shape != right.shape:
            return math.inf
        return float(cell_excesses(got, right, bound.at(path, right)).max(initial=0))
    if not isinstance(right, float | Fraction):
        return 0.0 if type(got) is type(right) and got == right else math.inf
    if isinstance(got, np.ndarray) and got.size == 1:
        got = float(got.item())  # its shape is the finding of a check of its own
    if not isinstance(got, float | Fraction):
        return math.inf
    got, right = float(got), float(right)
    if got == right or (math.isnan(got) and math.isnan(right)):
        return 0.0
    gap, size = abs(got - right), float(np.max(bound.at(path, right), initial=0))
    return gap / size if size and math.isfinite(gap) else math.inf


def has_nan(value: Value) -> bool:
    return any(
        np.isnan(leaf).any() if isinstance(leaf, np.ndarray) else leaf != leaf
        for leaf in value.values()
    )
