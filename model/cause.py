"""Why a function probably fails, and the settings under which it might not."""

import shlex
from collections.abc import Iterable
from typing import NamedTuple


class Hint(NamedTuple):
    """A setting that may fit the function, such as `swap`."""

    name: str
    value: str | bool  # False takes a switch away

    @property
    def words(self) -> list[str]:
        """As a command has it."""
        if not isinstance(self.value, str):
            return [f"--{self.name}"]
        # By itself, a value such as -2..0 would be read as another flag.
        is_negative = self.value.startswith("-")
        return [f"--{self.name}={self.value}"] if is_negative else [f"--{self.name}", self.value]


class Cause(NamedTuple):
    """A report adds the hints to the text, in the words of a command."""

    text: str
    hints: tuple[Hint, ...] = ()
    may_be_meant: bool = False  # the hints are only for a function that does this by design
    spoils_all: bool = False  # while it stands, no other finding about the numbers can be trusted


def as_flags(hints: Iterable[Hint]) -> str:
    return shlex.join(word for hint in hints if hint.value for word in hint.words)


def by_design(text: str, *hints: Hint) -> Cause:
    return Cause(text, hints, may_be_meant=True)


def option_hint(name: str, value: object) -> Hint:
    return Hint("option", f"{name}={value}".replace(" ", ""))
