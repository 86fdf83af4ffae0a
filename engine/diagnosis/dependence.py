"""What a failure depends on. Each condition is one without which the function is right."""

from collections.abc import Callable, Iterator
from functools import partial
from operator import methodcaller

import numpy as np

from ...model.case import PREDICTION, TRUTH, WEIGHTS, Array, Case
from ...model.outcome import Differs
from ..adapt.array_kinds import plain_copy
from .experiments import LONGEST_TRIED, NEAR, Experiments

MOST_TRIED = 4
Change = Callable[[Case], Case]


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
    """Taking the feature away must also mend other failing inputs, so each must have it."""
    named = set()
    for words, subject, change in _features(tried):
        is_mended = subject not in named and tried.is_mended_by(change)
        if is_mended and all(
            tried.is_mended_by(change, c) for c in tried.fresh_failures[:MOST_TRIED]
        ):
            named.add(subject)
            yield words


def _features(tried: Experiments) -> Iterator[tuple[str, object, Change]]:
    """Each with how to take it away. Only one is named of those that have the same subject."""
    case, metric = tried.case, tried.suite.metric
    if form := case.delivery.form:
        yield f"when handed over {form.__name__.replace('_', ' ')}", form, Case.delivered
    plain = plain_copy(case, metric)
    for name, values in case.arrays.items():
        shown, usual = metric.names.get(name, name), plain.arrays[name]
        cast = _of(name, partial(np.asarray, dtype=usual.dtype))
        yield f"with {shown} of {values.dtype}", cast, cast
        if values.ndim > usual.ndim:
            yield f"with {shown} of shape (n, 1)", (name, 1), _of(name, np.ravel)
    if WEIGHTS in case.arrays:
        yield "with weights", WEIGHTS, lambda case: case.without(WEIGHTS)
    for name in (name for name in case.options if not metric.option(name).everywhere):
        yield f"with {name}={case.options[name]!r}", name, methodcaller("without", name)
    floats = tried.columns(lambda values: values.dtype.kind == "f" and values.size)
    for name in (name for name in floats if name not in tried.labels):
        shown = metric.names.get(name, name)
        yield f"with zeros in {shown}", (name,), _of(name, _without_zeros)
        if name != TRUTH:
            yield "with ties", (name,), _of(name, _untied)
        yield f"with negative {shown}", (name,), _of(name, np.abs)
    if _is_sorted(case) and tried.is_long:
        yield (
            "with sorted rows",
            "order",
            lambda c: c.take(np.random.RandomState(0).permutation(c.rows)),
        )


def untied(case: Case, name: str = PREDICTION) -> Case:
    return _of(name, _untied)(case)


def _of(name: str, change: Callable[[Array], Array]) -> Change:
    return lambda case: case.but(**{name: change(case.arrays[name])})


def _without_zeros(values: Array) -> Array:
    return np.where(values, values, np.abs(values).max() / 3 or 0.5).astype(values.dtype)


def _untied(values: Array) -> Array:
    """One of each tie stays. The others move by little, and not past a neighbour."""
    levels, first = np.unique(values, return_index=True)
    little = (np.abs(levels).max() or 1) * (1e-8 if values.itemsize == 8 else 1e-3)
    gap = min(np.diff(levels.astype(float)).min(initial=np.inf) / 2, little)
    shares = (1 + np.random.RandomState(0).permutation(values.size)) / (values.size + 1)
    shares[first] = 0
    moves = gap * shares.reshape(values.shape) * np.where(values > 0, -1, 1)
    return np.asarray(values + moves).astype(values.dtype)


def _is_sorted(case: Case) -> bool:
    columns = (values for values in case.arrays.values() if values.dtype.kind in "biuf")
    steps = (np.diff(1.0 * values.reshape(len(values), -1)[:, 0]) for values in columns)
    return any(each.any() and ((each >= 0).all() or (each <= 0).all()) for each in steps)
