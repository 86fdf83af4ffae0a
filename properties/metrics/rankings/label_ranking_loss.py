"""The share of pairs of a true and a false label in which the false one scores no less."""

from ....oracles.orderings.rankings import RANKING_LOSS
from ._shared import of_relevant_labels

METRIC = of_relevant_labels(
    "label_ranking_loss",
    RANKING_LOSS,
    {
        "a tie counts as being in order. It counts as wrong.": (
            lambda right, case: 1 - right(case.but(y_pred=-1.0 * case.y_pred))
        )
    },
    bounds=(0, 1),
)
