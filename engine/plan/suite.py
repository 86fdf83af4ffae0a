"""A metric's plan for one function: each check's inputs, as the function is to meet them."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from ...model.case import PREDICTION, TRUTH, Case
from ...model.errors import NotApplicable
from ...properties.check_ids import NOT_ASKED, ROW_ORDER
from ...properties.checks import Check, Item, Pair, Rule, cases_of
from ...properties.laws.enlarged import can_grow, repeated
from ...properties.plan import Plan, Planned
from ...properties.setting import Interface, Setting
from ..answering.oracle import Oracle
from ..options import DROP_IN, Options
from .claims import claims_of
from .fitting import Fitting
from .pace import Pace


class _Fitted(NamedTuple):
    planned: Planned
    items: list[Item]
    left_out: str  # why it has no input, or has lost some


class Suite:
    """With no `interface`, it is for a function that takes every keyword of the metric."""

    def __init__(
        self, oracle: Oracle, options: Options, interface: Interface | None = None
    ) -> None:
        self.oracle, self.options, self.metric = oracle, options, oracle.metric
        interface = interface or Interface(frozenset(self.metric.keywords))
        self.setting = _setting(oracle, options, interface)
        self.plan = Plan(self.metric, self.setting)
        self.checks: list[Check] = list(self.plan.checks.values())
        self.fit = Fitting(self.plan, options)
        self._fit_once = cache(self.fit)  # most inputs belong to several checks
        self._fitted: dict[str, _Fitted] = {}
        self.pace: Pace | None = None  # of the function under test

    def items(self, check: Check) -> list[Item]:
        return self._of(check).items

    def left_out(self, check: Check) -> str:
        return self._of(check).left_out

    def fitted(self, items: Iterable[Item]) -> list[Item]:
        """Those that the function claims to handle."""
        return _each_fitted(items, self.fit)[0]

    def ordinary(self, count: int) -> list[Case]:
        return [case for case in self.fitted(self.plan.ordinary(count)) if isinstance(case, Case)]

    def to_time(self, cells: int, are_rows: bool = False) -> Case | None:
        """An ordinary input of about so many cells or rows, if there can be one."""
        domain = self.metric.domain
        if not domain.own:
            case = self.plan.scope("pace").sample(cells)
        elif domain.has_loose_rows and (few := list(filter(can_grow, domain.own.cases))):
            case = repeated(self.plan.scope("pace").with_options(max(few, key=_rows)), cells)
        else:
            return None
        if case.recipe:
            rows = min(cells if are_rows else cells**2 // case.size, self.options.max_rows or cells)
            case = case.following(case.recipe.starting_with(rows=max(2, rows)))
        return next((each for each in self.fitted([case]) if isinstance(each, Case)), None)

    def _in_time(self, items: list[Item]) -> list[Item]:
        pace = self.pace
        kept = [item for item in items if not pace or all(map(pace.affords, cases_of(item)))]
        if items and not kept:
            raise NotApplicable("the function is too slow for its inputs")
        return kept

    def _of(self, check: Check) -> _Fitted:
        planned = self.plan.of(check)
        if check.id not in self._fitted or self._fitted[check.id].planned is not planned:
            items, why = _each_fitted(planned.items, self._fit_once)
            try:
                items = self._in_time(self.oracle.kept(check, items))
            except NotApplicable as refusal:
                items, why = [], str(refusal)
            self._fitted[check.id] = _Fitted(planned, items, why or str(planned.skip or ""))
        return self._fitted[check.id]


def _rows(case: Case) -> int:
    return case.rows


def _each_fitted(items: Iterable[Item], fit: Callable[[Case], Case]) -> tuple[list[Item], str]:
    """Those that fit, and why the last of the others does not."""
    kept, why = list[Item](), ""
    for item in items:
        try:
            if isinstance(item, Pair):
                kept.append(item._replace(case=fit(item.case), twin=fit(item.twin)))
            elif isinstance(item, Rule):
                kept.append(item._replace(case=fit(item.case)))
            else:
                kept.append(fit(item))
        except NotApplicable as refusal:
            why = str(refusal)
    return kept, why


def _setting(oracle: Oracle, options: Options, interface: Interface) -> Setting:
    metric, domain = oracle.metric, oracle.metric.domain
    return Setting(
        seed=options.seed,
        budget=options.budget,
        strict=options.strict,
        float32=options.float32,
        takes_ensembles=options.ensemble,
        classes=options.classes,
        is_drop_in=options.contract == DROP_IN,
        not_asked=() if options.contract == DROP_IN else NOT_ASKED,
        interface=interface,
        claims=claims_of(metric, options),
        options=metric.options,
        names=metric.names,
        has_labels=TRUTH in domain.labels and PREDICTION in metric.positional,
        has_rows=domain.has_rows,
        has_no_order=oracle.has_a_definition and ROW_ORDER in metric.checks,
        max_rows=options.max_rows,
        defaults=oracle.defaults,
        reference=oracle.label,
        reference_keywords=oracle.takes,
    )
