"""Ask how the function does on variants of the input on which it failed."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from ...model.case import Array, Case
from ...model.outcome import Agrees, Demand, Differs, Outcome
from ..adapt.trial import Trial
from ..answering.oracle import CANNOT_TELL
from ..judges import outcome_of

NEAR = 1.06  # shrinking finds the fewest rows to about a hundredth
FEW_ROWS = 100
# These ask for more than the reference's value. With less, any change would seem to mend it.
OF_A_VALUE = (Demand.EXACTLY_RIGHT, Demand.TO_THE_DIGIT, Demand.CONVERGED, Demand.HOWEVER_FED)


class Experiments:
    def __init__(self, trial: Trial, differs: Differs) -> None:
        self.trial, self.differs, self.case = trial, differs, differs.case
        self.suite, self.labels = trial.suite, trial.suite.metric.domain.labels

    def is_right(self, case: Case) -> bool:
        return isinstance(self.outcome(case), Agrees)

    def is_wrong(self, case: Case) -> bool:
        return isinstance(self.outcome(case), Differs)

    def is_mended_by(self, change: Callable[[Case], Case]) -> bool:
        """The change alters the input, and the function is then right."""
        try:
            with np.errstate(all="ignore"):
                changed = change(self.case)
        except CANNOT_TELL:
            return False
        return changed.key != self.case.key and self.is_right(changed)

    def is_mended_as(self, dtype: type, *names: str) -> bool:
        return bool(names) and self.is_mended_by(
            lambda case: case.but(**{name: case.arrays[name].astype(dtype) for name in names})
        )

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
