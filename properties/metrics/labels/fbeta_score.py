"""F-beta: a harmonic mean in which recall counts beta squared times as much as precision."""

from dataclasses import replace

import numpy as np

from ....model.case import Case
from ....model.outcome import Demand
from ....oracles.classification.labels import FBETA
from ...checks import Cases
from ...laws import per_class
from ...scope import Scope
from ._shared import BETA_NOT_SQUARED, F_OF_THE_MEANS, f_of_the_means, score_of_each_class

METRIC = score_of_each_class(
    "fbeta_score",
    FBETA,
    replace(per_class.BETA, everywhere=True, may_be_partial=True, also_called=("b",)),
    laws=[per_class.of_f, per_class.of_beta],
    without=["interface.default_beta"],  # it has none
    wrong={F_OF_THE_MEANS: f_of_the_means, **BETA_NOT_SQUARED},
)


@METRIC.law("warnings", Demand.SILENT, strict=True)
def none_at_infinite_beta(scope: Scope) -> Cases:
    """As in scikit-learn, a class without true rows brings no warning at an infinite `beta`."""
    yield Case.of([0, 0], [0, 1]).given(average="macro", beta=np.inf)
