"""Right and wrong implementations of each metric, as people write them. One module a metric."""

from . import average_precision, brier, crps, isotonic, platt, roc_auc, tweedie

MODULES = (average_precision, tweedie, roc_auc, brier, crps, isotonic, platt)
RIGHT = [entry for module in MODULES for entry in module.corpus.right_ones]
WRONG = [entry for module in MODULES for entry in module.corpus.wrong_ones]
