"""F-beta: a harmonic mean in which recall counts beta squared times as much as precision."""

from dataclasses import replace

from ....oracles.classification.labels import FBETA
from ...laws import per_class
from ._shared import BETA_NOT_SQUARED, F_OF_THE_MEANS, f_of_the_means, score_of_each_class

METRIC = score_of_each_class(
    "fbeta_score",
    FBETA,
    replace(per_class.BETA, everywhere=True, may_be_partial=True, also_called=("b",)),
    laws=[per_class.of_f, per_class.of_beta],
    without=["interface.default_beta"],  # it has none
    wrong={F_OF_THE_MEANS: f_of_the_means, **BETA_NOT_SQUARED},
)
