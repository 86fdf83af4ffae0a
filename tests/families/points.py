"""Metrics of points with direct distances, and with expanded squares, and with public faults."""

import numpy as np
from scipy.spatial.distance import cdist

from .entries import Family

family = Family()


def expanded(one, other):
    squares = (one**2).sum(axis=1)[:, None] + (other**2).sum(axis=1) - 2 * one @ other.T
    return np.sqrt(squares.clip(0))


def silhouettes(points, labels, measure, alone=0.0):
    scores = []
    for row, label in zip(measure(points, points), labels, strict=True):
        others = (labels == label).sum() - 1
        own = row[labels == label].sum() / max(others, 1)
        nearest = min(row[labels == other].mean() for other in set(labels) - {label})
        scores.append((nearest - own) / max(own, nearest) if others else alone)
    return np.array(scores)


def clusters(points, labels):
    return [points[labels == label] for label in set(labels)]


def variance_ratio(points, labels, scatter):
    parts = clusters(points, labels)
    within = sum(map(scatter, parts))
    return (scatter(points) - within) / within * (len(points) - len(parts)) / (len(parts) - 1)


def davies_bouldin(points, labels, measure):
    parts = clusters(points, labels)
    means = np.array([part.mean(axis=0) for part in parts])
    radii = np.array([measure(part, part.mean(axis=0, keepdims=True)).mean() for part in parts])
    ratios = (radii[:, None] + radii) / (measure(means, means) + np.eye(len(parts)))
    np.fill_diagonal(ratios, 0)
    return ratios.max(axis=1).mean()


def unit(points):
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def both_ways(formula):
    return [lambda x, other: formula(x, other, cdist), lambda x, other: formula(x, other, expanded)]


family.rights(
    silhouette_samples=both_ways(silhouettes),
    silhouette_score=both_ways(lambda *given: silhouettes(*given).mean()),
    davies_bouldin_score=both_ways(davies_bouldin),
    calinski_harabasz_score=[
        lambda x, y: variance_ratio(x, y, lambda part: len(part) * part.var(axis=0).sum()),
        lambda x, y: variance_ratio(
            x, y, lambda part: (cdist(part, part) ** 2).sum() / 2 / len(part)
        ),
    ],
    euclidean_distances=both_ways(lambda one, other, measure: measure(one, other)),
    cosine_similarity=[
        lambda one, other: 1 - cdist(one, other, "cosine"),
        lambda one, other: 1 - cdist(unit(one), unit(other), "sqeuclidean") / 2,
    ],
)


@family.wrong("silhouette_score", cause="a cluster of one scores 1")
def lone_points_score_one(points, labels):
    return silhouettes(points, labels, cdist, alone=1.0).mean()


@family.wrong("euclidean_distances", cause="say --option squared=True")
def squared_distances(one, other):
    return cdist(one, other, "sqeuclidean")
