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


def predicted_indicators(rows: int, seed: int, labels: int) -> Any:
    random = np.random.RandomState(seed)
    truth, guess, chance = random.rand(3, rows, labels)
    predicted = np.where(chance < 0.6, truth, guess)
    return {"y_true": (truth < 0.4).astype(np.int64), "y_pred": (predicted < 0.4).astype(np.int64)}


def real_amounts(
    rows: int, seed: int, size: float = 1.0, signed: bool = True, outputs: int = 0
) -> Any:
    """No value lies near 0. Each output has a scale of its own."""
    random = np.random.RandomState(seed)
    shape = (rows, outputs) if outputs else rows
    truth = size * np.exp(random.uniform(-1.6, 1.6, shape)) * (1 + np.arange(outputs or 1))
    predicted = truth * np.exp(random.uniform(-1, 0.8, shape))
    signs = np.where(random.rand(2, *truth.shape) < 0.15 * signed, -1, 1)
    return {"y_true": truth * signs[0], "y_pred": predicted * signs[0] * signs[1]}


def class_probabilities(rows: int, seed: int, classes: int, is_coarse: bool = False) -> Any:
    random = np.random.RandomState(seed)
    truth = (classes * random.rand(rows) ** 1.5).astype(np.int64)
    truth[random.permutation(min(rows, 4 * classes))[:classes]] = np.arange(min(rows, classes))
    odds = random.rand(rows, classes) + 0.4 * (truth[:, np.newaxis] == np.arange(classes))
    odds = np.ceil(3 * odds) if is_coarse else odds + 0.05
    return {"y_true": truth, "y_pred": odds / odds.sum(axis=1, keepdims=True)}


def scored_items(rows: int, seed: int, items: int, grades: int) -> Any:
    """Each row has a relevant item and an irrelevant one."""
    random = np.random.RandomState(seed)
    chance, noise = random.rand(2, rows, items)
    relevance = (chance**1.5 * (grades + 1)).astype(np.int64)
    np.put_along_axis(relevance, chance.argsort(axis=1)[:, [0, -1]], [0, grades], 1)
    return {"y_true": relevance, "y_pred": (noise + 0.2 * relevance / grades) / 1.2}


def clustered(rows: int, seed: int, features: int, clusters: int) -> Any:
    random = np.random.RandomState(seed)
    labels = (clusters * random.rand(rows) ** 1.5).astype(np.int64)
    labels[: 2 * clusters] = np.arange(min(rows, 2 * clusters)) % clusters
    points = random.randn(rows, features) + 2 * random.randn(clusters, features)[labels]
    return {"y_pred": points, "y_true": labels}


def two_sets(rows: int, seed: int, features: int, more: int = 1) -> Any:
    points = np.random.RandomState(seed).randn(2 * rows + more, features) + 0.5
    sets = [points[:rows], points[rows:]]
    if rows > 5000:  # a table of every pair would pass the function's limit on memory
        sets[seed % 2] = sets[seed % 2][:300]
    return {"y_pred": sets[0].copy(), "y_true": sets[1].copy()}


def curve(rows: int, seed: int) -> Any:
    x, y = np.random.RandomState(seed).rand(2, rows)
    return {"y_true": np.sort(x), "y_pred": y}
