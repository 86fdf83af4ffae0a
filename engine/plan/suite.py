"""The inputs of every check of one metric, fitted to what the function takes."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np

from ...model.case import DRAW, PREDICTION, ROW, TRUTH, Array, Case
from ...model.errors import NotApplicable
from ...model.outcome import AGREES, Demand, Differs, Outcome
from ...model.recipe import Step
from ...oracles.bounds import FLOAT32
from ...properties.checks import Check, Item, Pair, Rule, cases_of
from ...properties.laws import streaming
from ...properties.laws.every_metric import LARGEST_DRAWN
from ...properties.option import Option, same_value
from ...properties.scope import Scope
from ..adapt.array_kinds import refuse_unfit
from ..answering.answers import Answers
from ..options import DROP_IN, Options
from ..process.caller import Numbers
from ..results import ALLOWED, FAIL, PASS, SKIPPED
from ..streams.protocol import Methods
from . import contracts
from .claims import Claims, distinct

ORDINARY_ROWS = (2, 3, 4, 5, 6, 8, 12, 20, 50, 120)
FURTHEST_AIM = 10  # times a domain's most rows, for a threshold in the function's source


@dataclass(frozen=True)
class Profile:
    """What is known of the function."""

    takes: frozenset[str]
    required: frozenset[str] = frozenset()
    numbers: Callable[[], Numbers] = lambda: Numbers([], [])
    status: Callable[[Check], str | None] = lambda check: PASS  # None while it is being found
    outcome: Callable[[Case, Demand], Outcome] = lambda case, demand: AGREES
    declined: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    methods: Methods | None = None  # if it is a streaming class
    tried: dict[str, Outcome] = field(default_factory=dict)


class Suite:
    """It is the `Setting` in which each check makes its inputs."""

    def __init__(self, answers: Answers, options: Options, profile: Profile | None = None) -> None:
        self.answers, self.options, self.metric = answers, options, answers.metric
        self.profile = profile or Profile(frozenset(self.metric.keywords))
        self.claims = Claims(self.metric, options)
        checks = [*self.metric.checks, *(streaming.checks if self.profile.methods else ())]
        self.checks: list[Check] = [check for check in checks if options.strict or not check.strict]
        self.seed, self.budget = options.seed, options.budget
        self.float32, self.classes = options.float32, options.classes
        self.takes_ensembles = options.ensemble
        self.names: Mapping[str, str] = self.metric.names
        self.has_labels = bool(self.metric.domain.labels)
        self.own_inputs = len(own.cases) if (own := self.metric.domain.own) else 0
        self.has_rows = ROW in self.metric.domain.shared_axes.get(TRUTH, (ROW,))
        self.has_no_order = not options.against and "invariants.row_order" in self.metric.checks
        self.is_drop_in = options.contract == DROP_IN
        self.unpromised: set[str] = set()  # checks of input that it answers, with no keyword for it
        self.unasked: set[str] = set()  # kinds of input that the kernel contract leaves out
        self.narrowed: set[str] = set()  # checks that left inputs out, since another check fails
        self.left_out: dict[str, str] = {}  # for each check, why it had no input or lost some
        self._known_names = {*self.metric.positional, *self.profile.takes, *self.claims.names}
        # The main options that the function lacks, and at whose defaults it is judged.
        lacked = (option for option in self.metric.options if option.name not in self._known_names)
        self._by_default = {option.name: option.default for option in lacked if option.everywhere}
        self._pool: list[Case] = []
        self._pool_scope = Scope(self, "ordinary")
        self._making: set[str] = set()
        self._matching: dict[tuple[str, ...], list[Check]] = {}
        self._made: dict[str, list[Item]] = {}
        self._items: dict[str, list[Item]] = {}
        self._fit_once = cache(self.fit)  # most inputs belong to several checks

    @property
    def sizes(self) -> Sequence[int]:
        return self.profile.numbers().sizes

    @property
    def numbers(self) -> Sequence[float]:
        return self.profile.numbers().values

    @property
    def is_readable(self) -> bool:
        return self.profile.numbers().is_whole

    def sample(self, scope: Scope, rows: int) -> Case:
        domain = self.metric.domain
        if domain.own:
            return self.with_options(scope, scope.pick(domain.own.cases))
        if rows > LARGEST_DRAWN:
            return self.with_options(scope, domain.sample(scope, rows))
        columns = zip(self.metric.positional, scope.draw(domain.strategy(scope, rows)), strict=True)
        return self.with_options(scope, Case(dict(columns)))

    def with_options(self, scope: Scope, case: Case) -> Case:
        for option in (option for option in self.metric.options if option.everywhere):
            values = [*option.values, *(option.more_values if case.rows < 1000 else ())]
            if choices := self.choices(option, values):
                case = option.set(case, scope.pick(choices))
            elif steps := option.prepares(option.default):
                case = case.then(*steps)
        return case

    def ordinary(self, count: int) -> list[Case]:
        if own := self.metric.domain.own:
            fresh = own.cases[len(self._pool) : count]
            self._pool += [self.with_options(self._pool_scope, case) for case in fresh]
        while len(self._pool) < count and not own:
            rows = ORDINARY_ROWS[len(self._pool) % len(ORDINARY_ROWS)]
            self._pool.append(self.sample(self._pool_scope, max(rows, self.classes or 0)))
        return self._pool[:count]

    def inputs_of(self, demands: Sequence[Demand], among: Sequence[str]) -> Iterator[Case]:
        for check in self._finished(*among):
            if check.demand in demands:
                items = self.made(check)
                self.narrowed |= self._making if check.id in self.narrowed else set()
                yield from (cases_of(item)[-1] for item in items)

    def passes(self, pattern: str) -> bool:
        """True also if the metric has no such check, since then nothing objects."""
        statuses = set(map(self._status, self._finished(pattern))) - {None}
        return not statuses or statuses - {SKIPPED} == {PASS}

    def passed(self, pattern: str, *demands: Demand) -> list[str]:
        checks = (check for check in self._finished(pattern) if check.demand in demands)
        # The reference takes what only a strict kernel refuses, so no variant of that is invalid.
        checks = (c for c in checks if not (c.strict and c.demand is Demand.REFUSED))
        return [check.id for check in checks if self._status(check) == PASS]

    def _status(self, check: Check) -> str | None:
        if (status := self.profile.status(check)) in (FAIL, ALLOWED):
            self.narrowed |= self._making
        return status

    def tried(self, name: str, cases: Iterable[Case]) -> Outcome:
        if name not in self.profile.tried:
            fitted = (case for case in self.fitted(cases) if isinstance(case, Case))
            outcomes = (self.profile.outcome(case, Demand.RIGHT_VALUE) for case in fitted)
            judged = (outcome for outcome in outcomes if not isinstance(outcome, NotApplicable))
            self.profile.tried[name] = next(judged, NotApplicable())
        return self.profile.tried[name]

    def answered_wrongly(self, items: Iterable[Item]) -> list[Case]:
        for case in (case for item in items for case in cases_of(item) if not case.says):
            for fitted in (each for item in self.fitted([case]) for each in cases_of(item)):
                if isinstance(self.profile.outcome(fitted, Demand.RIGHT_IF_ANSWERED), Differs):
                    return [case]
        return []

    def takes(self, keyword: str) -> bool:
        return keyword in self.profile.takes

    def lack_of(self, keyword: str) -> str:
        is_theirs = self.options.against and keyword not in self.answers.takes
        return f"{self.answers.label if is_theirs else 'the function'} takes no {keyword}"

    def has_method(self, role: str) -> bool:
        return bool(getattr(self.profile.methods, role, ""))

    def supports(self, option: str, value: Any) -> bool:
        return self.claims.supports(option, value)

    def choices(self, option: Option, among: Sequence[Any] = ()) -> list[Any]:
        if not (claimed := self.claims.landmarks(option.name)):
            values = list(among or option.values) if self.takes(option.name) else []
            declined = self.declined(option.name)
            return [v for v in values if not any(same_value(v, other) for other in declined)]
        # Each value is compared with each other one, so those that are ruled out go first.
        values = [*(among or option.values), *claimed]
        return distinct([value for value in values if self.supports(option.name, value)])

    def declined(self, option: str) -> Sequence[Any]:
        return self.profile.declined.get(option, ())

    def can_leave_out(self, option: Option) -> bool:
        return option.name not in self.profile.required and self.supports(
            option.name, option.default
        )

    def items(self, check: Check) -> list[Item]:
        if check.id not in self._items:
            items = self.fitted(self.made(check), check.id)
            try:
                self._items[check.id] = self.answers.kept(check, items)
            except NotApplicable as why:
                self._items[check.id], self.left_out[check.id] = [], str(why)
        return self._items[check.id]

    def made(self, check: Check) -> list[Item]:
        """A check's inputs before they are fitted."""
        if check.id not in self._made:
            self._making.add(check.id)
            try:
                contracts.refuse_check(check, self.options)
                with np.errstate(all="ignore"):
                    self._made[check.id] = list(check.cases(Scope(self, check.id)))
            except NotApplicable as why:
                self._made[check.id], self.left_out[check.id] = [], str(why)
            finally:
                self._making.remove(check.id)
        return self._made[check.id]

    def fitted(self, items: Iterable[Item], check_id: str = "") -> list[Item]:
        kept: list[Item] = []
        fit = self._fit_once if check_id else self.fit
        for item in items:
            try:
                if isinstance(item, Pair):
                    kept.append(item._replace(case=fit(item.case), twin=fit(item.twin)))
                elif isinstance(item, Rule):
                    kept.append(item._replace(case=fit(item.case)))
                else:
                    kept.append(fit(item))
            except NotApplicable as why:
                self.left_out[check_id] = str(why)
        return kept

    def fit(self, case: Case) -> Case:
        """Raises NotApplicable if the function does not claim to handle this input."""
        for name, default in self._by_default.items():
            if name in case.options and same_value(case.options[name], default):
                case = case.without(name)
        if lacking := {*case.outline, *case.options} - self._known_names:
            raise NotApplicable(self.lack_of(min(lacking)))
        for name in self.claims.names:
            case = self._as_claimed(case, self.metric.option(name))
        self._refuse_other_classes(case)
        self._refuse_too_long(case)
        contracts.refuse_case(case, self.metric, self.options)
        refuse_unfit(case, self.options.arrays)
        if shared := self.metric.domain.shared_axes:
            case = replace(case, axes={**shared, **case.axes})
        axis = self.metric.domain.second_axis
        shape = case.outline[PREDICTION].shape if axis else ()
        is_wide = shape[1:] not in ((), (1,)) and not case.has_axis(DRAW)
        if axis == DRAW and self.options.ensemble and is_wide:
            raise NotApplicable("the function takes ensembles")
        if axis and axis != DRAW:
            case = case.with_axis(PREDICTION, axis)
        if self.options.float32:
            for values in case.outline.values():
                _refuse_outside_float32(values)
            case = case.then(Step(held_by_float32, {}))
        form, before, _ = case.delivery
        return case.delivered(form, self.fit(before)) if before else case

    def _finished(self, *patterns: str) -> list[Check]:
        """A check that asks about its own group does not mean itself."""
        if patterns not in self._matching:
            self._matching[patterns] = [c for c in self.checks if any(map(c.matches, patterns))]
        return [check for check in self._matching[patterns] if check.id not in self._making]

    def _as_claimed(self, case: Case, option: Option) -> Case:
        name, claimed = option.name, self.claims.landmarks(option.name)
        if name not in case.options:
            if self.can_leave_out(option):
                return case
            return case.given(**{name: claimed[case.size % len(claimed)]})
        if not self.supports(name, case.options[name]):
            raise NotApplicable(f"outside the values of {name} that the function supports")
        # A function of one value spells it one way in its messages.
        if len(claimed) == 1 and same_value(claimed[0], case.options[name]):
            return case if claimed[0] is case.options[name] else case.given(**{name: claimed[0]})
        return case

    def _refuse_other_classes(self, case: Case) -> None:
        for name in self.metric.domain.labels if self.classes else ():
            labels = case.outline[name]
            if labels.dtype.kind == "f":  # what is no label at all must still be refused
                labels = labels[np.isfinite(labels) & (labels == np.floor(labels))]
            if labels.dtype.kind not in "biuf" or ((labels < 0) | (labels >= self.classes)).any():
                raise NotApplicable(f"its labels are not among the {self.classes} classes")

    def _refuse_too_long(self, case: Case) -> None:
        most = self.metric.domain.most_rows
        if not case.recipe or case.rows <= most:
            return
        if not any(case.rows <= 2 * size <= FURTHEST_AIM * most for size in self.sizes):
            raise NotApplicable(f"this metric is tried on up to {most:,} rows")

    def reseeded(self) -> "Suite":
        return Suite(self.answers, replace(self.options, seed=self.seed + 1), self.profile)


def _refuse_outside_float32(values: Array) -> None:
    if values.dtype.kind in "fiu":
        with np.errstate(all="ignore"):
            sizes = np.abs(values[np.isfinite(values) & (values != 0)].astype(np.float32))
        largest = FLOAT32.max if values.dtype.kind == "f" else 1 / FLOAT32.eps
        if not ((FLOAT32.tiny <= sizes) & (sizes <= largest)).all():
            raise NotApplicable("outside the range of float32")


def held_by_float32(data: Any) -> Any:
    """The nearest values that float32 holds, so that a cast to it loses nothing."""
    return {
        name: values.astype(np.float32).astype(values.dtype) if values.dtype.kind == "f" else values
        for name, values in data.items()
    }
