"""How long a call may take, given what the calls before it did."""

import math
from collections.abc import Hashable
from typing import NamedTuple

from ...model.observation import CUT_SHORT, HANG, Observation

ROWS_A_TIMEOUT = 250_000  # each such many rows earn a call the time limit once more
WARM_UP = 5  # times the limit, for a call that may import or compile
PATIENT_HANGS = 2  # after these, calls are cut short
SHORT_SHARE = 0.1
MOST_CUTS, MOST_CUTS_WITH_NO_ANSWER = 30, 5  # after these, a call like a lost one is not made


class Allowance(NamedTuple):
    seconds: float
    is_short: bool  # so to pass it is no hang


class Timeouts:
    """A compiler such as numba starts again for each kind of call, and in each new process."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._warm: set[Hashable] = set()  # the kinds that gave a value in the present process
        self._known: set[Hashable] = set()  # or in any
        self._slowest_warm_up = 0.0
        self._has_answered = False
        self._hangs = self._cuts = 0
        self._smallest_lost: dict[Hashable, float] = {}

    @property
    def has_hung(self) -> bool:
        return bool(self._hangs)

    def allowance(self, kind: Hashable, size: int) -> Allowance:
        seconds = self._timeout * (1 + size / ROWS_A_TIMEOUT)
        longest = expected = 0.0
        if kind not in self._warm:
            longest = WARM_UP * self._timeout
            expected = min(longest, 2 * self._slowest_warm_up)
            if kind in self._known:
                longest = min(longest, self._timeout + 2 * expected)
        if self._hangs < PATIENT_HANGS:
            return Allowance(seconds + longest, is_short=False)
        return Allowance(SHORT_SHARE * seconds + expected, is_short=True)

    def is_spent(self, kind: Hashable, size: int) -> bool:
        if not self._has_answered:
            return self._cuts >= MOST_CUTS_WITH_NO_ANSWER
        return self._cuts >= MOST_CUTS and size >= self._smallest_lost.get(kind, math.inf)

    def record(self, kind: Hashable, size: int, got: Observation) -> None:
        self._hangs += got.trouble == HANG
        self._cuts += got.trouble == CUT_SHORT
        if got.trouble in (HANG, CUT_SHORT):
            self._smallest_lost[kind] = min(size, self._smallest_lost.get(kind, size))
        if got.trouble:
            return
        self._has_answered = True
        if kind not in self._warm:
            self._slowest_warm_up = max(self._slowest_warm_up, got.seconds)
        if not got.raised:  # a refusal may come before the compiled part
            self._warm.add(kind)
            self._known.add(kind)

    def process_lost(self) -> None:
        self._warm.clear()
