"""Small numpy kernels under scikit-learn's names. This folder works alone, under any name."""

from ._agreement import (
    accuracy_score,
    balanced_accuracy_score,
    cohen_kappa_score,
    confusion_matrix,
    matthews_corrcoef,
    zero_one_loss,
)
from ._average_precision import average_precision_score
from ._brier import brier_score_loss
from ._class_scores import (
    f1_score,
    fbeta_score,
    jaccard_score,
    precision_recall_fscore_support,
    precision_score,
    recall_score,
)
from ._crps import crps_ensemble
from ._curves import auc, precision_recall_curve, roc_curve
from ._dcg import dcg_score, ndcg_score
from ._errors import (
    mean_absolute_error,
    mean_absolute_percentage_error,
    mean_pinball_loss,
    mean_squared_error,
    mean_squared_log_error,
    root_mean_squared_error,
)
from ._inputs import UndefinedMetricWarning
from ._isotonic import isotonic_calibration
from ._log_loss import log_loss
from ._pairwise import cosine_similarity, euclidean_distances
from ._platt import platt_calibration
from ._r2 import r2_score
from ._roc_auc import roc_auc_score
from ._tweedie import mean_gamma_deviance, mean_poisson_deviance, mean_tweedie_deviance
from .curve._steps import learning_curve

__all__ = [
    "UndefinedMetricWarning",
    "accuracy_score",
    "auc",
    "average_precision_score",
    "balanced_accuracy_score",
    "brier_score_loss",
    "cohen_kappa_score",
    "confusion_matrix",
    "cosine_similarity",
    "crps_ensemble",
    "dcg_score",
    "euclidean_distances",
    "f1_score",
    "fbeta_score",
    "isotonic_calibration",
    "jaccard_score",
    "learning_curve",
    "log_loss",
    "matthews_corrcoef",
    "mean_absolute_error",
    "mean_absolute_percentage_error",
    "mean_gamma_deviance",
    "mean_pinball_loss",
    "mean_poisson_deviance",
    "mean_squared_error",
    "mean_squared_log_error",
    "mean_tweedie_deviance",
    "ndcg_score",
    "platt_calibration",
    "precision_recall_curve",
    "precision_recall_fscore_support",
    "precision_score",
    "r2_score",
    "recall_score",
    "roc_auc_score",
    "roc_curve",
    "root_mean_squared_error",
    "zero_one_loss",
]
