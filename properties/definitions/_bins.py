"""The inner edges of bins, and where else rounding could have put them."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

Ends = tuple[float, float] | None  # of bins of equal width. None stands for quantiles
CLOSED = {"right": "bins closed on the right", "left": "bins closed on the left"}
MOST_LOOSE = 4  # edges, of which each choice of sides is tried


def edges_of(values: Any, n_bins: int, ends: Ends) -> Any:
    shares = np.arange(1, n_bins) / n_bins
    return np.quantile(values, shares) if ends is None else ends[0] + (ends[1] - ends[0]) * shares


def places(values: Any, edges: Any, closed: str) -> Any:
    """The outer bins are open, so each value has one."""
    return np.searchsorted(edges, values, "left" if closed == "right" else "right")


def other_edges(values: Any, binned: Any, n_bins: int, ends: Ends) -> Iterator[tuple[float, ...]]:
    """One of the `binned` values that lies within rounding of an edge may fall on either side."""
    edges, found = edges_of(values, n_bins, ends), list[Any]()
    for rounding in (1e-14, 1e-6)[: 1 + may_be_float32(binned)]:
        found += _moved(edges, values, np.unique(binned), ends, rounding)
    for usual in _usual(values, n_bins, ends) if found else ():
        found += [usual[1:-1], usual[1:-1].astype(np.float32)]
    if ends is None:  # many merge equal edges, and the outermost with them
        found.append(edges[(values.min() < edges) & (edges < values.max())])
    others = dict.fromkeys(tuple(each.tolist()) for each in found)
    return (each for each in others if each != tuple(edges.tolist()))


def may_be_float32(values: Any) -> bool:
    """They may be two columns, of which one has that type."""
    return bool((values.astype(np.float32) == values).mean() >= 0.2)


def _moved(edges: Any, values: Any, binned: Any, ends: Ends, rounding: float) -> Iterator[Any]:
    n_bins = len(edges) + 1
    is_firm, size = _of_quantiles(values, n_bins) if ends is None else _of_widths(edges, *ends)
    first = binned.searchsorted(edges - size * rounding)
    last = binned.searchsorted(edges + size * rounding, "right") - 1
    loose = np.flatnonzero((first <= last) & ~is_firm)
    lowest, highest = binned[first[loose]], binned[last[loose]]
    sides: Any = product((False, True), repeat=len(loose))
    if len(loose) > MOST_LOOSE:
        sides = [False, True, *_by_scaling(lowest, loose + 1, n_bins, ends)]
    for goes_up in sides if len(loose) else ():
        moved, below, above = (
            edges.copy(),
            np.nextafter(lowest, -np.inf),
            np.nextafter(highest, np.inf),
        )
        moved[loose] = np.where(goes_up, below, above)
        yield np.sort(moved)


def _of_quantiles(values: Any, n_bins: int) -> tuple[Any, Any]:
    """An edge is firm where no rounding of its place in the sorted values could move it."""
    ordered, steps = np.sort(values), np.arange(1, n_bins)
    at = (len(values) - 1) * steps / n_bins
    below, above = (
        ordered[np.clip(n, 0, len(values) - 1).astype(int)] for n in (np.ceil(at) - 1, at + 1)
    )
    is_exact = (at % 1 == 0) & (64 * steps % n_bins == 0)
    return (below == above) | is_exact, np.maximum(np.abs(below), np.abs(above))


def _of_widths(edges: Any, low: float, high: float) -> tuple[Any, Any]:
    """An edge is firm if it is a round number, by each usual way to find it."""
    steps, width = np.arange(1, len(edges) + 1), (high - low) / (len(edges) + 1)
    is_round = (64 * edges % 1 == 0) & (64 * low % 1 == 0) & (64 * high % 1 == 0)
    is_firm = is_round & (low + steps * width == edges) & ((edges - low) / width == steps)
    return is_firm, max(abs(low), abs(high))


def _by_scaling(values: Any, steps: Any, n_bins: int, ends: Ends) -> Iterator[Any]:
    """Which values go up where a bin's number is computed, and not looked up."""
    for kind in (np.float64, np.float32) if ends else ():
        low, high = np.array(ends, kind)
        shifted = values.astype(kind) - low
        for scaled in (shifted / (high - low) * n_bins, shifted / ((high - low) / n_bins)):
            yield from (scaled >= steps, scaled > steps)


def _usual(values: Any, n_bins: int, ends: Ends) -> Iterator[Any]:
    shares = np.linspace(0, 1, n_bins + 1)
    if ends:
        yield from (np.linspace(*ends, n_bins + 1), ends[0] + (ends[1] - ends[0]) * shares)
        yield ends[0] + (ends[1] - ends[0]) * np.arange(n_bins + 1) / n_bins
    else:
        percents = (100 * shares, np.linspace(0, 100, n_bins + 1))
        yield from (np.quantile(values, shares), *(np.percentile(values, q) for q in percents))
