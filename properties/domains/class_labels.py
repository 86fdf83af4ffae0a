"""A true label and a predicted one for each row, of two classes or more."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...model.case import PREDICTION, ROW, TRUTH, Case
from ...model.errors import CannotRun
from .. import strategies
from ..axes import PLAIN, Axis, Feature, feature
from ..checks import Checklist
from ..domain import Domain, Extent, Table
from ..laws import conventions, every_metric, labels, weighted
from ..scope import Scope
from . import steps
from .samples import predicted_labels

BOTH = (TRUTH, PREDICTION)
MOST_CLASSES = 2000


def _classes(scope: Scope, rows: int) -> int:
    return scope.setting.classes or scope.pick([2, 3, 3, 4, 5] if rows < 50 else [2, 3, 7, 12])


def only_prediction(predictions: Sequence[str]) -> str:
    if len(predictions) > 1:
        raise CannotRun("This metric takes one predicted label a row, so give one --prediction.")
    return predictions[0]


def read(table: Table, truth: str, predictions: Sequence[str]) -> Case:
    case = Case.of(*table.classes(truth, only_prediction(predictions)))
    true, predicted = (np.unique(values).tolist() for values in case.arrays.values())
    are_apart = min(len(true), len(predicted)) > 1 and set(true).isdisjoint(predicted)
    if are_apart and case.y_true.dtype.kind == "U":
        raise CannotRun(
            f"The columns {truth!r} and {predictions[0]!r} have no label in common: one has "
            f"{true[0]!r} and {true[1]!r}, the other {predicted[0]!r} and {predicted[1]!r}. This "
            "metric takes predicted labels, spelled as the true ones are."
        )
    return case


def reshaped(data: Any, to: str, seed: int) -> Any:
    """The first row of each label stays as it is, so that no class is lost."""
    y, predicted = data["y_true"], data["y_pred"]
    is_chosen = np.random.default_rng(seed).random(len(y)) < 0.98
    for column in (y, predicted) if y.ndim == 1 else ():
        is_short = column.dtype.kind == "i" and (abs(column) < 2**15).all()  # and quick to sort
        keys = column.astype(np.int16) if is_short else column
        is_chosen[np.unique(keys, return_index=True)[1]] = False
    is_chosen = is_chosen if y.ndim == 1 else is_chosen[:, np.newaxis]
    if to == "rare classes":
        y, predicted = np.where(is_chosen, 0, y), np.where(is_chosen, 0, predicted)
    elif to == "nearly perfect predictions":
        predicted = np.where(is_chosen, y, predicted)
    elif to == "nearly constant predictions":
        predicted = np.where(is_chosen, 1, predicted)
    return {**data, "y_true": y, "y_pred": predicted}


def lost(data: Any, column: str) -> Any:
    """The greatest label occurs in the other column alone."""
    return {**data, column: np.where(data[column] == data[column].max(), 0, data[column])}


def spread(data: Any, step: int, start: int) -> Any:
    return {**data, **{name: start + step * data[name] for name in ("y_true", "y_pred")}}


def narrowed(data: Any, columns: Any, dtype: str) -> Any:
    """Labels that the type cannot hold stay as they are."""
    narrow = {name: data[name].astype(dtype) for name in columns}
    return {**data, **{name: v for name, v in narrow.items() if (v == data[name]).all()}}


def _names_no_label(options: Mapping[str, Any]) -> bool:
    """An option that names a label would name none of the new ones."""
    return options.get("average") != "binary" and not isinstance(options.get("labels"), list)


def axes(scope: Scope) -> list[Axis]:
    shapes = ("rare classes", "nearly perfect predictions", "nearly constant predictions")
    absent = [
        feature(f"a class absent from {name}", lost, "degenerate", column=name) for name in BOTH
    ]
    others = [
        replace(
            feature("other labels", spread, "interface.other_labels", step=step, start=start),
            fits=_names_no_label,
        )
        for step, start in ((1, 1), (1, -1), (1009, 7), (1, 10**9))
    ]
    types = [
        feature(f"{dtype} labels", narrowed, "interface.label_types", columns=columns, dtype=dtype)
        for columns, dtype in (
            *((BOTH, dtype) for dtype in ("int8", "uint8", "int32", "float64")),
            ([TRUTH], "uint8"),
            ([PREDICTION], "int16"),
        )
    ]
    counts = [scope.setting.classes] if scope.setting.classes else [3, 2, 20, 100]
    return [
        Axis([Feature(start={"classes": count}) for count in counts]),
        Axis([PLAIN, *(feature(to, reshaped, to=to, seed=0) for to in shapes), *absent]),
        Axis([PLAIN, *([] if scope.setting.classes else others)], "interface"),
        Axis([PLAIN, *types], "interface"),
    ]


CLASS_LABELS = Domain(
    lambda scope, rows: strategies.class_labels(rows, rows, min(_classes(scope, rows), rows)),
    lambda scope, rows: Case.made_by(
        predicted_labels, rows=rows, seed=scope.seed(), classes=_classes(scope, rows)
    ),
    Checklist(
        every_metric.checks, labels.checks, labels.classes, conventions.checks, weighted.checks
    ),
    axes,
    [
        *(steps.bad_cell(name, np.nan, "errors.nan_label") for name in BOTH),
        *(steps.bad_cell(name, 0.5, "errors.fractional_label") for name in BOTH),
    ],
    read,
    labels=BOTH,
    classes=range(2, MOST_CLASSES + 1),
    extent=Extent("classes", (130, 300), MOST_CLASSES, rows=4001, owner="extremes.many_classes"),
    shared_axes=dict.fromkeys(BOTH, (ROW, "label")),
)
TWO_LABELS = replace(
    CLASS_LABELS,
    strategy=lambda scope, rows: strategies.class_labels(rows, rows, 2),
    sample=lambda scope, rows: Case.made_by(
        predicted_labels, rows=rows, seed=scope.seed(), classes=2
    ),
    checks=CLASS_LABELS.checks.without("extremes.many_classes"),
    axes=lambda scope: axes(scope)[1:],
    classes=range(2, 3),
    extent=None,
)
