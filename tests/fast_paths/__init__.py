"""Kernels with fast paths: wrong ones with an input that shows it, and right ones."""

from . import (
    adjusted_rand,
    average_precision,
    brier,
    crps,
    gamma,
    isotonic,
    poisson,
    precision_recall,
    roc_auc,
    roc_curve,
    tweedie,
)

MODULES = (
    *(average_precision, roc_auc, brier, tweedie, poisson, gamma, crps, isotonic),
    *(precision_recall, roc_curve, adjusted_rand),
)
ONCE_MISSED = [entry for module in MODULES for entry in module.corpus.missed_ones]
WRONG = ONCE_MISSED + [entry for module in MODULES for entry in module.corpus.wrong_ones]
RIGHT = [entry for module in MODULES for entry in module.corpus.right_ones]
