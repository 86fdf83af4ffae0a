"""Recall: the share of a class's rows that are predicted rightly."""

from ....oracles.labels import RECALL
from ._shared import score_of_each_class

METRIC = score_of_each_class("recall_score", RECALL)
