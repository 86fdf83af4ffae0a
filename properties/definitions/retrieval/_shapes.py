"""How people hand over rankings. Regression tests hold the source of these steps."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...shape import PREDICTED, TRUE, Shape

RETRIEVED = rf"retriev|rank|recommend|^recs?(_|$)|result|return|^runs?$|candid|^top_|{PREDICTED}"
RELEVANT = rf"releva|^rels?(_|$)|qrel|positive|^pos(_|$)|expect|answer|judg|liked|grade|gain|{TRUE}"
OF_GRADES = r"judg|grade|gain"
NEUTRAL = rf"label|{TRUE}"
GRADED, FLAGS = (
    rf"^(?!is_).*(rel|grade|gain|rating)|^rs?$|{NEUTRAL}",
    rf"hit|flag|binary|^is_|click|{NEUTRAL}",
)
SCORE, QUERY = (
    rf"score|^sim|logit|prob|{PREDICTED}",
    r"quer|qid|user|group|^index|topic|session|^q$",
)
ONE_OR_MANY, MANY = ("query", "numpy"), ("numpy", "list", "torch")


def binary(data: Any) -> Any:
    cells = ({each: 1 for each in grades if grades[each] > 0} for grades in data["relevant"])
    return {**data, "relevant": np.fromiter(cells, object)}


def one_relevant(data: Any) -> Any:
    cells = (dict([*grades.items()][:1]) or {10**6: 1} for grades in data["relevant"])
    return {**data, "relevant": np.fromiter(cells, object)}


def text_ids(data: Any) -> Any:
    def text(each: Any) -> Any:
        return each if isinstance(each, str) else f"d{each}"

    ranked = ([*map(text, ids)] for ids in data["retrieved"])
    graded = ({text(each): grades[each] for each in grades} for grades in data["relevant"])
    return {"retrieved": np.fromiter(ranked, object), "relevant": np.fromiter(graded, object)}


def no_repeats(data: Any) -> Any:
    return {
        **data,
        "retrieved": np.fromiter(([*dict.fromkeys(ids)] for ids in data["retrieved"]), object),
    }


def all_ranked(data: Any) -> Any:
    """Only what is ranked can be relevant. A query that had something relevant still has."""
    ranked, graded = np.empty_like(data["retrieved"]), np.empty_like(data["relevant"])
    for row, (ids, grades) in enumerate(zip(data["retrieved"], data["relevant"], strict=True)):
        good = [each for each in grades if grades[each] > 0]
        ranked[row] = [*dict.fromkeys([*ids, *good[:1] * set(good).isdisjoint(ids)])] or [10**6]
        graded[row] = {each: grades[each] for each in ranked[row] if each in grades}
    return {"retrieved": ranked, "relevant": graded}


def equally_long(data: Any) -> Any:
    longest = max([1, *map(len, data["retrieved"])])
    kind = next((type(ids[0]) for ids in data["retrieved"] if ids), int)
    cells = (
        [*ids, *(kind(2 * 10**6 + at) for at in range(len(ids), longest))]
        for ids in data["retrieved"]
    )
    return {**data, "retrieved": np.fromiter(cells, object)}


def as_sets(data: Any) -> Any:
    return {**data, "relevant": np.fromiter(map(set, data["relevant"]), object)}


def as_id_lists(data: Any) -> Any:
    return {**data, "relevant": np.fromiter(map(list, data["relevant"]), object)}


def as_one_id(data: Any) -> Any:
    return {
        **data,
        "relevant": np.fromiter((next(iter(each)) for each in data["relevant"]), object),
    }


def as_runs(data: Any) -> Any:
    """The ids come in their own order, so only the scores rank them."""
    runs = ({each: 1 / (1 + at) for at, each in enumerate(ids)} for ids in data["retrieved"])
    return {**data, "retrieved": np.fromiter((dict(sorted(run.items())) for run in runs), object)}


def in_rank_order(data: Any) -> Any:
    pairs = zip(data["retrieved"], data["relevant"], strict=True)
    ranked = np.fromiter(([grades.get(each, 0) for each in ids] for ids, grades in pairs), object)
    ideal = np.fromiter(([*grades.values()] for grades in data["relevant"]), object)
    return {
        "grade": ranked,
        "all_grades": ideal,
        "n_relevant": np.array([*map(np.count_nonzero, ideal)]),
    }


def with_scores(data: Any) -> Any:
    """The items of a query are shuffled, so only the scores rank them."""
    orders = [np.argsort(np.sin(5 * np.arange(1, len(grades) + 1))) for grades in data["grade"]]
    columns = {
        "query": (np.full(len(order), 3 * row + 1) for row, order in enumerate(orders)),
        "item": (np.arange(len(order)) for order in orders),
        "grade": (
            np.array(grades)[order] for grades, order in zip(data["grade"], orders, strict=True)
        ),
        "score": (1 - order / len(order) for order in orders),
        "rank": (1 + order for order in orders),
    }
    return {name: np.fromiter(cells, object) for name, cells in columns.items()}


def cells_as_arrays(data: Any) -> Any:
    def array(cell: Any) -> Any:
        return np.array(cell, None if cell else np.int64) if isinstance(cell, list) else cell

    return {
        k: np.fromiter(map(array, v), object) if v.dtype == object else v for k, v in data.items()
    }


def stacked(data: Any) -> Any:
    names = ("retrieved", "grade", "score")
    return {k: np.array(v.tolist()) if k in names else v for k, v in data.items()}


def shapes(is_graded: bool) -> list[Shape]:
    """Unless the metric `is_graded`, all that counts of a grade is whether it is above 0."""
    of_ids = list(_of_ids(is_graded))
    of_text = [
        replace(
            shape,
            name=f"{shape.name}_of_text",
            words=f"{shape.words}, with ids as text",
            prepare=[*shape.prepare, text_ids],
            richer_than=[f"{name}_of_text" for name in shape.richer_than],
        )
        for shape in of_ids[:4]
    ]
    return [
        *of_ids,
        *of_text,
        *_by_query(is_graded),
        *_of_grades(is_graded, True),
        *_of_grades(is_graded, False),
    ]


def _of_ids(is_graded: bool) -> Iterator[Shape]:
    def shape(name: str, words: str, view: Any, *prepare: Any, **more: Any) -> Shape:
        arguments = {"retrieved": RETRIEVED, "relevant": RELEVANT}
        return Shape(name, f"ranked ids and {words}", arguments, view, prepare, arrays, **more)

    arrays: Sequence[str] = (*ONE_OR_MANY, "frame", "records", "tuples")
    grades = shape(
        "grades",
        "a dict of grades",
        [],
        suggested_by=OF_GRADES,
        richer_than=["sets", "lists"] * is_graded,
    )
    plain = [
        shape("sets", "a set of the relevant ones", [as_sets], binary, richer_than=["one_id"]),
        shape("lists", "a list of the relevant ones", [as_id_lists], binary),
    ]
    yield from [grades, *plain] if is_graded else [*plain, grades]
    yield shape("one_id", "the one that is relevant", [as_one_id], binary, one_relevant)
    arrays = ONE_OR_MANY
    yield shape("id_arrays", "the relevant ones, in arrays", [as_id_lists, cells_as_arrays], binary)
    yield shape(
        "id_table",
        "sets, with the ranked ids in one array",
        [as_sets, stacked],
        binary,
        equally_long,
    )
    yield shape(
        "one_id_table",
        "the one that is relevant, in arrays",
        [as_one_id, stacked, targets_as_array],
        binary,
        one_relevant,
        equally_long,
    )


def targets_as_array(data: Any) -> Any:
    return {**data, "relevant": np.array(data["relevant"].tolist())}


def _by_query(is_graded: bool) -> Iterator[Shape]:
    for ranking, words, view in (("", "ranked ids", []), ("run_", "ids with scores", [as_runs])):
        arguments = {"retrieved": RETRIEVED + f"|{SCORE}" * bool(view), "relevant": RELEVANT}
        first, steps = f"{ranking}grades", [*[no_repeats] * bool(view), text_ids]
        graded = Shape(first, f"{words} and a dict of grades", arguments, view, steps, ONE_OR_MANY)
        sets = replace(
            graded, name=f"{ranking}sets", words=f"{words} and a set of the relevant ones"
        )
        sets = replace(sets, view=[*view, as_sets], prepare=[binary, *steps])
        graded = replace(graded, suggested_by=OF_GRADES, richer_than=[sets.name] * is_graded)
        lists = replace(
            sets,
            name=f"{ranking}lists",
            words=f"{words} and a list of the relevant ones",
            view=[*view, as_id_lists],
        )
        for each in [graded, sets, lists] if is_graded else [sets, lists, graded]:
            yield from [each] * bool(view)
            yield replace(
                each,
                name=f"{each.name}_by_query",
                words=f"{each.words}, in dicts by query",
                arrays=["numpy"],
                spread="keyed",
                richer_than=[f"{name}_by_query" for name in each.richer_than],
            )


def _of_grades(is_graded: bool, has_grades: bool) -> Iterator[Shape]:
    """With no ids. There is one such shape for grades, and one for flags of 0 and 1."""
    word, own = (
        ("grades", GRADED)
        if has_grades
        else ("flags", FLAGS if is_graded else f"{FLAGS}|rel|^rs?$")
    )
    first, scored = [binary] * (not has_grades), {"grade": own, "score": SCORE}

    def shape(
        name: str,
        words: str,
        arguments: Any,
        view: Any,
        prepare: Any,
        arrays: Any = ONE_OR_MANY,
        spread: str = "",
    ) -> Shape:
        poorer = [name.format("flags")] * (has_grades and is_graded)
        view, prepare = [in_rank_order, *view], [*first, *prepare]
        return Shape(
            name.format(word),
            words.format(word),
            arguments,
            view,
            prepare,
            arrays,
            spread,
            richer_than=poorer,
        )

    alone = {"grade": own}
    yield shape("ranked_{}", "{} in rank order", alone, [], [all_ranked])
    yield shape(
        "ranked_{}_arrays", "{} in rank order, in arrays", alone, [cells_as_arrays], [all_ranked]
    )
    yield shape(
        "ranked_{}_table",
        "{} in rank order, in one array",
        alone,
        [stacked],
        [all_ranked, equally_long],
        MANY,
    )
    for name, pattern, words in (
        ("n_relevant", r"^(n|num|total|count)_?|_(count|total)$", "the number that is relevant"),
        ("all_grades", r"ideal|^all_|judg|qrel|pool", "all the grades"),
    ):
        arguments = {**alone, name: pattern}
        if has_grades == (name == "all_grades") or not is_graded:
            yield shape(
                f"{{}}_and_{name}", f"{{}} in rank order and {words}", arguments, [], [no_repeats]
            )
    yield shape("scored_{}", "{} and scores", scored, [with_scores], [all_ranked])
    yield shape(
        "scored_{}_table",
        "tables of {} and scores",
        scored,
        [with_scores, stacked],
        [all_ranked, equally_long],
        MANY,
    )
    long = {"query": QUERY, **scored}
    yield shape(
        "long_{}",
        "a long table of queries, {} and scores",
        long,
        [with_scores],
        [all_ranked],
        (*MANY, "series"),
        "joined",
    )
    framed = {**long, "item": r"doc|item|^id$|product|passage", "rank": r"rank|position"}
    yield shape(
        "frame_of_{}",
        "a long table of queries, {} and scores",
        framed,
        [with_scores],
        [all_ranked],
        ["frame"],
        "joined",
    )
