"""The features of columns that hold keys: 0 or 1, a class, or a group. And those of counts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...model.recipe import Step
from ..axes import PLAIN, Axis, Feature, feature
from ..column import BINARY, CLASSES, GROUPS, Column
from . import steps

OTHER_LABELS, GAPS = "interface.other_labels", "extremes.label_gaps"
TYPES = ("interface.label_types", "interface.truth_types")
TYPES_OF_TWO = (*TYPES, "values.float_labels", "extremes.narrow_counters")
OF_ABSENT_CLASSES = (
    "degenerate.absent*",
    "degenerate.only*",
    "degenerate.lone*",
    "*.zero_division",
)
# Each step and start. The last three make labels that collide in float32, int32 and float64.
RENAMINGS = ((1, 1), (1, -1), (1009, 7), (1, 10**9), (2**32, 1), (1, 2**60))


def rare(data: Any, column: str, of: int, seed: int) -> Any:
    """About one cell in a hundred keeps the label `of`."""
    labels = data[column].copy()
    cells = np.flatnonzero(labels == of)
    labels.flat[cells] = 1 - of
    chance = np.random.default_rng(seed).random(1 + labels.size // 100)
    labels.flat[cells[(chance * len(cells)).astype(int)] if len(cells) else cells] = of
    return {**data, column: labels}


def dominated(data: Any, columns: Any, seed: int) -> Any:
    """Nearly every row takes one label. The first row of each stays, so that none is lost."""
    first = data[columns[0]]
    is_chosen = np.random.default_rng(seed).random(len(first)) < 0.98
    for values in (data[name] for name in columns):
        keys = values if values.ndim == 1 else values.argmax(axis=1)
        is_short = keys.dtype.kind == "i" and (abs(keys) < 2**15).all()  # and quick to sort
        is_chosen[np.unique(keys.astype(np.int16) if is_short else keys, True)[1]] = False
    is_chosen = is_chosen if first.ndim == 1 else is_chosen[:, np.newaxis]
    return {**data, **{name: np.where(is_chosen, first[0], data[name]) for name in columns}}


def lost(data: Any, column: str) -> Any:
    """The greatest label no longer occurs in this column."""
    return {**data, column: np.where(data[column] == data[column].max(), 0, data[column])}


def coarsened(data: Any, column: str, of: str, to: str) -> Any:
    """This column gets fewer classes, each of which joins some of those of the column `of`."""
    labels = {"nested": data[of] // 3, "few": data[column] % 3, "fewer": data[column] // 2}[to]
    return {**data, column: labels}


def with_a_lone_row(data: Any, column: str) -> Any:
    """The last row is a class of its own."""
    labels = data[column].copy()
    labels[-1] = labels.max() + (labels.ndim == 1)
    return {**data, column: labels}


def one_a_row(data: Any, column: str, is_even: bool) -> Any:
    """Unless `is_even`, the first row takes that of the last as well."""
    rows, width = data[column].shape
    places = (data[column].argmax(axis=1) + np.arange(rows)) % width
    labels = np.zeros_like(data[column])
    labels[np.arange(rows), places] = 1
    if not is_even:
        labels[-1], labels[0, places[0] - 1] = 0, 1
    return {**data, column: labels}


def in_even_groups(data: Any, column: str, but_for: int) -> Any:
    """Sorted, with two rows each. So many rows of the middle go to the group before."""
    keys = np.arange(len(data[column])) // 2
    middle = len(keys) // 4 * 2
    keys[middle : middle + but_for] -= middle > 0
    return {**data, column: keys}


def spread(data: Any, columns: Any, step: int) -> Any:
    return {**data, **{name: step * data[name] for name in columns}}


def with_gaps(data: Any, columns: Any) -> Any:
    """0 and 1 stay, since an option may name them. The others move apart, unevenly."""
    moved = {name: data[name] + data[name] // 2 * 2 + (data[name] > 3) for name in columns}
    return {**data, **moved}


def narrowed(data: Any, columns: Any, dtype: str) -> Any:
    """If the type cannot hold a label, all columns stay as they are."""
    narrow = {name: data[name].astype(dtype) for name in columns}
    is_held = all((v.astype(data[k].dtype) == data[k]).all() for k, v in narrow.items())
    is_exact = dtype != "float64" or all((abs(v) < 2**53).all() for v in narrow.values())
    return {**data, **narrow} if is_held and is_exact else data


def relabelled(data: Any, columns: Any, step: int, start: int) -> Any:
    """Indicators stay as they are."""
    return {**data, **{k: start + step * data[k] for k in columns if data[k].ndim == 1}}


def counts(column: Column, is_an_axis: bool, classes: int | None) -> list[Axis]:
    """How many distinct keys there are. 0 groups stand for one to every few rows."""
    if not column.dimension:
        return []
    usual = {CLASSES: [3, 7] if is_an_axis else [3, 2, 20, 100], GROUPS: [0, 1, 3, 20]}
    numbers = usual.get(column.dimension, [3, 2, 7])
    numbers = [classes] if classes and column.dimension == CLASSES else numbers
    return [Axis([Feature(start={column.dimension: number}) for number in numbers])]


def content(alike: Sequence[Column], are_places: bool) -> Axis:
    first, last = alike[0].name, alike[-1].name
    if alike[0].kind == BINARY:
        features = [
            replace(
                feature(f"rare {word}", rare, column=first, of=label, seed=0),
                unless=["values.single_row_of_a_class"],
            )
            for word, label in (("positives", 1), ("negatives", 0))
        ]
        features += _of_a_table(alike[0])
    else:
        features = []
    if len(alike) > 1 or alike[0].kind != BINARY:
        step = feature("rare classes", dominated, columns=[each.name for each in alike], seed=0)
        features.append(replace(step, unless=["degenerate.lone_point"]))
    if len(alike) > 1:
        features += [
            feature("nearly perfect predictions", steps.copied, to=last, of=first, seed=0),
            feature("nearly constant predictions", dominated, columns=[last], seed=0),
            feature(
                "a lone mistake", steps.copied_but_once, is_sharp=True, to=last, of=first, seed=0
            ),
        ]
    absent = []
    for name, other in ((first, last), (last, first)) if len(alike) > 1 else ():
        absent.append(feature(f"a class absent from {name}", lost, column=name))
        absent += [
            feature(f"{to} classes in {name}", coarsened, column=name, of=other, to=to)
            for to in ("nested", "few", "fewer") * bool(alike[0].dimension)
        ]
    for count in (0, 1) if alike[0].dimension == GROUPS else ():
        label = f"groups of {'nearly ' * count}one size"
        features.append(feature(label, in_even_groups, column=first, but_for=count))
    if alike[0].dimension and not are_places:
        absent.append(feature("a class of one row", with_a_lone_row, column=first))
        if len(alike) > 1:
            both = [Step(with_a_lone_row, {"column": name}) for name in (first, last)]
            absent.append(Feature(steps=(both[0], both[1]._replace(label="a row apart in both"))))
    if alike[0].kind != BINARY:
        features += [replace(each, unless=OF_ABSENT_CLASSES) for each in absent]
    return Axis([PLAIN, *features])


def renamings(alike: Sequence[Column], are_places: bool) -> list[Axis]:
    """With `are_places`, a label from 0 is the place of a cell in its row, and leaves no gap."""
    names = [column.name for column in alike]
    others = [
        feature("other labels", relabelled, OTHER_LABELS, columns=names, step=step, start=start)
        for step, start in RENAMINGS
    ]
    gaps = feature("labels with gaps", with_gaps, GAPS, columns=names)
    features = [replace(each, fits=_names_no_label) for each in (*others, gaps)]
    return [Axis([PLAIN, *features[: -1 if are_places else None]], "interface")]


def types(alike: Sequence[Column], may_be_floats: bool) -> Axis:
    """A binary column's other labels are among these."""
    names, is_binary = [column.name for column in alike], alike[0].kind == BINARY
    dtypes = ["bool" if is_binary else "int32", "int8", "uint8", *["float64"] * may_be_floats]
    typed = [(names, dtype) for dtype in dtypes]
    typed += [(names[:1], "uint8"), (names[-1:], "int16")] * (len(names) > 1)
    owners = TYPES_OF_TWO if is_binary else TYPES
    features = [feature(f"{t} labels", narrowed, *owners, columns=c, dtype=t) for c, t in typed]
    features += [
        replace(
            feature(
                f"labels {a} and {b}", steps.renamed, OTHER_LABELS, columns=names, labels=[a, b]
            ),
            fits=lambda options: options.get("pos_label") != 0,
        )
        for a, b in alike[0].spellings
    ]
    return Axis([PLAIN, *features], "interface")


def of_counts(column: Column) -> Axis:
    name, (low, high) = column.name, column.ends
    rarely = feature(
        f"mostly {low:g} in {name}", steps.mostly, columns=[name], value=low, share=0.9, seed=0
    )
    # Grades of relevance may be exponents, so a table of counts grows less.
    large = feature(f"large {name}", spread, columns=[name], step=9 if column.axis else 100_003)
    features = [replace(rarely, unless=["degenerate.nothing_relevant"])]
    return Axis([PLAIN, *features, *_of_a_table(column), *[large] * (high == np.inf)])


def _of_a_table(column: Column) -> list[Feature]:
    features = [
        feature(label, one_a_row, column=column.name, is_even=is_even)
        for label, is_even in (("one label a row", True), ("one label a row on average", False))
    ]
    unless = ["degenerate.nothing_relevant"]
    return [replace(each, unless=unless) for each in features if column.axis and not column.ends[0]]


def _names_no_label(options: Mapping[str, Any]) -> bool:
    """An option that names a label would name none of the new ones."""
    return options.get("average") != "binary" and not isinstance(options.get("labels"), list)
