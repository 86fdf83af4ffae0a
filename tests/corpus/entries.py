"""What is expected of an implementation."""

from collections.abc import Callable
from typing import NamedTuple

NUMERIC_GROUPS = ("values", "invariants", "extremes")


class Entry(NamedTuple):
    metric: str
    function: Callable
    only: tuple = ()  # of a right one, what it must pass; of a wrong one, what must catch it
    cause: str = ""  # a fragment of the likely cause
    options: tuple = ()

    def __str__(self):
        return f"{self.metric}-{self.function.__name__}"


class Corpus:
    def __init__(self, metric):
        self.metric, self.right_ones, self.wrong_ones = metric, [], []

    def right(self, **options):
        """Passes every check."""
        return self._adding(self.right_ones, (), "", options)

    def bare(self, **options):
        """A right formula with no validation, so only its numbers are judged."""
        return self._adding(self.right_ones, NUMERIC_GROUPS, "", options)

    def wrong(self, check, cause="", **options):
        """Names a check and not just its group, which a lack of validation could also fail."""
        return self._adding(self.wrong_ones, (check,), cause, options)

    def _adding(self, entries, only, cause, options):
        def add(function):
            entries.append(Entry(self.metric, function, only, cause, tuple(options.items())))
            return function

        return add
