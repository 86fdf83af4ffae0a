"""What the metrics of retrieval have in common. Each is the mean of a score of one query."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...arithmetic import mean
from ...definition import Definition, Function, define_metric, several
from .._shared import OF_ROWS, but, called
from ._shapes import shapes

CONVENTIONS = {
    "repeats": {
        "kept": "a repeated id keeping its place",
        "removed": "a repeated id removed first",
    },
    "empty": {
        "zero": "0 for a query with nothing relevant",
        "nan": "no number for a query with nothing relevant",
        "left_out": "a query with nothing relevant left out",
    },
}
CREDITED_TWICE = "a repeated id is credited twice. Only its first place counts."


class Query(NamedTuple):
    gains: list[int]  # the grade at each place up to k. A repeated id has 0
    ideal: list[int]  # those of all the relevant ids, the highest first
    k: int  # without one, the length of the ranking

    @property
    def hits(self) -> list[int]:
        """Their places, from 1."""
        return [place for place, gain in enumerate(self.gains, 1) if gain > 0]


def of_queries(score: Function) -> Function:
    """`score` is given a Query that has something relevant, and the conventions that it names."""

    def formula(
        retrieved: Any, relevant: Any, repeats: str, empty: str, k: int | None = None, **more: Any
    ) -> Any:
        if k is not None and k < 1:
            raise ValueError("k must be at least 1.")
        scores = []
        for ranked, grades in zip(retrieved, relevant, strict=True):
            ranked = list(dict.fromkeys(ranked)) if repeats == "removed" else ranked
            left = dict(grades)
            gain_of = left.get if repeats == "credited" else left.pop
            gains = [max(gain_of(each, 0), 0) for each in ranked[:k]]
            if ideal := sorted((grade for grade in grades.values() if grade > 0), reverse=True):
                scores.append(
                    called(
                        score,
                        {"query": Query(gains, ideal, k or len(gains)), "is_cut": bool(k), **more},
                    )
                )
            elif empty != "left_out":
                scores.append(0 if empty == "zero" else math.nan)
        if not scores:
            raise ZeroDivisionError
        return mean(scores)

    return formula


def repeated_ids(data: Any, seed: int) -> Any:
    """An id may come twice, as when two chunks of one document are found."""
    random, cells = np.random.RandomState(seed), data["retrieved"].copy()
    for row, ids in enumerate(cells):
        first, later = sorted(random.randint(len(ids) + 1, size=2))
        cells[row] = ids[:later] + ids[first : first + 1] + ids[later:]
    return {**data, "retrieved": cells}


def short_lists(data: Any) -> Any:
    """A ranking may be shorter than k, and than the list of what is relevant."""
    cells = (ids[: 1 + row % 3] for row, ids in enumerate(data["retrieved"]))
    return {**data, "retrieved": np.fromiter(cells, object)}


def grades_of_zero(data: Any) -> Any:
    """An id with the grade 0 was judged, and is not relevant."""
    pairs = zip(data["retrieved"], data["relevant"], strict=True)
    cells = ({**dict.fromkeys([*ids[::2], 999], 0), **grades} for ids, grades in pairs)
    return {**data, "relevant": np.fromiter(cells, object)}


def late_hits(data: Any) -> Any:
    """The first hit may come after some hundred other ids."""
    cells = data["retrieved"].copy()
    for row, count in enumerate((7, 18, 45, 130, 260)[: len(cells)]):
        cells[row] = [*range(5000, 5000 + count + len(cells) % 5), *cells[row]]
    return {**data, "retrieved": cells}


def nothing_relevant(data: Any) -> Any:
    """A query with nothing relevant counts as the convention says."""
    cells: Any = ({} if row % 3 == 1 else grades for row, grades in enumerate(data["relevant"]))
    return {**data, "relevant": np.fromiter(cells, object)}


def other_ids(retrieved: Any, relevant: Any) -> Any:
    """The ids themselves do not matter."""
    return {
        "retrieved": [[900 - each for each in ids] for ids in retrieved],
        "relevant": [{900 - each: grades[each] for each in grades} for grades in relevant],
    }


def _with_a_hit(retrieved: Any, relevant: Any, k: int | None) -> Any:
    pairs = zip(retrieved, relevant, strict=True)
    return [grades if any(map(grades.get, ids[:k])) else {} for ids, grades in pairs]


def of_retrieval(
    name: str,
    score: Function,
    wrong: Mapping[str, Function | Sequence[Function]],
    conventions: Mapping[str, Mapping[Any, str]] = {},
    is_graded: bool = False,
    counts_every_hit: bool = True,
) -> Definition:
    """Each of `wrong` is a score of one query too. trec_eval has the first of each convention."""
    formula = of_queries(score)
    every = {**conventions, **CONVENTIONS}
    return define_metric(
        name,
        formula,
        columns={"retrieved": "ids", "relevant": "grades"},
        options={"k": [1, 2, 3, 5, 10, 100, 2000, None]},
        names={"k": r"^(top_?[kn]?|at_?k?|n|cut_?off|depth|limit|k_val\w*e|max_k|num_results)$"},
        conventions=every,
        peers={"trec_eval": {name: next(iter(every[name])) for name in every if name != "repeats"}},
        magnitude=lambda retrieved, relevant: 1 + max(map(len, [*retrieved, *relevant])),
        shapes=shapes(is_graded),
        inputs={
            "values": [repeated_ids, short_lists, grades_of_zero, late_hits],
            "degenerate": [nothing_relevant],
        },
        may_refuse=lambda retrieved: not all(retrieved),
        most={"rows": 1100},
        laws=[*OF_ROWS, other_ids],
        wrong={
            **({CREDITED_TWICE: but(formula, repeats="credited")} if counts_every_hit else {}),
            **{cause: [*map(of_queries, several(each))] for cause, each in wrong.items()},
            "one place too many is looked at.": but(formula, k=lambda k: k and k + 1),
            "one place too few is looked at.": [
                but(formula, retrieved=lambda retrieved, k: [r[: k and k - 1] for r in retrieved]),
                but(formula, k=lambda k: k and k - 1),
            ],
            "queries without a hit are left out of the mean. They count as 0.": (
                but(formula, relevant=_with_a_hit, empty="left_out")
            ),
            "an id with the grade 0 counts as relevant.": (
                but(
                    formula,
                    relevant=lambda relevant: [{k: v or 1 for k, v in g.items()} for g in relevant],
                )
            ),
            "the ranking is read from its end, as when low scores come first.": (
                but(formula, retrieved=lambda retrieved: [ids[::-1] for ids in retrieved])
            ),
        },
    )
