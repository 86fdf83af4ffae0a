"""What one call did: its result or exception, its warnings, and what became of its input."""

from typing import Any, NamedTuple

from .value import NO_VALUE, Value

HANG = "hang"
CRASH = "crash"
CUT_SHORT = "cut short"  # stopped before its time was up, so it says nothing


class Signal(NamedTuple):
    """An exception or a warning, as plain data."""

    lineage: tuple[str, ...]  # the names of its class and of that class's bases
    message: str
    is_deliberate: bool = False  # a `raise` in the function's own code, and not in a library

    def __str__(self) -> str:
        return f"{self.lineage[0]}: {self.message}"


def is_meant(warning: Signal) -> bool:
    """It is about the input. numpy's are leaked, and a FutureWarning is about the library."""
    return "UserWarning" in warning.lineage


class Observation(NamedTuple):
    result: Any = None  # as it was returned, in floats, arrays, text, lists and dicts
    value: Value = NO_VALUE  # what counts of the result, once the metric has read it
    unread: Value = NO_VALUE  # stands in for the parts that only a call could read
    raised: Signal | None = None
    warned: tuple[Signal, ...] = ()
    returned: str = ""  # the name of the result's type
    is_number: bool = False
    changed_input: bool = False
    trouble: str = ""  # HANG, CRASH or CUT_SHORT
    detail: str = ""  # what the trouble was
    is_out_of_memory: bool = False
    seconds: float = 0.0
    trail: Any = None  # where the call went in the function's code, if it was traced

    def raised_a(self, kind: type[Exception]) -> bool:
        return bool(self.raised and kind.__name__ in self.raised.lineage)
