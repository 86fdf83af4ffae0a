"""Input beyond a metric's plainest kind, such as multilabel, which not every function claims."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import wraps

import numpy as np

from ..model.case import Case
from ..model.errors import NotApplicable, OutsideContract
from ..model.outcome import REFUSES_VALID, Differs, Outcome
from . import forms
from .checks import Generator, Item, cases_of
from .needs import FirstTry
from .scope import Scope

CONTAINERS = (forms.as_list, forms.as_list_of_rows, forms.as_frame)
IN_CONTAINERS, MOST_CELLS = 4, 100


class Unclaimed(NotApplicable):
    """The function does not claim such input. It may refuse these cases, but not get them wrong."""

    def __init__(self, why: str, cases: Sequence[Case]) -> None:
        super().__init__(why)
        self.cases = cases


@dataclass(frozen=True)
class Further:
    """A function claims this kind of input by answering the plainest of it."""

    name: str
    # The first one that suits the function's options is tried.
    plainest: Callable[[Scope], Iterable[Case]]
    implied_by: Sequence[str] = ()  # keywords that act on no other input, so taking one is a claim
    owner: str = ""  # the check that tries it alone. If that fails, the others would only repeat it

    def if_claimed(self, cases: Generator, otherwise: Generator | None = None) -> Generator:
        """Decorates a check. A function that makes no such claim may refuse, but not be wrong.

        It then meets the same inputs, or those of `otherwise`.
        """

        @wraps(cases)
        def claimed(scope: Scope) -> Iterable[Item]:
            is_promised = any(map(scope.setting.takes, self.implied_by))
            if not is_promised and not scope.setting.is_drop_in:
                raise OutsideContract(self.name)
            scope.is_unpromised = not is_promised
            if why := self._why_unclaimed(scope, is_promised):
                items = _in_each_container((otherwise or cases)(scope))
                tried = (case for item in items for case in cases_of(item))
                raise Unclaimed(why, [case for case in tried if not case.says])
            if self.owner and not scope.passes(self.owner):
                raise NotApplicable(f"{self.owner} does not pass")
            return cases(scope)

        return claimed

    def outcome(self, scope: Scope) -> Outcome:
        outcome: Outcome = scope.need(FirstTry(self.name, self.plainest))
        return outcome

    def _why_unclaimed(self, scope: Scope, is_promised: bool) -> str:
        outcome = self.outcome(scope)
        if isinstance(outcome, NotApplicable):
            return f"{self.name} input is ruled out by the function's keywords or options"
        is_refused = isinstance(outcome, Differs) and outcome.kind == REFUSES_VALID
        return f"the function refuses {self.name} input" * (is_refused and not is_promised)


def _in_each_container(items: Iterable[Item]) -> list[Item]:
    """A function may refuse an array of some shape, and still answer a list or one row of it."""
    items = list(items)
    cases = (case for item in items for case in cases_of(item) if case.size <= MOST_CELLS)
    largest = sorted(cases, key=lambda case: -case.size)[:IN_CONTAINERS]
    delivered = (case.delivered(form) for case in largest for form in CONTAINERS)
    return [*items, *last_rows(largest), *delivered]


def last_rows(cases: Iterable[Case]) -> Iterator[Case]:
    """Some also in whole numbers, on which alone a metric with no value for one row is judged."""
    for place, case in enumerate(cases):
        yield (row := case.take(slice(-1, None)))
        if place < IN_CONTAINERS:
            yield row.each_array(lambda each: np.ceil(each) if each.dtype.kind == "f" else each)
