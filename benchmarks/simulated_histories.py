"""Simulated histories whose truth is known. Run as a script, it prints examples/history.csv."""

from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np
from numpy.random import RandomState

WINDOW = 11  # at ten steps, the ahead window is the last eleventh


class History(NamedTuple):
    labels: np.ndarray
    scores: np.ndarray
    offset: float  # from the window on, a row is positive with chance(score, offset), if known


def chance(scores: np.ndarray, offset: float) -> np.ndarray:
    return 1 / (1 + np.exp(-(1.5 * scores + offset)))


def steady(random: RandomState, rows: int, offset: float = 0.0) -> History:
    """Nothing changes with time, and every row is judged."""
    scores = random.standard_normal(rows)
    labels = random.random_sample(rows) < chance(scores, offset)
    return History(labels.astype(float), scores, offset)


def scarce(random: RandomState, rows: int = 11_000, labelled: int = 60) -> History:
    """The window is judged in full, but the past has too few labels to fit well."""
    history = steady(random, rows)
    past = rows - rows // WINDOW
    history.labels[random.permutation(past)[labelled:]] = np.nan
    return history


def shifted(random: RandomState, rows: int = 5_500, stale: int = 1_833) -> History:
    """Positives were rarer in the first `stale` rows, so each new label outweighs a stale one."""
    old, new = steady(random, stale, offset=-2.0), steady(random, rows - stale)
    return History(np.append(old.labels, new.labels), np.append(old.scores, new.scores), 0.0)


def leaked(random: RandomState, rows: int = 5_500) -> History:
    """The scorer has seen the labels of the later half of the past, but not the window's."""
    history = steady(random, rows)
    past = rows - rows // WINDOW
    seen = slice(past // 2, past)
    history.scores[seen] += history.labels[seen] - 0.5
    return history


def payments(random: RandomState, rows: int, change: str = "", spread: bool = False) -> History:
    """A year of payments, of which about 2.5% are fraud. From about day 300, `change` holds.

    With `spread`, the share of fraud, the scorer's power, the share that is judged, the day and
    the size of the change are drawn at random, and the scores are rounded probabilities.
    """

    def around(usual: float, low: float, high: float) -> float:
        return random.uniform(low, high) if spread else usual

    share, power = around(0.025, 0.015, 0.06), around(2.2, 1.5, 3.0)
    is_late = np.arange(rows) >= rows * around(300, 285, 335) / 365
    more = {"attack": around(0.84, 0.6, 1.2), "more fraud": around(0.84, 0.6, 1.2)}.get(change, 0)
    draws = random.random_sample(rows)
    is_old, labels = draws < share, draws < share * (1 + more * is_late)
    # An attack is a new kind of fraud, which the scorer hardly knows.
    seen = np.where(is_old | (change != "attack"), 1.0, around(0.15, 0, 0.4))
    seen = seen * np.where(is_late & (change == "weaker"), around(0.5, 0.3, 0.6), 1)
    scores = random.standard_normal(rows) + power * labels * seen
    scores += is_late * (change == "rescaled") * around(0.5, 0.4, 0.8)
    scores = (1 / (1 + np.exp(3 - scores))).round(3) if spread else scores
    is_judged = random.random_sample(rows) < around(0.85, 0.6, 1)
    return History(np.where(is_judged, labels, np.nan), scores, np.nan)


def example() -> str:
    random = RandomState(0)
    history = shifted(random, rows=2_200, stale=1_000)
    history.labels[random.random_sample(2_200) < 0.1] = np.nan
    history.labels[:440][random.random_sample(440) < 0.92] = np.nan  # labelling started slowly
    lines = ["time,entity,score,label"]
    for row, (label, score) in enumerate(zip(history.labels, history.scores, strict=True)):
        time = datetime(2025, 1, 1) + timedelta(days=row // 6)
        judged = "" if np.isnan(label) else int(label)
        lines.append(f"{time:%Y-%m-%d},sim-{random.randint(9000):04},{score:.3f},{judged}")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    print(example(), end="")
