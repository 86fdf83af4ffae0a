"""The kinds of array that a function may be handed, and the inputs that each cannot hold."""

import numpy as np

from ...model.case import DRAW, Case, Form
from ...model.errors import NotApplicable
from ...properties import forms
from ...properties.check_ids import COLUMNS
from ...properties.metric import Metric
from ..options import (
    COLUMN,
    FRAME,
    LIST,
    NUMPY,
    QUERY,
    RECORDS,
    ROW,
    SERIES,
    TABLES,
    TORCH,
    TUPLES,
    Options,
)

WORDS = {
    NUMPY: "numpy arrays",
    LIST: "lists",
    TORCH: "tensors",
    COLUMN: "arrays of shape (n, 1)",
    FRAME: "one data frame",
    ROW: "one row at a time",
    QUERY: "one query at a time",
    SERIES: "pandas Series",
    RECORDS: "a list of dicts",
    TUPLES: "a list of tuples",
}
FORMS: dict[str, set[Form | None]] = {
    LIST: {None, forms.as_list, forms.as_typed_list},
    TORCH: {None, forms.as_strided_view},
    COLUMN: {None, forms.as_strided_view, forms.as_read_only},
    FRAME: {None, forms.as_series, forms.as_series_with_own_index},
    **{kind: {None} for kind in (ROW, SERIES, RECORDS, TUPLES)},
    QUERY: {None, forms.as_strided_view, forms.as_read_only},
}
TYPES = {
    LIST: ("bool", "int64", "float64", "str", "object"),
    TORCH: ("bool", "uint8", "int8", "int16", "int32", "int64", "float16", "float32", "float64"),
}
TYPES |= dict.fromkeys((ROW, RECORDS, TUPLES), TYPES[LIST])
PACKERS = {FRAME: forms.frame_of, RECORDS: forms.records_of, TUPLES: forms.tuples_of}


def converter(options: Options, metric: Metric) -> Form | None:
    if options.arrays == TORCH:
        return forms.as_float32_tensor if options.float32 else forms.as_tensor
    if options.arrays == NUMPY and (metric.domain.has_sequences or metric.shapes):
        return forms.as_list_of_objects
    others = {COLUMN: forms.as_column, SERIES: forms.as_series}
    return {LIST: forms.as_list, ROW: forms.as_list, **others}.get(options.arrays)


def refuse_unfit(case: Case, kind: str) -> None:
    if kind == NUMPY:
        return
    if case.delivery.form not in FORMS[kind]:
        raise NotApplicable(
            f"it is about other containers, and the function is handed {WORDS[kind]}"
        )
    if kind in (*TABLES, ROW) and len({values.shape[:1] for values in case.outline.values()}) > 1:
        raise NotApplicable(f"its columns differ in length, and the function takes {WORDS[kind]}")
    shapes = {values.shape for values in case.outline.values()}
    if kind == QUERY and (len(shapes) > 1 or len(min(shapes)) != 2 or not case.rows):
        raise NotApplicable(f"it is no table of queries, and the function takes {WORDS[kind]}")
    for values in case.outline.values():
        if (kind in TABLES and values.ndim != 1) or (kind == ROW and not values.ndim):
            raise NotApplicable(f"it is about shapes that {WORDS[kind]} cannot have")
        if kind in TYPES and not any(np.issubdtype(values.dtype, name) for name in TYPES[kind]):
            raise NotApplicable(f"it is about types that {WORDS[kind]} do not have")


def plain_copy(case: Case, metric: Metric) -> Case:
    """The same values in plain arrays: labels as int64, and all else as float64."""
    columns = {}
    for name, values in case.arrays.items():
        is_label = name in metric.domain.labels and values.dtype.kind != "f"
        if values.dtype.kind in "biuf" and values.dtype != np.longdouble:
            wide = values.astype(np.int64 if is_label else np.float64)
            is_large = values.dtype.kind in "iu" and values.size and int(values.max()) > 2**53
            is_large = is_large or (values.dtype.kind == "i" and values.min(initial=0) < -(2**53))
            values = values if is_large else wide
        is_column = values.shape[1:] == (1,) and COLUMNS in metric.checks
        columns[name] = values.ravel() if is_column and not case.has_axis(DRAW) else values
    return case if metric.domain.own else case.but(**columns).fed(None).delivered()


def unusual(case: Case) -> str:
    """What sets an input apart from its plain copy."""
    if form := case.delivery.form:
        return f"input that is handed over {form.__name__.replace('_', ' ')}"
    types = (str(values.dtype) for values in case.outline.values())
    narrow = [name for name in types if name not in ("float64", "int64")]
    is_wide = any(values.shape[1:] == (1,) for values in case.outline.values())
    return f"{narrow[0]} input" if narrow else "a column of shape (n, 1)" if is_wide else "integers"
