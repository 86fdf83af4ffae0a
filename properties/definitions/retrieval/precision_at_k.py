"""Precision at k: the share of the first k ids that are relevant."""

from typing import Any

from ...arithmetic import ratio
from ._shared import Query, of_retrieval


def precision(query: Query, divisor: str) -> Any:
    return ratio(len(query.hits), query.k if divisor == "k" else len(query.gains))


METRIC = of_retrieval(
    "precision_at_k",
    precision,
    conventions={
        "divisor": {
            "k": "precision divided by k",
            "returned": "precision divided by the number returned",
        }
    },
    wrong={
        "the hits are divided by all relevant, which is recall.": (
            lambda query: ratio(len(query.hits), len(query.ideal))
        ),
        "the hits are divided by the lesser of k and all relevant.": (
            lambda query: ratio(len(query.hits), min(query.k, len(query.ideal)))
        ),
        "grades are summed, where hits should be counted.": lambda query: ratio(
            sum(query.gains), query.k
        ),
    },
)
