"""How many large inputs a slow function is asked about. Its time on growing ones decides."""

import bisect
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from ...model.case import Case
from ...model.observation import CRASH, HANG, Observation

STEPS = (128, 600, 1100, 3100, 5100, 11_000, 21_000, 70_000, 160_000, 1_200_000, 5_100_000)
OTHER_STEPS = (40, 130, 300, 1030, 3100, 10_000, 31_000)  # of any other dimension
A_CALL, A_STEP = 1 / 3, 1.5  # shares of the timeout: for one call, and for all those of a step
A_FAR_CALL, FAR = 0.025, 1030  # a table of all classes must be left before it fills the memory
QUICK = 0.005  # the share up to which calls are not counted
CELLS_A_SHARE = 20_000  # for the function under test, each such many earn that share twice more
TOO_SHORT_TO_TELL = 0.002  # seconds
Times = Sequence[tuple[int, float]]  # at growing sizes


class Pace:
    def __init__(
        self,
        timeout: float,
        sample: Callable[[int], Case | None],
        ask: Callable[[Case], Observation],
        is_under_test: bool = False,
    ) -> None:
        """`sample` gives an input of about so many cells, if there can be one. The function under
        test is timed by rows.

        Trouble that its times do not foretell is a limit of a reference, but a fault of the
        function under test, whose checks then meet it too.
        """
        self._timeout, self._sample, self._ask = timeout, sample, ask
        self._is_under_test = is_under_test
        self._seconds: list[float] = []  # at each step so far; infinite if it is out of reach
        self._spent = Counter[int]()
        self._granted: dict[bytes, bool] = {}
        self._fewest_left_out = math.inf
        self._times: dict[str, list[tuple[int, float]]] = {}  # by dimension
        self._left_out: dict[str, int] = {}
        self.excuse = "is slow"
        self.hung: list[Case] = []  # where its earlier times did not foretell it

    def can_wait_for(self, cells: int) -> bool:
        return cells <= STEPS[0] or self._time_at(_step(cells)) < math.inf

    def affords(self, case: Case) -> bool:
        """The first inputs of each step are granted, until its time is used up."""
        for name, size in case.recipe.grown.items() if case.recipe else ():
            if size > OTHER_STEPS[1] and not self._can_grow(case, name, size):
                self._left_out[name] = min(size, self._left_out.get(name, size))
                return False
        size = case.rows if self._is_under_test and case.recipe else case.size
        if size <= STEPS[0]:
            return True
        if (quota := self._quota(step := _step(size))) == math.inf:
            return True
        if case.digest not in self._granted:
            self._spent[step] += 1
            self._granted[case.digest] = self._spent[step] <= quota
        if not self._granted[case.digest]:
            self._fewest_left_out = min(self._fewest_left_out, size)
        return self._granted[case.digest]

    def limit(self) -> str:
        """What has been left out, if anything."""
        others = (f"no input with {size:,} {name}" for name, size in self._left_out.items())
        return " and ".join([*self._limit_on_cells(), *others])

    def _limit_on_cells(self) -> Iterator[str]:
        if self._fewest_left_out == math.inf:
            return
        first = _step(int(self._fewest_left_out))
        reach = max(sum(seconds < math.inf for seconds in self._seconds), 1)
        unit = "rows" if self._is_under_test else "values"
        if first < reach:
            yield f"only some inputs of more than {STEPS[first - 1]:,} {unit}"
        if reach < len(self._seconds):
            most = f"of more than {STEPS[reach - 1]:,}"
            yield f"none {most}" if first < reach else f"no input {most} {unit}"

    def _is_quick(self, seconds: float, cells: int) -> bool:
        shares = 2 * (1 + cells / CELLS_A_SHARE) if self._is_under_test else 1
        return seconds < self._timeout * QUICK * shares

    def _quota(self, step: int) -> float:
        """A power of 2, so that it seldom changes from one run to the next."""
        if (seconds := self._time_at(step)) == math.inf:
            return 0
        if self._is_quick(seconds, STEPS[step]):
            return math.inf
        return 2.0 ** max(1, math.floor(math.log2(A_STEP * self._timeout / seconds)))

    def _time_at(self, step: int) -> float:
        while len(self._seconds) <= step:
            self._seconds.append(self._next_time(STEPS[len(self._seconds)]))
        return self._seconds[step]

    def _next_time(self, cells: int) -> float:
        times = list(zip(STEPS, self._seconds, strict=False))
        expected = _foretold(times, cells)
        if expected > self._timeout * A_CALL * (1 + cells / STEPS[-2]):
            return math.inf
        # A fast function is spared the time that it takes to make the largest inputs.
        is_fast = (
            self._is_under_test
            and cells > CELLS_A_SHARE * 2
            and self._is_quick(4 * expected, cells)
        )
        if cells == STEPS[-1] or is_fast or not (case := self._sample(cells)):
            return expected
        return self._timed(case, times, expected)

    def _timed(self, case: Case, times: Times, expected: float) -> float:
        got = self._ask(case)
        if self._is_under_test and not got.trouble and not self._is_quick(got.seconds, case.size):
            got = self._ask(case)  # the first call may have compiled this path
        is_foretold = expected >= self._timeout * QUICK * 10
        if self._is_under_test and got.trouble:
            is_foretold |= got.is_out_of_memory and _power(times) > 1.5
            if not is_foretold or not (got.trouble == HANG or got.is_out_of_memory):
                return min(expected, TOO_SHORT_TO_TELL)
        if got.trouble == HANG and not is_foretold:
            self.hung.append(case)
        if got.raised:  # such as for a missing module, which is no limit of its size
            return got.seconds or TOO_SHORT_TO_TELL
        if got.trouble == CRASH:
            self.excuse = f"{got.detail:.200} on {case.size:,} values"
        return math.inf if got.trouble else got.seconds

    def _can_grow(self, case: Case, name: str, size: int) -> bool:
        assert case.recipe
        times = self._times.setdefault(name, [])

        def is_in_time(size: int) -> bool:
            share = A_CALL if size <= FAR else A_FAR_CALL
            return (
                _foretold([each for each in times if each[0] < size], size) <= self._timeout * share
            )

        for step in (step for step in OTHER_STEPS[len(times) :] if step < size):
            if not is_in_time(step):
                return False
            rows = max(min(case.rows, 3), min(case.rows, case.rows * step // size, 3 * step))
            few = case.following(case.recipe.starting_with(**{"rows": rows, name: step}))
            for option in (k for k, value in case.options.items() if isinstance(value, list)):
                few = few.without(option)
            times.append((step, self._timed(few.delivered(), times, _foretold(times, step))))
        return is_in_time(size)


def _power(times: Times) -> float:
    """Of the size, with which the time grows."""
    if len(times) < 2 or not TOO_SHORT_TO_TELL < times[-1][1] < math.inf:
        return 1.0
    (small, early), (large, late) = times[-2:]
    return min(max(math.log(late / max(early, 1e-9)) / math.log(large / small), 1), 3)


def _foretold(times: Times, size: int) -> float:
    return float(times[-1][1] * (size / times[-1][0]) ** _power(times)) if times else 0.0


def _step(cells: int) -> int:
    return min(bisect.bisect_left(STEPS, cells), len(STEPS) - 1)
