"""What the metrics of masks have in common. Each is the mean of an overlap of one class."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ...arithmetic import mean, number
from ...definition import Definition, Function, define_metric, several
from ...shape import PREDICTED, TRUE
from .._shared import but
from ._shapes import POOLING, of_masks

CONVENTIONS = {
    "pooling": POOLING,
    "background": {"with": "class 0 counted", "without": "class 0 left out as the background"},
    "empty": {
        "one": "1 for two empty masks",
        "zero": "0 for two empty masks",
        "left_out": "two empty masks left out",
        "nan": "no number for two empty masks",
    },
}


def _counts(y_true: Any, y_pred: Any, classes: int, ignore_index: int | None) -> Any:
    """For each image and class: the pixels in both masks, in the true one, and in the other."""
    if y_true.shape != y_pred.shape:
        raise ValueError("The masks differ in shape.")
    counts = y_true != ignore_index
    true, predicted = y_true[counts], y_pred[counts]
    if any(((each < 0) | (each >= classes)).any() for each in (true, predicted)):
        raise ValueError(f"A label is none of {classes} classes.")
    starts = classes * np.nonzero(counts)[0]
    keys = ((starts + true)[true == predicted], starts + true, starts + predicted)
    return np.array([np.bincount(each, minlength=classes * len(y_true)) for each in keys]).reshape(
        3, -1, classes
    )


def of_classes(overlap: Function) -> Function:
    """`overlap` is given those three counts, and returns a numerator and a denominator."""

    def formula(
        y_true: Any,
        y_pred: Any,
        pooling: str,
        background: str,
        empty: str,
        num_classes: int = 2,
        ignore_index: int | None = None,
        order: str = "classes",
        is_true: bool = False,
    ) -> Any:
        counts = _counts(y_true, y_pred, num_classes, ignore_index)[
            ..., int(background == "without") :
        ]
        counts = counts.sum(axis=1, keepdims=True) if pooling == "pooled" else counts
        tops, bottoms = overlap(*counts)
        occurs = (counts[1] if is_true else bottoms) != 0
        scores = np.where(
            occurs, number(tops) / number(np.where(occurs, bottoms, 1)), int(empty == "one")
        )
        if empty != "left_out":
            return math.nan if empty == "nan" and not occurs.all() else mean(scores)
        if not occurs.any():
            raise ZeroDivisionError
        axis = {"images": 0, "all": None}.get(order, 1)  # of which the mean is taken first
        totals, sizes = (np.atleast_1d(each.sum(axis=axis)) for each in (scores, occurs))
        return mean(number(totals[sizes > 0]) / number(sizes[sizes > 0]))

    return formula


def _either_order(pooling: str, empty: str) -> Iterator[dict[str, str]]:
    """Once some are left out, it matters whether classes or images are averaged first."""
    if (pooling, empty) == ("by_image", "left_out"):
        yield from ({"order": order} for order in ("images", "all"))


def of_these_classes(data: Any, num_classes: int, ignore_index: Any) -> Any:
    truth, predicted = data["y_true"], data["y_pred"]
    if ignore_index is None:
        return {"y_true": truth % num_classes, "y_pred": predicted % num_classes}
    truth = truth.astype(np.int64) if ignore_index < 0 else truth
    is_ignored = (truth == ignore_index) | (truth == 4)
    labels = truth % num_classes
    labels[is_ignored | (labels == 4)] = ignore_index
    return {"y_true": labels, "y_pred": predicted % num_classes}


def high_classes(data: Any) -> Any:
    """The last classes count as the first do."""
    return {name: 20 - values % 21 for name, values in data.items()}


def classes_in_one_mask(data: Any) -> Any:
    """A class that is only true, or only predicted, scores 0."""
    name = ("y_true", "y_pred")[len(data["y_true"]) % 4 > 1]
    return {**data, name: data[name] % 2 * (data[name].shape[1] % 2)}


def byte_masks(data: Any) -> Any:
    """Masks of uint8, as image files hold them, give the same."""
    return {name: (20 - values % 21).astype(np.uint8) for name, values in data.items()}


def empty_masks(data: Any) -> Any:
    """A class that is in neither mask counts as the convention says."""
    is_kept = (np.arange(len(data["y_true"])) % 2 * (len(data["y_true"]) > 5))[:, np.newaxis]
    return {name: values * is_kept for name, values in data.items()}


def of_overlap(
    name: str, overlap: Function, wrong: Mapping[str, Any], peer: Mapping[str, str]
) -> Definition:
    formula = of_classes(overlap)
    return define_metric(
        name,
        formula,
        columns={"y_true": "count[pixels]", "y_pred": "count[pixels]"},
        options={"num_classes": [2, 3, 5, 21], "ignore_index": [None, -1, -100, 255]},
        names={
            "num_classes": r"^(n|num|number|nb|no)_?(of_)?(cl|label|cat)"
            r"|^(classes|[ck])$|class_count",
            "ignore_index": r"ignor|void",
        },
        conventions=CONVENTIONS,
        peers={"torchmetrics": peer},
        magnitude=lambda num_classes: num_classes,
        leeway=_either_order,
        shapes=of_masks({"y_true": rf"{TRUE}|annot", "y_pred": rf"{PREDICTED}|logit|^seg"}),
        prepare=of_these_classes,
        inputs={
            "values": [high_classes, classes_in_one_mask],
            "interface": [byte_masks],
            "degenerate": [empty_masks],
        },
        most={"rows": 1100, "pixels": 70_000},
        laws=["row_order", "replication"],
        wrong={
            **{cause: [*map(of_classes, several(each))] for cause, each in wrong.items()},
            "classes that are only predicted are left out. They count as 0.": but(
                formula, is_true=True, empty="left_out"
            ),
        },
    )
