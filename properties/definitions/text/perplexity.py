"""Perplexity: e to the mean of -log p, where p is the probability that each target was given.

A row is a sequence. A token whose target is `ignore_index` is padding, and does not count.
"""

from typing import Any

import numpy as np

from ...arithmetic import exp, log, mean, ratio
from ...definition import define_metric
from .._shared import OF_ROWS, but
from ._tokens import shapes


def perplexity(
    target: Any,
    y_prob: Any,
    pooling: str,
    ignore_index: int | None = None,
    counts_padding: bool = False,
) -> Any:
    counts = target != ignore_index
    if target.shape != y_prob.shape or not ((y_prob[counts] > 0) & (y_prob[counts] <= 1)).all():
        raise ValueError("Each target needs a probability above 0.")
    losses = -log(np.where(counts, y_prob, 1)).sum(axis=1)
    tokens = (counts | counts_padding).sum(axis=1)
    if pooling == "pooled":
        return exp(ratio(losses.sum(), tokens.sum()))
    of_rows = ratio(losses, tokens)
    return mean([*map(exp, of_rows)]) if pooling == "by_row" else exp(mean(of_rows))


def padded(data: Any, ignore_index: Any) -> Any:
    """Some tokens become padding. No probability is so near 0 or 1 that its logit is infinite."""
    is_padding = (data["target"] >= 4) & (np.arange(data["target"].shape[1]) > 0)
    target = (
        data["target"]
        if ignore_index is None
        else np.where(is_padding, ignore_index, data["target"])
    )
    return {"target": target, "y_prob": data["y_prob"].clip(2.0**-20, 1 - 2.0**-20)}


METRIC = define_metric(
    "perplexity",
    perplexity,
    columns={"target": "count[tokens]:0..5", "y_prob": "probability[tokens]"},
    options={"ignore_index": [None, 0, -100]},
    names={"ignore_index": r"ignor|pad(ding)?(_token)?(_id|_idx|_index|_value)?$"},
    conventions={
        "pooling": {
            "pooled": "the tokens pooled over the corpus",
            "by_row": "the mean of each row's perplexity",
            "loss_by_row": "the mean of each row's loss",
        }
    },
    peers={"torchmetrics": {"pooling": "pooled"}},
    magnitude=lambda value: value * (16 + 2 * abs(np.log(value))),
    shapes=list(shapes()),
    prepare=padded,
    most={"rows": 1100, "tokens": 20_000},
    laws=OF_ROWS,
    wrong={
        "padding is in the divisor. Only the tokens that count are.": but(
            perplexity, counts_padding=True
        ),
        "the loss is in nats, and 2 is raised to it. The bases must match.": (
            lambda **given: perplexity(**given) ** log(2)
        ),
        "the loss is in bits, and e is raised to it. The bases must match.": (
            lambda **given: perplexity(**given) ** (1 / log(2))
        ),
        "it is the mean loss, and e is not raised to it.": lambda **given: log(perplexity(**given)),
        "it is the mean of each token's perplexity.": (
            lambda target, y_prob, ignore_index: mean(1 / y_prob[target != ignore_index])
        ),
    },
)
