"""The reciprocal rank: 1 over the place of the first relevant id, or 0 if it comes after k."""

from typing import Any

from ...arithmetic import mean, ratio
from ._shared import Query, of_retrieval


def reciprocal(query: Query) -> Any:
    return ratio(1, query.hits[0]) if query.hits else 0


def _of_each_hit(query: Query) -> list[Any]:
    return [ratio(1, place) for place in query.hits] or [0]


METRIC = of_retrieval(
    "reciprocal_rank",
    reciprocal,
    counts_every_hit=False,
    wrong={
        "every hit adds its reciprocal rank. Only the first counts.": [
            lambda query: sum(_of_each_hit(query)),
            lambda query: mean(_of_each_hit(query)),
            lambda query: sum(_of_each_hit(query)) / len(query.ideal),
        ],
        "the last hit is taken. It is the first.": lambda query: _of_each_hit(query)[-1],
        "places are counted from 2. They are counted from 1.": (
            lambda query: ratio(1, query.hits[0] + 1) if query.hits else 0
        ),
    },
)
