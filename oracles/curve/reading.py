"""The reading of a curve. Its rule and its seed are ours, so only a strict check asks for them."""

from functools import lru_cache
from typing import Any

import numpy as np

from ...model.case import Array
from .fits import lacking
from .history import Rows

Step = dict[str, Any]
NO_VERDICT = "too_little_evidence"


def add_bands_and_read(steps: list[Step], window: Rows) -> dict[str, Any]:
    fitted = [step for step in steps if step["fit"]]
    if not fitted or lacking(window):
        return {"verdict": NO_VERDICT}
    times_drawn = _times_drawn(len(window.labels))
    losses = [(step["fit"](window.scores) - window.labels) ** 2 for step in fitted]
    # Unlike a matrix product, einsum leaves no threads spinning.
    terms = window.weights * np.array([np.ones(len(window.labels)), *losses])
    totals, *sums = np.einsum("sr,dr->sd", terms, times_drawn.astype(np.float64))
    resampled = {}
    for step, summed in zip(fitted, sums, strict=True):
        resampled[step["rows"]] = summed / totals
        step["ahead"]["brier_margin"] = _half_band(resampled[step["rows"]])
    last = fitted[-1]
    for earlier in reversed(fitted):
        if earlier["judged"] <= last["judged"] / 2:
            paired = resampled[earlier["rows"]] - resampled[last["rows"]]
            return _reading(earlier, last, _half_band(paired))
    return {"verdict": NO_VERDICT}


@lru_cache(maxsize=16)
def _times_drawn(rows: int) -> Array:
    """How often each resample holds each row."""
    draws = np.random.RandomState(0).randint(rows, size=(200, rows))
    return np.array([np.bincount(drawn, minlength=rows).astype(np.uint8) for drawn in draws])


def _half_band(resampled: Array) -> float:
    return 1.96 * float(np.std(resampled))


def _reading(earlier: Step, last: Step, margin: float) -> dict[str, Any]:
    train, ahead = (earlier[arm]["brier"] - last[arm]["brier"] for arm in ("train", "ahead"))
    gap = last["ahead"]["brier"] - last["train"]["brier"]
    negligible = 0.02 * last["ahead"]["brier"]
    noise = last["ahead"]["brier_margin"] + negligible
    low, high, enough = ahead - margin, ahead + margin, last["judged"] >= 300
    holds = {
        "more_labels": low > negligible,
        "limit": enough and -negligible <= low and high <= negligible and -noise <= gap <= noise,
        "memorising": enough and high < negligible < train and gap > noise,
    }
    return {
        "verdict": next((verdict for verdict in holds if holds[verdict]), NO_VERDICT),
        "since_judged": earlier["judged"],
        "train_gain": train,
        "ahead_gain": ahead,
        "ahead_gain_margin": margin,
        "gap": gap,
    }
