"""F1: the harmonic mean of a class's precision and recall."""

from ....oracles.labels import F1
from ...laws import per_class
from ._shared import F_OF_THE_MEANS, f_of_the_means, score_of_each_class

METRIC = score_of_each_class(
    "f1_score", F1, laws=[per_class.of_f], wrong={F_OF_THE_MEANS: f_of_the_means}
)
