"""How people hand over a model's tokens. Regression tests hold the source of these steps."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...shape import PREDICTED, TRUE, Shape

TARGET, MASK = rf"{TRUE}|ids$|^tokens$", r"mask|weight|valid"
LOGS, PLAIN = r"log_?(p|l|soft)|^lps?$|^lls?$", r"^(?!.*log).*(prob|dist|likel)|^ps?$"
BATCHES, FLAT = ("numpy", "query", "torch", "list"), ("numpy", "list", "torch")


def as_table(data: Any, ignore_index: Any) -> Any:
    """Five classes, of which the target has its probability, and the others unequal shares."""
    is_ignored, own = data["target"] == ignore_index, data["y_prob"][..., np.newaxis]
    ids = 1 + data["target"] % 4 if ignore_index == 0 else data["target"] % 5
    steps = (np.arange(5) - ids[..., np.newaxis]) % 5
    table = np.where(steps == 0, own, (1 - own) * steps / 10).astype(own.dtype)
    return {
        "scores": table,
        "target": np.where(is_ignored, data["target"], ids),
        "mask": 1 * ~is_ignored,
    }


def of_the_targets(data: Any, ignore_index: Any) -> Any:
    return {"scores": data["y_prob"], "mask": 1 * (data["target"] != ignore_index)}


def logarithms(data: Any) -> Any:
    return {**data, "scores": np.log(data["scores"])}


def negated(data: Any) -> Any:
    return {**data, "scores": -data["scores"]}


def not_normalised(data: Any) -> Any:
    return {**data, "scores": data["scores"] + 1 + data["scores"][..., :1] % 3}


def any_target_if_masked(data: Any) -> Any:
    return {**data, "target": data["target"] * data["mask"]}


def shifted(data: Any) -> Any:
    """The scores at each place are for the next token."""
    scores, target = data["scores"], data["target"]
    return {
        "scores": np.concatenate([scores, scores[:, :1]], axis=1),
        "target": np.hstack([1 + 0 * target[:, :1], target]),
    }


def each_row_a_cell(data: Any) -> Any:
    return {name: np.fromiter(values, object) for name, values in data.items()}


def shapes() -> Iterator[Shape]:
    steps: Any
    for name, words, pattern, steps in (
        ("logits", "logits", rf"logit|score|{PREDICTED}", [logarithms, not_normalised]),
        ("log_probs", "log probabilities", rf"{LOGS}|score|{PREDICTED}", [logarithms]),
        ("probs", "probabilities", rf"{PLAIN}|score|{PREDICTED}", []),
    ):
        arguments, view, words = (
            {"scores": pattern, "target": TARGET},
            [as_table, *steps],
            f"{words} of each class",
        )
        yield Shape(name, words, arguments, view, arrays=BATCHES)
        yield Shape(
            f"flat_{name}",
            f"{words}, for all tokens in one array",
            arguments,
            [*view, each_row_a_cell],
            arrays=FLAT,
            spread="joined",
        )
        yield Shape(
            f"shifted_{name}",
            f"{words} for the next token",
            arguments,
            [*view, shifted],
            arrays=FLAT,
        )
        yield Shape(
            f"masked_{name}",
            f"{words}, and a mask",
            {**arguments, "mask": MASK},
            [*view, any_target_if_masked],
            arrays=BATCHES,
            implies={"ignore_index": -100},
        )
    for name, words, pattern, steps in (
        ("log_probs", "log probability", LOGS, [logarithms]),
        ("probs", "probability", PLAIN, []),
        ("losses", "loss", r"loss|nll|entropy|surpris|neg_log", [logarithms, negated]),
    ):
        arguments, view, words = (
            {"scores": pattern},
            [of_the_targets, *steps],
            f"the {words} of each token",
        )
        unmasked = {"ignore_index": None}
        yield Shape(f"token_{name}", words, arguments, view, arrays=BATCHES, implies=unmasked)
        yield Shape(
            f"flat_token_{name}",
            f"{words}, in one array",
            arguments,
            [*view, each_row_a_cell],
            arrays=FLAT,
            spread="joined",
            implies=unmasked,
        )
        yield Shape(
            f"masked_token_{name}",
            f"{words}, and a mask",
            {**arguments, "mask": MASK},
            view,
            arrays=BATCHES,
            implies={"ignore_index": -100},
        )
