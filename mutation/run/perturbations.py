"""Spoil a kernel's results instead of its code. This also works where mutmut cannot reach."""

import math
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

from ...engine.process.forks import Mark
from ...model.errors import NotApplicable
from ...model.value import each_number
from ..results import Breakage
from .baseline import failures
from .copies import Copies

PERTURBATIONS: dict[str, Callable[[Any], Any]] = {
    "results 0.1% too high": lambda value: value * 1.001,
    "results 0.001 too low": lambda value: value - 0.001,
    "results rounded to 2 decimals": lambda value: np.round(value, 2),
    "results negated": lambda value: -value,
    "results always 0.5": lambda value: value * 0 + 0.5,
    "results always nan": lambda value: value * math.nan,
}


def perturbed(copies: Copies, mark: Mark) -> list[Breakage]:
    """Replays the kernel's recorded answers, so it is not called again."""
    baseline, found = copies.baseline, []
    for name, change in PERTURBATIONS.items():
        trial = baseline.run.trial.of(_unrecorded)
        with np.errstate(all="ignore"):
            trial.observed = {
                key: got._replace(value=each_number(got.value, change))
                for key, got in baseline.run.trial.observed.items()
            }
            caught = [check.id for check, _ in failures(trial, baseline.glance(), mark)]
            caught = caught or [check.id for check, _ in failures(trial, baseline.small, mark)]
        found.append(Breakage(name, caught, problem="" if caught else "no check failed"))
    return found


def _unrecorded(call: object) -> NoReturn:
    raise NotApplicable
