"""Steps that give any domain's input a feature. Regression tests hold their source.

Of a Generator they use only `random`, which is its raw stream and so the same in every release.
"""

from typing import Any

import numpy as np

from ..axes import Feature, feature


def bad_cell(column: str, value: float, *owners: str) -> Feature:
    return feature(f"{value:g} in {column}", spoiled, *owners, column=column, value=value, seed=0)


def spoiled(data: Any, column: str, value: float, seed: int) -> Any:
    """One cell changes: the first, the last or any."""
    values = data[column]
    holds_it = values.dtype.kind == "f" or (values.dtype.kind == "i" and value % 1 == 0)
    values = values.astype(values.dtype if holds_it else np.float64)
    values.flat[[0, -1, seed % values.size, seed % values.size][seed % 4]] = value
    return {**data, column: values}


def as_type(data: Any, column: str, dtype: str, factor: float = 1) -> Any:
    """For an integer type the values are multiplied, and rounded away from 0."""
    values = data[column]
    if np.dtype(dtype).kind == "f":
        values = np.minimum(values, np.finfo(dtype).max)
    elif values.dtype.kind == "f":
        values = np.sign(values) * np.ceil(np.abs(values) * factor)
        values = np.abs(values) if np.dtype(dtype).kind == "u" else values
        if dtype != "bool":
            values = values.clip(np.iinfo(dtype).min, np.iinfo(dtype).max)
    return {**data, column: values.astype(dtype)}


def rounded(data: Any, column: str, decimals: int) -> Any:
    return {**data, column: data[column].round(decimals)}


def all_as_type(data: Any, dtype: str, columns: Any = None) -> Any:
    return {**data, **{name: data[name].astype(dtype) for name in columns or data}}


def mostly(data: Any, columns: Any, value: float, share: float, seed: int) -> Any:
    """The same cells of each column, if they have one shape."""
    changed = {name: data[name].copy() for name in columns}
    for values in changed.values():
        values[np.random.default_rng(seed).random(values.shape) < share] = value
    return {**data, **changed}


def renamed(data: Any, columns: Any, labels: Any) -> Any:
    """Label 0 becomes the first of these, and so on."""
    return {**data, **{name: np.array(labels)[data[name]] for name in columns}}


