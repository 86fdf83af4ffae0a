"""Draw one example of a Hypothesis strategy from a seeded generator.

Left to itself, Hypothesis would also draw constants from whatever modules have been imported.
"""

from functools import cache
from typing import Any, TypeVar

import hypothesis
import numpy as np
from hypothesis import strategies as st

T = TypeVar("T")
ENTROPY = 2048  # bytes for one example
MOST_REDRAWS = 100


def example_of(strategy: st.SearchStrategy[T], random: np.random.RandomState) -> T:
    for _ in range(MOST_REDRAWS):
        if found := _builder().build(strategy, random.bytes(ENTROPY)):
            return found[0]
    raise ValueError(f"Cannot draw an example of {strategy}.")


class _Builder:
    def __init__(self) -> None:
        self._strategy: st.SearchStrategy[Any] = st.nothing()
        self._found: list[Any] = []

        @hypothesis.settings(database=None, deadline=None, verbosity=hypothesis.Verbosity.quiet)
        @hypothesis.given(st.none().flatmap(lambda _: self._strategy))
        def collect(example: Any) -> None:
            self._found.append(example)

        self._fuzz = collect.hypothesis.fuzz_one_input  # type: ignore[attr-defined]

    def build(self, strategy: st.SearchStrategy[T], entropy: bytes) -> list[T]:
        """The example, or none if the strategy rejects these bytes."""
        self._strategy, self._found = strategy, []
        self._fuzz(entropy)
        return self._found


_builder = cache(_Builder)
