"""What the metrics of calibration have in common: the rows go into bins by their confidence."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from ...arithmetic import number
from ...definition import Definition, Function, define_metric, several
from .._bins import CLOSED, edges_of, other_edges, places
from .._shared import but, called
from ._shapes import SHAPES

CONVENTIONS = {
    "closed": CLOSED,
    "binning": {
        "uniform": "bins of equal width",
        "quantile": "bins between quantiles",
        "equal_count": "bins of equally many rows",
    },
    "label": {
        "positive": "the probability of the positive class",
        "top": "the probability of the top label",
    },
}
CENTRE = "the centre of a bin is taken for its confidence. That is the mean of its rows."
ENDS = {"uniform": (0.0, 1.0), "quantile": None}


class Bins(NamedTuple):
    """Of those that hold a row, in order."""

    places: Any
    rows: Any
    observed: Any  # the share of its rows that are positive, or right
    confidence: Any  # the mean probability
    total: int  # all the rows

    @property
    def gaps(self) -> Any:
        return np.abs(self.observed - self.confidence)


def _confidence(y_prob: Any, label: str) -> Any:
    return np.maximum(y_prob, 1 - y_prob) if label == "top" else y_prob


def of_bins(score: Function) -> Function:
    """`score` is given the Bins, and the options and conventions that it names."""

    def formula(
        y_true: Any,
        y_prob: Any,
        closed: str,
        binning: str,
        label: str,
        n_bins: int = 10,
        **more: Any,
    ) -> Any:
        if len(y_true) != len(y_prob) or not ((y_prob >= 0) & (y_prob <= 1)).all():
            raise ValueError("Each row needs a probability from 0 to 1.")
        is_positive = y_prob >= 0.5 if more.get("half_is_positive") else y_prob > 0.5
        hits = (y_true == is_positive).astype(int) if label == "top" else y_true
        confidence, floats = _confidence(y_prob, label), _confidence(y_prob.astype(float), label)
        if binning == "equal_count":
            at = _by_count(floats, n_bins, more.get("spreads_the_rest", False))
        else:
            edges = more["edges"] if "edges" in more else edges_of(floats, n_bins, ENDS[binning])
            at = places(floats, edges, closed)
        for value, place in more.get("moved", ()):  # by a wrong formula. -1 is no bin
            at = np.where(floats == value, n_bins if place == "own" else -1, at)
        order = np.argsort(at.astype(np.int32), kind="stable")[np.count_nonzero(at < 0) :]
        filled, starts, rows = np.unique(at[order], return_index=True, return_counts=True)
        sums = (
            np.add.reduceat(each[order], starts) if len(order) else rows
            for each in (hits, confidence)
        )
        bins = Bins(filled, rows, *(number(each) / number(rows) for each in sums), len(y_true))  # type: ignore[call-arg]
        return called(score, {"bins": bins, "n_bins": n_bins, **more})

    return formula


def _by_count(values: Any, n_bins: int, spreads_the_rest: bool) -> Any:
    """Where equal values would be parted, the order of the rows decides, so there is no value."""
    order, steps, (size, rest) = values.argsort(), np.arange(1, n_bins), divmod(len(values), n_bins)
    cuts = (
        steps * len(values) // n_bins
        if spreads_the_rest
        else steps * size + np.minimum(steps, rest)
    )
    inner = cuts[(cuts > 0) & (cuts < len(values))]
    if (values[order[inner - 1]] == values[order[inner]]).any():
        raise ZeroDivisionError
    return cuts.searchsorted(order.argsort(), "right")


def _leeway(y_prob: Any, n_bins: int, binning: str, label: str) -> Iterator[Mapping[str, Any]]:
    floats = _confidence(y_prob, label)
    if binning == "equal_count":
        others: list[dict[str, Any]] = [{"spreads_the_rest": True}]
    else:
        others = [{"edges": edges} for edges in other_edges(floats, floats, n_bins, ENDS[binning])]
    yield from others
    if label == "top" and (y_prob == 0.5).any():  # either label is then the top one
        yield from ({**each, "half_is_positive": True} for each in [{}, *others])


def on_few_edges(data: Any) -> Any:
    """Each value on an edge may go either way, so the others of those step aside."""
    values = data["y_prob"]
    is_on_one = np.abs(300 * values - np.round(300 * values)) < 1e-3
    is_kept = np.isin(np.round(300 * values), (0, 30, 75, 90, 150, 210, 225, 300))
    return {**data, "y_prob": np.where(is_on_one & ~is_kept, values + 1 / 1024, values)}


def certain_predictions(data: Any, seed: int) -> Any:
    """A probability of exactly 0 is in the first bin, and one of 1 in the last."""
    chance, values = np.random.default_rng(seed).random(len(data["y_prob"])), data["y_prob"]
    near_an_end = np.where(chance < 0.5, 0.96875, 0.03125)
    return {
        **data,
        "y_prob": np.where(
            chance % 0.5 < 0.15,
            near_an_end.round(),
            np.where(chance % 0.5 < 0.25, near_an_end, values),
        ),
    }


def values_on_edges(data: Any, seed: int) -> Any:
    """A value that is exactly on an edge falls on the side that the convention says."""
    chance, values = np.random.default_rng(seed).random(len(data["y_prob"])), data["y_prob"]
    return {**data, "y_prob": np.where(chance < 0.4, np.round(4 * values).clip(1, 3) / 4, values)}


def of_calibration(
    name: str, score: Function, wrong: Mapping[str, Any], conventions: Mapping[str, Any] = {}
) -> Definition:
    """Each of `wrong` is a score of the Bins too. scikit-learn's bins are closed on the right."""
    formula = of_bins(score)
    return define_metric(
        name,
        formula,
        columns={"y_true": "binary", "y_prob": "probability"},
        options={"n_bins": [10, 2, 4, 5, 8, 15, 20, 100]},
        names={"n_bins": r"^(n_?|num_?|number_of_|nb_|no_)?(bins?|buckets)(_count)?$|^[mq]$"},
        conventions={**CONVENTIONS, **conventions},
        peers={
            "scikit-learn's calibration_curve": {
                "closed": "right",
                "label": "positive",
                **dict.fromkeys(conventions, "left_out"),
            }
        },
        magnitude=lambda: 2,
        leeway=_leeway,
        shapes=SHAPES,
        prepare=on_few_edges,
        inputs={"values": [certain_predictions, values_on_edges]},
        wrong={
            "a probability of 1 falls in no bin. It belongs in the last.": but(
                formula, moved=[(1, "none")]
            ),
            "a probability of 1 gets a bin of its own. It belongs in the last.": but(
                formula, moved=[(1, "own")]
            ),
            "a probability of 0 falls in no bin. It belongs in the first.": but(
                formula, moved=[(0, "none")]
            ),
            **{cause: [*map(of_bins, several(each))] for cause, each in wrong.items()},
            "there is one bin too few.": but(formula, n_bins=lambda n_bins: n_bins - 1),
            "the accuracy at 0.5 is taken for the share of positives.": but(
                formula,
                y_true=lambda y_true, y_prob: (y_true == (y_prob >= 0.5)).astype(int),
                label="positive",
            ),
        },
        laws=["row_order"],
    )


def centres(bins: Bins, n_bins: int) -> Any:
    return (bins.places + 0.5) / n_bins
