"""What is claimed of a kernel."""

from collections.abc import Callable
from typing import NamedTuple

from corpus.entries import NUMERIC_GROUPS


class Wrong(NamedTuple):
    metric: str
    function: Callable
    witness: Callable  # gives (args, kwargs), or a list of such calls of which the last goes wrong
    options: dict

    def __str__(self):
        return f"{self.metric}-{self.function.__name__}"


class Right(NamedTuple):
    metric: str
    function: Callable
    only: tuple
    options: dict

    def __str__(self):
        return f"{self.metric}-{self.function.__name__}"


class Corpus:
    def __init__(self, metric):
        self.metric = metric
        self.missed_ones, self.wrong_ones, self.right_ones = [], [], []

    def missed(self, witness, **options):
        """A wrong one of a kind that the checks once passed."""
        return self._adding(self.missed_ones, Wrong, witness, options)

    def wrong(self, witness, **options):
        """A drop-in that is right but for one mistake."""
        return self._adding(self.wrong_ones, Wrong, witness, options)

    def right(self, **options):
        """A drop-in."""
        return self._adding(self.right_ones, Right, (), options)

    def bare(self, **options):
        """A right formula with no validation."""
        return self._adding(self.right_ones, Right, NUMERIC_GROUPS, options)

    def _adding(self, entries, kind, claim, options):
        def add(function):
            entries.append(kind(self.metric, function, claim, options))
            return function

        return add
