"""What one call did: its value or exception, its warnings, and what became of its input."""

import dataclasses
import time
import warnings
from collections.abc import Callable, Mapping
from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from .case import Array, Form

HANG = "hang"
CRASH = "crash"
CUT_SHORT = "cut short"  # stopped before its time was up, so it says nothing of the function
LONGEST_TEXT = 1000
DEEPEST_RESULT = 6


class Call(NamedTuple):
    arguments: tuple[Any, ...]
    keywords: Mapping[str, Any]
    form: Form | None = None
    probe: Array | None = None  # the scores at which a returned map is read
    before: "Call | None" = None


class Signal(NamedTuple):
    """An exception or a warning, as plain data."""

    lineage: tuple[str, ...]  # the names of its class and of that class's bases
    message: str

    def __str__(self) -> str:
        return f"{self.lineage[0]}: {self.message}"


class Observation(NamedTuple):
    value: Any = None  # a float, an array, or lists and dicts of them
    raised: Signal | None = None
    warned: tuple[Signal, ...] = ()
    returned: str = ""  # the name of the result's type
    is_number: bool = False
    changed_input: bool = False
    trouble: str = ""  # HANG, CRASH or CUT_SHORT
    detail: str = ""  # what the trouble was
    seconds: float = 0.0


def observe(function: Callable[..., Any], call: Call) -> Observation:
    """Call `function` on copies of the input. Only Ctrl-C gets past."""
    started = time.perf_counter()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            outcome = _outcome(function, call)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            # Running out of memory, sys.exit and a Rust panic are no refusal of the input.
            if isinstance(error, MemoryError) or not isinstance(error, Exception):
                return Observation(trouble=CRASH, detail=f"raised {signal_of(error)}")
            outcome = Observation(raised=signal_of(error))
    warned = tuple(dict.fromkeys(signal_of(warning.message) for warning in caught))
    return outcome._replace(warned=warned, seconds=time.perf_counter() - started)


def signal_of(event: object) -> Signal:
    return Signal(tuple(kind.__name__ for kind in type(event).__mro__), str(event)[:LONGEST_TEXT])


def _outcome(function: Callable[..., Any], call: Call) -> Observation:
    arguments, keywords = _handed(call)
    if call.before:
        earlier, earlier_keywords = _handed(call.before)
        function(*earlier, **earlier_keywords)
        arguments = [_refilled(old, new) for old, new in zip(earlier, arguments, strict=True)]
    result = function(*arguments, **keywords)
    if call.before and callable(result):  # a later fit must not change this map
        later, later_keywords = _handed(call.before)
        function(*later, **later_keywords)
    reading = call._replace(probe=None if call.probe is None else call.probe.copy())
    value = _plain(result, reading)
    pairs = zip(
        [*call.arguments, *call.keywords.values(), call.probe],
        [*arguments, *keywords.values(), reading.probe],
        strict=True,
    )
    return Observation(
        value,
        returned=f"{type(result).__module__}.{type(result).__name__}".removeprefix("builtins."),
        is_number=_is_number(result),
        changed_input=any(_changed(original, handed) for original, handed in pairs),
    )


def _handed(call: Call) -> tuple[list[Any], dict[str, Any]]:
    def hand(value: Any) -> Any:
        if not isinstance(value, np.ndarray):
            return value
        return call.form(value.copy()) if call.form else value.copy()

    keywords = {name: hand(value) for name, value in call.keywords.items()}
    return [hand(value) for value in call.arguments], keywords


def _refilled(old: Any, new: Any) -> Any:
    if isinstance(old, np.ndarray) and (old.shape, old.dtype) == (new.shape, new.dtype):
        old[...] = new
        return old
    return new


def _changed(original: Any, handed: Any) -> bool:
    if not isinstance(original, np.ndarray) or original.dtype == object:
        return False
    now = np.asarray(handed)
    return now.shape != original.shape or now.astype(original.dtype).tobytes() != original.tobytes()


def _is_number(result: Any) -> bool:
    if hasattr(result, "shape") and hasattr(result, "item") and tuple(result.shape) == ():
        result = result.item()
    return isinstance(result, Real | Decimal) and not isinstance(result, bool)


def _plain(result: Any, call: Call, depth: int = 0) -> Any:
    """The result as data that another process can read without the candidate's libraries."""
    if _is_number(result):
        return float(result)
    if result is None or isinstance(result, str | bool) or depth > DEEPEST_RESULT:
        return result if result is None else str(result)[:LONGEST_TEXT]
    if callable(result) and call.probe is not None:
        shape = {"shape": call.keywords["shape"]} if "shape" in call.keywords else {}
        try:
            return np.array(
                result(call.probe.copy() if depth else call.probe, **shape), dtype=np.float64
            )
        except Exception as error:
            if not depth:
                raise
            return f"raised {signal_of(error)}"  # one field of a report, which may not count
    if hasattr(result, "__array__") and (values := np.asarray(result)).dtype.kind in "fiu":
        return float(values.item()) if values.size == 1 else values.astype(np.float64)
    if dataclasses.is_dataclass(result):
        result = {part.name: getattr(result, part.name) for part in dataclasses.fields(result)}
    elif hasattr(result, "_asdict"):
        result = result._asdict()
    if isinstance(result, Mapping):
        return {str(name): _plain(part, call, depth + 1) for name, part in result.items()}
    if isinstance(result, list | tuple):
        return [_plain(part, call, depth + 1) for part in result]
    return repr(result)[:LONGEST_TEXT]
