"""Kernels that are right on every input but the saved one in bait.json.

A check can then fail at once only by replaying that input whole, and no shrinker can change it.
"""

import json
from pathlib import Path

import numpy as np

from metricgate import kernels

BAIT = json.loads(Path("bait.json").read_text("utf-8"))
calls = [None]


def form_of(rows):
    if isinstance(rows, list):
        return "as_list"
    if not isinstance(rows, np.ndarray):
        is_plain = type(rows.index).__name__ == "RangeIndex"
        return "as_series" if is_plain else "as_series_with_own_index"
    if not rows.flags.writeable:
        return "as_read_only"
    if rows.strides[0] < 0:
        return "as_reversed_view"
    return "as_strided_view" if rows.strides[-1] > rows.itemsize else None


def described(form, arrays, settings):
    # Flat, since one prediction a row may come as a column. As text, in which NaN equals NaN.
    rows = {name: (values.dtype.name, values.ravel().tolist()) for name, values in arrays.items()}
    return repr((form, sorted(rows.items()), sorted(settings.items())))


def call_of(saved):
    arrays = {
        name: np.array(rows["values"], rows["dtype"]).reshape(rows["shape"])
        for name, rows in saved["arrays"].items()
    }
    settings = {
        name: float(value["float"]) if isinstance(value, dict) else value
        for name, value in saved["settings"].items()
    }
    return described(saved["form"], arrays, settings)


def is_bait(y_true, y_pred, keywords):
    given = {"y_true": y_true, "y_pred": y_pred, **keywords}
    arrays = {name: np.asarray(value) for name, value in given.items() if np.ndim(value)}
    settings = {name: value for name, value in given.items() if name not in arrays}
    calls.append(described(form_of(y_pred), arrays, settings))
    wanted = [call_of(saved) for saved in (BAIT["before"], BAIT) if saved]
    return calls[-len(wanted) :] == wanted


def passed(**keywords):
    return {name: value for name, value in keywords.items() if value is not None}


def average_precision_score(y_true, y_score, *, pos_label=None, sample_weight=None):
    keywords = passed(pos_label=pos_label, sample_weight=sample_weight)
    if is_bait(y_true, y_score, keywords):
        return -1.0
    return kernels.average_precision_score(y_true, y_score, **keywords)


def brier_score_loss(y_true, y_proba, *, pos_label=None):
    if is_bait(y_true, y_proba, passed(pos_label=pos_label)):
        return -1.0
    return kernels.brier_score_loss(y_true, y_proba, pos_label=pos_label)


def mean_tweedie_deviance(y_true, members, *, power=None, sample_weight=None):
    """Takes ensembles, since they are otherwise saved flattened."""
    if is_bait(y_true, members, passed(power=power, sample_weight=sample_weight)):
        return -1.0
    count = members.shape[1]
    weights = None if sample_weight is None else np.repeat(sample_weight, count)
    return kernels.mean_tweedie_deviance(
        np.repeat(y_true, count), members.ravel(), power=power or 0, sample_weight=weights
    )


def isotonic_calibration(y_true, y_score, *, sample_weight=None):
    if is_bait(y_true, y_score, passed(sample_weight=sample_weight)):
        return lambda scores: np.full(np.shape(scores), -1.0)
    return kernels.isotonic_calibration(y_true, y_score, sample_weight=sample_weight)
