"""NDCG at k: the discounted gain of the first k ids, over that of the best k of all relevant."""

from collections.abc import Sequence
from typing import Any

from ...arithmetic import log, number, ratio
from ...definition import Function
from ._shared import Query, of_retrieval


def _dcg(grades: Sequence[Any], gain: str, discount: Function = lambda place: place + 1) -> Any:
    """The base of the logarithm cancels out."""
    placed = ((place, grade) for place, grade in enumerate(grades, 1) if grade)
    return sum(
        number(grade if gain == "linear" else 2**grade - 1) / log(discount(place))
        for place, grade in placed
    )


def ndcg(query: Query, gain: str, ideal: str, is_cut: bool) -> Any:
    best = query.ideal[: query.k] if is_cut or ideal == "returned" else query.ideal
    return ratio(_dcg(query.gains, gain), _dcg(best, gain))


def _over(best: Function) -> Function:
    """With another ideal ranking."""
    return lambda query, gain: _dcg(query.gains, gain) / (_dcg(best(query), gain) or 1)


def _discounted_by(discount: Function) -> Function:
    return lambda query, gain: ratio(
        *(_dcg(each, gain, discount) for each in (query.gains, query.ideal[: query.k]))
    )


METRIC = of_retrieval(
    "ndcg_at_k",
    ndcg,
    is_graded=True,
    conventions={
        "gain": {"linear": "linear gain", "exponential": "exponential gain"},
        "ideal": {
            "relevant": "an ideal of all relevant where there is no k",
            "returned": "an ideal as long as the ranking where there is no k",
        },
    },
    wrong={
        "the ideal comes from what was retrieved. It is the best k of all relevant.": (
            _over(lambda query: sorted(query.gains, reverse=True))
        ),
        "the ideal is not cut off at k.": _over(lambda query: query.ideal),
        "the ideal is cut off at the number returned. It is cut off at k.": (
            _over(lambda query: query.ideal[: len(query.gains)])
        ),
        "the ideal has k hits, however few are relevant.": [
            _over(lambda query: [1] * query.k),
            _over(lambda query: [1] * len(query.gains)),
        ],
        "the ideal takes each grade as 1.": _over(lambda query: [1] * len(query.ideal[: query.k])),
        "the gain is exponential in the ranking and linear in the ideal.": lambda query: ratio(
            _dcg(query.gains, "exponential"), _dcg(query.ideal[: query.k], "linear")
        ),
        "the first two places have no discount. Only the first has none.": (
            _discounted_by(lambda place: max(place, 2))
        ),
        "the discount is that of the next place.": _discounted_by(lambda place: place + 2),
    },
)
