"""The parameters of the old function that the new one has lost."""

from collections.abc import Iterable, Iterator, Sequence
from inspect import Parameter

from ...model.value import Bound, excess
from ...properties.option import same_value
from ..adapt.adapter import Adapter
from ..adapt.parameters import NAMED, Parameters
from ..adapt.signature import Prober

PLACED = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
ALIKE = Bound({}, share=1e-6)


def parameters_of(prober: Prober, adapter: Adapter) -> dict[str, bool]:
    """Those that a caller may name beside the columns, and whether each has a default."""
    named = {name: prober.parameters[name] for name in prober.named()}
    heeded = (name for name in sorted(adapter.by_name) if name not in named)
    further = [name for name in heeded if _has_an_effect(prober, adapter, name)]
    further += prober.further.read
    return dict.fromkeys(further, True) | {n: p.default is not p.empty for n, p in named.items()}


def swallowed(names: Iterable[str], new: Parameters) -> list[str]:
    """Those that go into a `**keywords` from which they are never read."""
    further = new.further
    if not further.name or further.is_passed_on:
        return []
    return [name for name in names if name not in (*new.parameters, *further.read)]


def passed_on(old: Parameters, new: Parameters) -> list[str]:
    """Nobody can tell which arguments the old function takes in this way."""
    theirs, ours = (each.further for each in (old, new))
    keywords = theirs.is_passed_on and not ours.is_passed_on
    arguments = old.signature and _takes_any_by_position(old) and not _takes_any_by_position(new)
    return [f"other keywords (**{theirs.name})"] * keywords + ["more arguments"] * bool(arguments)


def notes_on(old: Parameters, new: Parameters, label: str) -> Iterator[str]:
    theirs, ours = _defaults(old), _defaults(new)
    for name in (name for name in theirs if name in ours):
        if not same_value(was := theirs[name], now := ours[name]):
            yield f"The default of {name} is {now!r}, and in {label} it is {was!r}."
    placed = (n for n in old.named() if old.parameters[n].kind is Parameter.POSITIONAL_OR_KEYWORD)
    if _takes_any_by_position(new) and (hidden := [n for n in placed if n not in new.parameters]):
        yield f"No call was tried that passes {' or '.join(hidden)} by position, as {label} allows."


def _defaults(prober: Parameters) -> dict[str, object]:
    """None also stands for one that cannot be shown."""
    named = {name: prober.parameters[name].default for name in prober.named()}
    found = {**prober.further.defaults, **named}
    return {k: v for k, v in found.items() if v is not None and v is not Parameter.empty}


def column_names(old: Parameters) -> list[str]:
    """With "" for one that is only taken by position."""
    placed = [p for p in old.parameters.values() if p.kind in PLACED]
    return [p.name * (p.kind in NAMED) for p in placed[: old.places]]


def moved(old: Parameters, new: Parameters, lacking: Sequence[str]) -> dict[str, int]:
    """Those that a call by position no longer sets, or in whose place it sets another."""
    theirs, ours = (
        [p.name for p in each.parameters.values() if p.kind in PLACED] for each in (old, new)
    )
    is_by_name = old.metric.domain.is_named and new.parameters.keys() >= {*theirs[: old.places]}
    later = list(enumerate(theirs))[0 if is_by_name else old.places :]
    is_open = _takes_any_by_position(new)
    return {
        name: at
        for at, name in later
        if (ours[at] != name if at < len(ours) else not is_open and name not in lacking)
    }


def _takes_any_by_position(new: Parameters) -> bool:
    gathers = any(p.kind is p.VAR_POSITIONAL for p in new.parameters.values())
    return not new.signature or (gathers and not new.further.drops_arguments)


def _has_an_effect(prober: Prober, adapter: Adapter, name: str) -> bool:
    """`**keywords` takes any name, and may only swallow it."""
    sample = prober.answered(adapter)
    plain = prober.ask(adapter, sample).value
    values = (prober.ask(adapter, case).value for case in prober.with_each(name, sample))
    return any(value and excess(value, plain, ALIKE) > 1 for value in values)
