"""Recall: the share of a class's rows that are predicted rightly."""

from ....oracles.classification.labels import RECALL
from ._shared import score_of_each_class, with_epsilon

METRIC = score_of_each_class(
    "recall_score",
    RECALL,
    wrong=with_epsilon(lambda hit, predicted, true, small: hit / (true + small)),
)
