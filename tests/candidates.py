"""The source of small functions that the command-line tests point at."""

TIES_BY_ROW_ORDER = """
import numpy as np

def ap(y_true, y_score):
    hits = np.asarray(y_true)[np.argsort(-np.asarray(y_score), kind="stable")] == 1
    return (np.cumsum(hits) / np.arange(1, len(hits) + 1))[hits].mean()
"""

RIGHT = "from metricgate.kernels import average_precision_score as ap\n"

NAN_WITHOUT_POSITIVES = """
import warnings
from metricgate.kernels import average_precision_score

def ap(y_true, y_score):
    with warnings.catch_warnings(action="ignore"):
        return average_precision_score(y_true, y_score) or float("nan")
"""


def misbehaving_on_nan(statement):
    return f"""
import ctypes, os, subprocess, sys, time
import numpy as np
from metricgate.kernels import average_precision_score

class Panic(BaseException):
    pass

def ap(y_true, y_score):
    hoard = []
    while np.isnan(y_score).any():
        {statement}
    return average_precision_score(y_true, y_score)
"""
