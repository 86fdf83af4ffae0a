import math

import numpy as np


def bias(y_true, y_pred):
    return (math.fsum(y_pred) - math.fsum(y_true)) / len(y_true)


def absolute_error(y_true, y_pred):
    return np.abs(y_true - y_pred).mean()
