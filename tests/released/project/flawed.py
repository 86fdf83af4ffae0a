"""Not gated. Its faults fill the fields that a green report leaves out."""

import numpy as np


def summed(y_true, y_proba):
    return np.sum((y_true - y_proba) ** 2)


def capped(y_true, y_proba):
    return np.mean(((y_true - y_proba) ** 2)[:40])
