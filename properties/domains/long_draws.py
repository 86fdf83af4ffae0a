"""Steer a user's strategy towards long input. Each draw is one that the strategy allows.

Hypothesis makes lists of some five items, whatever their `max_size`, and ends a draw after 8 kB.
It has no public way to change either, so this uses its internals. A test holds them to this.
"""

import random
from typing import Any

from hypothesis.control import BuildContext
from hypothesis.errors import StopTest, UnsatisfiedAssumption
from hypothesis.internal.conjecture.data import ConjectureData
from hypothesis.internal.conjecture.providers import HypothesisProvider
from hypothesis.strategies import SearchStrategy

FIRST_DRAWS = 4  # a number or a text among these may be a length
LONGEST_LISTS = 3  # times the length, in all


class _Steered(HypothesisProvider):
    """A collection goes on while a likely coin says so. Those at one depth are mostly made long."""

    def __init__(self, data: ConjectureData, /, length: int, seed: int) -> None:
        super().__init__(data)
        self._data, self._length, self._choices = data, length, random.Random(seed)
        self._skipped = self._choices.choice([0, 0, 0, 1])  # outer depths
        self._depths: list[int] = []
        self._left: int | None = None  # in the present collection
        self._budget, self._draws = LONGEST_LISTS * length, 0

    def draw_boolean(self, p: float = 0.5) -> bool:
        if not 0.5 < p < 1:
            return super().draw_boolean(p)
        self._depths += [self._data.depth] * (self._data.depth not in self._depths)
        if self._depths.index(self._data.depth) != self._skipped:
            return super().draw_boolean(p)
        if self._left is None:
            self._left = self._length if self._choices.random() < 0.65 else 0
        self._left, self._budget = self._left - 1, self._budget - 1
        goes_on = min(self._left, self._budget) >= 0 or super().draw_boolean(p)
        self._left = self._left if goes_on else None
        return goes_on

    def draw_integer(self, min_value: Any = None, max_value: Any = None, **keywords: Any) -> int:
        if self._is_a_length() and min_value is not None and max_value is not None:
            return int(max(min_value, min(self._length, max_value)))
        return super().draw_integer(min_value, max_value, **keywords)

    def draw_string(self, intervals: Any, *, min_size: int = 0, max_size: int = 10**10) -> str:
        if self._is_a_length() and len(intervals):
            min_size = max_size = max(min_size, min(self._length, max_size))
        return super().draw_string(intervals, min_size=min_size, max_size=max_size)

    def _is_a_length(self) -> bool:
        self._draws += 1
        return self._draws <= FIRST_DRAWS and self._choices.random() < 0.75


def long_draw(strategy: SearchStrategy[Any], length: int, seed: int) -> list[Any]:
    """The draw, or none if the strategy rejects it."""
    settings = {"length": length, "seed": seed}
    data = ConjectureData(random=random.Random(seed), provider=_Steered, provider_kw=settings)
    data.max_length = 2**30
    try:
        with BuildContext(data, wrapped_test=long_draw):
            return [data.draw(strategy)]
    except (StopTest, UnsatisfiedAssumption):
        return []
