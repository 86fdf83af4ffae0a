"""What is claimed of an implementation."""

from collections.abc import Callable
from typing import NamedTuple


class Right(NamedTuple):
    metric: str
    function: Callable
    options: dict

    def __str__(self):
        return f"{self.metric}-{self.function.__name__}"


class Wrong(NamedTuple):
    metric: str
    function: Callable
    options: dict
    check: str  # a group, an id or a pattern
    cause: str  # a part of the cause that the report must name, if any

    def __str__(self):
        return f"{self.metric}-{self.function.__name__}"


class Family(list):
    def right(self, metric, **options):
        """A right formula, which need not validate. `only` names more groups than `values`."""
        return self._adding(lambda function: Right(metric, function, options))

    def wrong(self, metric, check="values", cause="", **options):
        return self._adding(lambda function: Wrong(metric, function, options, check, cause))

    def _adding(self, entry):
        def add(function):
            self.append(entry(function))
            return function

        return add
