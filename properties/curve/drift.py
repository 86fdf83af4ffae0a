"""When the shipped curve reads drift, and what it says has moved."""

from functools import partial
from typing import NamedTuple

import numpy as np

from ...model.case import Array, Case
from ...model.outcome import Demand
from ...oracles.curve.oracle import ORACLE
from ..checks import Cases, Checklist
from ..scope import Scope
from .histories import HIGH, LOW, either_side, groups, informative, joined

checks = Checklist()


class Third(NamedTuple):
    """Of a history, by weight."""

    positive: float = 0.3
    wrong: float = 0.2  # the share of each class that lies on the other's side
    offset: float = 0.0  # of the scores


USUAL = Third()
# From no drift to drift: the rows of a third, and the thirds at either end of the line.
EDGES = [
    *((160, (USUAL,) * 3, (USUAL, USUAL, last)) for last in (Third(0.7), Third(0.02))),
    *((160, (USUAL,) * 3, (USUAL, USUAL, last)) for last in (Third(wrong=0.5), Third(offset=0.5))),
    # On so many rows the margin is narrow, and the size of the change decides.
    (9000, (USUAL,) * 3, (USUAL, USUAL, Third(0.36))),
    (9000, (Third(0.7),) * 3, (Third(0.7), Third(0.7), Third(0.62))),
    (9000, (Third(wrong=0.05),) * 3, (Third(wrong=0.05), Third(wrong=0.05), Third(wrong=0.08))),
    # The window is like one half of the past, or lies between them, until it passes both.
    (160, (Third(0.1), Third(0.5), USUAL), (Third(0.1), Third(0.5), Third(0.9))),
    (160, (Third(0.5), Third(0.1), USUAL), (Third(0.5), Third(0.1), Third(0.9))),
    # Train falls in both. It is a leak only while the ranking has clearly risen with it.
    (
        400,
        (Third(wrong=0.2), Third(wrong=0.05), Third(wrong=0.5)),
        (Third(wrong=0.2), Third(wrong=0.16), Third(wrong=0.5)),
    ),
]


def _history(rows: int, ends: Array, share: float) -> Case:
    part = groups((LOW, rows // 4, rows // 4), (HIGH, rows // 4, rows // 4))
    is_positive, is_wrong = part.y_true == 1, (part.y_true == 1) == (part.y_pred == LOW)

    def third(positive: float, wrong: float, offset: float) -> Case:
        weights = np.where(is_positive, positive, 1 - positive) * np.where(
            is_wrong, wrong, 1 - wrong
        )
        return part.but(y_pred=part.y_pred + offset, sample_weight=weights)

    return joined(*(third(*each) for each in (1 - share) * ends[0] + share * ends[1]))


def _finding(case: Case) -> object:
    return [shift["what"] for shift in ORACLE.quick(case)["reading"].get("moved", ())]


@checks.add("values", Demand.RIGHT_VALUE, strict=True)
def drift_edges(scope: Scope) -> Cases:
    """Drift is read just past its margin and its least size, and is told from memorising."""
    for rows, *ends in EDGES:
        at = partial(_history, rows, np.array(ends))
        yield from (*either_side(at, _finding, 0, 1), at(1))


@checks.add("values", Demand.RIGHT_VALUE, strict=True)
def drift_evidence(scope: Scope) -> Cases:
    """Drift takes 300 labels, and in each half of them and in the window as many as a fit does."""
    window = informative(50, 10)
    for negatives in (139, 140, 141):
        yield joined(informative(10, 140), informative(10, negatives), window)
    usual, few = informative(10, 150), informative(4, 156)
    yield from (joined(*halves, window) for halves in ((usual, few), (few, usual)))
    yield joined(usual, usual, informative(56, 4))
    # A window that varies less than the past, and one that varies more.
    yield joined(informative(80, 80), informative(80, 80), groups((LOW, 0, 95), (HIGH, 5, 0)))
    yield joined(usual, usual, groups((LOW, 20, 10), (0.5, 9, 4), (HIGH, 10, 20)), shape="new")
    yield joined(usual, usual, window).given(steps=1, method="platt")
