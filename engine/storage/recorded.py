"""Calls as JSON, for the certificate, and what a new process makes of them.

Importing this loads neither Hypothesis nor scikit-learn, so that `gate --check` is quick.
"""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...model.case import Array
from ...model.errors import NotInstalled
from ...model.observation import Observation
from ...model.value import Bound, Value, excess, flattened
from ...properties import forms
from ..adapt.array_kinds import PACKERS
from ..code.files_used import is_source
from ..code.footprint import Footprint, by_kind
from ..code.ownership import shown
from ..code.targets import Target
from ..observe import Call
from ..options import Options
from ..plain_data import Probe
from ..process.traced import Traced
from ..reproducer.literals import dtype_name
from .stored import plain

Record = dict[str, Any]
CONTAINERS = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}


class Seen(NamedTuple):
    """What came of some calls in a new process."""

    calls: Sequence[Record] = ()  # each with its result
    modules: Mapping[str, str] = {}  # of the user's, each with its file if that is the project's
    read: Sequence[str] = ()  # other files of the project
    missing: Sequence[str] = ()  # modules that the user's code looked for in vain
    read_elsewhere: Sequence[str] = ()  # files outside the project


def record_of(call: Call, bound: Bound) -> Record:
    """Raises TypeError if JSON cannot hold it."""
    optional = {
        "keywords": {name: _encoded(value) for name, value in call.keywords.items()},
        "form": call.form and call.form.__name__,
        "converter": call.converter and call.converter.__name__,
        "spread": call.spread and call.spread.__name__,
        "pick": call.pick,
        "read_at": call.probe and [_encoded(call.probe.at), _encoded(dict(call.probe.keywords))],
        "settings": call.methods and sorted(call.methods.settings),
        "reads_all": call.reads_all,
        "packing": call.packing,
        "titles": list(call.titles),
        "bound": {path: size for path in bound.sizes if (size := _largest(bound.sizes[path]))},
        "share": bound.share and float(f"{bound.share:.2g}"),
    }
    arguments = list(map(_encoded, call.arguments))
    return {"arguments": arguments} | {name: part for name, part in optional.items() if part}


def call_of(record: Record, options: Options) -> Call:
    def value(stored: Any) -> Any:
        found, rows = _decoded(stored), record.get("rows")
        is_repeated = rows and isinstance(found, np.ndarray)
        return np.resize(found, (rows, *found.shape[1:])) if is_repeated else found

    return Call(
        tuple(map(value, record["arguments"])),
        {name: value(stored) for name, stored in record.get("keywords", {}).items()},
        form=getattr(forms, record["form"]) if "form" in record else None,
        probe=Probe(*map(_decoded, record["read_at"])) if "read_at" in record else None,
        constants=options.constants,
        pick=record.get("pick", options.pick),
        spread=getattr(forms, record["spread"]) if "spread" in record else None,
        converter=getattr(forms, record["converter"]) if "converter" in record else None,
        reads_all="reads_all" in record,
        packing=record.get("packing", ""),
        packer=PACKERS.get(options.arrays, forms.frame_of),
        titles=tuple(record.get("titles", ())),
    )


def repeated(records: Sequence[Record], runner: Traced, target: Target, options: Options) -> Seen:
    """Raises NotInstalled if the function needs a module that is not here."""
    methods, calls = runner.description.methods, []
    for record in records:
        own = methods and methods._replace(settings=frozenset(record.get("settings", ())))
        got = runner(call_of(record, options)._replace(methods=own))
        if got.raised and got.raised_a(ModuleNotFoundError):
            raise NotInstalled(got.raised.message)
        calls.append({**record, "gives": _outcome(got)})
    footprint, project = Footprint.of(by_kind(runner.all_facts()), target.own), target.project
    read = footprint.read

    def is_inside(file: Path) -> bool:
        return file.is_relative_to(project) and is_source(file, project) and file.is_file()

    return Seen(
        calls,
        {name: shown(file, project) * is_inside(file) for name, file in footprint.modules.items()},
        sorted(shown(file, project) for file in read if is_inside(file) and file.suffix != ".py"),
        sorted(footprint.missing),
        sorted(shown(file, project) for file in read if not file.is_relative_to(project)),
    )


def has_moved(then: Record, now: Record) -> bool:
    """Beyond what rounding on another machine could do."""
    before, after = then["gives"], now["gives"]
    if isinstance(before, str) or isinstance(after, str):
        return bool(before != after)
    sizes = then.get("bound", {})
    bound = Bound({"": max(sizes.values(), default=0.0), **sizes}, then.get("share", 0.0))
    return excess(_value(after), _value(before), bound) > 1


def in_words(record: Record) -> str:
    gives = record["gives"]
    if isinstance(gives, str):
        return gives
    leaves = (f"{path}{' = ' * bool(path)}{plain(leaf)}" for path, leaf in _value(gives).items())
    return f"gives {', '.join(leaves):.120}"


def _outcome(got: Observation) -> Any:
    if got.trouble or got.raised:
        return f"raises {got.raised.lineage[0]}" if got.raised else f"ends in a {got.trouble}"
    return {path: _encoded(leaf) for path, leaf in flattened(got.result).items()}


def _value(stored: Mapping[str, Any]) -> Value:
    return {path: _decoded(leaf) for path, leaf in stored.items()}


def _largest(sizes: float | Array) -> float:
    return float(f"{np.max(np.where(np.isfinite(sizes), sizes, 0), initial=0):.2g}")


def _encoded(value: Any) -> Any:
    """Whatever is no JSON scalar is an object, whose first key says what it is."""
    if isinstance(value, np.ndarray) and value.dtype == object and value.ndim == 1:
        return {"objects": list(map(_encoded, value))}
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype.kind not in "biufU" or dtype_name(np.asarray(value)) == "longdouble":
            raise TypeError(value.dtype)
        kind = "array" if isinstance(value, np.ndarray) else "scalar"
        shape = {"shape": list(value.shape)} if value.ndim > 1 and not value.size else {}
        return {kind: plain(value), "dtype": dtype_name(np.asarray(value))} | shape
    if type(value) is float and not math.isfinite(value):
        return {"float": repr(value)}
    if type(value) is dict:
        return {"dict": [[_encoded(key), _encoded(each)] for key, each in value.items()]}
    if type(value) in CONTAINERS.values():
        items = sorted(value, key=repr) if isinstance(value, set | frozenset) else value
        return {type(value).__name__: list(map(_encoded, items))}
    if value is None or type(value) in (bool, int, float, str):
        return value
    raise TypeError(type(value))


def _decoded(stored: Any) -> Any:
    if not isinstance(stored, dict):
        return stored
    [kind] = stored.keys() - {"dtype", "shape"}
    if kind in ("array", "scalar"):
        values = np.array(stored[kind], stored["dtype"])
        return values.reshape(stored.get("shape", values.shape)) if kind == "array" else values[()]
    if kind == "objects":
        return np.fromiter(map(_decoded, stored[kind]), object)
    if kind == "dict":
        return {_decoded(key): _decoded(each) for key, each in stored[kind]}
    return float(stored[kind]) if kind == "float" else CONTAINERS[kind](map(_decoded, stored[kind]))
