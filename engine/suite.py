"""The inputs of every check of one metric, fitted to what the candidate takes."""

from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np

from ..model.case import Array, Case
from ..oracles.bounds import FLOAT32
from ..oracles.oracle import Answers
from ..properties.checks import Check, Metric, Pair
from ..properties.known_faults import known_faults
from ..properties.powers import PowerRange
from ..properties.scope import Scope
from .options import Options

Item = Case | Pair


class Unfit(Exception):
    """The input is not one that this candidate claims to handle."""


class Suite:
    def __init__(self, metric: Metric, options: Options, takes: Collection[str] | None = None):
        self.metric, self.options = metric, options
        self.takes = set(metric.keywords if takes is None else takes) | {"power"}
        self.checks = [check for check in metric.checks if options.strict or not check.strict]
        self.answers = Answers(metric.oracle)
        self.power_ranges = options.power_ranges
        if "power" in metric.fixed:
            self.power_ranges = [PowerRange(metric.fixed["power"], metric.fixed["power"])]
        self.pool: list[Case] = []
        self.pool_scope = Scope(self, "ordinary")
        self.left_out: dict[str, str] = {}  # for each check, why some input was unfit
        self._made: dict[str, list[Item]] = {}
        self._cases: dict[str, list[Item]] = {}

    def copy(self) -> "Suite":
        """For another candidate, which may take other keywords. Inputs and answers are shared."""
        other = Suite(self.metric, self.options, self.takes)
        other.answers, other.pool, other.pool_scope = self.answers, self.pool, self.pool_scope
        other._made = self._made
        return other

    def supports(self, power: float) -> bool:
        return not self.power_ranges or any(powers.holds(power) for powers in self.power_ranges)

    @property
    def only_power(self) -> float | None:
        powers = {power for powers in self.power_ranges for power in powers.landmarks()}
        return powers.pop() if len(powers) == 1 else None

    def cases(self, check: Check) -> list[Item]:
        if check.id not in self._cases:
            self._cases[check.id] = self.fitted(self.made(check), check.id)
        return self._cases[check.id]

    def made(self, check: Check) -> list[Item]:
        """A check's inputs before they are fitted, with those of known faults first."""
        if check.id not in self._made:
            key = self.metric.known_as or self.metric.name, check.id
            known = [row.case for row in known_faults() if (row.metric, row.check) == key]
            with np.errstate(all="ignore"):
                self._made[check.id] = [*known, *check.cases(Scope(self, check.id))]
        return self._made[check.id]

    def fitted(self, items: Iterable[Item], check_id: str) -> list[Item]:
        kept: list[Item] = []
        for item in items:
            try:
                if isinstance(item, Pair):
                    kept.append(item._replace(case=self._fit(item.case), twin=self._fit(item.twin)))
                else:
                    kept.append(self._fit(item))
            except Unfit as why:
                self.left_out[check_id] = str(why)
        return kept

    def _fit(self, case: Case) -> Case:
        if lacking := case.keywords.keys() - self.takes:
            raise Unfit(f"the function takes no {min(lacking)}")
        if self.power_ranges:
            case = self._within_powers(case)
        is_wide = not case.ensemble and case.y_pred.shape[1:] not in ((), (1,))
        if self.options.ensemble and self.metric.flattens and is_wide:
            raise Unfit("the function takes ensembles")
        if self.options.float32:
            before = case.before and self._fit(case.before)
            return replace(case.each_array(_rounded), recipe=case.recipe, before=before)
        return case

    def _within_powers(self, case: Case) -> Case:
        power = case.keywords.get("power", 0)
        if not isinstance(power, int | float) or not self.supports(power):
            raise Unfit("outside the powers that the function supports")
        # A function of one power spells it one way in its messages.
        if isinstance(power, float) and (only := self.only_power) is not None:
            return case.but(power=only)
        return case


def _rounded(rows: Array) -> Array:
    """The nearest values that float32 holds, so that a cast to it loses nothing."""
    if rows.dtype.kind not in "fiu":
        return rows
    with np.errstate(all="ignore"):
        narrow = rows.astype(np.float32)
    sizes = np.abs(narrow[np.isfinite(rows) & (rows != 0)])
    largest = FLOAT32.max if rows.dtype.kind == "f" else 1 / FLOAT32.eps
    if not ((FLOAT32.tiny <= sizes) & (sizes <= largest)).all():
        raise Unfit("outside the range of float32")
    return narrow.astype(rows.dtype)
