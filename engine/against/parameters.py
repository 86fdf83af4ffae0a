"""The parameters of the old function that the new one has lost."""

from ...model.value import Bound, excess
from ..adapter import Adapter
from ..signature import Interview

ALIKE = Bound({}, share=1e-6)


def parameters_of(interview: Interview, adapter: Adapter) -> dict[str, bool]:
    """Those that a caller may name beside the columns, and whether each has a default."""
    named = {name: interview.parameters[name] for name in interview.named()}
    heeded = (name for name in sorted(adapter.by_name) if name not in named)
    return {name: p.default is not p.empty for name, p in named.items()} | {
        name: True for name in heeded if _has_an_effect(interview, adapter, name)
    }


def moved(old: Interview, new: Interview) -> dict[str, int]:
    """Those whose place another has taken, so that a call by position sets the wrong one."""
    theirs, ours = (
        [p.name for p in each.parameters.values() if p.kind is p.POSITIONAL_OR_KEYWORD]
        for each in (old, new)
    )
    places = range(len(old.metric.positional), min(len(theirs), len(ours)))
    return {theirs[at]: at for at in places if theirs[at] != ours[at]}


def _has_an_effect(interview: Interview, adapter: Adapter, name: str) -> bool:
    """`**keywords` takes any name, and may only swallow it."""
    sample = interview.answered(adapter)
    plain = interview.ask(adapter, sample).value
    answers = (interview.ask(adapter, case).value for case in interview.with_each(name, sample))
    return any(value and excess(value, plain, ALIKE) > 1 for value in answers)
