"""Precision: the share of a class's predictions that are right."""

from ....oracles.classification.labels import PRECISION
from ._shared import score_of_each_class, with_epsilon

METRIC = score_of_each_class(
    "precision_score",
    PRECISION,
    wrong=with_epsilon(lambda hit, predicted, true, small: hit / (predicted + small)),
)
