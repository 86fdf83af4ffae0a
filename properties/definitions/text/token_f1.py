"""Token F1: twice the words that two texts share, each as often as both have it, over all words."""

from collections import Counter
from collections.abc import Sequence

from ._shared import CASE, POOLING, PUNCTUATION, SEVERAL, TEXTS, WORDS, of_texts, words


def f1(reference: Sequence[str], hypothesis: Sequence[str]) -> tuple[int, int]:
    return 2 * (Counter(reference) & Counter(hypothesis)).total(), len(reference) + len(hypothesis)


METRIC = of_texts(
    "token_f1",
    words,
    f1,
    conventions={
        "pooling": POOLING,
        "case": CASE,
        "punctuation": PUNCTUATION,
        "articles": {"kept": "articles kept", "removed": "articles removed"},
    },
    peers={
        "torchmetrics' SQuAD": {
            "pooling": "by_row",
            "case": "ignored",
            "punctuation": "removed",
            "articles": "removed",
        }
    },
    shapes=[TEXTS, WORDS, SEVERAL],
    most={"rows": 1100},
    wrong={
        "the words are taken as sets. A word counts as often as both texts have it.": [
            lambda one, other: f1([*set(one)], [*set(other)]),
            lambda one, other: (2 * len({*one} & {*other}), len(one) + len(other)),
        ],
        "a repeated word is credited each time. It counts only as often as both texts have it.": [
            lambda one, other: (2 * sum(word in one for word in other), len(one) + len(other)),
            lambda one, other: (2 * sum(word in other for word in one), len(one) + len(other)),
        ],
    },
)
