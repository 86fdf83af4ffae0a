"""Which values of each option a function claims to implement."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from .option import same_value


class Claim(Protocol):
    def holds(self, value: Any, /) -> bool: ...

    def landmarks(self) -> Sequence[Any]:
        """Values that stand for it."""


class Exactly(NamedTuple):
    value: Any

    def holds(self, value: Any) -> bool:
        return same_value(value, self.value)

    def landmarks(self) -> list[Any]:
        return [self.value]


@dataclass(frozen=True)
class Claims:
    by_option: Mapping[str, Sequence[Claim]]  # one that is not here may have any value

    @property
    def names(self) -> list[str]:
        return list(self.by_option)

    def supports(self, name: str, value: Any) -> bool:
        return name not in self.by_option or any(c.holds(value) for c in self.by_option[name])

    def landmarks(self, name: str) -> list[Any]:
        return distinct([v for claim in self.by_option.get(name, ()) for v in claim.landmarks()])


def distinct(values: Sequence[Any]) -> list[Any]:
    return [v for at, v in enumerate(values) if not any(same_value(v, w) for w in values[:at])]
