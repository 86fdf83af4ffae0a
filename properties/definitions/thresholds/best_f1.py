"""The best F1: the highest that any threshold gives."""

from typing import Any

import numpy as np

from ...arithmetic import ratio
from .._shared import but
from ._shared import flagged, of_thresholds


def highest(y_true: Any, y_score: Any, among: slice = slice(None)) -> Any:
    found, false = flagged(y_true, y_score)
    if not found[-1]:
        raise ZeroDivisionError
    tops, bottoms = 2 * found[among], (found + false + found[-1])[among]
    best = (tops / bottoms).argmax()
    return ratio(tops[best], bottoms[best])


def _on_a_grid(edges: Any) -> Any:
    def formula(y_true: Any, y_score: Any) -> Any:
        levels = edges.searchsorted(y_score, "right")
        return highest(y_true, levels, slice(None if levels.all() else -1))

    return formula


GRIDS = [
    (0, 1, 11),
    (0, 1, 21),
    (0, 1, 100),
    (0, 1, 101),
    (0.01, 0.99, 99),
    (0.05, 0.95, 19),
    (0.1, 0.9, 9),
]
METRIC = of_thresholds(
    "best_f1",
    highest,
    wrong={
        "only scores above a threshold are flagged, so all rows never are.": but(
            highest, among=slice(-1)
        ),
        "the thresholds come from a grid. Each score is one.": [
            _on_a_grid(np.linspace(*each)) for each in GRIDS
        ],
    },
)
