"""What the engine asks of whoever knows the right answers.

`KnownMetric` answers from scikit-learn and exact arithmetic, and a `ReferenceFunction` from the
user's old function or definition. The methods that have a body here hold for an oracle that knows
nothing more.
"""

from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from ...model.case import Case
from ...model.cause import Cause
from ...model.observation import Observation
from ...model.outcome import Demand, Differs, Outcome
from ...model.value import Bound, Value, cells, flattened
from ...oracles.bounds import FloatType
from ...properties.checks import Check, Item
from ...properties.metric import Metric
from ..adapt.parameters import Parameters
from ..adapt.result_types import Traits
from ..options import Options
from ..plain_data import Probe
from ..process.runner import Runner
from .answer_cache import AnswerCache

LARGEST_KEPT = 20_000  # cells of a result; of larger ones only the last few stay in memory
FEW = 6
# Cells of a result that is kept between runs. The reference's save its import too.
CACHED, CACHED_OF_THE_REFERENCE = 2500, 200_000
# What a formula may raise on input that is not valid. The reference then decides.
CANNOT_TELL = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


class Oracle(ABC):
    has_a_definition: bool  # otherwise nothing is known of the reference but what it does
    tested_by: Sequence[str] = ()  # the checks that say whether the reference can be trusted

    def __init__(self, metric: Metric, label: str, strict: bool) -> None:
        self.metric, self.spec, self.label, self.strict = metric, metric.oracle, label, strict
        self.names: Sequence[str] = ()  # under which a call of the reference is seen
        self.takes = frozenset(metric.keywords)
        self.order: Sequence[str] = metric.positional  # in which its callers pass the columns
        self.defaults: dict[str, int] = {}  # the whole numbers that its parameters default to
        # The parameters that the function lacks, or that belong at this place and are elsewhere.
        self.lost: dict[str, int | None] = {}
        self.passed_on: list[str] = []  # such as `**options`, if the function has no such thing
        self.answer_cache: AnswerCache | None = None
        self._known: dict[tuple[object, ...], Any] = {}
        self._recent: OrderedDict[tuple[object, ...], Any] = OrderedDict()

    def under(self, options: Options) -> "Oracle":
        """The oracle for the same function under other settings."""
        return self

    @property
    def takes_the_pick(self) -> bool:
        """Of its own result too, only the part that `pick` names counts."""
        return False

    # The answer to one input.

    @abstractmethod
    def reference(self, case: Case, as_given: bool = False) -> Observation:
        """What the function that sets the contract does. It may be handed plain arrays."""

    @abstractmethod
    def defined(self, case: Case) -> bool:
        """Otherwise the result is a convention."""

    @abstractmethod
    def quick(self, case: Case) -> Value | None:
        """The right value in floats. None if it cannot tell."""

    @abstractmethod
    def right(self, case: Case) -> Any:
        """The right result as a function gives it, from which the wrong formulas are made."""

    @abstractmethod
    def bound(self, case: Case, floats: FloatType, by_design: bool = False) -> Bound | None:
        """How far a right answer may lie from the exact one. None if that cannot be told."""

    def widened(self, bound: Bound, case: Case, got: Value) -> Bound:
        """With all that it would still allow this result."""
        return bound

    def exact(self, case: Case) -> Value | None:
        return None

    def has_a_limit(self, case: Case) -> bool:
        return False

    def heeds_types(self, case: Case) -> bool:
        return False

    def magnitude(self, case: Case, floats: FloatType) -> Any:
        """Of the formula's terms. None if they overflow or underflow."""
        return 1.0

    # What it can judge.

    def kept(self, check: Check, items: Sequence[Item]) -> list[Item]:
        """Of a check's inputs. It may raise NotApplicable."""
        return list(items)

    def asks(self, demand: Demand, item: Item) -> Demand:
        """What it can demand of this input in that one's place. It may raise NotApplicable."""
        return demand

    def variants(self, case: Case) -> Iterable[Case]:
        """The same input under each other reading of it that is as right."""
        return ()

    def excuse(self, differs: Differs) -> Outcome | None:
        """What a difference comes to, if it is no fault. It may raise NotApplicable."""
        return None

    # What the callers of the reference rely on.

    @abstractmethod
    def parameters(self) -> dict[str, bool]:
        """Its keywords, and whether each has a default."""

    @abstractmethod
    def argument_names(self, columns: Sequence[str]) -> list[str]:
        """By which they may pass these."""

    @abstractmethod
    def traits(self, case: Case) -> Traits:
        """Of its result."""

    def called_as(self, options: Options) -> Options:
        """With what follows from the way in which it is called itself."""
        return options

    def compare_parameters(self, new: Parameters, lacking: Sequence[str]) -> None:
        """Fills in `lost` and `passed_on`."""
        return

    # For a reference that is the user's own code, and so may be at fault itself.

    @property
    def runner(self) -> Runner | None:
        return None

    def own_fault(self) -> Cause | None:
        return None

    def refuse_a_shim(self, candidate: Runner, name: str) -> None:
        return

    def notes(self) -> Iterable[str]:
        return ()

    def limits(self) -> list[str]:
        return []

    def close(self) -> None:
        return

    # How any result of this metric is read.

    def read(self, got: Observation) -> Observation:
        """With its result turned into a value."""
        if got.raised or got.trouble:
            return got
        return got._replace(result=None, value=self.value_of(got.result))

    def value_of(self, result: Any) -> Value:
        view = self.spec.view
        return flattened(view(result, self.strict) if view else result)

    def probe(self, case: Case) -> Probe | None:
        if not (reading := self.spec.reading):
            return None
        at = self._once(lambda: reading.at(case), "probe", case.digest)
        return Probe(at, {k: v for k, v in case.options.items() if k in reading.options})

    def _once(self, work: Callable[[], Any], *key: object) -> Any:
        if key in self._known:
            return self._known[key]
        if key in self._recent:
            return self._recent[key]
        [answer] = (self.answer_cache and self.answer_cache.take(key)) or [
            self._worked_out(work, key)
        ]
        (self._recent if _cells_of(answer) > LARGEST_KEPT else self._known)[key] = answer
        if len(self._recent) > FEW:
            self._recent.popitem(last=False)
        return answer

    def _worked_out(self, work: Callable[[], Any], key: tuple[object, ...]) -> Any:
        with np.errstate(all="ignore"):
            answer = work()
        most = CACHED_OF_THE_REFERENCE if isinstance(answer, Observation) else CACHED
        if self.answer_cache and _cells_of(answer) <= most:
            self.answer_cache.put(key, answer)
        return answer


def _cells_of(answer: Any) -> int:
    value = answer.value if isinstance(answer, Observation) else answer
    return cells(value) if isinstance(value, dict) else 0
