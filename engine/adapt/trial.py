"""One function against one suite. Each input is tried once, however many checks look at it."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace

from ...model.case import DRAW, LARGE, PREDICTION, Case
from ...model.errors import NotApplicable
from ...model.observation import Observation, Signal
from ...model.value import Bound, cells
from ...oracles.bounds import FLOAT32, FLOAT64, FloatType, float_type, share_for_narrow_weights
from ...properties.checks import Item, cases_of
from ..answering.oracle import LARGEST_KEPT
from ..observe import Call
from ..plan.suite import Suite
from ..process.runner import Awaited
from ..results import ErrorSample
from .adapter import Adapter

Key = tuple[object, ...]
Send = Callable[[Call], Observation]


class Trouble(Exception):
    """The function hung or crashed, which fails any check, or its call was cut short."""

    def __init__(self, case: Case, got: Observation) -> None:
        self.case, self.got = case, got


class Trial:
    def __init__(self, suite: Suite, adapter: Adapter, send: Send, leaks: bool = False) -> None:
        self.suite, self.adapter, self.send = suite, adapter, send
        self.oracle, self.strict = suite.oracle, suite.options.strict
        self.follows_conventions = True  # the checks of conventions are known to pass
        self.observed: dict[Key, Observation] = {}  # without the value, if that is large
        self.sizes: dict[Key, int] = {}
        self.keywords: set[str] = set()  # that some input has set
        self.wide_keywords: set[str] = set()  # on answered input with several columns
        self.samples: dict[bytes, ErrorSample] = {}
        self.leaks = leaks  # each instance of the class starts with what earlier ones were fed
        self.abandoned: set[Key] = set()
        self.begun: dict[Key, Awaited] = {}  # calls that were made ahead
        self._heard: set[Signal] = set()
        self._latest: dict[Key, Observation] = {}

    def of(self, send: Send) -> "Trial":
        """The same inputs, on a variant of the same function."""
        other = Trial(self.suite, self.adapter, send)
        other.abandoned, other.follows_conventions = set(self.abandoned), self.follows_conventions
        return other

    def is_new(self, case: Case) -> bool:
        key = case.key
        return not (key in self.observed or key in self.begun or key in self.abandoned)

    def ask(self, case: Case) -> Observation:
        """Calls the function, and keeps no record."""
        awaited = self.begun.pop(case.key, None)
        got = self.oracle.read(awaited() if awaited else self.send(self.adapter.call(case)))
        if self._heard.issuperset(got.warned):
            return got
        # A warning that does not come again was a lazy import's or a compiler's.
        self._heard.update(got.warned)
        return got._replace(warned=self.send(self.adapter.call(case)).warned)

    def observe(self, case: Case) -> Observation:
        got = self._latest.get(case.key) or self.observed.get(case.key)
        if got is None or not (got.value or got.raised or got.trouble):
            got = self.ask(case)
            is_large = cells(got.value) > LARGEST_KEPT
            self._latest = {case.key: got}
            self.observed[case.key] = got._replace(value={}) if is_large else got
            self.sizes[case.key] = case.size
            self.keywords.update(case.arrays, case.options)
            is_wide = PREDICTION in case.outline and case.outline[PREDICTION].ndim > 1
            if got.value and is_wide and not case.has_axis(DRAW):
                self.wide_keywords.update(case.options)
        return _untroubled(case, got)

    def conduct(self, case: Case) -> Observation:
        """For a law about other checks' inputs, which need not sit through their hangs again.

        It may lack the value.
        """
        if case.key in self.abandoned:
            raise NotApplicable
        got = self.observed.get(case.key)
        return _untroubled(case, got) if got else self.observe(case)

    def floats(self, case: Case) -> FloatType:
        given = FLOAT64 if self.strict and not self.oracle.heeds_types(case) else float_type(case)
        return FLOAT32 if self.suite.setting.float32 and given.bits > FLOAT32.bits else given

    def has_bound(self, case: Case) -> bool:
        return bool(self.oracle.bound(case, self.floats(case), self.suite.setting.float32))

    def bound(self, case: Case) -> Bound:
        bound = self.oracle.bound(case, self.floats(case), self.suite.setting.float32)
        if bound is None:
            raise NotApplicable
        share = 0.0 if self.strict else share_for_narrow_weights(case)
        return replace(bound, share=share) if share > bound.share else bound

    def note_error(self, case: Case, share: float) -> None:
        """For the plot of the error against the bound."""
        is_real = PREDICTION in case.outline and case.outline[PREDICTION].dtype.kind == "f"
        if math.isfinite(share) and case.size <= LARGE and is_real:
            self.samples[case.digest] = ErrorSample(case, share)

    def abandon(self, items: Iterable[Item], troubled: bool) -> None:
        cases = (cases_of(item)[-1] for item in items)
        self.abandoned.update(case.key for case in cases if troubled or case.size > LARGE)


def _untroubled(case: Case, got: Observation) -> Observation:
    if got.trouble:
        raise Trouble(case, got)
    return got
