"""The values of a call after each line of the user's code, to find where two calls part."""

import math
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from numbers import Real
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

from .ownership import OwnCode

MOST_STEPS, MOST_CELLS = 5000, 200_000_000
Step = tuple[str, Mapping[str, float]]  # a line that has just run, and the sum of each variable


def steps_of(own: OwnCode, call: Callable[[], object]) -> list[Step]:
    steps: list[Step] = []
    lines: dict[int, int] = {}  # that each frame is at
    cells = 0

    def watch(frame: FrameType, event: str, returned: Any) -> Any:
        nonlocal cells
        is_spent = len(steps) > MOST_STEPS or cells > MOST_CELLS
        if is_spent or (event == "call" and not own.has_code(frame.f_code, frame.f_globals)):
            return None
        if event in ("line", "return") and id(frame) in lines:
            found = {**frame.f_locals, "": returned}
            numbers = {k: v for k, v in found.items() if _is_numeric(v)}
            cells += sum(map(np.size, numbers.values()))
            place = f"{Path(frame.f_code.co_filename).name}, line {lines.pop(id(frame))}"
            steps.append((place, {k: float(np.sum(v, dtype=float)) for k, v in numbers.items()}))
        if event == "line":
            lines[id(frame)] = frame.f_lineno
        return watch

    earlier = sys.gettrace()
    sys.settrace(watch)
    try:
        with suppress(Exception):
            call()
    finally:
        sys.settrace(earlier)
    return steps


def first_apart(one: Sequence[Step], other: Sequence[Step]) -> str:
    """The line after which a value differs. Empty if they take other paths before that."""
    for (place, ours), (other_place, theirs) in zip(one, other, strict=False):
        if place != other_place:
            break
        if any(_differ(ours[name], theirs[name]) for name in ours.keys() & theirs.keys()):
            return place
    return ""


def _differ(one: float, other: float) -> bool:
    return not math.isclose(one, other, rel_tol=1e-6) and (one == one or other == other)


def _is_numeric(value: object) -> bool:
    return isinstance(value, Real) or (type(value) is np.ndarray and value.dtype.kind in "biuf")
