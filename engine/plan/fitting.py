"""Fit a planned input to what the function claims to handle, or leave it out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...model.case import DRAW, PREDICTION, Array, Case
from ...model.errors import NotApplicable
from ...model.feeding import held_after
from ...model.recipe import Step
from ...oracles.bounds import FLOAT32
from ...properties.generator.dimensions import derived
from ...properties.laws.bands import FURTHEST_AIM
from ...properties.metric import step_of
from ...properties.option import Option, same_value
from ...properties.plan import Plan
from ..adapt.array_kinds import refuse_unfit
from ..options import LIST, ROW, TABLES, Options
from . import contracts


class Fitting:
    def __init__(self, plan: Plan, options: Options) -> None:
        self._plan, self._options = plan, options
        self._metric, self._setting = metric, setting = plan.metric, plan.setting
        self._names = {*metric.positional, *setting.interface.keywords, *setting.claims.names}
        # The main options that the function lacks, and at whose defaults it is judged.
        lacked = (option for option in metric.options if option.name not in self._names)
        self._by_default = {option.name: option.default for option in lacked if option.everywhere}
        shape = metric.shape(options.shape)
        self._of_the_shape, self._is_joined = shape.prepare if shape else (), shape and shape.spread

    def __call__(self, case: Case, is_the_users: bool = False) -> Case:
        """Raises NotApplicable if the function does not claim to handle this input."""
        metric, options = self._metric, self._options
        for name, default in self._by_default.items():
            if name in case.options and same_value(case.options[name], default):
                case = case.without(name)
        if lacking := {*case.outline, *case.options} - self._names:
            raise NotApplicable(self._setting.lack_of(min(lacking)))
        for name in self._setting.claims.names:
            case = self._as_claimed(case, metric.option(name))
        self._refuse_other_classes(case)
        self._refuse_too_long(case)
        contracts.refuse_case(case, metric, options)
        if not metric.shapes or options.arrays in (
            LIST,
            ROW,
            *TABLES,
        ):  # a shape has made sure of the rest
            refuse_unfit(case, options.arrays)
        self._refuse_a_batch_twice(case)
        own = [] if is_the_users or not metric.prepare else [metric.prepare]
        case = self._prepared(case, [*own, *self._of_the_shape])
        if any(values.ndim > 1 for values in case.outline.values()):
            case = replace(case, axes={**metric.domain.shared_axes, **case.axes})
        axis = metric.domain.second_axis
        shape = case.outline[PREDICTION].shape if axis else ()
        is_wide = shape[1:] not in ((), (1,)) and not case.has_axis(DRAW)
        if axis == DRAW and options.ensemble and is_wide:
            raise NotApplicable("the function takes ensembles")
        if axis and axis != DRAW:
            case = case.with_axis(PREDICTION, axis)
        if options.float32:
            for values in case.outline.values():
                _refuse_outside_float32(values)
            case = case.then(Step(held_by_float32, {}))
        form, before, _ = case.delivery
        return case.delivered(form, self(before)) if before else case

    def made_valid(self, case: Case) -> Case:
        return self._prepared(case, [*filter(None, [self._metric.prepare])])

    def _prepared(self, case: Case, functions: Sequence[Callable[..., Any]]) -> Case:
        steps = [step_of(function, self._metric, case) for function in functions]
        is_done = case.recipe and all(step in case.recipe.steps[-len(steps) :] for step in steps)
        return case if is_done or not steps else case.then(*steps)

    def _refuse_a_batch_twice(self, case: Case) -> None:
        """In a long table, its queries would then be taken for one."""
        if self._is_joined and (feeding := case.delivery.feeding) and feeding.program:
            held = held_after(feeding.program)[feeding.program[-1].on]
            if len(set(held)) < len(held):
                raise NotApplicable("it would feed the same queries twice")

    def _as_claimed(self, case: Case, option: Option) -> Case:
        name, claimed = option.name, self._setting.claims.landmarks(option.name)
        if name not in case.options:
            if self._setting.can_leave_out(option):
                return case
            return case.given(**{name: claimed[case.size % len(claimed)]})
        if not self._setting.supports(name, case.options[name]):
            raise NotApplicable(f"outside the values of {name} that the function supports")
        # A function of one value spells it one way in its messages.
        if len(claimed) == 1 and same_value(claimed[0], case.options[name]):
            return case if claimed[0] is case.options[name] else case.given(**{name: claimed[0]})
        return case

    def _refuse_other_classes(self, case: Case) -> None:
        classes = self._setting.classes
        for name in self._metric.domain.labels if classes else ():
            labels = case.outline[name]
            if labels.dtype.kind == "f":  # what is no label at all must still be refused
                labels = labels[np.isfinite(labels) & (labels == np.floor(labels))]
            if labels.dtype.kind not in "biuf" or ((labels < 0) | (labels >= classes)).any():
                raise NotApplicable(f"its labels are not among the {classes} classes")

    def _refuse_too_long(self, case: Case) -> None:
        if (limit := self._options.max_rows) and case.rows > limit:
            raise NotApplicable(f"the function is meant for up to {limit:,} rows")
        most = self._metric.domain.most_rows
        if not case.recipe or case.rows <= most or case.recipe.grown:  # that has chosen its rows
            return
        numbers, furthest = self._plan.numbers, FURTHEST_AIM * most
        aimed = [*(2 * size for size in numbers.sizes), *derived(numbers, most, furthest)]
        if not any(case.rows <= size <= furthest for size in aimed):
            raise NotApplicable(f"this metric is tried on up to {most:,} rows")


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
