"""The ways of giving no verdict: on a whole run, and on one input."""

import difflib
from collections.abc import Iterable, Sequence


class CannotRun(Exception):
    """The run could not be made as asked. The message names the cause and the remedy."""


class NotApplicable(Exception):
    """A law says nothing about this input, so it does not count as an example."""


class CannotTell(NotApplicable):
    """The input should have been judged, and could not be. Such a run is never a pass."""


class OutsideContract(NotApplicable):
    """The kernel contract does not ask for it."""

    def __init__(self, kind_of_input: str = "") -> None:
        super().__init__("it lies outside the kernel contract")
        self.kind_of_input = kind_of_input


class OfAConvention(NotApplicable):
    """The function differs where the metric has no value, which a check of conventions may show."""


class NotInstalled(CannotRun):
    """The function needs a module that is not here."""


class NoAnswer(CannotRun):
    """The reference ran out of memory or the like, which says nothing about the input."""


def refuse_unknown(names: Iterable[str], known: Sequence[str], what: str) -> None:
    for name in names:
        if name not in known:
            close = difflib.get_close_matches(str(name), known, n=1, cutoff=0.5)
            hint = f"Did you mean {close[0]!r}?" if close else f"Known: {', '.join(known)}."
            raise CannotRun(f"Unknown {what} {name!r}. {hint}")
