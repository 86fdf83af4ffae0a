"""Simulated histories whose truth is known. Run as a script, it prints examples/history.csv."""

from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np
from numpy.random import RandomState

WINDOW = 11  # at ten steps, the ahead window is the last eleventh


class History(NamedTuple):
    labels: np.ndarray
    scores: np.ndarray
    offset: float  # from the window on, a row is positive with chance(score, offset)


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
