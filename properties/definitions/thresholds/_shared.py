"""What the metrics at a threshold have in common. Equal scores always form one threshold."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from ...definition import Definition, Function, define_metric
from ...shape import PREDICTED, TRUE, WHOLE_COLUMNS, Shape
from .._shared import OF_ROWS, but, with_booleans

SCORE = rf"score|prob|logit|^sim|^pd$|{PREDICTED}"


def flagged(y_true: Any, y_score: Any) -> tuple[Any, Any]:
    """The positives and the negatives at or above each threshold, from above the highest score."""
    if len(y_true) != len(y_score) or not np.isin(y_true, (0, 1)).all():
        raise ValueError("Each score needs a label of 0 or 1.")
    order = np.argsort(scores := y_score.astype(np.float64))[::-1]
    ends = np.append(np.flatnonzero(scores[order][1:] != scores[order][:-1]), len(order) - 1)
    positives = np.cumsum(y_true[order])[ends]
    return np.append(0, positives), np.append(0, ends + 1 - positives)


def as_two_samples(data: Any) -> Any:
    is_positive = data["y_true"] == 1
    return {"positives": data["y_score"][is_positive], "negatives": data["y_score"][~is_positive]}


def higher_scores(y_true: Any, y_score: Any) -> Any:
    """Only the order of the scores matters."""
    return {"y_score": [8 * each + 3 for each in np.unique(y_score, return_inverse=True)[1] * 1.0]}


def _untied(sign: int, kind: Any, y_score: Any) -> Any:
    return sign * np.argsort(sign * y_score, kind=kind).argsort()


def _by_label(sign: int, y_true: Any, y_score: Any) -> Any:
    return np.lexsort((sign * y_true, y_score)).argsort()


def of_thresholds(
    name: str, formula: Function, wrong: Mapping[str, Any], **more: Any
) -> Definition:
    split: Sequence[Function] = [
        *(partial(_untied, sign, kind) for sign in (1, -1) for kind in ("stable", None)),
        *(partial(_by_label, sign) for sign in (1, -1)),
    ]
    samples = {
        "positives": r"^pos|_pos|genuine|^target_s|^bad|^tar_|bona|signal|^in_|^id_|^member",
        "negatives": r"^neg|_neg|impost|^non|^good|spoof|background|^out_|^ood",
    }
    return define_metric(
        name,
        formula,
        columns={"y_true": "binary", "y_score": "score"},
        magnitude=lambda: 2,
        shapes=[
            *with_booleans(
                Shape("columns", "", {"y_true": rf"{TRUE}|^is_|default", "y_score": SCORE})
            ),
            Shape(
                "samples",
                "the scores of each class",
                samples,
                [as_two_samples],
                arrays=WHOLE_COLUMNS[:4],
                keeps_rows=False,
            ),
        ],
        laws=[*OF_ROWS, higher_scores],
        wrong={
            "ties are split. Equal scores must form one threshold.": [
                but(formula, y_score=each) for each in split
            ],
            "low scores are taken as positive.": but(formula, y_score=lambda y_score: -y_score),
            **wrong,
        },
        **more,
    )
