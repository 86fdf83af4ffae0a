"""What the shipped curve adds to its steps: bands, a reading, and what crosses the cut."""

from functools import partial
from typing import NamedTuple

import numpy as np

from ...model.case import Case
from ...model.outcome import Demand
from ...oracles.curve.oracle import ORACLE
from ..checks import Cases, Checklist
from ..scope import Scope
from .histories import (
    HIGH,
    LOW,
    either_side,
    groups,
    histories,
    informative,
    joined,
    with_everything,
)

checks = Checklist()


class Errors(NamedTuple):
    """The share of the weight that lies on the wrong side, in each third of a history."""

    first: float
    second: float
    window: float


# The ends of each line get different verdicts, and the comment names the term that parts them.
EDGES = (
    (Errors(0.2, 0.2, 0.12), Errors(0.36, 0.04, 0.12)),  # a gain that is surely worth having
    (Errors(0.2, 0.2, 0.19), Errors(0.28, 0.12, 0.19)),  # flat, against a small gain
    (Errors(0.2, 0.2, 0.2), Errors(0.12, 0.28, 0.17)),  # flat, against a small loss
    (Errors(0.2, 0.2, 0.2), Errors(0.2, 0.2, 0.4)),  # level, with ahead above train
    (Errors(0.2, 0.2, 0.2), Errors(0.2, 0.2, 0.05)),  # level, with ahead below train
    (Errors(0.38, 0.02, 0.36), Errors(0.38, 0.02, 0.3)),  # ahead has stopped
    (Errors(0.2, 0.2, 0.4), Errors(0.26, 0.14, 0.4)),  # train is falling
    (Errors(0.23, 0.17, 0.25), Errors(0.23, 0.17, 0.4)),  # the gap is more than noise
)


def _erring(edge: tuple[Errors, Errors], share: float) -> Case:
    """Over 300 rows are judged, but too few have any weight for drift to be read."""
    part = groups((LOW, 37, 37), (HIGH, 37, 37), (0.5, 2, 2))
    wrong = (part.y_true == 1) == (part.y_pred == LOW)
    errors = (1 - share) * np.array(edge[0]) + share * np.array(edge[1])
    weights = (np.where(wrong, e, 1 - e) * (part.y_pred != 0.5) for e in errors)
    return joined(*(part.but(sample_weight=each) for each in weights))


def _clean(rows: int) -> Case:
    return groups((LOW, 0, rows // 2), (HIGH, rows - rows // 2, 0))


@checks.add("values", Demand.RIGHT_VALUE, strict=True)
def bands(scope: Scope) -> Cases:
    """A fitted step has a band if the window holds as many labels as a fit would need."""
    for window in (informative(9, 10), informative(), informative(4, 16), informative(16, 4)):
        yield joined(informative(3, 3), informative(), informative(), window)


@checks.add("values", Demand.RIGHT_VALUE, strict=True)
def fit_compared(scope: Scope) -> Cases:
    """The last fit is compared with the latest one on at most half as many labels."""
    window = informative(8, 13)
    for later in (informative(12, 8), informative(11, 8), informative(13, 8)):
        yield joined(informative(), later, window)
    yield joined(informative(), informative(3, 5), informative(4, 2), informative(9, 16), window)


@checks.add("values", Demand.RIGHT_VALUE, strict=True)
def verdict_ties(scope: Scope) -> Cases:
    """A stall counts from 300 labels, and a change of just the negligible amount is flat."""
    for labels in (299, 300):
        yield joined(_clean(149), _clean(labels - 149), _clean(20))
    # Train falls from 1/32 to 1/64, and 1/64 is 2% of the ahead Brier, 25/32. Then a little more.
    window = groups((LOW, 12, 4), (HIGH, 3, 13))
    for unsure in (16, 17):
        early = groups((LOW, 0, 128 - unsure), (0.5, unsure, unsure), (HIGH, 128 - unsure, 0))
        yield joined(early, groups((LOW, 0, 256)), window)  # one class, so no drift is read


@checks.add("values", Demand.RIGHT_VALUE, strict=True)
def verdict_edges(scope: Scope) -> Cases:
    """The verdict is right just either side of each edge between two verdicts."""

    def verdict(case: Case) -> str:
        return str(ORACLE.quick(case)["reading"]["verdict"])

    for edge in EDGES:
        at = partial(_erring, edge)
        # An abstention may lie between two verdicts, so close in from an end that has one.
        start = float(verdict(at(1)) != "too_little_evidence")
        yield from either_side(at, verdict, start, 1 - start)


@checks.add("values", Demand.RIGHT_VALUE, strict=True)
def across_the_cut(scope: Scope) -> Cases:
    """The curve reports the share of the window's entities seen before, and times tied over it."""
    case = groups((LOW, 4, 4)).given(steps=1)
    yield case.but(times=[1, 2, 3, 4, 4, 4, 4, 5], entities=list("abcdaxdd"))
    yield case.but(times=[1, 2, 3, 3, 4, 4, 5, 5], entities=list("abcdwxyz"))
    yield case.but(entities=[1, np.nan, 2, 3, np.nan, 1, 4, np.nan])  # a missing id matches none
    yield case.but(times=2**60 + np.arange(8), entities=2**60 + np.arange(8))
    yield case.but(times=np.datetime64("2025-01-01", "ms") + np.arange(8).astype("m8[ms]"))
    yield from (with_everything(scope, case) for case in histories(scope, 8))


@checks.add("interface", Demand.RIGHT_VALUE, strict=True)
def named_shape(scope: Scope) -> Cases:
    """Every fit records the scorer that the caller names, and is read under that name."""
    for method in ("isotonic", "platt"):
        yield joined(informative(), informative(), informative(), shape="model 2", method=method)
