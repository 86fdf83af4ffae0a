import numpy as np

from metricgate import kernels


def f1_score(y_true, y_pred, average="binary", labels=None):
    return kernels.f1_score(y_true, y_pred, average="micro" if average == "macro" else average)


def r2_score(y_true, y_pred, multioutput="uniform_average"):
    return kernels.r2_score(np.ravel(y_true), np.ravel(y_pred))


class MeanOfMeans:
    def __init__(self):
        self.means = []

    def update(self, y_true, y_pred):
        self.means.append(kernels.mean_absolute_error(y_true, y_pred))

    def compute(self):
        return np.mean(self.means)
