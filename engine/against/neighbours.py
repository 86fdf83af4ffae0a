"""Inputs next to a given one, which show how far rounding can move the old function's result."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ...model.case import Array, Case
from ...oracles.bounds import FloatType

NUDGE = 16  # units in the last place, up to twice as many
NUDGES = 4
ROUND_BITS = 12  # a value with no more than these is no result of rounding


def rearranged(case: Case) -> Iterator[Case]:
    """The same values, paired otherwise and in parts, so that their terms no longer cancel."""
    rows = np.arange(case.rows)
    if not case.arrays or case.rows < 2 or any(len(v) != case.rows for v in case.arrays.values()):
        return
    name = list(case.arrays)[:2][-1]
    turned = case.but(**{name: np.roll(case.arrays[name], max(1, case.rows // 3), axis=0)})
    yield from (turned, case.take(rows < case.rows / 2), case.take(rows % 2 == 1))
    yield turned.take(rows >= case.rows // 2)


def halved(case: Case, labels: Sequence[str]) -> Iterator[Case]:
    """With one column halved, so that the terms within a row no longer cancel."""
    return (case.but(**{name: values / 2}) for name, values in _amounts(case, labels).items())


def with_floats(case: Case, labels: Sequence[str]) -> Case:
    """Long integers are rounded on their way through a formula too, so they must be nudged."""
    whole = {k: v for k, v in case.arrays.items() if v.dtype.kind in "iu" and k not in labels}
    floats = {name: values.astype(float) for name, values in whole.items()}
    is_long = {k: 2**ROUND_BITS < np.abs(v).max(initial=0) <= 2**53 for k, v in floats.items()}
    return case.but(**floats) if any(is_long.values()) else case


def nudged(case: Case, floats: FloatType, labels: Sequence[str]) -> Iterator[Case]:
    """Each value moves towards 0 by its last digits. Ties and order stay as they are.

    All move the same way, so a value that sits on a threshold is past it in each of them.
    """
    for seed in range(NUDGES):

        def moved(values: Array, seed: int = seed) -> Array:
            steps = NUDGE * float(floats.eps)
            is_close = np.diff(values) <= 4 * steps * np.abs(values[1:])
            is_kept = np.append(is_close, False) | np.append(False, is_close)
            is_kept |= (values == _short(values)) | (np.abs(values) < float(floats.tiny) / steps)
            shares = 1 + np.random.RandomState(seed).rand(len(values))
            return np.where(is_kept, values, (values * (1 - steps * shares)).astype(floats.dtype))

        if not (other := _changed(case, labels, moved)):
            return
        yield other


def largest_lowered(case: Case, step: float, labels: Sequence[str]) -> Iterator[list[Case]]:
    """For each column, the input with its largest value one, two and three steps nearer to 0."""
    for name, values in _amounts(case, labels).items():
        is_largest = np.abs(values) == np.abs(values).max(initial=0)
        is_first = is_largest & (is_largest.cumsum().reshape(values.shape) == 1)
        shares = (np.where(is_first, 1 - count * step, 1) for count in (1, 2, 3))
        yield [case.but(**{name: (values * each).astype(values.dtype)}) for each in shares]


def shortened(case: Case, labels: Sequence[str]) -> Case | None:
    """With values so short that their sums are exact: all if they stay distinct, or constants."""
    varying = [name for name, values in case.arrays.items() if (values != values[:1]).any()]
    return _changed(case, labels, _short) or _changed(case, [*labels, *varying], _short)


def is_of_usual_size(case: Case, labels: Sequence[str]) -> bool:
    columns = _amounts(case, labels).values()
    sizes = [float(np.abs(values).max(initial=0)) for values in columns]
    return not any(sizes) or 1e-3 <= max(sizes) <= 1e3


def of_usual_size(case: Case, labels: Sequence[str]) -> Case:
    """Scaled by a power of two, which changes no digit."""
    columns = _amounts(case, labels)
    largest = max((float(np.abs(v).max(initial=0)) for v in columns.values()), default=1.0)
    return case.but(**{name: np.ldexp(v, -np.frexp(largest)[1]) for name, v in columns.items()})


def has_a_constant_column(case: Case, labels: Sequence[str]) -> bool:
    return any((values == values[:1]).all() for values in _amounts(case, labels).values())


def _amounts(case: Case, labels: Sequence[str]) -> dict[str, Array]:
    return {k: v for k, v in case.arrays.items() if v.dtype.kind == "f" and k not in labels}


def _short(values: Array) -> Array:
    fractions, exponents = np.frexp(values)
    return np.asarray(np.ldexp(np.trunc(np.ldexp(fractions, ROUND_BITS)), exponents - ROUND_BITS))


def _changed(case: Case, labels: Sequence[str], change: Callable[[Array], Array]) -> Case | None:
    """`change` is given the distinct values, ascending. None if it changes or tells apart none."""
    if not (columns := {k: v for k, v in _amounts(case, labels).items() if v.size}):
        return None
    with np.errstate(all="ignore"):
        old = np.unique(np.concatenate([v.ravel().astype(np.float64) for v in columns.values()]))
        new = change(old)
        if np.array_equal(old, new, equal_nan=True) or (np.diff(new) <= 0).any():
            return None
        places = {name: old.searchsorted(v.astype(np.float64)) for name, v in columns.items()}
        return case.but(**{name: new[places[name]].astype(v.dtype) for name, v in columns.items()})
