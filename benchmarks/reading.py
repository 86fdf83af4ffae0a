"""How often the learning curve's reading is right. reading.md has the method and the figures."""

import argparse
from collections import Counter
from collections.abc import Callable
from functools import partial
from statistics import NormalDist
from typing import Any

import numpy as np
from simulated_histories import History, chance, leaked, payments, scarce, shifted, steady

from metricgate.kernels import learning_curve

VERDICTS = ("more_labels", "memorising", "limit", "drift", "too_little_evidence")
HISTORIES = {
    "more labels: early labels are stale, 5,500 rows": shifted,
    "more labels: 60 in the past, 1,000 in the window": scarce,
    "memorising: the scorer saw the later past, 5,500 rows": leaked,
    "limit: steady, 11,000 rows": partial(steady, rows=11_000),
    "limit: steady, 3,000 rows": partial(steady, rows=3_000),
    "limit: 7% positives, 5,500 rows": partial(steady, rows=5_500, offset=-3.5),
    "borderline: 350 in the past, 1,000 in the window": partial(scarce, labelled=350),
    "borderline: steady, 1,000 rows": partial(steady, rows=1_000),
    "too little: steady, 300 rows": partial(steady, rows=300),
}
# The rule for drift was fixed before any of these was drawn.
PAYMENTS = {
    "a new attack, 100,000 rows": (100_000, "attack", False),
    "a new attack, varied, 100,000 rows": (100_000, "attack", True),
    "more fraud of the old kind, varied, 100,000 rows": (100_000, "more fraud", True),
    "the score loses power, varied, 100,000 rows": (100_000, "weaker", True),
    "all scores rise, varied, 100,000 rows": (100_000, "rescaled", True),
    "a new attack, varied, 20,000 rows": (20_000, "attack", True),
    "steady, varied, 100,000 rows": (100_000, "", True),
    "steady, varied, 20,000 rows": (20_000, "", True),
    "steady, varied, 4,000 rows": (4_000, "", True),
}
POPULATION = np.array([NormalDist().inv_cdf((rank + 0.5) / 1000) for rank in range(1000)])
NOTHING_TO_GAIN, MUCH_TO_GAIN = 0.01, 0.02


def headroom(fit: Callable[[np.ndarray], np.ndarray], history: History) -> float:
    """The share of the fit's expected Brier that the true probabilities would remove."""
    truth = chance(POPULATION, history.offset)
    excess = np.mean((fit(POPULATION) - truth) ** 2)
    return excess / (excess + np.mean(truth * (1 - truth)))


def is_wrong(verdict: str, room: float, leaks: bool) -> bool:
    return {
        "more_labels": leaks or room < NOTHING_TO_GAIN,
        "memorising": not leaks,
        "limit": leaks or room > MUCH_TO_GAIN,
        "drift": True,
        "too_little_evidence": False,
    }[verdict]


def measure(simulate: Callable[..., History], method: str, runs: int) -> list[str | int]:
    counts, rooms = Counter(), []
    for seed in range(runs):
        history = simulate(np.random.RandomState(seed))
        curve = learning_curve(history.labels, history.scores, method=method)
        rooms.append(headroom(curve.steps[-1].fit, history))
        counts[curve.reading.verdict] += 1
        counts["wrong"] += is_wrong(curve.reading.verdict, rooms[-1], simulate is leaked)
    return [f"{np.median(rooms):.1%}", *(counts[column] for column in (*VERDICTS, "wrong"))]


def verdicts_on_payments(settings: tuple[int, str, bool], method: str, runs: int) -> list[int]:
    histories = (payments(np.random.RandomState(seed), *settings) for seed in range(runs))
    curves = (learning_curve(each.labels, each.scores, method=method) for each in histories)
    counts = Counter(curve.reading.verdict for curve in curves)
    return [counts[verdict] for verdict in VERDICTS]


def print_table(head: list[str], histories: dict[str, Any], line: Callable[..., list]) -> None:
    print(f"| history | method | {' | '.join(head)} |\n|---|---|{'--:|' * len(head)}")
    for name, history in histories.items():
        for method in ("isotonic", "platt"):
            cells = [name, method, *line(history, method)]
            print("|", " | ".join(map(str, cells)), "|", flush=True)
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200, help="histories for each line")
    runs = parser.parse_args().runs
    print_table(["headroom", *VERDICTS, "wrong"], HISTORIES, partial(measure, runs=runs))
    print_table(list(VERDICTS), PAYMENTS, partial(verdicts_on_payments, runs=runs))


if __name__ == "__main__":
    main()
