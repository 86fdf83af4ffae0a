"""statsmodels' Tweedie deviance is a sum, so this divides it by the number of rows."""

from numpy.typing import NDArray
from statsmodels.genmod.families import Tweedie


def mean_tweedie_deviance(y_true: NDArray, y_pred: NDArray, power: float) -> float:
    return Tweedie(var_power=power).deviance(y_true, y_pred) / len(y_true)
