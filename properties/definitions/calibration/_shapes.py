"""How people hand over probabilities. Regression tests hold the source of these steps."""

from typing import Any

import numpy as np

from ...shape import PREDICTED, TRUE, Shape
from .._shared import with_booleans

TRUTH, PROBABILITY = rf"{TRUE}|correct|^acc|^hit", rf"prob|conf|score|softmax|{PREDICTED}"
ARGUMENTS = {"y_true": TRUTH, "y_prob": PROBABILITY}
OF_THE_TOP = {"label": "positive"}  # the truth then says whether the top label is right


def above_a_quarter(data: Any) -> Any:
    """So that it can be the greatest of four probabilities."""
    low = data["y_prob"] <= 0.25
    return {**data, "y_prob": np.where(low, data["y_prob"] / 2 + 0.28125, data["y_prob"])}


def as_two_columns(data: Any) -> Any:
    return {**data, "y_prob": np.column_stack([1 - data["y_prob"], data["y_prob"]])}


def as_top_labels(data: Any) -> Any:
    top = np.arange(len(data["y_true"])) % 4
    return {**data, "y_true": (top + (data["y_true"] == 0)) % 4, "y_pred": top}


def as_four_columns(data: Any) -> Any:
    top, is_top = data["y_prob"][:, None], data["y_pred"][:, None] == np.arange(4)
    return {"y_true": data["y_true"], "y_prob": np.where(is_top, top, (1 - top) / 3)}


SHAPES = [
    *with_booleans(Shape("columns", "", ARGUMENTS)),
    Shape(
        "classes",
        "a probability for each class, of which the top one counts",
        ARGUMENTS,
        [as_top_labels, as_four_columns],
        [above_a_quarter],
        implies=OF_THE_TOP,
    ),
    Shape("two_columns", "a probability for each of two classes", ARGUMENTS, [as_two_columns]),
    Shape(
        "top_labels",
        "the top labels and their probabilities",
        {"y_prob": r"prob|conf|score", "y_pred": PREDICTED, "y_true": TRUTH},
        [as_top_labels],
        implies=OF_THE_TOP,
    ),
]
