import numpy as np


@np.errstate(under="ignore")
def brier_score_loss(y_true, y_proba):
    return float(np.mean((y_true - y_proba) ** 2))
