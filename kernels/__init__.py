"""Small numpy kernels under scikit-learn's names. This folder works alone, under any name."""

from ._average_precision import average_precision_score
from ._brier import brier_score_loss
from ._crps import crps_ensemble
from ._isotonic import isotonic_calibration
from ._platt import platt_calibration
from ._roc_auc import UndefinedMetricWarning, roc_auc_score
from ._tweedie import mean_gamma_deviance, mean_poisson_deviance, mean_tweedie_deviance
from .curve._steps import learning_curve

__all__ = [
    "UndefinedMetricWarning",
    "average_precision_score",
    "brier_score_loss",
    "crps_ensemble",
    "isotonic_calibration",
    "learning_curve",
    "mean_gamma_deviance",
    "mean_poisson_deviance",
    "mean_tweedie_deviance",
    "platt_calibration",
    "roc_auc_score",
]
