"""For each true label, the share of true ones among those that score no less."""

from ....oracles.orderings.rankings import RANKING_PRECISION
from ._shared import of_relevant_labels

METRIC = of_relevant_labels(
    "label_ranking_average_precision_score", RANKING_PRECISION, {}, bounds=(0, 1)
)
