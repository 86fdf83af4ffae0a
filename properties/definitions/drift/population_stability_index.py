"""PSI: the sum over bins of (a - e) log(a / e), for the actual and the expected share of each."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...arithmetic import log, number, ratio
from ...definition import define_metric
from .._bins import CLOSED, Ends, edges_of, may_be_float32, other_edges, places
from .._shared import but


def _ends(expected: Any, actual: Any, binning: str) -> Ends:
    values = np.append(expected, actual) if binning == "equal_over_both" else expected
    return None if binning == "quantile" else (float(values.min()), float(values.max()))


def psi(
    expected: Any,
    actual: Any,
    binning: str,
    closed: str,
    floor: float,
    floored: str,
    n_bins: int = 10,
    **more: Any,
) -> Any:
    expected, actual = expected.astype(float), actual.astype(float)
    if expected.min() == expected.max():
        raise ZeroDivisionError
    edges = (
        more["edges"]
        if "edges" in more
        else edges_of(expected, n_bins, _ends(expected, actual, binning))
    )
    shares = []
    for values in (expected, actual):
        kept = (
            values[(expected.min() <= values) & (values <= expected.max())]
            if "lost" in more
            else values
        )
        counts = np.bincount(places(kept, edges, closed), minlength=len(edges) + 1)
        shares.append(ratio(counts, len(kept if more.get("lost") == "uncounted" else values)))
    both, least = np.array(shares), number(floor)
    is_low = both < least if more.get("is_clipped") else both == 0
    if floored == "none":
        both = both[:, (both != 0).all(axis=0)]
    else:
        both = both + least if floored == "every" else np.where(is_low, least, both)
    return number(((both[1] - both[0]) * log(both[1] / both[0])).sum())


def _leeway(expected: Any, actual: Any, binning: str, floor: float, n_bins: int) -> Iterator[Any]:
    ends, both = _ends(expected, actual, binning), np.append(expected, actual)
    others = [{"edges": edges} for edges in other_edges(expected, both, n_bins, ends)]
    yield from others
    if floor * max(len(expected), len(actual)) > 1:  # a share may then be below it, and not 0
        yield from ({**each, "is_clipped": True} for each in [{}, *others])


def _magnitude(expected: Any, actual: Any, floor: float) -> float | None:
    """Far from 0, float32 is too coarse to say where an edge lies."""
    if may_be_float32(np.append(expected, actual)) and np.abs(expected).max() > 1000 * np.ptp(
        expected
    ):
        return None
    return float(8 * (1 - np.log(min(floor, 1e-6))))


def moved_values(data: Any) -> Any:
    """Values outside the expected range count in the outer bins."""
    return {**data, "actual": 1.5 * data["actual"] + 2}


def few_values(data: Any) -> Any:
    """A value that is exactly on an edge falls on the side that the convention says."""
    rows = np.arange(len(data["expected"]))
    expected = np.where(
        rows < 2, 20.0 * rows - 10, np.round(data["expected"] / 2.5).clip(-4, 4) * 2.5
    )
    return {**data, "expected": expected, "actual": np.round(data["actual"] / 2.5) * 2.5}


METRIC = define_metric(
    "population_stability_index",
    psi,
    columns={"expected": "amount", "actual": "amount"},
    unpaired=["actual"],
    options={"n_bins": [10, 2, 4, 5, 20]},
    names={
        "expected": r"expect|ref|base|train|^old|initial|^dev|source|before|hist",
        "actual": r"actual|curr?|^new|test|prod|live|observ|target|after|recent|compar|monitor",
        "n_bins": r"^(n_?|num_?|number_of_|nb_)?(bins?|buckets|quantiles)(_count)?$",
    },
    conventions={
        "binning": {
            "quantile": "bins between the expected quantiles",
            "equal": "equal bins over the expected range",
            "equal_over_both": "equal bins over the range of both",
        },
        "closed": dict(reversed(CLOSED.items())),
        "floor": {1e-4: "a floor of {:g}", 1e-6: "a floor of {:g}"},
        "floored": {
            "empty": "the floor as the share of an empty bin",
            "every": "the floor added to every share",
            "none": "empty bins left out",
        },
    },
    magnitude=_magnitude,
    leeway=_leeway,
    inputs={"values": [moved_values, few_values]},
    laws=["row_order"],
    wrong={
        "values outside the expected range vanish. They belong in the outer bins.": [
            but(psi, lost=how) for how in ("counted", "uncounted")
        ],
        "the bins come from the actual values. They come from the expected ones.": (
            lambda expected, actual, **more: psi(actual, expected, **more)
        ),
    },
)
