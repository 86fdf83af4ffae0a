"""What a law may know of the run and of the function under test. It is plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from .claims import Claims, distinct
from .option import Option, same_value


class Interface(NamedTuple):
    """How the function is called."""

    keywords: frozenset[str]
    required: frozenset[str] = frozenset()  # keywords that have no default
    declined: Mapping[str, Sequence[Any]] = {}  # values that it refuses, though it takes others
    methods: frozenset[str] = frozenset()  # of a streaming class: "update", "reset", "merge"


@dataclass(frozen=True)
class Setting:
    seed: int
    budget: str
    strict: bool
    float32: bool  # the function computes in float32 by design
    takes_ensembles: bool  # it is handed a column for each draw
    classes: int | None  # its labels are 0 to this, less 1
    is_drop_in: bool  # otherwise callers pass only valid, plain arrays
    not_asked: Sequence[str]  # the checks that its contract leaves out
    interface: Interface
    claims: Claims
    # Of the metric and its reference.
    options: Sequence[Option]
    names: Mapping[str, str]  # of the parameter that takes each positional column
    has_labels: bool  # the truth is a label
    has_rows: bool  # each column has the same ones
    has_no_order: bool  # the definition lets them come in any
    max_rows: int | None
    defaults: Mapping[str, int]  # the whole numbers that the reference's own parameters default to
    reference: str
    reference_keywords: frozenset[str]

    def takes(self, keyword: str) -> bool:
        return keyword in self.interface.keywords

    def lack_of(self, keyword: str) -> str:
        """Says who does not take it."""
        who = "the function" if keyword in self.reference_keywords else self.reference
        return f"{who} takes no {keyword}"

    def has_method(self, role: str) -> bool:
        return role in self.interface.methods

    def supports(self, option: str, value: Any) -> bool:
        return self.claims.supports(option, value)

    def declined(self, option: str) -> Sequence[Any]:
        return self.interface.declined.get(option, ())

    def choices(self, option: Option, among: Sequence[Any] = ()) -> list[Any]:
        """The values of an option that the function can be asked for."""
        if not (claimed := self.claims.landmarks(option.name)):
            values = list(among or option.values) if self.takes(option.name) else []
            declined = self.declined(option.name)
            return [v for v in values if not any(same_value(v, other) for other in declined)]
        # Each value is compared with each other one, so those that are ruled out go first.
        values = [*(among or option.values), *claimed]
        return distinct([value for value in values if self.supports(option.name, value)])

    def sized_among(self, options: Sequence[Option]) -> list[Option]:
        """Those of which the function takes any value."""
        taken = (option for option in options if option.sized and self.takes(option.name))
        return [option for option in taken if option.name not in self.claims.names]

    def can_leave_out(self, option: Option) -> bool:
        is_required = option.name in self.interface.required
        return not is_required and self.supports(option.name, option.default)
