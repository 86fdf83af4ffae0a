"""What a failure depends on. Each condition is one without which the function is right."""

from collections.abc import Iterator

import numpy as np

from ...model.case import TRUTH, WEIGHTS, Array, Case
from ...model.outcome import Differs
from ..adapt.array_kinds import plain_copy
from .experiments import NEAR, Experiments

LONGEST_TRIED = 1_500_000


def dependence(tried: Experiments) -> str:
    """Such as "only from 50,000 rows, and only with ties"."""
    if tried.suite.metric.domain.own or tried.case.delivery.before or tried.case.delivery.feeding:
        return ""
    *others, last = [f"only {each}" for each in (*_size(tried), *_content(_well_past(tried)))] or [
        ""
    ]
    return f"{', '.join(others)}, and {last}" if others else last


def _well_past(tried: Experiments) -> Experiments:
    """An error that has only just passed the bound would be mended by any change."""
    if tried.is_long and not tried.is_near_a_number and 2 * tried.case.rows <= LONGEST_TRIED:
        outcome = tried.outcome(tried.resized(2 * tried.case.rows))
        return Experiments(tried.trial, outcome) if isinstance(outcome, Differs) else tried
    return tried


def _size(tried: Experiments) -> Iterator[str]:
    rows = tried.case.rows
    if not tried.is_long:
        return
    first = tried.threshold
    if not first and not tried.is_right(tried.resized(int(rows / NEAR))):
        return
    larger = [size for size in (rows + 1, rows * 11 // 8, 2 * rows + 1) if size <= LONGEST_TRIED]
    if any(tried.is_right(tried.resized(size)) for size in larger):
        yield f"at some sizes, such as {rows:,} rows"
    else:
        yield f"from {first:,} rows" if first else f"from about {int(float(f'{rows:.2g}')):,} rows"


def _content(tried: Experiments) -> Iterator[str]:
    case, names = tried.case, tried.suite.metric.names
    if (form := case.delivery.form) and tried.is_mended_by(lambda c: c.delivered()):
        yield f"when handed over {form.__name__.replace('_', ' ')}"
    plain = plain_copy(case, tried.suite.metric)
    for name, values in case.arrays.items():
        shown, usual = names.get(name, name), plain.arrays[name]
        if values.dtype != usual.dtype and tried.is_mended_as(usual.dtype.type, name):
            yield f"with {shown} of {values.dtype}"
        if values.ndim > usual.ndim and tried.is_right(case.but(**{name: values[:, 0]})):
            yield f"with {shown} of shape (n, 1)"
    if WEIGHTS in case.arrays and tried.is_mended_by(lambda c: c.without(WEIGHTS)):
        yield "with weights"
    for name in (name for name in case.options if not tried.suite.metric.option(name).everywhere):
        if tried.is_mended_by(lambda c, name=name: c.without(name)):  # type: ignore[misc]
            yield f"with {name}={case.options[name]!r}"
    yield from _values(tried)
    order = np.random.RandomState(0).permutation(case.rows)
    if _is_sorted(case) and tried.is_long and tried.is_mended_by(lambda c: c.take(order)):
        yield "with sorted rows"


def _values(tried: Experiments) -> Iterator[str]:
    floats = tried.columns(lambda values: values.dtype.kind == "f" and values.size)
    for name in (name for name in floats if name not in tried.labels):
        values, shown = tried.case.arrays[name], tried.suite.metric.names.get(name, name)
        for words, changed in (
            (f"with zeros in {shown}", np.where(values, values, np.abs(values).max() / 3 or 0.5)),
            ("with ties", _untied(values) if name != TRUTH else values),
            (f"with negative {shown}", np.abs(values)),
        ):
            new = changed.astype(values.dtype)
            if not np.array_equal(new, values) and tried.is_right(tried.case.but(**{name: new})):
                yield words
                break


def _untied(values: Array) -> Array:
    """Each moves by less than half the gap to its neighbours, and by little."""
    levels = np.unique(values).astype(float)
    if len(levels) == values.size:
        return values
    gap = min(np.diff(levels).min(initial=np.inf) / 2, np.abs(levels).max() / 1000 or 1e-3)
    shares = np.random.RandomState(0).permutation(values.size).reshape(values.shape) / values.size
    return np.asarray(values + gap * shares * np.where(values > 0, -1, 1))


def _is_sorted(case: Case) -> bool:
    columns = (values for values in case.arrays.values() if values.dtype.kind in "biuf")
    steps = (np.diff(1.0 * values.reshape(len(values), -1)[:, 0]) for values in columns)
    return any(each.any() and ((each >= 0).all() or (each <= 0).all()) for each in steps)
