"""The features of columns that hold real numbers: scores, probabilities and amounts."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..axes import PLAIN, Axis, Feature, feature
from ..column import POSITIVE, PROBABILITY, SCORE, Column
from . import steps

TIED = ("values.tied_scores", "degenerate.tied_classes", "values.ordinary_scores", "*.rounded_ties")
CERTAIN, FLOAT32 = "extremes.near_certainty", ("interface.float32", "interface.dtypes")
ZEROS = (
    "values.zeros",
    "values.zero_truth",
    "extremes.zeros_at_extremes",
    "values.tied_members",
    "values.repeated_points",
)
INTEGERS = ("interface.integer_dtypes", "interface.integer_points", "errors.out_of_order")
SCALES = ("extremes.common_scales", "extremes.far_scales", "extremes.scales")
PLACES = {
    "either side of 0": [
        "values.any_real_scores",
        "extremes.signed_zeros",
        "invariants.item_order",
    ],
    "below 0": ["values.any_real_scores", "invariants.item_order"],
    "partly above 1": ["values.any_real_scores"],
    "close together": ["extremes.near_ties", "extremes.large_near_ties", "extremes.far_scales"],
    "tiny": ["extremes.tiny_scores", "invariants.item_order"],
    "huge": ["extremes.large_scores", "extremes.far_scales", "invariants.item_order"],
}


def clipped(data: Any, column: str) -> Any:
    return {**data, column: (2 * data[column] - 0.5).clip(0, 1)}


def confident(data: Any, column: str, truth: str, wrong: bool = False) -> Any:
    """Probabilities move towards the true class, or towards the other."""
    gaps = np.abs(data[truth] - data[column]) ** 30
    return {**data, column: np.abs(data[truth] - (1 - gaps if wrong else gaps))}


def sharpened(data: Any, column: str, power: float = 1, levels: int = 0) -> Any:
    """The probabilities of a row move towards 0 and 1, or onto a few levels, and still sum to 1."""
    scores = data[column]
    table = np.column_stack([1 - scores, scores]) if scores.ndim == 1 else scores
    top = (table.max if power > 0 else table.min)(axis=1, keepdims=True)
    table = (table / top) ** power + 1e-12 * (power < 0)
    table = np.ceil(table * levels) if levels else table
    table = table / table.sum(axis=1, keepdims=True)
    return {**data, column: table[:, 1] if scores.ndim == 1 else table}


def mostly_one_row(data: Any, column: str, seed: int) -> Any:
    """As from a model that ranks by popularity alone, for most of its users."""
    table = data[column].copy()
    table[np.random.default_rng(seed).random(len(table)) < 0.9] = table[0]
    return {**data, column: table}


def in_steps(data: Any, column: str, steps: int) -> Any:
    """As a forest of so many trees gives them. A row still sums to 1."""
    scores = data[column]
    table = np.column_stack([1 - scores, scores]) if scores.ndim == 1 else scores
    votes = np.floor(table * steps)
    votes[np.arange(len(table)), table.argmax(axis=1)] += steps - votes.sum(axis=1)
    return {**data, column: (votes[:, 1] if scores.ndim == 1 else votes) / steps}


def summing_to_one(data: Any, column: str, are_positive: bool) -> Any:
    scores = np.exp(data[column]) if are_positive else data[column]
    if scores.ndim == 1 or are_positive:
        whole = scores.sum(axis=1, keepdims=True) if scores.ndim > 1 else 1 + np.abs(scores)
        return {**data, column: scores / whole}
    return {**data, column: scores + (1 - scores.sum(axis=1, keepdims=True)) / scores.shape[1]}


def moved(data: Any, column: str, to: str, float32: bool = False, bits: int = 64) -> Any:
    """Scores from 0 to 1, or whole ones from 0 to 100, go elsewhere in the range of their type."""
    scores = data[column]
    if scores.dtype.kind != "f":
        low, high = (int(end) for end in (np.iinfo(scores.dtype).min, np.iinfo(scores.dtype).max))
        most = 2 ** (23 if float32 else bits)
        low, high = max(low, -most), min(high, most)
        levels = {
            "either side of 0": [max(low, -50) + level for level in range(101)],
            "below 0": [max(low, -101) + level for level in range(101)],
            "close together": [high - 100 + level for level in range(101)],
            "huge": [low + (high - low) * level // 100 for level in range(101)],
        }
        table = np.array(levels.get(to, range(101)), scores.dtype)
        return {**data, column: table.take(scores.astype(np.int64), mode="clip")}
    floats = np.finfo(np.float32 if float32 and scores.itemsize > 4 else scores.dtype)
    wide = scores.astype(np.float64)
    wide = {
        "either side of 0": lambda: (20 * wide - 10) * (np.abs(wide - 0.5) > 0.1),  # also -0.0
        "below 0": lambda: wide - 2,
        "partly above 1": lambda: wide + 1.5 * (np.arange(wide.size) % 97 == 1).reshape(wide.shape),
        "close together": lambda: 0.5 + (1000 * wide).round() * float(floats.eps) / 2,
        "tiny": lambda: wide * float(floats.tiny) ** 0.4,
        "huge": lambda: (wide - 0.25) * float(floats.max) ** 0.9,
    }[to]()
    return {**data, column: wide.astype(scores.dtype)}


def reshaped(data: Any, columns: Any, to: str) -> Any:
    change: Any = {
        "whole values": np.ceil,
        "a long tail": lambda values: values * (values / (np.abs(values).mean() or 1)) ** 2,
        "one value": lambda values: np.full_like(values, values.flat[0]),
        "equal cells in a row": lambda values: np.repeat(values[:, :1], values.shape[1], axis=1),
    }[to]
    return {**data, **{name: change(data[name]) for name in columns}}


def padded(data: Any, column: str, seed: int) -> Any:
    """Some twenty rows stay, among zeros."""
    values = data[column].copy()
    values[np.random.default_rng(seed).random(len(values)) * len(values) > 20] = 0
    return {**data, column: values}


def scaled(data: Any, columns: Any, up: bool, float32: bool = False) -> Any:
    """Floats grow or shrink as far as their type allows. Integers grow until products wrap."""
    changed = {name: data[name] for name in columns}
    bits = min(v.itemsize * 8 if v.dtype.kind == "f" else 64 for v in changed.values())
    factor = {16: 2.0, 32: 1e4}.get(min(bits, 32) if float32 else bits, 1e10)
    for name, values in changed.items():
        if values.dtype.kind == "f":
            changed[name] = values * values.dtype.type(factor if up else 1 / factor)
        elif up and bits > 16:
            top = min(int(np.iinfo(values.dtype).max), int(factor))
            most = max(1, int(np.abs(values).max()))
            changed[name] = values * values.dtype.type(max(1, top // most))
    return {**data, **changed}


def scaled_by_group(data: Any, columns: Any, group: str) -> Any:
    factors = np.where(data[group] % 2, 1e-4, 1e8)
    return {**data, **{name: (data[name].T * factors).T for name in columns}}


def offset_by_group(data: Any, columns: Any, group: str) -> Any:
    return {**data, **{name: (data[name].T + 1e8 * (data[group] % 3)).T for name in columns}}


def offset(data: Any, columns: Any, float32: bool = False) -> Any:
    """Values move far from 0, but keep a few digits of their differences."""
    types = [data[name].dtype for name in columns]
    if any(each.kind != "f" and each.itemsize < 4 for each in types):
        return data
    bits = min(32 if float32 else 64, *(t.itemsize * 8 if t.kind == "f" else 64 for t in types))
    size = {16: 100, 32: 10**6, 64: 10**9}[bits]
    return {**data, **{name: data[name] + data[name].dtype.type(size) for name in columns}}


def of_scores(column: Column, truth: str) -> list[Axis]:
    """`truth` is a binary column of the same shape, if there is one."""
    name = column.name
    if column.kind == PROBABILITY and column.axis and not truth:
        return [
            Axis(
                [
                    PLAIN,
                    feature("confident predictions", sharpened, CERTAIN, column=name, power=12),
                    feature("confident mistakes", sharpened, CERTAIN, column=name, power=-25),
                    feature("tiny probabilities", sharpened, *TIED, column=name, power=60),
                    feature("tied scores", sharpened, *TIED, column=name, levels=3),
                    feature("whole percentages", in_steps, CERTAIN, column=name, steps=100),
                    feature("hard predictions", in_steps, CERTAIN, column=name, steps=1),
                ]
            )
        ]
    ties = [
        feature("tied scores", steps.rounded, *TIED, column=name, decimals=d) for d in (0, 1, 3)
    ]
    ties += [
        feature("one huge tie", steps.mostly, *TIED, columns=[name], value=0.0, share=0.7, seed=0),
        feature("scores clipped to 0 and 1", clipped, *TIED, column=name),
    ]
    if column.axis:
        ties.append(feature("most rows alike", mostly_one_row, *TIED, column=name, seed=0))
    for word, is_so in (
        (("probabilities", True), ("rows that sum to 1", False)) if column.axis else ()
    ):
        ties.append(feature(word, summing_to_one, column=name, are_positive=is_so))
    certain = [
        feature(label, confident, CERTAIN, column=name, truth=truth, wrong=is_wrong)
        for label, is_wrong in (("nearly certain predictions", False), ("confident mistakes", True))
    ]
    is_judged = bool(truth) and column.kind == PROBABILITY
    return [*[Axis([PLAIN, *certain])] * is_judged, Axis([PLAIN, *ties])]


def of_amounts(columns: Sequence[Column]) -> list[Axis]:
    names, (first, last) = [column.name for column in columns], (columns[0], columns[-1])
    shapes = [feature(to, reshaped, columns=names, to=to) for to in ("whole values", "a long tail")]
    if tables := [column.name for column in columns if column.axis]:
        shapes.append(feature(to := "equal cells in a row", reshaped, columns=tables, to=to))
    zeros = [
        feature("zeros", steps.mostly, *ZEROS, columns=some, value=0, share=share, seed=0)
        for some, share in (([first.name], 0.4), ([first.name], 0.99), (names, 0.4))
        if all(column.kind != POSITIVE for column in columns if column.name in some)
    ]
    zeros = [replace(each, unless=["degenerate.zero*", "degenerate.constant*"]) for each in zeros]
    if len(columns) > 1:
        shapes.append(feature("one prediction", reshaped, columns=[last.name], to="one value"))
    constant = feature(f"one value of {first.name}", reshaped, columns=[first.name], to="one value")
    zeros.append(replace(constant, owners=ZEROS, unless=["degenerate.constant*", "*.no_spread"]))
    return [Axis([PLAIN, *shapes]), Axis([PLAIN, *zeros])]


def of_a_pair(truth: Column, prediction: Column) -> list[Feature]:
    both: dict[str, Any] = {"to": prediction.name, "of": truth.name, "seed": 0}
    return [
        feature("perfect rows", steps.copied, share=0.5, **both),
        feature("a lone mistake", steps.copied_but_once, is_sharp=True, **both),
    ]


def by_group(columns: Sequence[Column], group: str) -> list[Feature]:
    settings: dict[str, Any] = {"columns": [column.name for column in columns], "group": group}
    far = feature("an offset for each group", offset_by_group, **settings)
    return [
        feature("a scale for each group", scaled_by_group, **settings),
        replace(far, unless=[*SCALES, "extremes.large_offset"]),
    ]


def of_a_range(column: Column) -> Axis:
    name = column.name
    ends = [end for end in column.ends if np.isfinite(end) and (end or column.kind != POSITIVE)]
    values = [*ends, *[0.0] * (column.ends[0] < 0 < column.ends[1])]
    features = [
        feature(f"{v:g} in {name}", steps.mostly, columns=[name], value=v, share=0.4, seed=0)
        for v in values
    ]
    if 0.0 in values:  # on many rows, a result that compounds them would sit at its bound
        features.append(feature(f"0 in nearly all of {name}", padded, column=name, seed=0))
    return Axis([PLAIN, feature(f"ties in {name}", steps.tied, column=name, seed=0), *features])


def types(columns: Sequence[Column], throughout: Sequence[str]) -> list[Axis]:
    """Those of each column by itself. The last axis also narrows all of `throughout`."""
    found = [[_float32(column), *_integers(column)] for column in columns]
    whole = [each[1:] for each, c in zip(found, columns, strict=True) if _is_an_amount(c)]
    for alike in zip(*whole, strict=True) if len(whole) > 1 else ():  # only then do they wrap
        found[-1].append(Feature([step for each in alike for step in each.steps], INTEGERS))
    if len(whole) > 1:
        del found[-1][2:4]  # the last column is narrow beside the others, and int64 alone
    found[-1] += [
        feature(
            f"{dtype} throughout",
            steps.all_as_type,
            *(FLOAT32 if dtype == "float32" else ["interface.float16"]),
            dtype=dtype,
            columns=list(throughout),
            blunt=dtype == "float16",
        )
        for dtype in ("float32", "float16")
    ]
    return [Axis([PLAIN, *features], "interface") for features in found]


def places(column: Column, float32: bool, bits: int) -> Axis:
    """Whole scores keep within so many `bits`."""
    features = [
        feature(
            f"scores {to}", moved, *owners, column=column.name, to=to, float32=float32, bits=bits
        )
        for to, owners in PLACES.items()
    ]
    return Axis([PLAIN, *features])


def scales(columns: Sequence[Column], float32: bool) -> Axis:
    settings: dict[str, Any] = {"columns": [column.name for column in columns], "float32": float32}
    far = feature("a large offset", offset, "extremes.large_offset", "extremes.scales", **settings)
    return Axis(
        [
            PLAIN,
            feature("large values", scaled, *SCALES, up=True, **settings),
            feature("small values", scaled, *SCALES, up=False, **settings),
            replace(far, unless=["interface.narrow_offset"]),
        ]
    )


def _is_an_amount(column: Column) -> bool:
    return column.kind not in (SCORE, PROBABILITY) and column.can_be_scaled


def _float32(column: Column) -> Feature:
    label = f"float32 {'scores' if column.kind in (SCORE, PROBABILITY) else column.name}"
    return feature(label, steps.as_type, FLOAT32[0], column=column.name, dtype="float32")


def _integers(column: Column) -> list[Feature]:
    """The unsigned type comes last."""

    def typed(label: str, dtype: str, factor: int, *owners: str) -> Feature:
        settings: dict[str, Any] = {"column": column.name, "dtype": dtype, "factor": factor}
        return feature(f"{dtype} {label}", steps.as_type, *owners, **settings)

    if _is_an_amount(column):
        return [typed(column.name, dtype, 4, *INTEGERS) for dtype in ("int64", "int32", "uint8")]
    dtypes = ("int64", "int8", "uint8")
    if column.kind == SCORE and column.can_be_scaled:
        found = [typed("scores", dtype, 100, "interface.integer_scores") for dtype in dtypes]
        return [replace(found[0], unless=["interface.large_integer_scores"]), *found[1:]]
    if column.kind == PROBABILITY and column.ends == (0, 1) and not column.axis:
        hard = feature("", steps.rounded, column=column.name, decimals=0).steps
        found = [typed("scores", dtype, 1, "interface.integer_predictions") for dtype in dtypes]
        return [replace(each, steps=[*hard, *each.steps]) for each in found]
    return []
