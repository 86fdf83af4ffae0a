"""Seeded random input. The source of each goes into regression tests, so it stands alone.

RandomState's stream, unlike Generator's, is the same in every numpy release.
"""

from typing import Any

import numpy as np


def scored_labels(
    rows: int,
    seed: int,
    prevalence: float = 0.4,
    decimals: int = 15,
    members: int = 0,
    spread: float = 1.0,
) -> Any:
    random = np.random.RandomState(seed)
    labels = random.rand(rows) < prevalence
    labels[random.permutation(min(rows, 100))[:2]] = [False, True]
    logits = random.randn(max(members, 1), rows) + labels - 0.5
    scores = (1 / (1 + np.exp(-logits))).round(decimals) * spread + (1 - spread) / 2
    return {"y_true": labels.astype(np.int64), "y_pred": scores.T.copy() if members else scores[0]}


def positive_amounts(
    rows: int, seed: int, size: float = 1.0, zeros: float = 0.0, members: int = 0
) -> Any:
    random = np.random.RandomState(seed)
    truth = size * np.exp(random.uniform(-1.6, 1.6, rows)) * (random.rand(rows) >= zeros)
    predicted = size * np.exp(random.uniform(-1.6, 1.6, (rows, members) if members else rows))
    return {"y_true": truth, "y_pred": predicted}


def forecasts(rows: int, seed: int, members: int, decimals: int = 15) -> Any:
    random = np.random.RandomState(seed)
    centres = 3 * random.randn(rows, 1)
    truth = centres[:, 0] + random.randn(rows)
    predicted = centres + random.randn(rows, members)
    return {"y_true": truth.round(decimals), "y_pred": predicted.round(decimals)}


def predicted_labels(rows: int, seed: int, classes: int, accuracy: float = 0.6) -> Any:
    """As far as the rows allow, each class is both true and predicted."""
    random = np.random.RandomState(seed)
    truth, guess = (classes * random.rand(2, rows) ** 1.5).astype(np.int64)
    predicted = np.where(random.rand(rows) < accuracy, truth, guess)
    for labels in (truth, predicted):
        labels[random.permutation(min(rows, 4 * classes))[:classes]] = np.arange(min(rows, classes))
    return {"y_true": truth, "y_pred": predicted}
