"""Seeded random input for any columns. Regression tests hold the source of these steps."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...model.case import Case
from ...model.recipe import Step
from ..axes import PLAIN, Axis, feature
from ..column import CLASSES, ENTRIES, GROUPS, SEQUENCES, TEXT, Column
from ..scope import Scope


def sampled(rows: int, seed: int, columns: Any, decimals: int = 15, **sizes: int) -> Any:
    """Each column is its kind, its second axis and its ends. Each leans towards the first."""
    random, data, first, labels = np.random.RandomState(seed), {}, None, None
    for name, (kind, axis, low, high) in columns.items():
        shares = random.rand(rows, sizes.get(axis) or int(axis)) if axis else random.rand(rows)
        if axis == "classes" and labels is not None:
            shares = (shares + 0.4 * (labels[:, np.newaxis] == np.arange(sizes[axis]))) / 1.4
        elif first is not None and kind != "group" and first.shape in (shares.shape, (rows,)):
            model = first.reshape(rows, -1) if axis else first
            is_key = kind in ("binary", "label", "count")
            leaning = np.where(random.rand(*shares.shape) < 0.5, model, shares)
            shares = leaning if is_key else (shares + 0.4 * model) / 1.4
        first = shares if first is None and kind != "group" else first
        if kind in ("binary", "label", "group", "count"):
            named = {"label": sizes.get("classes"), "group": sizes.get("groups") or 1 + rows // 5}
            count = named.get(kind) or int(high - low + 1 if high < np.inf else 13)
            values: Any = (count * shares**1.3).astype(np.int64)
            places = random.permutation(min(values.size, 4 * count))[:count]
            values.flat[places] = np.arange(len(places))  # so that each occurs
            values += int(max(low, 0))
            labels = values if kind == "label" and not axis and labels is None else labels
        elif kind == "probability" and axis == "classes":
            values = (shares + 0.05) / (shares + 0.05).sum(axis=1, keepdims=True)
        elif high - low < np.inf or (kind == "score" and low == -high):
            values = shares if low == -high == -np.inf else low + (high - low) * shares
            inside = values.round(decimals + max(0, -int(np.log10(min(high - low, 1)))))
            values = np.where((low < inside) & (inside < high), inside, values)
        elif low == -high:
            values = (20 * shares - 10).round(decimals)
        else:
            gaps = (5 ** (2 * shares - 1)).round(decimals)
            values = low + gaps if low > -np.inf else high - gaps
        data[name] = values
    return data


def as_sequences(data: Any, column: str, kind: str, entries: int, seed: int) -> Any:
    """Each cell becomes text or ids. Those of one row have much in common."""
    random, rows = np.random.RandomState(seed), len(data[column])
    words = [
        "the",
        "a",
        "cat",
        "sat",
        "The",
        "on",
        "mat.",
        "42",
        "caf\u00e9",
        "\u732b",
        "\U0001f600",
    ]
    lengths = random.randint(1 if entries < 20 else entries - 3, entries + 1, rows)
    starts, chance = random.randint(3, size=rows), random.rand(rows, entries, 2)
    places = starts[:, np.newaxis] + np.arange(entries)
    ids = 7 * np.arange(rows)[:, np.newaxis] % 5 + places
    ids = np.where(chance[..., 0] < 0.3, ids + entries + 5, ids)
    cells, is_past = np.empty(rows, object), np.arange(entries) >= lengths[:, np.newaxis]
    usual = (ids + ids**2 // 7 + np.arange(rows)[:, np.newaxis]) % len(words)
    picked = np.where(chance[..., 0] < 0.3, (chance[..., 1] * len(words)).astype(int), usual)
    ranked = np.take_along_axis(ids, (chance[..., 1] + is_past).argsort(axis=1), 1)
    items = (picked if kind == "text" else ranked).tolist()
    grades = (1 + 3 * chance[..., 1] ** 2).astype(int).tolist()
    for row, length in enumerate(lengths.tolist()):
        some = items[row][:length]
        if kind == "text":
            cells[row] = " ".join([words[each] for each in some])
        elif kind == "grades":
            cells[row] = dict(zip(some, grades[row], strict=False))
        else:
            cells[row] = some if kind == "ids" else set(some)
    return {**data, column: cells}


def edited_cells(data: Any, column: str, to: str, seed: int) -> Any:
    cells, chance = data[column].copy(), np.random.default_rng(seed).random(len(data[column]))
    for row, cell in enumerate(cells):
        items = cell.split() if isinstance(cell, str) else list(cell)
        if to == "one entry":
            items = items[:1]
        elif to == "nothing shared before the end":
            items = [each + type(each)(10**6) for each in items[:-3]] + items[-3:]
        elif to == "long words":  # that differ only at their end
            items = [f"{'long-' * 14}{each}" for each in items] if row == 1 else items
        elif row == 1 or chance[row] < 0.3:
            items = items[:1] + items if to == "repeated entries" else []
        if isinstance(cell, dict):
            cells[row] = {each: cell.get(each, 1) for each in items}
        else:
            cells[row] = " ".join(items) if isinstance(cell, str) else type(cell)(items)
    return {**data, column: cells}


def with_large_ids(data: Any, columns: Any) -> Any:
    """They are equal in their low 32 bits, as hashes may be."""

    def large(cell: Any) -> Any:
        ids = [1 + 2**32 * each if isinstance(each, int) else each for each in cell]
        return dict(zip(ids, cell.values(), strict=True)) if type(cell) is dict else type(cell)(ids)

    return {**data, **{name: np.fromiter(map(large, data[name]), object) for name in columns}}


def of_ids(columns: Sequence[str]) -> Axis:
    large = feature("large ids", with_large_ids, "interface.large_ids", columns=list(columns))
    return Axis([PLAIN, large], "interface")


def of_sequences(column: Column) -> Axis:
    owners = {
        "one entry": "values.unequal_cells",
        "nothing shared before the end": "values.unequal_cells",
        "repeated entries": "values.repeated_entries",
        "empty cells": "extremes.empty_cells",
        **({"long words": "extremes.long_words"} if column.kind == TEXT else {}),
    }
    features = [
        feature(
            f"{to} in {column.name}",
            edited_cells,
            owner,
            column=column.name,
            to=to,
            seed=0,
            is_sharp=owner == "values.unequal_cells",
        )
        for to, owner in owners.items()
    ]
    return Axis([PLAIN, *features])


def sample(columns: Sequence[Column], widths: Sequence[int], scope: Scope, rows: int) -> Case:
    sizes = {c.axis: scope.pick(widths) for c in columns if c.axis and not c.axis.isdecimal()}
    dimensions = {*sizes, *(column.dimension for column in columns)}
    if CLASSES in dimensions:
        sizes[CLASSES] = scope.setting.classes or scope.pick([2, 3, 3, 5] if rows < 50 else [3, 7])
    if GROUPS in dimensions:
        sizes[GROUPS] = scope.pick([0, 0, 2, 3])
    case = Case.made_by(
        sampled,
        rows=rows,
        seed=scope.seed(),
        columns={column.name: (column.kind, column.axis, *column.ends) for column in columns},
        decimals=scope.pick([1, 1, 2, 15]) if rows < 60_000 else 15,
        **sizes,
    )
    for column in (column for column in columns if column.kind in SEQUENCES):
        settings = {"column": column.name, "kind": column.kind, ENTRIES: scope.pick([4, 8, 12])}
        case = case.then(Step(as_sequences, {**settings, "seed": scope.seed()}))
    return case
