"""The parts of a function's result that could be the metric, each as a value of `pick`."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice, product, zip_longest
from typing import Any, NamedTuple

import numpy as np

from ...model.value import Value
from ...properties.aliases import CELLS, ENDS, PARTS, THRESHOLDS
from ...properties.metric import Metric
from .names import ANOTHER, EXACTLY, VAGUELY, says_metric, says_part

DEEPEST, MOST_KEYS, MOST_PARTS = 3, 40, 120
OTHER_LAYOUT, IN_A_LIST = 0.05, 0.3  # against it
FEW = 6  # more items than these are the points of a curve, or the scores of classes


class Part(NamedTuple):
    key: str
    name: str  # the key, with the name of a variable in place of its index in a tuple
    evidence: float = 0.0  # from that name, that it is the metric

    def within(self, outer: str) -> str:
        """Its key in the whole result, if it was found in the part `outer`."""
        keys = self.key.split(",")
        return ",".join(f"{outer}.{key}" if outer and key != "_" else key for key in keys)


def parts_of(result: Any, metric: Metric, returns: Sequence[str]) -> list[Part]:
    """`returns` are the variables that the function returns as a tuple."""

    def named(key: str) -> Part:
        first, dot, rest = key.partition(".")
        is_named = first.isdecimal() and int(first) < len(returns)
        return Part(key, f"{returns[int(first)]}{dot}{rest}" if is_named else key)

    found = list(map(named, sorted(_keys(result), key=lambda key: key.count("."))))[:MOST_PARTS]
    single = [part._replace(evidence=_evidence(metric, part, found)) for part in found]
    wanted = PARTS.get(metric.name, "").split()
    together = list(_together(found, wanted))
    cells = _together(found, CELLS.get(metric.name, "").split())
    tables = (
        _in_rows(part)
        for part in cells
        if part.evidence == EXACTLY and "_" not in part.key.split(",")
    )
    wholes = {
        Part(",".join(map(str, range(len(wanted)))), "").within(outer)
        for outer in ["", *(part.key for part in found)]
        if Part(str(len(wanted)), "").within(outer) not in {part.key for part in found}
    }
    apart = (part for part in together if part.key not in wholes)
    # The whole result has no evidence, so the same parts in another layout must have none.
    curves = (part._replace(evidence=0.0) if part.key in wholes else part for part in together)
    others = (_laid_out(part, ENDS.get(metric.name, ())) for part in curves if THRESHOLDS in wanted)
    return [*apart, *chain(*others), *tables, *single]


def _evidence(metric: Metric, part: Part, every: Sequence[Part]) -> float:
    outer, _, last = part.key.rpartition(".")
    beside = (_last(each) for each in every if each.key.rpartition(".")[0] == outer)
    if last == "*" and any(says_metric(metric, name) in (ANOTHER, EXACTLY) for name in beside):
        return ANOTHER  # the keys are metrics, and no classes
    is_in_a_list = last.isdecimal() and bool(outer)
    return says_metric(metric, part.name) - IN_A_LIST * is_in_a_list


def _in_rows(cells: Part) -> Part:
    keys = cells.key.split(",")
    width = math.isqrt(len(keys))
    rows = (",".join(keys[start : start + width]) for start in range(0, len(keys), width))
    return cells._replace(key=";".join(rows))


def _laid_out(curve: Part, ends: Sequence[int]) -> Iterator[Part]:
    """Its points may run the other way, and lack the last."""
    for turn, last in islice(product(("", "[::-1]"), dict.fromkeys([(), ends])), 1, None):
        steps = zip_longest(curve.key.split(","), (f"+[{end}]" for end in last), fillvalue="")
        key = ",".join(key if key == "_" else f"{key}{turn}{end}" for key, end in steps)
        yield Part(key, curve.name, curve.evidence - OTHER_LAYOUT)


def parts_of_reference(right: Value, metric: Metric) -> list[Part]:
    """Of an old function's result, if the new one gives a single number."""
    keys = (re.sub("[@']", "", path) for path, leaf in right.items() if isinstance(leaf, float))
    return [Part(key, key, says_metric(metric, key)) for key in keys if key][:FEW]


def _keys(result: Any, depth: int = 0) -> Iterator[str]:
    items = dict(_items(result))
    for key, item in list(items.items())[: MOST_KEYS if isinstance(result, dict) else FEW]:
        yield key
        inner = _keys(item, depth + 1) if depth + 1 < DEEPEST else ()
        yield from (f"{key}.{each}" for each in inner)
    shapes = {tuple(key for key, _ in _items(item)) for item in items.values()}
    if len(items) > 1 and len(shapes) == 1 and len(keys := shapes.pop()) <= FEW:
        yield from (f"*.{key}" for key in keys)
        yield from ["*"] * (isinstance(result, dict) and not keys)
        yield from ["*.*"] * (isinstance(result, dict) and keys == tuple(items))


def _items(result: Any) -> list[tuple[str, Any]]:
    if isinstance(result, dict):
        return list(result.items())
    is_a_row = isinstance(result, np.ndarray) and result.ndim == 1 and len(result) > FEW
    is_listed = isinstance(result, list | np.ndarray) and not is_a_row
    has_items = is_listed and (isinstance(result, list) or result.ndim)
    return [(str(at), item) for at, item in enumerate(result)] if has_items else []


def _together(found: Sequence[Part], wanted: Sequence[str]) -> Iterator[Part]:
    """For a metric of several parts: those that lie side by side, by name or else in order."""
    groups: dict[str, list[Part]] = {}
    for part in found if wanted else ():  # `macro_precision` and `macro_recall` belong together
        rest = re.sub("|".join(wanted).replace("_", ".?"), "", part.name, flags=re.IGNORECASE)
        is_named = any(says_part(spelled, _last(part)) for spelled in wanted)
        homes = {part.key.rpartition(".")[0], *[re.sub(r"scores?|s\b|\W|_", "", rest)] * is_named}
        for home in sorted(homes):
            groups.setdefault(home, []).append(part)
    for group in groups.values():
        picks = [next((p for p in group if says_part(each, _last(p))), None) for each in wanted]
        evidence = EXACTLY
        if sum(map(bool, picks)) < 2:
            is_in_order = all(p.key.rpartition(".")[2].isdecimal() for p in group)
            picks, evidence = [*group[: len(wanted)]] * is_in_order, VAGUELY
            picks += [None] * (len(wanted) - len(picks))
        if sum(map(bool, picks)) >= 2:
            key = ",".join(part.key if part else "_" for part in picks)
            yield Part(key, " ".join(part.name for part in picks if part), evidence)


def _last(part: Part) -> str:
    return part.name.rpartition(".")[2]
