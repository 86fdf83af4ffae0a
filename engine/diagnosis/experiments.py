"""Ask how the function does on variants of the input on which it failed."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain, islice

import numpy as np

from ...model.case import LARGE, WEIGHTS, Array, Case
from ...model.outcome import Agrees, Demand, Differs, Outcome
from ...properties.checks import Item
from ...properties.column import AMOUNT, SCORE
from ..adapt.trial import Trial
from ..answering.oracle import CANNOT_TELL
from ..code.divergence import Step
from ..judges import outcome_of

NEAR = 1.06  # shrinking finds the fewest rows to about a hundredth
FEW_ROWS = 100
FRESH, FRESH_CELLS, LONGEST_TRIED = 60, 300, 1_500_000
LARGEST_FRESH = 300_000
LARGER = 64
MOST_FAILURES, MOST_PASSES = 6, 15
# These ask for more than the reference's value. With less, any change would seem to mend it.
OF_A_VALUE = (Demand.EXACTLY_RIGHT, Demand.TO_THE_DIGIT, Demand.CONVERGED, Demand.HOWEVER_FED)
PLAIN_DEMANDS = (Demand.RIGHT_VALUE, Demand.EXACTLY_RIGHT)


class Experiments:
    def __init__(self, trial: Trial, differs: Differs, items: Sequence[Item] = ()) -> None:
        """`items` are the failing input as it was found, and the others of its check."""
        self._items = items
        self.trial, self.differs, self.case = trial, differs, differs.case
        self.suite, self.labels = trial.suite, trial.suite.metric.domain.labels

    def is_right(self, case: Case) -> bool:
        return isinstance(self.outcome(case), Agrees)

    def is_wrong(self, case: Case) -> bool:
        return isinstance(self.outcome(case), Differs)

    def is_mended_by(self, change: Callable[[Case], Case], case: Case | None = None) -> bool:
        """The change alters the failing input, or this one, and the function is then right."""
        case = case or self.case
        try:
            with np.errstate(all="ignore"):
                changed = change(case)
        except CANNOT_TELL:
            return False
        return changed.key != case.key and self.is_right(changed)

    def is_mended_on_its_path(self, change: Callable[[Case], Case]) -> bool:
        """A change that only steers a long input past the faulty lines explains nothing."""
        if not self.is_mended_by(change):
            return False
        return not self.is_long or self.lines(self.case) <= self.lines(change(self.case))

    def steps(self, case: Case) -> list[Step]:
        return self.trial.send(self.trial.adapter.call(case)._replace(for_steps=True)).result or []

    def lines(self, case: Case) -> set[str]:
        """Of the user's code, those that run on this input."""
        return {place for place, _ in self.steps(case)}

    def keeps_state(self) -> bool:
        """It is right on the failing input itself, once it has been given another."""
        if not self.is_long:  # shrinking has given it many others
            return False
        self.trial.ask(self.resized(self.case.rows + 1))
        return Experiments(self.trial.of(self.trial.send), self.differs).is_right(self.case)

    def is_mended_as(self, dtype: type, *names: str) -> bool:
        return bool(names) and self.is_mended_by(
            lambda case: case.but(**{name: case.arrays[name].astype(dtype) for name in names})
        )

    @cached_property
    def fresh_failures(self) -> list[Case]:
        """Other inputs on which it is wrong, with which to try to refute a cause."""
        if self.is_long:
            sizes = (rows for rows in (self.case.rows * 11 // 8, self.case.rows * 2 + 1))
            return [c for n in sizes if n <= LONGEST_TRIED and self.is_wrong(c := self.resized(n))]
        own, ordinary, _ = self._fresh
        alike = [case for case in own if _look(case) == _look(self.case)]
        failing = (filter(self._gives_a_wrong_value, each) for each in (ordinary, alike))
        some = (islice(each, MOST_FAILURES) for each in failing)
        return list({case.key: case for case in chain(self.as_found, *some)}.values())

    @cached_property
    def of_its_layout(self) -> list[Case]:
        """Other failures of its check, at any options."""
        alike = (case for case in self._fresh[0] if layout(case) == layout(self.case))
        return list(islice(filter(self._gives_a_wrong_value, alike), 2 * MOST_FAILURES))

    @cached_property
    def as_found(self) -> list[Case]:
        """The failing input before it was shrunk, unless that is very large."""
        found = (c for c in self._items[:1] if isinstance(c, Case) and c.key != self.case.key)
        return [c for c in found if c.size <= LARGEST_FRESH and self._gives_a_wrong_value(c)]

    @cached_property
    def failures_at_other_options(self) -> list[Case]:
        """What explains one value of an option alone may do so by chance."""
        others = (case for case in self._fresh[-1] if repr(case.options) != repr(self.case.options))
        return list(islice(filter(self._gives_a_wrong_value, others), 2 * MOST_FAILURES))

    @cached_property
    def fresh_passes(self) -> list[Case]:
        return list(chain(*(islice(filter(self.is_right, c), MOST_PASSES) for c in self._fresh)))

    @cached_property
    def as_long(self) -> list[Case]:
        """Plainer inputs of a long one's size, which may take the same path."""
        sample = self.with_its_options(self.suite.plan.scope("as long").sample(self.case.rows))
        vectors = (v for v in sample.arrays.values() if v.ndim == 1 and v.dtype != object)
        in_order = (sample.take(values.argsort()) for values in vectors)
        return [sample, sample.without(WEIGHTS), *in_order]

    @cached_property
    def small_inputs(self) -> list[Case]:
        """Some of each check of values and of this check, also with larger scores and amounts."""
        checks = (c for c in self.suite.checks if c.group == "values" and c.demand in PLAIN_DEMANDS)
        lists = ([i for i in self.suite.items(check) if isinstance(i, Case)] for check in checks)
        cases = (case for each in lists for case in each[:: 1 + len(each) // FRESH])
        small = [*self._fresh[0], *(case for case in cases if case.size <= FRESH_CELLS)]
        some = () if self.suite.metric.domain.own else small[:: 1 + len(small) // FRESH]
        return [*small, *map(self._larger, some)]

    def _larger(self, case: Case) -> Case:
        free = {c.name for c in self.suite.metric.domain.columns if c.kind in (SCORE, AMOUNT)}
        floats = (name for name in free & {*case.arrays} if case.arrays[name].dtype == float)
        return case.but(**{name: case.arrays[name] * LARGER for name in floats})

    @cached_property
    def _fresh(self) -> list[list[Case]]:
        """The check's own inputs; ordinary ones with the failure's options; and with their own."""
        own = [case for case in self._items if isinstance(case, Case)]
        ordinary = list(map(self.with_its_options, self.suite.plan.ordinary(FRESH)))
        most = min(LARGE, max(FRESH_CELLS, 4 * self.case.size))
        return [
            [case for case in cases if case.size <= most and case.key != self.case.key]
            for cases in (own[:: 1 + len(own) // FRESH], ordinary, self.suite.plan.ordinary(FRESH))
        ]

    def with_its_options(self, case: Case) -> Case:
        """With those of the failing input."""
        for option in self.suite.metric.options:
            if option.name in self.case.options:
                case = option.set(case, self.case.options[option.name])
            else:
                case = case.without(option.name)
        return case

    def _gives_a_wrong_value(self, case: Case) -> bool:
        outcome = self.outcome(case)
        return isinstance(outcome, Differs) and outcome.kind == self.differs.kind

    def columns(self, where: Callable[[Array], object]) -> list[str]:
        return [name for name, values in self.case.arrays.items() if where(values)]

    def resized(self, rows: int) -> Case:
        assert self.case.recipe
        return self.case.following(self.case.recipe.starting_with(rows=rows))

    @property
    def is_long(self) -> bool:
        """Shrinking has found no short input that fails."""
        return bool(self.case.recipe) and self.case.rows > FEW_ROWS

    @cached_property
    def threshold(self) -> int | None:
        """The first size that fails, if that is at a number in the function's source."""
        sizes = self.suite.plan.numbers.sizes if self.is_long else ()
        for size in (size for size in sizes if size <= self.case.rows <= NEAR * size + 1):
            for first in (size, size + 1):
                if self.is_right(self.resized(first - 1)) and self.is_wrong(self.resized(first)):
                    return first
        return None

    @property
    def is_near_a_number(self) -> bool:
        """Of the source, which may then be all that the size of the input has to do with it."""
        return any(
            size / NEAR <= self.case.rows <= NEAR * size + 1
            for size in self.suite.plan.numbers.sizes
        )

    def outcome(self, case: Case) -> Outcome | None:
        demand = self.differs.demand if self.differs.demand in OF_A_VALUE else Demand.RIGHT_VALUE
        try:
            with np.errstate(all="ignore"):
                fitted = self.suite.fitted([case])
                return outcome_of(self.trial, demand, fitted[0]) if fitted else None
        except CANNOT_TELL:  # the change has left no input of this metric
            return None


def layout(case: Case) -> list[int]:
    return [values.ndim for name, values in case.outline.items() if name != WEIGHTS]


def _look(case: Case) -> object:
    """An input that differs in these may fail for another reason."""
    columns = [(name, values.dtype, values.ndim) for name, values in case.outline.items()]
    return columns, repr(case.options), case.delivery.form, bool(case.delivery.feeding)
