"""For each true label, the share of true ones among those that score no less."""

import numpy as np

from ....model.case import Case
from ....oracles.orderings.rankings import RANKING_PRECISION
from ...wrong import Right
from ._shared import of_relevant_labels


def _by_the_best_place(right: Right, case: Case) -> float:
    def of_row(is_true: np.ndarray, scores: np.ndarray) -> float:
        own = -scores[is_true]
        places = (1 + np.sort(each).searchsorted(own) for each in (own, -scores))
        return float(np.divide(*places).mean()) if own.size else 1.0

    rows = map(of_row, case.y_true == 1, 1.0 * case.y_pred)
    return float(np.average([*rows], weights=case.weights))


METRIC = of_relevant_labels(
    "label_ranking_average_precision_score",
    RANKING_PRECISION,
    {"tied labels take the best place of their tie. They take the last.": _by_the_best_place},
    bounds=(0, 1),
)
