"""Recall at k: the share of the relevant ids that are among the first k."""

from typing import Any

from ...arithmetic import ratio
from ._shared import Query, of_retrieval


def recall(query: Query) -> Any:
    return ratio(len(query.hits), len(query.ideal))


METRIC = of_retrieval(
    "recall_at_k",
    recall,
    wrong={
        "the hits are divided by the lesser of k and all relevant. Recall divides by all.": (
            lambda query: ratio(len(query.hits), min(query.k, len(query.ideal)))
        ),
        "the hits are divided by k, which is precision.": lambda query: ratio(
            len(query.hits), query.k
        ),
        "the hits are divided by the number returned, which is precision.": (
            lambda query: ratio(len(query.hits), len(query.gains))
        ),
        "any hit gives 1, which is the hit rate.": lambda query: min(len(query.hits), 1),
        "grades are summed, where hits should be counted.": (
            lambda query: ratio(sum(query.gains), sum(query.ideal))
        ),
    },
)
