"""Causes in how the input is handled, whatever the metric. Each is shown by an experiment."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ...model.case import PREDICTION, TRUTH, WEIGHTS, Array, Case
from ...model.outcome import REFUSES_VALID, Agrees, Differs
from ...model.value import Bound, excess, flattened, has_nan, is_finite
from ...properties import forms
from ...properties.check_ids import ROW_ORDER
from ...properties.column import PROBABILITY, SCORE
from ..answering.oracle import CANNOT_TELL
from .dependence import untied
from .experiments import Experiments

SMALL_WHOLE = 2**15  # neither a square nor a short sum of such numbers leaves int64
BARELY = 4  # times the bound


def by_index(tried: Experiments) -> str:
    if tried.case.delivery.form is forms.as_series_with_own_index and tried.is_mended_by(
        lambda case: case.delivered(forms.as_series)
    ):
        return "rows are paired or looked up by the index of a Series. Use np.asarray first."
    return ""


def broadcast(tried: Experiments) -> str:
    """The answer is that of every truth paired with every prediction."""
    case = tried.case
    shapes = {
        name: case.arrays[name].shape[1:] for name in (TRUTH, PREDICTION) if name in case.arrays
    }
    if (
        sorted(shapes.values()) != [(), (1,)]
        or case.rows > 50
        or not tried.is_mended_by(Case.vectors)
    ):
        return ""
    rows, flat = np.arange(case.rows), case.vectors()
    crossed = flat.take(np.tile(rows, case.rows)).but(y_pred=np.repeat(flat.y_pred, case.rows))
    try:
        right = flattened(tried.trial.oracle.right(crossed))
    except CANNOT_TELL:
        return ""
    if excess(tried.differs.got.value, right, Bound({}, share=1e-9)) > 1:
        return ""
    return "a column of shape (n, 1) is broadcast against a vector. Use np.ravel first."


def truncated(tried: Experiments) -> str:
    whole = tried.columns(lambda v: v.dtype.kind in "iu" and np.abs(1.0 * v).max() < SMALL_WHOLE)
    if tried.differs.kind == REFUSES_VALID or len(whole) < len(tried.columns(_is_whole)):
        return ""
    if tried.is_mended_by(lambda case: case.delivered()):  # the container is to blame
        return ""
    # A wider or a signed type would mend a wrap, and a sum of labels may overflow any.
    is_counted = tried.is_long and not tried.is_near_a_number
    if is_counted or tried.is_mended_as(np.int64, *whole) or not is_finite(tried.differs.got.value):
        return ""
    casts = (partial(_as_floats, names) for names in (*([name] for name in whole), whole))
    if not any(map(tried.is_mended_on_its_path, casts)):
        return ""
    return "fractions are cut off, as by an integer buffer such as empty_like(y). Cast to float."


def narrow_counter(tried: Experiments) -> str:
    for name in tried.columns(lambda values: _is_whole(values) and values.itemsize < 8):
        values = tried.case.arrays[name]
        is_past = (1.0 * values).sum() > np.iinfo(values.dtype).max >= np.abs(1.0 * values).max()
        is_counted = name in (*tried.labels[:1], WEIGHTS) and values.max() <= 127
        if is_past and is_counted and not tried.threshold and tried.is_mended_as(np.int64, name):
            return f"a counter has the type of its input, {values.dtype}, and overflows."
    return ""


def wide_counter(tried: Experiments) -> str:
    """It begins to fail where nothing in the source says that a path begins, and numpy warns."""
    got, plain = tried.differs.got, tried.columns(lambda values: values.itemsize == 8)
    if not tried.is_long or len(plain) < len(tried.case.arrays) or tried.is_near_a_number:
        return ""
    if any("overflow encountered in scalar" in warning.message for warning in got.warned):
        return "a counter overflows its integer type. Count in floats, or in Python's integers."
    return ""


def narrow_sum(tried: Experiments) -> str:
    """The error has only just passed the bound, as one does that grows with the rows."""
    narrow = tried.columns(lambda values: values.dtype.kind == "f" and values.itemsize < 8)
    if not narrow or not tried.differs.got.value or not tried.is_mended_as(float, *narrow):
        return ""
    name = min(narrow, key=lambda name: tried.case.arrays[name].itemsize)
    values = tried.case.arrays[name]
    is_lost = name == WEIGHTS and values.sum() != values.sum(dtype=float) and narrow == [name]
    has_overflowed = values.itemsize == 2 and not is_finite(tried.differs.got.value)
    is_gradual = tried.is_long and not tried.is_near_a_number
    if is_lost or (is_gradual and (has_overflowed or _error(tried) < BARELY)):
        return f"a sum is kept in {values.dtype}, the type of its input. Sum in float64."
    return ""


def zero_log_zero(tried: Experiments) -> str:
    got = tried.differs.got
    said = " ".join(warning.message for warning in got.warned)
    is_said = "divide by zero encountered in log" in said and "in multiply" in said
    zeros = tried.columns(lambda values: values.dtype.kind == "f" and not values.all())
    is_shown = tried.suite.plan.numbers.takes_a_log and any(
        tried.is_mended_by(partial(_just_above_zero, name)) for name in zeros
    )
    if has_nan(got.value) and (is_said or (is_shown and "in divide" not in said)):
        # One that drops such rows has none left here, and gives a number once there are others.
        longer = tried.case.take(np.arange(2 * tried.case.rows) % tried.case.rows)
        is_added = (np.arange(longer.rows) >= tried.case.rows).reshape
        filled = {
            name: np.where(is_added(-1, *[1] * (v.ndim - 1)) & (v == 0), 0.5, v).astype(v.dtype)
            for name, v in longer.arrays.items()
            if name in zeros and name not in tried.labels
        }
        other = tried.outcome(longer.but(**filled))
        if isinstance(other, Agrees) or (isinstance(other, Differs) and is_finite(other.got.value)):
            return ""
        return "0 log 0 gives NaN. It counts as 0, so leave those terms out."
    return ""


def labels_as_numbers(tried: Experiments) -> str:
    def renumbered(case: Case, first: int = 0) -> Case:
        present = np.unique(np.concatenate([case.arrays[name].ravel() for name in tried.labels]))
        if len(present) < 2 or present.dtype.kind not in "iuf":
            return case
        ranks = {name: first + present.searchsorted(case.arrays[name]) for name in tried.labels}
        return case.but(**{name: v.astype(case.arrays[name].dtype) for name, v in ranks.items()})

    names_one = any(isinstance(value, int | list) for value in tried.case.options.values())
    if not tried.labels or names_one or not tried.is_mended_on_its_path(renumbered):
        return ""
    # Labels that are sorted as text, or merged when huge, are mended by any small numbers.
    if not tried.is_mended_by(partial(renumbered, first=2)):
        return "labels are used as numbers, or taken to run from 0. It is right on those that do."
    return ""


def order_of_ties(tried: Experiments) -> str:
    """It is right without ties, and with them the order of the rows changes its answer."""
    case, got = tried.case, tried.differs.got.value
    floats = tried.columns(lambda values: values.dtype.kind == "f")
    columns = tried.suite.metric.domain.columns
    scores = (c.name for c in columns if c.kind in (SCORE, PROBABILITY) and c.name in floats)
    changes = (partial(untied, name=name) for name in scores)
    if not got or not any(map(tried.is_mended_on_its_path, changes)):
        return ""
    other = tried.outcome(case.take(np.arange(case.rows)[::-1]))
    is_moved = isinstance(other, Differs) and excess(other.got.value, got, Bound({}, 1e-6)) > 1
    if ROW_ORDER in tried.suite.metric.checks and (is_moved or isinstance(other, Agrees)):
        return "tied scores are ranked by row order. They must form one threshold."
    return ""


# These know a fault better than a wrong formula or a metric's own symptom would.
FIRST: tuple[Callable[[Experiments], str], ...] = (by_index, broadcast, truncated, zero_log_zero)
LAST: tuple[Callable[[Experiments], str], ...] = (narrow_counter, narrow_sum, wide_counter)
# Any change of the input may mend a function that keeps state, so one failure is not enough.
IF_RECURRING: tuple[Callable[[Experiments], str], ...] = (labels_as_numbers, order_of_ties)


def _as_floats(names: list[str], case: Case) -> Case:
    return case.but(**{name: case.arrays[name].astype(float) for name in names})


def _just_above_zero(name: str, case: Case) -> Case:
    return case.but(**{name: np.where(case.arrays[name], case.arrays[name], 1e-100)})


def _is_whole(values: Array) -> bool:
    return values.dtype.kind in "iu"


def _error(tried: Experiments) -> float:
    differs = tried.differs
    return excess(differs.got.value, differs.right or {}, differs.bound or Bound({}))
