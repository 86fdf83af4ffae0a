"""What is claimed of an implementation."""

from collections.abc import Callable
from typing import NamedTuple


class Right(NamedTuple):
    metric: str
    function: Callable
    options: dict

    def __str__(self):
        return self.metric


class Wrong(NamedTuple):
    metric: str
    function: Callable
    options: dict
    check: str  # a group, an id or a pattern
    cause: str  # a part of the cause that the report must name, if any

    def __str__(self):
        return f"{self.metric}-{self.function.__name__}"


class Family(list):
    def rights(self, **by_metric):
        """Right formulas, which need not validate. One that needs options comes with them."""
        for metric, entries in by_metric.items():
            pairs = (entry if isinstance(entry, tuple) else (entry, {}) for entry in entries)
            self.extend(Right(metric, *pair) for pair in pairs)

    def wrong(self, metric, check="values", cause="", **options):
        def add(function):
            self.append(Wrong(metric, function, options, check, cause))
            return function

        return add
