"""The Jaccard index: a class's hits, over the rows that have it or are given it."""

from dataclasses import replace

from ....oracles.classification.labels import JACCARD
from ...laws.per_class import ZERO_DIVISION
from ._shared import score_of_each_class

METRIC = score_of_each_class(
    "jaccard_score", JACCARD, zero_division=replace(ZERO_DIVISION, values=(1,))
)
