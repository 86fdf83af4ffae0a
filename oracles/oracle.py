"""The three sources of a right answer: a reference, exact arithmetic and an error bound."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..model.case import Array, Case
from .bounds import Rounding
from .libraries import Deferred

SCIKIT_LEARN = "scikit-learn"


class Reference(NamedTuple):
    """The function that sets the contract: what is accepted, raised and warned."""

    source: Callable[..., Any]  # it may be deferred
    label: str = SCIKIT_LEARN  # what reports call it
    is_precise: bool = True  # otherwise its values never outweigh ours
    wraps: tuple[str, ...] = ()  # the library's functions that do its work, as "module:qualname"

    @property
    def function(self) -> Callable[..., Any]:
        return self.source.found() if isinstance(self.source, Deferred) else self.source

    @property
    def names(self) -> tuple[str, ...]:
        """Patterns. A kernel that calls a function of such a name is compared with itself."""
        if isinstance(source := self.source, Deferred):
            return f"{source.module}*:{source.name}", *self.wraps
        return f"{source.__module__}:{source.__qualname__}", *self.wraps


class Reading(NamedTuple):
    """For a result that is, or holds, a function: where to read it, and with which options."""

    at: Callable[[Case], Array]
    options: tuple[str, ...] = ()


def _unknown(case: Case) -> None:
    return None


@dataclass(frozen=True)
class OracleSpec:
    """Each function takes valid input. One that returns None cannot tell, and the next is asked."""

    reference: Reference
    rounding: Rounding
    exact: Callable[[Case], Any] = _unknown  # from the definition, in fractions
    exact_size: int = 5000  # above this many cells, exact arithmetic takes too long
    exact_first: int = 20  # up to this many it is also the quickest
    quick: Callable[[Case], Any] = _unknown  # in float64, without the reference's overhead
    defined: Callable[[Case], bool] = lambda case: True  # otherwise the result is a convention
    fills_in: bool = False  # `quick` then gives that convention too, from the code of `exact`
    # It has a value all the same, though a usual formula meets 0 / 0 on the way.
    has_a_limit: Callable[[Case], bool] = lambda case: False
    heeds_types: Callable[[Case], bool] | None = None  # a float64 copy has another result
    read: Callable[[Case], Case] = Case.vectors  # what the functions above are given
    reading: Reading | None = None
    view: Callable[[Any, bool], Any] | None = None  # what counts of a result, given strictness
