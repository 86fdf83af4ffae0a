"""CER: the fewest characters to insert, delete or replace, over those of the reference."""

from .._shared import PERCENT
from ._shared import CASE, OF_EDITS, POOLING, TEXTS, edits, of_texts


def characters(text: str, case: str, spaces: str) -> str:
    text = text.lower() if case == "ignored" else text
    return text if spaces == "counted" else "".join(text.split())


METRIC = of_texts(
    "character_error_rate",
    characters,
    lambda reference, hypothesis: (edits(reference, hypothesis), len(reference)),
    conventions={
        "pooling": POOLING,
        "case": CASE,
        "spaces": {"counted": "spaces counted", "removed": "spaces removed"},
        "scale": PERCENT,
    },
    peers={"jiwer": {"pooling": "pooled", "case": "kept", "spaces": "counted", "scale": 1}},
    shapes=[TEXTS],
    most={"rows": 130, "entries": 130},
    wrong=OF_EDITS,
)
