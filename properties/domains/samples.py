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
    weighted: bool = False,
    label_type: str = "int64",
    score_type: str = "float64",
    spread: float = 1.0,
    classes: Any = (0, 1),
) -> Any:
    random = np.random.RandomState(seed)
    labels = random.rand(rows) < prevalence
    labels[random.permutation(min(rows, 100))[:2]] = [False, True]
    logits = random.randn(max(members, 1), rows) + labels - 0.5
    scores = (1 / (1 + np.exp(-logits))).round(decimals)
    scores = (scores * spread + (1 - spread) / 2).astype(score_type)
    arrays = [
        np.where(labels, classes[1], classes[0]).astype(label_type),
        scores.T.copy() if members else scores[0],
    ]
    return [*arrays, random.uniform(0.1, 3, rows)] if weighted else arrays


def positive_amounts(
    rows: int,
    seed: int,
    size: float = 1.0,
    zeros: float = 0.0,
    members: int = 0,
    weighted: bool = False,
) -> Any:
    random = np.random.RandomState(seed)
    truth = size * 5 ** random.uniform(-1, 1, rows) * (random.rand(rows) >= zeros)
    predicted = size * 5 ** random.uniform(-1, 1, (rows, members) if members else rows)
    return [truth, predicted, random.uniform(0.1, 3, rows)] if weighted else [truth, predicted]


def forecasts(rows: int, seed: int, members: int, decimals: int = 15) -> Any:
    random = np.random.RandomState(seed)
    centres = 3 * random.randn(rows, 1)
    truth = centres[:, 0] + random.randn(rows)
    return truth.round(decimals), (centres + random.randn(rows, members)).round(decimals)
