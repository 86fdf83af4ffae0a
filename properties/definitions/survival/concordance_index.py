"""Harrell's C: of the pairs in which one event surely came first, the share that is ranked so.

A pair with equal scores counts one half.
"""

from typing import Any

import numpy as np

from ...arithmetic import ratio
from ...definition import define_metric
from ...shape import PREDICTED, Shape
from .._shared import OF_ROWS, above_and_lower, but, ranks, with_booleans


def concordance(
    time: Any, event: Any, risk: Any, higher: str, tied_times: str, tie: Any = None
) -> Any:
    if not len(time) == len(event) == len(risk) or not np.isin(event, (0, 1)).all():
        raise ValueError("Each time needs a score, and an event of 0 or 1.")
    keys = 2 * ranks(time) + (event == 0) * (tied_times != "never")
    scores, is_event = ranks(risk if higher == "earlier" else -risk), event == 1
    pairs = (len(keys) - np.sort(keys).searchsorted(keys[is_event], "right")).sum()
    right, wrong = (
        above_and_lower(keys, each)[is_event].sum() for each in (scores, scores.max() - scores)
    )
    if tied_times == "half":
        counts = np.bincount(keys[is_event])
        pairs += (counts * (counts - 1) // 2).sum()
    if tie is not None:  # a wrong formula's
        return (
            ratio(right, right + wrong)
            if tie == "left out"
            else ratio(right + tie * (pairs - right - wrong), pairs)
        )
    return ratio(pairs + right - wrong, 2 * pairs)


def tied_times(data: Any) -> Any:
    """Events and censorings may have the same time."""
    return {**data, "time": np.ceil(data["time"])}


def as_censored(data: Any) -> Any:
    return {"time": data["time"], "censored": data["event"] == 0, "risk": data["risk"]}


TIME, RISK = r"time|duration|^[ty]$|surv|follow|month|days", rf"risk|score|hazard|{PREDICTED}"
EVENT = r"event|observ|status|^[ed]$|dead|death|died|delta|indicator"
METRIC = define_metric(
    "concordance_index",
    concordance,
    columns={"time": "positive", "event": "binary", "risk": "score"},
    conventions={
        "higher": {
            "earlier": "a higher score meaning an earlier event",
            "later": "a higher score meaning a later event",
        },
        "tied_times": {
            "event_first": "an event counted before a censoring at the same time",
            "never": "pairs at the same time left out",
            "half": "two events at the same time counting one half",
        },
    },
    peers={"lifelines": {"higher": "later", "tied_times": "event_first"}},
    magnitude=lambda: 2,
    shapes=[
        *with_booleans(Shape("columns", "", {"time": TIME, "event": EVENT, "risk": RISK})),
        Shape(
            "censored",
            "a flag for censoring",
            {"time": TIME, "censored": "censor", "risk": RISK},
            [as_censored],
        ),
    ],
    inputs={"values": [tied_times]},
    most={"rows": 20_011},
    laws=OF_ROWS[:1],
    wrong={
        "a pair with equal scores does not count one half.": [
            but(concordance, tie=each) for each in (0, 1, "left out")
        ],
        "censoring is ignored, so each time counts as an event.": but(
            concordance, event=lambda event: np.ones_like(event)
        ),
        "censored rows are left out. They still outlive earlier events.": (
            lambda time, event, risk, **more: concordance(
                *(each[event == 1] for each in (time, event, risk)), **more
            )
        ),
    },
)
