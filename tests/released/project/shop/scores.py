import numpy as np


def brier(y_true, y_proba, *, sample_weight=None, pos_label=1):
    happened = (y_true == pos_label) * 1.0
    return np.average((happened - y_proba) ** 2, weights=sample_weight)
