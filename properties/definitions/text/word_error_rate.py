"""WER: the fewest words to insert, delete or replace, over the words of the reference."""

from .._shared import PERCENT
from ._shared import CASE, OF_EDITS, POOLING, PUNCTUATION, TEXTS, WORDS, edits, of_texts, words

METRIC = of_texts(
    "word_error_rate",
    words,
    lambda reference, hypothesis: (edits(reference, hypothesis), len(reference)),
    conventions={"pooling": POOLING, "case": CASE, "punctuation": PUNCTUATION, "scale": PERCENT},
    peers={"jiwer": {"pooling": "pooled", "case": "kept", "punctuation": "kept", "scale": 1}},
    shapes=[TEXTS, WORDS],
    most={"rows": 300, "entries": 300},
    wrong=OF_EDITS,
)