def tied(data: Any, column: str, seed: int) -> Any:
    """Each row takes the value of one of the first few."""
    rows = len(data[column])
    chance = np.random.default_rng(seed).random(rows)
    return {**data, column: data[column][(chance * min(5, (rows + 1) // 2)).astype(int)]}


def copied(data: Any, to: str, of: str, seed: int, share: float = 0.98) -> Any:
    values, model = data[to].copy(), data[of]
    is_chosen = np.random.default_rng(seed).random(len(values)).argsort() < share * len(values)
    values[is_chosen] = model[is_chosen].reshape(-1, *model.shape[1:] or [1] * (values.ndim - 1))
    return {**data, to: values}


def copied_but_once(data: Any, to: str, of: str, seed: int) -> Any:
    """One row differs, or one cell in every other row of a table. It is often at an end."""
    values, model = data[to].copy(), data[of]
    values[...] = model.reshape(len(model), *model.shape[1:] or [1] * (values.ndim - 1))
    lines = values.reshape(-1, values.shape[-1])
    rows, width = np.arange(0, len(lines), 2), lines.shape[1]
    chance = np.random.default_rng(seed).random(len(rows))
    places = ((4 * chance - 1) * width).clip(0, width - 1).astype(int)
    lines[rows, places] = np.where(lines[rows, places] < model.max(), model.max(), model.min())
    return {**data, to: values}


def sorted_in_rows(data: Any, columns: Any, descending: bool, rows: Any = None) -> Any:
    """By the last column, in every row or in the first few alone."""
    changed = {name: data[name].copy() for name in columns}
    for name, values in changed.items():
        keys = data[columns[-1] if values.shape == data[columns[-1]].shape else name]
        order = np.argsort(keys[:rows], axis=1, kind="stable")[:, :: -1 if descending else 1]
        values[:rows] = np.take_along_axis(values[:rows], order, 1)
    return {**data, **changed}


def edited(data: Any, column: str, seed: int) -> Any:
    """A few inner rows swap values, which a fingerprint of a sample or a sum would miss."""
    values = data[column].copy()
    rows = np.unique((np.random.default_rng(seed).random(24) * len(values)).astype(int))
    values[rows] = values[rows[::-1]]
    return {**data, column: values}


def sorted_by(data: Any, column: str, descending: Any = False, seed: Any = None) -> Any:
    """With a seed the order runs either way, and two rows have changed places."""
    keys = data[column].reshape(len(data[column]), -1)[:, 0]
    order = np.arange(len(keys))
    if len(keys) > 1000 and keys.dtype.kind in "biuf":
        # Only for speed: a plain sort of each key's leading bits, with its row in the last ones,
        # leaves the stable sort next to nothing to do.
        bits, last = (keys.astype(np.float64) + 0.0).view(np.int64), 2 ** len(keys).bit_length() - 1
        bits ^= bits >> 63 & 2**63 - 1
        order = np.sort(bits & ~last | order) & last
    order = order[np.argsort(keys[order], kind="stable")]
    if descending or (seed is not None and seed % 2):
        order = order[::-1].copy()
    if seed is not None and len(order) > 1:
        swapped = [len(order) // 3 + seed % 2, len(order) - 1 - seed % 3 * (len(order) // 7)]
        order[swapped] = order[swapped[::-1]]
    return {name: values[order] for name, values in data.items()}


def weighted(data: Any, kind: str, seed: int, labels: Any = ()) -> Any:
    """Each label in the columns `labels` keeps some weight."""
    rows = len(next(iter(data.values())))
    chance = np.random.default_rng(seed).random(rows)
    weights, is_early = 0.1 + 3 * chance, np.arange(rows) < 0.6 * rows
    if kind == "whole":
        weights = np.ceil(chance * 100)
    elif kind == "equal":
        weights = np.full(rows, [1, 1, 0.1, 3.0][seed % 4], dtype=np.float64)
    elif kind == "mostly equal":
        weights[is_early | (np.arange(rows) == rows - 1)] = 1
    elif kind == "tiny":
        weights = weights * 2.0**-40
    elif kind == "wide":
        weights = np.where(chance < 0.1, 2.0**24, 1)
    elif kind in ("partly zero", "long zero"):
        is_kept = chance > 0.4 if kind == "partly zero" else ~is_early[:: 1 if seed % 3 else -1]
        is_kept[rows // 2] |= not is_kept.any()
        for name in (name for name in labels if data[name].ndim == 1):
            column = data[name].astype(np.float64)
            others = column[~np.isin(column, column[is_kept][:: 1 + rows // 2000])]
            for label in np.unique(others[~np.isnan(others)]):
                is_kept[(column == label).argmax()] = True
        weights = weights * is_kept
    return {**data, "sample_weight": weights}


def rotated(data: Any) -> Any:
    """Other values of the same shapes and dtypes: each column turns by another number of rows."""
    turned = {
        name: np.roll(values, (place + 1) * (len(values) // 5) + place, axis=0)
        for place, (name, values) in enumerate(data.items())
    }
    # With half of the rows twice, totals differ too.
    return {
        name: values if len(values) < 1000 else values[np.arange(len(values)) // 2 * 2]
        for name, values in turned.items()
    }


def shortened(data: Any, columns: Any, share: float) -> Any:
    return {**data, **{name: data[name][: 1 + int(share * len(data[name]))] for name in columns}}


def backwards(data: Any, column: str) -> Any:
    return {**data, column: data[column][::-1].copy()}


def sorted_in_two_runs(data: Any, column: str, descending: bool, end: int) -> Any:
    keys = data[column].reshape(len(data[column]), -1)[:, 0]
    keys = keys.argsort().argsort() if keys.dtype.kind not in "if" else keys
    keys = -keys if descending else keys
    order = np.lexsort((keys, np.arange(len(keys)) >= end))
    return {name: values[order] for name, values in data.items()}


def repeated(rows: int, columns: Any) -> Any:
    """Each column is its values and their dtype. One that is longer than the first stays so."""
    arrays = {name: np.array(values, dtype) for name, (values, dtype) in columns.items()}
    first = len(next(iter(arrays.values())))
    for name, values in arrays.items():
        length = max(1, rows + len(values) - first)
        copies = length // len(values) + 1
        arrays[name] = np.tile(values, (copies, *[1] * (values.ndim - 1)))[:length]
    return arrays


def remembered(data: Any) -> Any:
    return {**data, **{f"plain {name}": values for name, values in data.items()}}


def partly(data: Any, start: float, stop: float) -> Any:
    """Only this share of the rows keeps what was done since they were `remembered`."""
    mixed = {}
    for name in (name for name in data if f"plain {name}" in data):
        plain, rows = data[f"plain {name}"], len(data[name])
        kept = np.arange(int(start * rows), int(stop * rows)) % rows
        mixed[name] = plain.astype(np.result_type(plain, data[name]))
        mixed[name][kept] = data[name][kept]
    return mixed
