"""A keyword of the reference that is no column, with its valid and invalid values."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any

from ..model.case import PREDICTION, Case
from ..model.numbers import Numbers
from ..model.recipe import Step


class Unknown(Enum):
    DEFAULT = "unknown"  # of an option of the user's own reference, which is so always passed


@dataclass(frozen=True)
class Option:
    name: str
    default: Any
    values: Sequence[Any] = ()  # valid on every ordinary input; each takes a path of its own
    invalid: Sequence[Any] = ()
    group: str = "interface"  # of the check that tries the values
    # Every ordinary input sets it, since the metric is hardly used without. Data is tried at each.
    everywhere: bool = False
    more_values: Sequence[Any] = ()  # for small inputs only
    data_values: Sequence[Any] = ()  # for a user's data, if not `values`
    continuous: bool = False  # so a number in the function's source may be a threshold on it
    also_called: Sequence[str] = ()  # as a third positional parameter, which it may be passed as
    not_judged: bool = False  # it acts only on input with several columns, if that is claimed
    # Each value is a formula of its own, so refusing one is a finding of `interface` alone.
    may_be_partial: bool = False
    is_a_variant: bool = False  # a function that lacks it may rightly have any one of its values
    is_a_list: bool = False  # needed only if `values` does not show it
    prepares: Callable[[Any], Sequence[Step]] = lambda value: ()  # makes an input valid for a value
    # Its values that grow with the input, such as a list of all the classes.
    sized: Callable[[Case, Numbers], Sequence[Any]] | None = None

    def set(self, case: Case, value: Any) -> Case:
        return case.then(*self.prepares(value)).given(**{self.name: value})


def same_value(one: Any, other: Any) -> bool:
    """NaN is itself, and a tuple is the list of its items."""
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return list(one) == list(other)
    return bool(one == other or (one != one and other != other))


def main(name: str, default: Any, values: Sequence[Any], **settings: Any) -> Option:
    """One that every ordinary input sets, so that a function's own default spoils no value."""
    return Option(name, default, values, everywhere=True, may_be_partial=True, **settings)


def places_in_a_row(case: Case, numbers: Numbers) -> list[int]:
    """For an option that counts some of the cells of a row."""
    width = case.outline[PREDICTION].shape[-1]
    aimed = [int(number) + 1 for number in numbers.values if number >= 3]
    return [count for count in (width // 2, 12, width - 1, *aimed) if 0 < count < width] or [1]
