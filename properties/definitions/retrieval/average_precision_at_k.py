"""Average precision at k: the precision at each hit among the first k, summed and divided."""

from typing import Any

from ...arithmetic import ratio
from ._shared import Query, of_retrieval


def _summed(query: Query) -> Any:
    return sum(ratio(found, place) for found, place in enumerate(query.hits, 1))


def average_precision(query: Query, divisor: str) -> Any:
    relevant, hits = len(query.ideal), len(query.hits)
    counts = {"relevant": relevant, "lesser": min(relevant, query.k), "hits": hits}
    return ratio(_summed(query), counts[divisor]) if hits else 0


def _at_every_place(query: Query) -> Any:
    places = range(1, len(query.gains) + 1)
    return sum(ratio(sum(hit <= place for hit in query.hits), place) for place in places)


METRIC = of_retrieval(
    "average_precision_at_k",
    average_precision,
    conventions={
        "divisor": {
            "relevant": "AP divided by all relevant",
            "lesser": "AP divided by the lesser of all relevant and k",
            "hits": "AP divided by the hits",
        }
    },
    wrong={
        "the sum is divided by k.": lambda query: ratio(_summed(query), query.k),
        "the sum is divided by the number returned.": lambda query: ratio(
            _summed(query), len(query.gains)
        ),
        "the sum is divided by the lesser of all relevant and the number returned.": (
            lambda query: ratio(_summed(query), min(len(query.ideal), len(query.gains)))
        ),
        "precision is taken at every place. Only those of hits count.": [
            lambda query: ratio(_at_every_place(query), len(query.gains)),
            lambda query: ratio(_at_every_place(query), len(query.ideal)),
        ],
    },
)
