"""Read rankings and their judgements: from a long table, or from TREC's run and qrels files."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from .._candidate import DataFile
from ..model.case import Array
from ..model.errors import CannotRun
from .contents import MOST_BYTES, refuse_above
from .files import refuse_missing
from .table import Table

QUERY = ("query", "query_id", "qid", "topic", "user", "user_id")
ITEM = ("doc", "doc_id", "docid", "docno", "document", "document_id", "item", "item_id", "id")
GRADE = ("grade", "relevance", "rel", "relevant", "label", "y_true", "truth")
SCORE, RANK = ("score", "y_score", "y_pred", "prediction"), ("rank", "position")
RUN, QRELS = "QUERY Q0 DOC RANK SCORE TAG", "QUERY 0 DOC GRADE"
Ranked = Iterable[tuple[str, str, float]]  # a query, an id, and its score or its grade


def of_a_long_table(table: Table, file: DataFile) -> tuple[Array, Array]:
    """A row with no score is judged, and was not retrieved."""
    queries = table.text(query := _one_of(table, QUERY, "query"))
    table.refuse(query, queries == "", "is no query. Fill it in, or remove the row")
    item = next(filter(table.has, ITEM), None)
    ids = table.text(item) if item else np.arange(len(queries)).astype(str)
    if item:
        table.refuse(item, ids == "", "is no id. Fill it in, or remove the row")
    grade = file.truth or _one_of(table, GRADE, "grade", "--truth")
    grades = table.labels(grade)
    grades = table.vector(grade) if grades.dtype.kind == "U" else grades
    by_rank = not file.prediction and not any(map(table.has, SCORE))
    order = [*file.prediction, None][0] or _one_of(
        table, RANK if by_rank else SCORE, "score or rank", "--prediction"
    )
    scores = table.vector_with_gaps(order)
    scores = -1.0 * scores if order.lower() in RANK else scores
    ranked = (
        row for row in zip(queries, ids, scores.tolist(), strict=True) if not math.isnan(row[2])
    )
    return _by_query(
        table.path, ranked, zip(queries, ids, grades.tolist(), strict=True), is_trec=False
    )


def of_trec_files(run: Path, qrels: Path) -> tuple[Array, Array]:
    return _by_query(qrels, _lines(run, RUN, 4), _lines(qrels, QRELS, 3), is_trec=True)


def refuse_a_lone_run(path: Path) -> None:
    refuse_missing(path)
    with path.open("rb") as file:
        if file.readline(1000).upper().split()[1:2] == [b"Q0"]:
            raise CannotRun(f"{path} is a TREC run. Name its judgements with --qrels FILE.")


def _lines(path: Path, layout: str, at: int) -> Iterator[tuple[str, str, float]]:
    refuse_missing(path)
    refuse_above(path, path.stat().st_size, MOST_BYTES, "bytes")
    lines = path.read_text("utf-8-sig", errors="surrogateescape").splitlines()
    for number, cells in enumerate(map(str.split, lines), 1):
        if cells and not cells[0].startswith("#"):
            try:
                value = float(cells[at]) if len(cells) == len(layout.split()) else math.nan
            except ValueError:
                value = math.nan
            if not math.isfinite(value):
                raise CannotRun(f"{path}, line {number}: write each line as {layout}.")
            yield cells[0], cells[2], int(value) if layout == QRELS and value % 1 == 0 else value


def _by_query(path: Path, ranked: Ranked, judged: Ranked, is_trec: bool) -> tuple[Array, Array]:
    """As in trec_eval, the greater id comes first among equal scores."""
    runs, grades = (
        defaultdict[str, list[tuple[float, str]]](list),
        defaultdict[str, dict[str, Any]](dict),
    )
    for query, item, score in ranked:
        runs[query].append((score, item))
    for query, item, grade in judged:
        if grades[query].setdefault(item, max(grade, 0)) != max(grade, 0):
            raise CannotRun(f"{path} gives {item!r} two grades for the query {query!r}.")
    if not (queries := [query for query in grades if query in runs or not is_trec]):
        raise CannotRun(f"{path} judges none of the queries of the run.")
    lists = [[item for _, item in sorted(runs[query], reverse=True)] for query in queries]
    every = {
        *(item for ids in lists for item in ids),
        *(item for q in queries for item in grades[q]),
    }
    is_a_number = all(
        item.isdecimal() and len(item) < 19 and item == str(int(item)) for item in every
    )
    kind: Any = int if is_a_number else str
    return (
        np.fromiter(([*map(kind, ids)] for ids in lists), object),
        np.fromiter(
            ({kind(item): grade for item, grade in grades[q].items()} for q in queries), object
        ),
    )


def _one_of(table: Table, names: Sequence[str], what: str, flag: str = "") -> str:
    if len(found := [name for name in names if table.has(name)]) != 1:
        remedy = f"Choose it with {flag}" if flag else f"Name one of them {names[0]}"
        raise CannotRun(
            f"{table.path}: cannot tell which column holds the {what}. Its columns are "
            f"{', '.join(map(repr, table.names))}. {remedy}."
        )
    return found[0]
