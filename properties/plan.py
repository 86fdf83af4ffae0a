"""The inputs of every check of one metric, as data. No function runs while they are made.

They follow from the metric, the setting, the seed, and what is known of each check's needs.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..model.case import Case
from ..model.errors import NotApplicable, OutsideContract
from ..model.numbers import Numbers
from ..model.outcome import ALLOWED, FAIL
from .checks import Check, Generator, Item, cases_of
from .laws import programs
from .laws.every_metric import LARGEST_DRAWN
from .metric import Metric
from .needs import NUMBERS, Need
from .scope import Needs, Other, Scope
from .setting import Setting

ORDINARY_ROWS = (2, 3, 4, 5, 6, 8, 12, 20, 50, 120)


class Planned(NamedTuple):
    """The plan of one check."""

    items: Sequence[Item]
    needs: Needs
    skip: NotApplicable | None = None  # why it has no input
    is_unpromised: bool = False  # see `Scope`


class Plan:
    """Each check is planned when it is first asked for."""

    def __init__(self, metric: Metric, setting: Setting) -> None:
        self.metric, self.setting = metric, setting
        checks = [*metric.checks, *(programs.every_check if setting.has_method("update") else ())]
        self.checks = {c.id: c for c in checks if setting.strict or not c.strict}
        self.known: dict[Need, Any] = {}
        self.planned: dict[str, Planned] = {}
        self._final: set[str] = set()
        self._making: set[str] = set()
        self._matching: dict[tuple[str, ...], list[Other]] = {}
        self._pool: list[Case] = []
        self._pool_scope = self.scope("ordinary")

    def __iter__(self) -> Iterator[tuple[Check, Planned]]:
        return ((check, self.of(check)) for check in self.checks.values())

    def of(self, check: Check) -> Planned:
        if check.id not in self.planned:
            is_asked = not any(map(check.matches, self.setting.not_asked))
            self.planned[check.id] = (
                self.made(check.id, check.cases) if is_asked else Planned([], {}, OutsideContract())
            )
        return self.planned[check.id]

    def made(self, name: str, cases: Generator) -> Planned:
        scope, most_rows = self.scope(name), self.metric.domain.most_rows
        self._making.add(name)
        try:
            with np.errstate(all="ignore"):
                items = list(cases(scope))
        except NotApplicable as why:
            return Planned([], scope.needs, why.with_traceback(None), scope.is_unpromised)
        finally:
            self._making.remove(name)
        # Only a number in the source makes a longer input worth its time.
        if most_rows < math.inf and any(c.rows > most_rows for i in items for c in cases_of(i)):
            scope.need(NUMBERS)
        return Planned(items, scope.needs, None, scope.is_unpromised)

    def learn(self, need: Need, answer: Any) -> None:
        """What was planned on a wrong assumption is planned again when it is next asked for."""
        is_as_assumed = answer == self.known.get(need, need.assumed)
        self.known[need] = answer
        if is_as_assumed:
            return
        for name in [name for name, each in self.planned.items() if need in each.needs]:
            if name not in self._final:
                del self.planned[name]
        if need in self._pool_scope.needs:
            self._pool, self._pool_scope = [], self.scope("ordinary")

    def fix(self, check: Check) -> None:
        """Its inputs are being judged, so they stay as they are."""
        self._final.add(check.id)

    def was_narrowed(self, check: Check) -> bool:
        """Whether it may have left inputs out because another check fails."""
        return any(self.known.get(need) in (FAIL, ALLOWED) for need in self.of(check).needs)

    @property
    def numbers(self) -> Numbers:
        numbers: Numbers = self.known.get(NUMBERS, NUMBERS.assumed)
        return numbers

    def scope(self, name: str) -> Scope:
        return Scope(self, name)

    def sample(self, scope: Scope, rows: int) -> Case:
        """Without options."""
        domain = self.metric.domain
        if domain.own:
            return scope.pick(domain.own.cases)
        if rows > LARGEST_DRAWN or not domain.strategy:
            return domain.sample(scope, rows)
        columns = scope.draw(domain.strategy(scope, rows))
        return Case(dict(zip(self.metric.positional, columns, strict=True)))

    def ordinary(self, count: int, needs: Needs | None = None) -> list[Case]:
        """What they need is added to `needs`."""
        pool, scope = self._pool, self._pool_scope
        if own := self.metric.domain.own:
            pool += map(scope.with_options, own.cases[len(pool) : count])
        while len(pool) < count and not own:
            rows = ORDINARY_ROWS[len(pool) % len(ORDINARY_ROWS)]
            pool.append(scope.sample(max(rows, self.setting.classes or 0)))
        if needs is not None:
            needs |= scope.needs
        return pool[:count]

    def others(self, *patterns: str) -> list[Other]:
        """A check that asks about its own group does not mean itself."""
        if patterns not in self._matching:
            matching = (c for c in self.checks.values() if any(map(c.matches, patterns)))
            self._matching[patterns] = [Other(c.id, c.demand, c.strict) for c in matching]
        return [other for other in self._matching[patterns] if other.id not in self._making]

    def inputs_of(self, check_id: str, needs: Needs) -> list[Case]:
        """What they need is added to `needs`."""
        planned = self.of(self.checks[check_id])
        needs |= planned.needs
        return [cases_of(item)[-1] for item in planned.items]
