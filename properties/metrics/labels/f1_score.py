"""F1: the harmonic mean of a class's precision and recall."""

from typing import Any

from ....oracles.classification.labels import F1
from ...laws import per_class
from ._shared import F_OF_THE_MEANS, f_of_the_means, score_of_each_class, with_epsilon


def _padded(hit: Any, predicted: Any, true: Any, small: float) -> Any:
    precision, recall = hit / (predicted + small), hit / (true + small)
    return 2 * precision * recall / (precision + recall + small)


METRIC = score_of_each_class(
    "f1_score",
    F1,
    laws=[per_class.of_f],
    wrong={F_OF_THE_MEANS: f_of_the_means, **with_epsilon(_padded)},
)
