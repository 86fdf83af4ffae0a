"""What a check may use to make its inputs: a seeded generator, a budget, and Hypothesis."""

import math
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

import hypothesis
import numpy as np
from hypothesis import configuration
from hypothesis.strategies import SearchStrategy

from ..engine.options import BUDGETS
from ..model.case import Case
from .checks import Judge

if TYPE_CHECKING:
    from ..engine.suite import Suite

T = TypeVar("T")
ORDINARY_ROWS = (2, 3, 4, 5, 6, 8, 12, 20, 50, 120)


class Scope:
    """Each check has its own, so its inputs do not depend on which others run."""

    def __init__(self, suite: "Suite", name: str) -> None:
        self.suite = suite
        self.options = suite.options
        self.random = np.random.RandomState(zlib.crc32(f"{self.options.seed} {name}".encode()))

    def seed(self) -> int:
        return int(self.random.randint(2**31))

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.random.randint(len(choices))]

    def times(self, count: int) -> range:
        return range(math.ceil(count * BUDGETS[self.options.budget]))

    def some(self, items: Sequence[T]) -> Sequence[T]:
        """All of a fixed list, or an even share of it under the quick budget."""
        return items[:: math.ceil(1 / BUDGETS[self.options.budget])]

    def sample(self, rows: int) -> Case:
        return self.suite.metric.sample(self, rows)

    def ordinary(self, count: int) -> list[Case]:
        """Small valid inputs that checks share, so that scikit-learn is asked about each once."""
        pool, scope = self.suite.pool, self.suite.pool_scope
        while len(pool) < len(self.times(count)):
            pool.append(scope.sample(ORDINARY_ROWS[len(pool) % len(ORDINARY_ROWS)]))
        return pool[: len(self.times(count))]

    def judged_by(self, *judges: Judge, among: Sequence[str] = ("*",)) -> Iterator[Case]:
        """The inputs of other checks, for a law that holds on all of them."""
        for check in self.suite.checks:
            if check.judge in judges and any(map(check.matches, among)):
                yield from (case for case in self.suite.made(check) if isinstance(case, Case))

    def drawn(self, strategy: SearchStrategy[T], count: int) -> list[T]:
        """Hypothesis only generates. Shrinking is ours, since it must keep a failure's kind."""
        found: list[T] = []

        @hypothesis.seed(self.seed())
        @hypothesis.settings(
            max_examples=len(self.times(count)),
            phases=[hypothesis.Phase.generate],
            database=None,
            deadline=None,
            suppress_health_check=list(hypothesis.HealthCheck),
            verbosity=hypothesis.Verbosity.quiet,
        )
        @hypothesis.given(strategy)
        def collect(example: T) -> None:
            found.append(example)

        # Hypothesis would otherwise leave a cache in the user's working directory.
        home = configuration.storage_directory(intent_to_write=False).path
        with tempfile.TemporaryDirectory() as scratch:
            configuration.set_hypothesis_home_dir(scratch)
            try:
                collect()
            finally:
                configuration.set_hypothesis_home_dir(home)
        return found
