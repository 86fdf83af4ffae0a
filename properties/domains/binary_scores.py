"""Binary truth, and a score for each row."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from ...model.case import DRAW, PREDICTION, TRUTH, Case
from .. import strategies
from ..axes import PLAIN, Axis, Feature, feature
from ..checks import Checklist
from ..domain import Domain, Table, predictions_of
from ..laws import (
    binary,
    calibration,
    conventions,
    every_metric,
    ranking,
    real_predictions,
    weighted,
)
from ..option import Option
from ..scope import Scope
from . import steps
from .samples import scored_labels

POS_LABEL = Option("pos_label", None, (0, 1))
# These act only on a score for each of several classes or labels.
AVERAGE = Option(
    "average", "macro", ("micro", "weighted", "samples", None), ("mean",), not_judged=True
)
LABELS = Option("labels", None, ([0, 1],), not_judged=True)


def sample(scope: Scope, rows: int) -> Case:
    # The largest inputs have distinct scores, since approximations are exact on a coarse grid.
    decimals = 15 if rows > 60_000 else scope.pick([1, 1, 2, 15])
    prevalence = scope.pick([0.1, 0.3, 0.5, 0.8])
    return Case.made_by(
        scored_labels, rows=rows, seed=scope.seed(), prevalence=prevalence, decimals=decimals
    )


def read(table: Table, truth: str, predictions: Sequence[str]) -> Case:
    [labels], scores = table.classes(truth), predictions_of(table, predictions)
    is_one_a_class = scores.ndim == 2 and scores.shape[1] == len(np.unique(labels))
    if is_one_a_class and scores.shape[1] == 2:  # two members of an ensemble, unless so named
        are_named = set(table.classes_named(truth, predictions)) == {0, 1}
        is_one_a_class = are_named and labels.dtype.kind == "U"
    if is_one_a_class:
        scores = predictions_of(table, table.in_class_order(truth, predictions))
        return Case.of(labels, scores).with_axis(PREDICTION, "class")
    usual = [label for label, _ in Counter(labels.tolist()).most_common(2)]
    problem = f"is a third label, beside {' and '.join(map(repr, usual))}. The truth must be binary"
    table.refuse(truth, ~np.isin(labels, usual), problem)
    return Case.of(labels, scores)


def rare(data: Any, of: int, seed: int) -> Any:
    """About one row in a hundred keeps the label `of`."""
    labels = data["y_true"].copy()
    rows = np.flatnonzero(labels == of)
    labels[rows] = 1 - of
    chance = np.random.default_rng(seed).random(1 + len(labels) // 100)
    labels[rows[(chance * len(rows)).astype(int)]] = of
    return {**data, "y_true": labels}


def clipped(data: Any) -> Any:
    return {**data, "y_pred": (2 * data["y_pred"] - 0.5).clip(0, 1)}


def moved(data: Any, to: str, float32: bool = False) -> Any:
    """Scores from 0 to 1, or whole ones from 0 to 100, go elsewhere in the range of their type."""
    scores = data["y_pred"]
    if scores.dtype.kind != "f":
        low, high = (int(end) for end in (np.iinfo(scores.dtype).min, np.iinfo(scores.dtype).max))
        low, high = (max(low, -(2**23)), min(high, 2**23)) if float32 else (low, high)
        levels = {
            "either side of 0": [max(low, -50) + level for level in range(101)],
            "below 0": [max(low, -101) + level for level in range(101)],
            "close together": [high - 100 + level for level in range(101)],
            "huge": [low + (high - low) * level // 100 for level in range(101)],
        }
        return {**data, "y_pred": np.array(levels.get(to, range(101)), scores.dtype)[scores]}
    floats = np.finfo(np.float32 if float32 and scores.itemsize > 4 else scores.dtype)
    wide = scores.astype(np.float64)
    wide = {
        "either side of 0": lambda: (20 * wide - 10) * (np.abs(wide - 0.5) > 0.1),  # also -0.0
        "below 0": lambda: wide - 2,
        "partly above 1": lambda: np.where(np.arange(len(wide)) % 97 == 1, wide + 1.5, wide),
        "close together": lambda: 0.5 + (1000 * wide).round() * float(floats.eps) / 2,
        "tiny": lambda: wide * float(floats.tiny) ** 0.4,
        "huge": lambda: (wide - 0.25) * float(floats.max) ** 0.9,
    }[to]()
    return {**data, "y_pred": wide.astype(scores.dtype)}


_TIED = "values.tied_scores"
TIES = Axis(
    [
        PLAIN,
        *(
            feature("tied scores", steps.rounded, _TIED, column=PREDICTION, decimals=d)
            for d in (0, 1, 3)
        ),
        feature(
            "one huge tie", steps.mostly, _TIED, column=PREDICTION, value=0.0, share=0.7, seed=0
        ),
        feature("scores clipped to 0 and 1", clipped, _TIED),
    ]
)
BALANCE = Axis(
    [
        PLAIN,
        feature("rare positives", rare, "values.single_row_of_a_class", of=1, seed=0),
        feature("rare negatives", rare, "values.single_row_of_a_class", of=0, seed=0),
    ]
)
NARROW_FLOATS = [
    feature(
        "float32 scores", steps.as_type, "interface.float32", column=PREDICTION, dtype="float32"
    ),
    feature("float32 throughout", steps.all_as_type, "interface.float32", dtype="float32"),
    feature(
        "float16 throughout", steps.all_as_type, "interface.float16", dtype="float16", blunt=True
    ),
]
LABEL_TYPES = ("bool", "int8", "uint8", "float64")


def labels_axis(*other_labels: tuple[int, int]) -> Axis:
    owners = ("interface.label_types", "values.float_labels", "extremes.narrow_counters")
    types = [
        feature(f"{dtype} labels", steps.as_type, *owners, column=TRUTH, dtype=dtype)
        for dtype in LABEL_TYPES
    ]
    others = [
        replace(
            feature(f"labels {a} and {b}", steps.renamed, columns=[TRUTH], labels=[a, b]),
            owners=["interface.other_labels"],
            fits=lambda options: options.get("pos_label") != 0,
        )
        for a, b in other_labels
    ]
    return Axis([PLAIN, *types, *others], "interface")


def integer_scores(factor: int, *owners: str, **by_type: str) -> list[Feature]:
    return [
        feature(
            f"{dtype} scores",
            steps.as_type,
            *owners,
            *([by_type[dtype]] if dtype in by_type else []),
            column=PREDICTION,
            dtype=dtype,
            factor=factor,
        )
        for dtype in ("int64", "int8", "uint8")
    ]


def _range_axis(scope: Scope, owners: dict[str, list[str]]) -> Axis:
    float32 = scope.setting.float32
    places = [feature(f"scores {to}", moved, *owners[to], to=to, float32=float32) for to in owners]
    return Axis([PLAIN, *places])


_REAL = {
    "either side of 0": ["values.any_real_scores", "extremes.signed_zeros"],
    "below 0": ["values.any_real_scores"],
    "partly above 1": ["values.any_real_scores"],
}
_EXTREME = {
    "close together": ["extremes.near_ties", "extremes.large_near_ties"],
    "tiny": ["extremes.tiny_scores"],
    "huge": ["extremes.large_scores"],
}
NOT_FINITE = [
    steps.bad_cell(PREDICTION, np.nan, "errors.nan_prediction"),
    steps.bad_cell(PREDICTION, np.inf, "errors.infinite_prediction"),
    steps.bad_cell(PREDICTION, -np.inf, "errors.infinite_prediction"),
    steps.bad_cell(TRUTH, np.nan, "errors.non_finite_truth"),
]
THIRD_LABEL = steps.bad_cell(TRUTH, 7, "errors.not_binary")
OF_EVERY_BINARY = Checklist(
    binary.checks, every_metric.checks, real_predictions.checks, weighted.checks, binary.weighted
)
# Hypothesis inspects each new strategy before it draws from it.
_probabilities = cache(strategies.probabilities)


def ranked(*other_labels: tuple[int, int]) -> Domain:
    """For metrics that see only the order of the scores, and that also take these labels."""
    integers = integer_scores(
        100, "interface.integer_scores", int64="interface.large_integer_scores"
    )
    return Domain(
        lambda scope, rows: _probabilities(rows, rows),
        sample,
        Checklist(OF_EVERY_BINARY, binary.labelled, conventions.checks, ranking.checks),
        lambda scope: [
            *(TIES, BALANCE, labels_axis(*other_labels)),
            Axis([PLAIN, *NARROW_FLOATS, *integers], "interface"),
            _range_axis(scope, _REAL | _EXTREME),
        ],
        [*NOT_FINITE, THIRD_LABEL],
        read,
        plainest={"prevalence": 0.4, "decimals": 15},
        labels=(TRUTH,),
        classes=range(2, 3),
        second_axis=DRAW,
    )


BINARY_SCORES = ranked((-1, 1), (1, 2))
# For the maps that are fitted to turn scores into probabilities.
SCORES_TO_CALIBRATE = replace(
    BINARY_SCORES,
    checks=Checklist(OF_EVERY_BINARY, weighted.refuses_negative, calibration.checks).without(
        "interface.returns_a_number"
    ),
    axes=lambda scope: [
        *(TIES, BALANCE, labels_axis()),
        Axis(
            [PLAIN, *NARROW_FLOATS, *integer_scores(100, "interface.integer_scores")], "interface"
        ),
        _range_axis(scope, _REAL),
    ],
    bad_cells=NOT_FINITE,
    second_axis="",
)
