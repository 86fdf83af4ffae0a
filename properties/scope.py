"""What a check may use to make its inputs: a seeded generator, a budget, and Hypothesis."""

import math
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, Protocol, TypeVar

import hypothesis
import numpy as np
from hypothesis import strategies as st

from ..model.case import Case
from ..model.outcome import Demand, Outcome
from .groups import BUDGETS
from .option import Option

T = TypeVar("T")
ENTROPY = 2048  # bytes for one example
MOST_REDRAWS = 100


class Setting(Protocol):
    """What a check may know of the run, and of the function under test."""

    seed: int
    budget: str
    float32: bool  # the function computes in float32 by design
    takes_ensembles: bool  # it is handed a column for each draw
    classes: int | None  # its labels are 0 to this, less 1
    has_labels: bool  # the truth is a label
    is_drop_in: bool  # otherwise callers pass only valid, plain arrays
    unpromised: set[str]
    unasked: set[str]
    own_inputs: int  # how many the user's own strategy has drawn
    has_rows: bool  # each column has the same ones
    has_no_order: bool  # the definition lets them come in any
    names: Mapping[str, str]  # of the parameter that takes each positional column

    @property
    def numbers(self) -> Sequence[float]:
        """Those in the function's source."""

    @property
    def sizes(self) -> Sequence[int]:
        """Those of them that may be thresholds on a count."""

    @property
    def is_readable(self) -> bool:
        """Whether all its code can be read, so that it has no other threshold."""

    def sample(self, scope: "Scope", rows: int) -> Case: ...

    def with_options(self, scope: "Scope", case: Case) -> Case:
        """Sets those that every ordinary input sets."""

    def ordinary(self, count: int) -> list[Case]: ...

    def inputs_of(self, demands: Sequence[Demand], among: Sequence[str]) -> Iterator[Case]: ...

    def passes(self, pattern: str) -> bool:
        """Whether the function passes these checks, be they selected or not."""

    def passed(self, pattern: str, *demands: Demand) -> list[str]:
        """The ids of those among them that make these demands, and that it passes."""

    def tried(self, name: str, cases: Iterable[Case]) -> Outcome:
        """What the function makes of the first of these that can be judged. Asked once a name."""

    def answered_wrongly(self, items: Iterable[Any]) -> list[Case]:
        """The first of these inputs that it neither refuses nor gets right, if there is one."""

    def takes(self, keyword: str) -> bool: ...

    def lack_of(self, keyword: str) -> str:
        """Says who does not take it."""

    def has_method(self, role: str) -> bool:
        """Whether a streaming class can "reset", or "merge"."""

    def supports(self, option: str, value: Any) -> bool: ...

    def choices(self, option: Option, among: Sequence[Any] = ()) -> list[Any]:
        """The values of an option that the function can be asked for."""

    def declined(self, option: str) -> Sequence[Any]:
        """The values that it refuses, though it takes others."""

    def can_leave_out(self, option: Option) -> bool: ...


class Scope:
    """Each check has its own, so its inputs do not depend on which others run."""

    def __init__(self, setting: Setting, name: str) -> None:
        self.setting, self.name = setting, name
        self.random = np.random.RandomState(zlib.crc32(f"{setting.seed} {name}".encode()))

    def seed(self) -> int:
        return int(self.random.randint(2**31))

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.random.randint(len(choices))]

    def times(self, count: int) -> range:
        return range(math.ceil(count * BUDGETS[self.setting.budget]))

    def some(self, items: Sequence[T]) -> Sequence[T]:
        """All of a fixed list, or an even share of it under the quick budget."""
        return items[:: math.ceil(1 / BUDGETS[self.setting.budget])]

    def sample(self, rows: int) -> Case:
        """An ordinary input with this many rows."""
        return self.setting.sample(self, rows)

    def ordinary(self, count: int) -> list[Case]:
        """Small valid inputs that checks share, so that each is drawn and answered once."""
        return self.setting.ordinary(len(self.times(count)))

    def judged_by(self, *demands: Demand, among: Sequence[str] = ("*",)) -> Iterator[Case]:
        """The inputs of other checks, for a law that holds on all of them."""
        return self.setting.inputs_of(demands, among)

    def drawn(self, strategy: st.SearchStrategy[T], count: int) -> list[T]:
        return [self.draw(strategy) for _ in self.times(count)]

    def draw(self, strategy: st.SearchStrategy[T]) -> T:
        """Hypothesis builds the example from our bytes, so the seed alone decides it.

        Left to itself, it would also draw constants from whatever modules have been imported.
        """
        for _ in range(MOST_REDRAWS):
            if found := _builder().build(strategy, self.random.bytes(ENTROPY)):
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
