"""The inputs that the kernel contract asks for: valid, plain arrays."""

import numpy as np

from ...model.case import DRAW, Array, Case
from ...model.errors import OutsideContract
from ...properties import forms
from ...properties.check_ids import COLUMNS
from ...properties.metric import Metric
from ..options import KERNEL, Options

PLAIN_TYPES = (np.float64, np.int64)


def refuse_case(case: Case, metric: Metric, options: Options) -> None:
    if options.contract == KERNEL and not metric.domain.own and not is_plain(case, metric):
        raise OutsideContract


def is_plain(case: Case, metric: Metric) -> bool:
    columns = case.outline
    is_column = any(values.shape[1:] == (1,) for values in columns.values())
    if is_column and COLUMNS in metric.checks and not case.has_axis(DRAW):
        return False
    if case.delivery.form not in (None, forms.with_numpy_options, forms.with_either_memory_order):
        return False
    if metric.domain.is_inferred:  # the table says what callers pass
        return True
    types = [
        v.dtype for v in columns.values() if not (metric.domain.has_sequences and v.dtype == object)
    ]
    if any(dtype not in PLAIN_TYPES for dtype in types):
        return False
    labels = [columns[name].ravel() for name in metric.domain.labels if name in columns]
    if not labels or metric.domain.is_plain:
        return True
    return _are_from_zero(np.concatenate(labels), metric, case.rows) and _are_prepared(case, metric)


def _are_prepared(case: Case, metric: Metric) -> bool:
    """Where an option's value means two classes, they are 0 and 1."""
    given = case.outline
    for option in metric.options:
        for step in option.prepares(case.options.get(option.name, option.default)):
            after = step.on(given)
            pairs = ((given[name], after[name]) for name in metric.domain.labels)
            if any(old.shape == new.shape and (old != new).any() for old, new in pairs):
                return False
    return True


def _are_from_zero(labels: Array, metric: Metric, rows: int) -> bool:
    """Some classes may be absent. Among several, a label is an index, and so no float."""
    if len(metric.domain.classes) == 1:
        return bool(np.isin(labels, (0, 1)).all())
    most = max(metric.domain.classes[-1], rows) if metric.domain.classes else np.inf
    return labels.dtype.kind == "i" and bool(((labels >= 0) & (labels < most)).all())
