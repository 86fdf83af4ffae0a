"""Hold the calls that a project makes, to a kernel or to what it replaces, to what it takes."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from .._switch.calls import ProjectCall, Sources, calls_to, literal
from .._switch.refusals import SPARSE, refused_data
from .._switch.undefined import undefined_in
from ..engine.code.ownership import shown
from ..engine.code.plain_python import import_cycles
from ..engine.code.targets import Target
from ..properties.option import same_value
from .certificate import Entry
from .config import KernelTable
from .variables import Change, changes_to, module_name

MOST_PLACES = 3
OF_A_TEST = re.compile(r"(^|/)(tests?[/_.]|conftest\.)|_test\.py")
UNKNOWN = object()


class Fit(NamedTuple):
    broken: list[str]  # calls to the kernel that cannot work
    limits: list[str]


def fits(proved: Sequence[tuple[KernelTable, Entry]]) -> list[Fit]:
    """Of each kernel. An earlier release did not record what one takes, and a class has none."""
    known = [kernel for kernel, entry in proved if entry.get("takes")]
    if not known:
        return [Fit([], []) for _ in proved]
    names = [name for kernel in known for name in _names(kernel)]
    sources = Sources(known[0].candidate.target.project)
    calls, unread = calls_to(sources, names, with_untraced=True)
    skipped = _some([f"{file} ({why})" for file, why in unread])
    limits = [f"calls to it were not looked for in {skipped}"] * bool(unread)
    for module in dict.fromkeys(_module(kernel.candidate.target) for kernel in known):
        if places := list(undefined_in(sources, module)):
            limits.append(f"{module} does not define what is taken from it at {_some(places)}")
    calls = [call for call in calls if not (call.may_raise and OF_A_TEST.search(call.place))]
    traced = [entry for _, entry in proved if entry.get("loaded")]  # or its own files are unknown
    variables = {name for entry in traced for name in entry.get("variables", ())}
    files = {file for entry in traced for file in entry["loaded"].values() if file}
    holders = {name for _, entry in proved for name in entry.get("holders", ())}
    changes = list(
        changes_to(sources, variables, holders - {n.rpartition(".")[2] for n in names}, files)
    )
    found = (
        _fit(k, entry, calls, known, changes) if entry.get("takes") else None for k, entry in proved
    )
    return [Fit(fit.broken, [*fit.limits, *limits]) if fit else Fit([], []) for fit in found]


def _names(kernel: KernelTable) -> tuple[str, str]:
    """Its own, and that of the function which it replaces."""
    candidate = kernel.candidate
    return _dotted(candidate.target), _dotted(
        candidate.against
    ) if candidate.against else f"sklearn.metrics.{candidate.metric}"


def _dotted(target: Target) -> str:
    return f"{_module(target)}.{target.attribute}"


def _module(target: Target) -> str:
    """A lone file goes by its path, since another folder may hold one of the same name."""
    module = target.module
    if target.file and target.file.parent == target.roots[0]:
        parts = shown(target.file.with_suffix(""), target.project).split("/")
        module = ".".join(parts) if all(map(str.isidentifier, parts)) else module
    return module


def _fit(
    kernel: KernelTable,
    entry: Entry,
    calls: Sequence[ProjectCall],
    all_: Sequence[KernelTable],
    changes: Sequence[Change],
) -> Fit:
    (ours, theirs), takes = _names(kernel), entry["takes"]
    mine = [call for call in calls if call.name == ours]
    own = [call for call in mine if call.is_traced and not call.may_raise]
    replaced = [call for call in calls if call.name == theirs and call.is_traced]

    def misfits(among: Iterable[ProjectCall]) -> list[str]:
        return [f"{call.place}, which {why}" for call in among for why in _misfits(call, takes)]

    doubtful = misfits(call for call in mine if not call.is_traced)
    caught = misfits(call for call in mine if call.is_traced and call.may_raise)
    broken = [f"{call.place} {why}" for call in own for why in _misfits(call, takes)]
    broken += _cycles(kernel.candidate.target, entry)
    later = misfits(replaced)
    later += [
        f"{call.place}, which leaves out {name}"
        for call in replaced
        for name in takes["needs"]
        if name not in takes["required"] and _leaves_out(call, name, None)
    ]
    tables = [each for each in all_ if _names(each)[0] == ours]
    unchecked = [f"{c.place} ({what})" for c in (*own, *replaced) for what in _unclaimed(c, tables)]
    defaulted = [
        f"{call.place} ({name})"
        for call in own
        for name in takes["needs"]
        if name not in takes["required"] and _leaves_out(call, name, _place(name, takes))
    ]
    used = {*entry["variables"], *map(module_name, entry["loaded"].values())}
    hidden = [call.place for call in own if not call.is_called or "**" in call.keywords]
    sparse = [c for c in own if SPARSE in refused_data(kernel.candidate.metric, c.keywords)]
    on_sparse = "refuses" if entry.get("vendored") else "was not tried on"
    limits = {
        f"{on_sparse} a sparse matrix, and scipy.sparse is imported where it is called, at": [
            call.place for call in sparse if call.imports_sparse
        ],
        "refuses a sparse matrix, and it could not be told whether one is passed at": [
            call.place for call in sparse if entry.get("vendored") and not call.imports_sparse
        ],
        f"cannot replace the call to {theirs} at": later,
        "may be what is called at": doubtful,
        "would raise an error that is caught at": caught,
        "was not checked at the value that is passed at": unchecked,
        f"answers otherwise than {theirs} where a keyword is left out, as at": defaulted,
        "reads a variable that may be changed at": [
            f"{place} ({name})" for place, name in changes if name in used
        ],
        "lacks keywords, and it could not be told which are passed at": hidden
        * takes["lacks_some"],
    }
    return Fit(broken, [f"{words} {_some(places)}" for words, places in limits.items() if places])


def _cycles(target: Target, entry: Entry) -> Iterator[str]:
    loaded = {name: target.project / file for name, file in entry["loaded"].items() if file}
    for file, error in import_cycles(target.module, loaded, target.roots):
        where = shown(file, target.project)
        yield f"{where} and the kernel import each other, and importing it first fails: {error}"


def _misfits(call: ProjectCall, takes: dict[str, Any]) -> Iterator[str]:
    count = sum(not isinstance(each, ast.Starred) for each in call.arguments)
    if takes["positional"] is not None and count > takes["positional"]:
        yield f"passes {count} arguments by position, and the kernel takes {takes['positional']}"
    for name, node in _given(call, takes).items():
        is_named = takes["keywords"] is None or name in takes["keywords"]
        is_refused = name in takes["refused"] and not same_value(
            _value(node), takes["refused"][name]
        )
        if name != "**" and (is_refused or not is_named):
            yield f"passes {name}, a keyword that the kernel does not take"
    for name, place in takes.get("misread", {}).items():
        if name in call.keywords and count == place:
            yield f"passes {name} by name, which the kernel gets right only by position"
    for name, place in takes["required"].items():
        if _leaves_out(call, name, place):
            yield f"leaves out {name}, which the kernel needs"


def _leaves_out(call: ProjectCall, name: str, place: int | None) -> bool:
    is_starred = any(isinstance(each, ast.Starred) for each in call.arguments)
    is_placed = place is not None and (is_starred or place < len(call.arguments))
    return call.is_called and not is_placed and not {name, "**"} & call.keywords.keys()


def _given(call: ProjectCall, takes: dict[str, Any]) -> dict[str, ast.expr]:
    plain = takewhile(lambda each: not isinstance(each, ast.Starred), call.arguments)
    return dict(zip(_by_position(takes), plain, strict=False)) | call.keywords


def _by_position(takes: dict[str, Any]) -> list[str]:
    return list(takes["keywords"] or [])[: takes["positional"]]


def _place(name: str, takes: dict[str, Any]) -> int | None:
    return _by_position(takes).index(name) if name in _by_position(takes) else None


def _unclaimed(call: ProjectCall, tables: Sequence[KernelTable]) -> Iterator[str]:
    for name, node in call.keywords.items():
        value = _value(node)
        if value is not UNKNOWN and not any(_claims(each, name, value) for each in tables):
            yield f"{name}={value!r}"


def _claims(kernel: KernelTable, name: str, value: Any) -> bool:
    options = kernel.candidate.options
    if name in options.constants:
        return same_value(value, options.with_[name])
    values, ranges = options.option.get(name, ()), options.ranges.get(name, ())
    is_listed = any(
        str(value) == str(each) or same_value(value, each) for each in (*values, values)
    )
    is_within = type(value) in (int, float) and any(each.holds(value) for each in ranges)
    return not (values or ranges) or is_listed or is_within


def _value(node: ast.expr) -> Any:
    try:
        value = literal(node)
    except ValueError:
        return UNKNOWN
    return value.tolist() if hasattr(value, "tolist") else value


def _some(places: Sequence[str]) -> str:
    places = list(dict.fromkeys(places))
    more = f"; and {len(places) - MOST_PLACES} more" * (len(places) > MOST_PLACES)
    return "; ".join(places[:MOST_PLACES]) + more
