"""The domain of a user's table: its rows, tied, shuffled, regrouped, thinned and enlarged."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from itertools import product
from typing import Any

import numpy as np

from ...model.case import Array, Case
from ...model.errors import NotApplicable
from ...model.outcome import Demand
from .. import column as kinds
from ..axes import PLAIN, Axis, Feature, feature
from ..checks import Cases, Check, Checklist
from ..column import Column
from ..domain import Domain
from ..generator import steps
from ..laws import every_metric
from ..laws.combining import with_features
from ..scope import Scope

POOL = 200  # rows from the top of the table, and as many from anywhere
FEW_LABELS = 12
OF_A_GROUP = re.compile(
    r"(^|[\W_])(q?id|group|query|user|series|cohort|fold|run|session|key|site)s?($|[\W_])", re.I
)
checks = every_metric.checks.only(
    "invariants", "extremes", "*.inputs_untouched", "*.repeated_calls"
)


@checks.add("values", Demand.SAME_CONVENTION)
def thinned_rows(scope: Scope) -> Cases:
    """A few rows of your table, in its own order or in another, give the same result."""
    return iter(scope.ordinary(300))


class _Pool(dict[str, tuple[list[Any], str]]):
    """The name of each recipe holds it, so it is spelled out only once."""

    @cached_property
    def _text(self) -> str:
        return super().__repr__()

    def __repr__(self) -> str:
        return self._text


def resampled(rows: int, seed: int, columns: Any, groups: Any = ()) -> Any:
    """A stretch of these rows, or any. Each further copy of them makes new `groups`."""
    random, count = np.random.RandomState(seed), len(next(iter(columns.values()))[0])
    places = random.randint(count) + np.arange(rows)
    laps = np.arange(rows) // count
    places = places % count if seed % 2 else random.permutation(count)[places % count]
    data = {}
    for name, (cells, dtype) in columns.items():
        values = np.fromiter(cells, object) if dtype == "object" else np.array(cells, dtype)
        data[name] = values[places]
        if name in groups and rows > count and values.dtype.kind == "U":
            data[name] = np.char.add(data[name], np.char.add("-", laps.astype(str)))
        elif name in groups and rows > count:
            data[name] = data[name] + laps * (int(np.ptp(values)) + 1)
    return data


def untied(data: Any, columns: Any, seed: int) -> Any:
    """Each row shrinks by a trifle of its own, so that its cells keep their order."""
    factors = 1 - np.random.default_rng(seed).random(len(data[columns[0]])) / 10_000
    shrunk = {name: (data[name].T * factors).T.astype(data[name].dtype) for name in columns}
    return {**data, **shrunk}


def regrouped(data: Any, column: str, to: str, seed: int) -> Any:
    values, chance = data[column], np.random.default_rng(seed).random(len(data[column]))
    places = {"shuffled": chance.argsort(), "merged": (2 * chance).astype(int) * -1}[to]
    return {**data, column: values[places]}


def kind_of(name: str, values: Array) -> Column:
    if values.dtype == object:
        kind = kinds.IDS if any(isinstance(cell, list) for cell in values[:POOL]) else kinds.TEXT
        return Column(name, kind)
    if values.dtype.kind not in "biuf":
        is_many = len(np.unique(values[:10_000])) > FEW_LABELS
        is_a_group = values.dtype.kind == "U" and (is_many or OF_A_GROUP.search(name))
        return Column(name, kinds.GROUP if is_a_group else kinds.LABEL)
    known = values[np.isfinite(values)]
    low, high = (float(end) for end in ((known.min(), known.max()) if known.size else (0, 0)))
    if np.isin(known, (0, 1)).all():
        kind = kinds.BINARY
    elif values.dtype.kind != "f" and OF_A_GROUP.search(name):
        kind = kinds.GROUP
    elif values.dtype.kind != "f" and low >= 0:
        kind = kinds.COUNT
    else:
        is_a_share = low >= 0 and high <= 1
        kind = kinds.PROBABILITY if is_a_share else kinds.POSITIVE if low > 0 else kinds.AMOUNT
    return Column(name, kind, low=low, high=high)


def domain_of(table: Mapping[str, Array], shown: Sequence[str]) -> Domain:
    """`shown` are the names of its columns in the file."""
    pairs = zip(shown, table.items(), strict=True)
    columns = [kind_of(title, values)._replace(name=name) for title, (name, values) in pairs]
    groups = [column.name for column in columns if column.kind == kinds.GROUP]
    keys = [column.name for column in columns if column.kind in (kinds.GROUP, kinds.LABEL)]
    ties = [
        feature(f"ties in {title}", steps.tied, "values.tied_rows", column=column.name, seed=0)
        for title, column in zip(shown, columns, strict=True)
        if column.name not in keys
    ]
    groupings = [
        feature(f"{name} {to}", regrouped, "values.regrouped_rows", column=name, to=to, seed=0)
        for name, to in product(keys, ("shuffled", "merged"))
    ]
    reals = [c.name for c in columns if c.kind in kinds.REALS and table[c.name].dtype.kind == "f"]
    distinct = [feature("distinct values", untied, columns=reals, seed=0)] * bool(reals)
    axes = [Axis([PLAIN, *each]) for each in (distinct, ties, groupings)]
    axes.append(Axis([PLAIN, *[Feature(start={"groups": []})] * bool(groups)]))
    pool = _pool(table)

    def sample(scope: Scope, rows: int) -> Case:
        return Case.made_by(resampled, rows=rows, seed=scope.seed(), columns=pool, groups=groups)

    own = [
        Check(f"values.{name}_rows", law, partial(_alone, features), Demand.SAME_CONVENTION)
        for name, features, law in (
            ("tied", ties, "Your rows give the same result if a column has many ties."),
            ("regrouped", groupings, "Your rows give the same result in other groups."),
        )
    ]
    return Domain(
        columns,
        Checklist(checks, own),
        sample,
        more_axes=lambda scope: axes,
        is_named=True,
        is_inferred=True,
    )


def _alone(features: Sequence[Feature], scope: Scope) -> Cases:
    if not features:
        raise NotApplicable("the table has no such column")
    for case, each in product([*scope.ordinary(20), scope.sample(300)], features):
        yield with_features(scope, case, (each,))


def _pool(table: Mapping[str, Array]) -> _Pool:
    """Its first rows keep their groups together, and the extremes of each column are kept too."""
    count = len(next(iter(table.values())))
    numbers = [v for v in table.values() if v.dtype.kind in "iuf" and v.ndim == 1]
    ends = [row for values in numbers for row in (values.argmin(), values.argmax())]
    anywhere = np.random.RandomState(0).randint(count, size=POOL)
    rows = np.unique(
        [*range(min(count, 2 * POOL if count <= 2 * POOL else POOL)), *anywhere, *ends]
    )
    cells = {k: v[rows].astype(str) if v.dtype.kind == "M" else v[rows] for k, v in table.items()}
    return _Pool({name: (cells[name].tolist(), str(v.dtype)) for name, v in table.items()})
