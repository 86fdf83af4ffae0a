"""How many large inputs a slow old function is asked about. Its time on growing ones decides."""

import bisect
import math
from collections import Counter
from collections.abc import Callable

from ...model.case import Case
from ...model.observation import CRASH, HANG, Observation

STEPS = (128, 600, 1100, 3100, 5100, 21_000, 70_000, 160_000, 1_200_000, 5_100_000)  # cells
A_CALL, A_STEP = 1 / 3, 1.5  # shares of the timeout: for one call, and for all those of a step
QUICK = 0.005  # the share up to which calls are not counted
TOO_SHORT_TO_TELL = 0.002  # seconds


class Pace:
    def __init__(self, timeout: float, timed: Callable[[int], tuple[Case, Observation]]) -> None:
        """`timed` calls the old function on an input of about so many cells."""
        self._timeout, self._timed = timeout, timed
        self._seconds: list[float] = []  # at each step so far; infinite if it is out of reach
        self._spent = Counter[int]()
        self._granted: dict[bytes, bool] = {}
        self._fewest_left_out = math.inf
        self.excuse = "is slow"
        self.hung: list[Case] = []  # where its earlier times did not foretell it

    def can_wait_for(self, cells: int) -> bool:
        return cells <= STEPS[0] or self._time_at(_step(cells)) < math.inf

    def affords(self, case: Case) -> bool:
        """The first inputs of each step are granted, until its time is used up."""
        if case.size <= STEPS[0]:
            return True
        if case.digest not in self._granted:
            step = _step(case.size)
            self._spent[step] += 1
            self._granted[case.digest] = self._spent[step] <= self._quota(step)
        if not self._granted[case.digest]:
            self._fewest_left_out = min(self._fewest_left_out, case.size)
        return self._granted[case.digest]

    def limit(self) -> str:
        """What has been left out, if anything."""
        if self._fewest_left_out == math.inf:
            return ""
        first = _step(int(self._fewest_left_out))
        reach = max(sum(seconds < math.inf for seconds in self._seconds), 1)
        some = f"only some inputs of more than {STEPS[first - 1]:,} values" * (first < reach)
        none = f"{'none' if some else 'no input'} of more than {STEPS[reach - 1]:,}"
        none = (none if some else f"{none} values") * (reach < len(self._seconds))
        return " and ".join(filter(None, [some, none]))

    def _quota(self, step: int) -> float:
        """A power of 2, so that it seldom changes from one run to the next."""
        share = self._time_at(step) / self._timeout
        if share == math.inf:
            return 0
        return math.inf if share < QUICK else 2.0 ** max(1, math.floor(math.log2(A_STEP / share)))

    def _time_at(self, step: int) -> float:
        while len(self._seconds) <= step:
            self._seconds.append(self._next_time(len(self._seconds)))
        return self._seconds[step]

    def _next_time(self, step: int) -> float:
        expected = self._foretold(step)
        if expected > self._timeout * A_CALL * (1 + STEPS[step] / STEPS[-2]):
            return math.inf
        if step == len(STEPS) - 1:
            return expected
        case, got = self._timed(STEPS[step])
        if got.trouble == HANG and expected < self._timeout * QUICK * 10:
            self.hung.append(case)
        if got.raised:  # such as for a missing module, which is no limit of its size
            return got.seconds or TOO_SHORT_TO_TELL
        if got.trouble == CRASH:
            self.excuse = f"{got.detail:.200} on {case.size:,} values"
        return math.inf if got.trouble else got.seconds

    def _foretold(self, step: int) -> float:
        if not step:
            return 0.0
        last, power = self._seconds[-1], 1.0
        if step > 1 and TOO_SHORT_TO_TELL < last < math.inf:
            grown = math.log(last / self._seconds[-2]) / math.log(STEPS[step - 1] / STEPS[step - 2])
            power = min(max(grown, 1), 3)
        return float(last * (STEPS[step] / STEPS[step - 1]) ** power)


def _step(cells: int) -> int:
    return min(bisect.bisect_left(STEPS, cells), len(STEPS) - 1)
