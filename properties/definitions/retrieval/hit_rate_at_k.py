"""The hit rate at k: 1 for a query if any of its first k ids is relevant, and else 0."""

from ...arithmetic import ratio
from ._shared import Query, of_retrieval


def hit(query: Query) -> int:
    return int(bool(query.hits))


METRIC = of_retrieval(
    "hit_rate_at_k",
    hit,
    counts_every_hit=False,
    wrong={
        "each hit counts. A query counts once.": lambda query: len(query.hits),
        "the hits are divided by all relevant, which is recall.": (
            lambda query: ratio(len(query.hits), len(query.ideal))
        ),
        "all the relevant ids must be found. One is enough.": (
            lambda query: int(len(query.hits) == len(query.ideal))
        ),
    },
)
