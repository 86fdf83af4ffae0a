"""Explained variance: 1 minus the variance of the errors over that of the truth."""

from ....oracles.regression.skills import EXPLAINED_VARIANCE
from ._shared import BY_VARIANCE, FORCE_FINITE, may_be_infinite, skill

METRIC = skill(
    "explained_variance_score",
    EXPLAINED_VARIANCE,
    FORCE_FINITE,
    multioutput=BY_VARIANCE,
    laws=[may_be_infinite],
)
