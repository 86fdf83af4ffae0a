"""What the metrics of two texts have in common. Each is a ratio of counts."""

import re
import string
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from ...arithmetic import mean, ratio
from ...definition import Definition, Function, define_metric, several
from ...shape import PREDICTED, TRUE, Shape
from .._shared import OF_ROWS

POOLING = {"pooled": "the counts pooled over the corpus", "by_row": "the mean over the rows"}
CASE = {"kept": "letter case kept", "ignored": "letter case ignored"}
PUNCTUATION = {"kept": "punctuation kept", "removed": "punctuation removed"}
ARGUMENTS = {
    "reference": rf"{TRUE}|^r$|expect",
    "hypothesis": rf"{PREDICTED}|cand|recog|asr|response|generat|decod|^h$",
}
ONE_OR_MANY = ("numpy", "query", "frame", "records", "tuples")
MARKS = re.compile(f"[{re.escape(string.punctuation)}]")


@lru_cache(20_000)
def words(
    text: str, case: str, punctuation: str = "kept", articles: str = "kept"
) -> tuple[str, ...]:
    text = text.lower() if case == "ignored" else text
    text = {
        "kept": text,
        "removed": MARKS.sub("", text),
        "symbols too": re.sub(r"[^\w\s]", "", text),
    }[punctuation]
    return tuple(
        word for word in text.split() if articles == "kept" or word not in ("a", "an", "the")
    )


@lru_cache(20_000)
def edits(one: Sequence[str], other: Sequence[str]) -> int:
    """Levenshtein's distance, by Myers' method: a bit for each step down a column of the table."""
    places: dict[str, int] = {}
    for at, item in enumerate(one):
        places[item] = places.get(item, 0) | 1 << at
    every = (1 << len(one)) - 1
    rises, falls = every, 0
    for item in other:
        matches = places.get(item, 0) | falls
        level = (((matches & rises) + rises) ^ rises) | matches
        right_rises, right_falls = (falls | ~(level | rises)) << 1 | 1, (rises & level) << 1
        rises, falls = (right_falls | ~(level | right_rises)) & every, right_rises & level & every
    return len(other) + rises.bit_count() - falls.bit_count()


def of_rows(split: Function, counts: Function) -> Function:
    """`split` cuts a text into items. `counts` gives a numerator and a denominator for two such."""

    def formula(
        reference: Any, hypothesis: Any, pooling: str, scale: int = 1, **conventions: Any
    ) -> Any:
        pairs = zip(reference, hypothesis, strict=True)
        found = [
            counts(split(one, **conventions), split(other, **conventions)) for one, other in pairs
        ]
        if pooling == "pooled":
            return scale * ratio(*map(sum, zip(*found, strict=True)))
        return scale * mean([ratio(*each) for each in found])

    return formula


def _symbols_too(punctuation: str = "kept") -> Iterator[dict[str, str]]:
    """What counts as punctuation differs."""
    yield from [{"punctuation": "symbols too"}] * (punctuation == "removed")


def _has_nothing(reference: Any, hypothesis: Any) -> bool:
    return not all(text.strip() for text in (*reference, *hypothesis))


def marks_and_capitals(data: Any) -> Any:
    """Letter case and punctuation count, unless the convention says otherwise."""
    changes = (str.capitalize, lambda word: f"{word},", str, str, lambda word: f"{word.upper()}!")
    texts = (
        " ".join(changes[(row + at) % 5](word) for at, word in enumerate(text.split()))
        for row, text in enumerate(data["hypothesis"])
    )
    return {**data, "hypothesis": np.fromiter(texts, object)}


def as_words(data: Any) -> Any:
    return {name: np.fromiter(map(str.split, texts), object) for name, texts in data.items()}


def as_one_of_several(data: Any) -> Any:
    return {**data, "reference": np.fromiter(([text] for text in data["reference"]), object)}


TEXTS = Shape("texts", "texts", ARGUMENTS, arrays=ONE_OR_MANY)
WORDS = Shape("words", "lists of words", ARGUMENTS, [as_words], arrays=ONE_OR_MANY)
SEVERAL = Shape(
    "references",
    "a text and a list of one reference",
    ARGUMENTS,
    [as_one_of_several],
    arrays=ONE_OR_MANY,
)
OF_EDITS = {
    "the edits are divided by the length of the hypothesis. It is that of the reference.": (
        lambda one, other: (edits(one, other), len(other))
    ),
    "the edits are divided by the longer length. It is that of the reference.": (
        lambda one, other: (edits(one, other), max(len(one), len(other)))
    ),
    "the rate is clipped at 1. Insertions can take it higher.": (
        lambda one, other: (min(edits(one, other), len(one)), len(one))
    ),
    "the texts are compared place by place, and not aligned.": [
        lambda one, other, rest=rest: (
            sum(map(str.__ne__, one, other)) + rest * abs(len(one) - len(other)),
            len(one),
        )
        for rest in (1, 0)
    ],
}


def of_texts(
    name: str, split: Function, counts: Function, wrong: Mapping[str, Any], **more: Any
) -> Definition:
    return define_metric(
        name,
        of_rows(split, counts),
        columns={"reference": "text", "hypothesis": "text"},
        magnitude=lambda value: 4 * (1 + value),
        inputs={"values": [marks_and_capitals]},
        leeway=_symbols_too,
        may_refuse=_has_nothing,
        laws=OF_ROWS,
        wrong={
            cause: [of_rows(split, each) for each in several(given)]
            for cause, given in wrong.items()
        },
        **more,
    )
