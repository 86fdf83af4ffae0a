"""Why a function probably fails, and the settings under which it might not."""

from typing import NamedTuple


class Hint(NamedTuple):
    """A setting that may fit the function, such as `swap`."""

    name: str
    value: str | bool  # False takes a switch away
    settles: tuple[str, ...] = ()  # the failing checks that it is known to settle


class Cause(NamedTuple):
    """A report adds the hints to the text, in the words of a command."""

    text: str
    hints: tuple[Hint, ...] = ()
    may_be_meant: bool = False  # the hints are only for a function that does this by design
    spoils_all: bool = False  # while it stands, no other finding about the numbers can be trusted


def by_design(text: str, *hints: Hint) -> Cause:
    return Cause(text, hints, may_be_meant=True)


def option_hint(name: str, value: object) -> Hint:
    return Hint("option", f"{name}={value}".replace(" ", ""))
