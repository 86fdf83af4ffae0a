"""The keywords under which a function takes the columns, beside those of the reference."""

from collections.abc import Iterator
from inspect import Parameter
from itertools import takewhile, zip_longest

from .adapter import Adapter
from .parameters import NAMED
from .signature import Prober


def renamed(prober: Prober, adapter: Adapter) -> dict[str, str]:
    """For each column that callers may name otherwise, the function's name for it, or ""."""
    if not prober.signature or adapter.methods:
        return {}
    theirs = prober.suite.oracle.argument_names([*adapter.positional, adapter.third])
    return {
        name: ours.name * (ours.kind in NAMED)
        for name, ours in zip(theirs, prober.positional(), strict=False)
        if name and ours.kind is not ours.VAR_POSITIONAL
        if ours.name != name or ours.kind not in NAMED
    }


def column_keywords(prober: Prober, adapter: Adapter) -> list[str]:
    """By which a call can name each: the reference's name if it has that, its own, or ""."""
    if adapter.methods or adapter.packing:
        return []
    theirs = prober.suite.oracle.argument_names([*adapter.positional, adapter.third])
    ours = takewhile(lambda p: p.kind is not p.VAR_POSITIONAL, prober.positional())
    own = [p.name * (p.kind in NAMED) for p in ours]
    named = {p.name for p in prober.parameters.values() if p.kind in NAMED}
    takes_any = not prober.signature or prober.has(Parameter.VAR_KEYWORD)
    return [
        name if name in named or (takes_any and not mine) else mine
        for name, mine in zip_longest(theirs, own, fillvalue="")
    ]


def renaming_notes(prober: Prober, adapter: Adapter) -> Iterator[str]:
    if names := renamed(prober, adapter):
        here = (f"{k} is {v}" if v else f"{k} has no keyword" for k, v in names.items())
        label = prober.suite.oracle.label
        yield (
            f"Callers that pass {label}'s arguments by keyword would break: here {', '.join(here)}."
        )
