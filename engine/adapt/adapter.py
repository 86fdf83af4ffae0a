"""How an input becomes a call, given what the function takes and the user's options."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...model.case import DRAW, PREDICTION, Case, Form
from ...properties import forms
from ...properties.metric import step_of
from ...properties.shape import Shape
from ..answering.oracle import Oracle
from ..observe import Call
from ..options import FRAME, QUERY, ROW, TUPLE, Options
from ..streams.protocol import Methods
from .array_kinds import PACKERS, converter


@dataclass(frozen=True)
class Adapter:
    oracle: Oracle
    options: Options
    by_name: frozenset[str] = frozenset()  # the keywords that the function takes
    third: str = ""  # an option that it takes by position
    required: frozenset[str] = frozenset()  # those for which it has no default
    methods: Methods | None = None  # if it is a streaming class
    placed: tuple[str, ...] = ()  # the columns that it takes by position, in its own order
    by_keyword: tuple[str, ...] = ()  # the others
    packing: str = ""  # FRAME or TUPLE, if those are one argument, or ROW if each has its own call
    is_picked: bool = True  # otherwise `pick` is for the reference's result alone
    shape: Shape | None = None  # whose arguments stand in for the columns

    @property
    def takes(self) -> frozenset[str]:
        return self.by_name | {self.third} - {""}

    @property
    def positional(self) -> tuple[str, ...]:
        """The columns, in the order in which the function takes them."""
        columns = self.placed
        is_swapped = self.options.swap or (self.packing == TUPLE and PREDICTION in columns)
        return (*columns[1::-1], *columns[2:]) if is_swapped else columns

    @property
    def converter(self) -> Form | None:
        return converter(self.options, self.oracle.metric)

    @property
    def titles(self) -> tuple[str, ...]:
        """Of the columns of a data frame."""
        names = self.options.renamed if self.shape else self.oracle.metric.names
        return tuple(names.get(name, name) for name in self.positional) * (self.packing == FRAME)

    @property
    def packer(self) -> Callable[[Any], Any]:
        return PACKERS.get(self.options.arrays, forms.frame_of)

    @property
    def spread(self) -> Form | None:
        return getattr(forms, self.shape.spread) if self.shape and self.shape.spread else None

    @property
    def of_the_caller(self) -> dict[str, Any]:
        """Tells `mean_of_queries` which keywords it must cut into rows."""
        named = tuple(self.options.renamed.get(name, name) for name in self.by_keyword)
        return {"named_tables": named} if named and self.packing == QUERY else {}

    @property
    def hands_draws(self) -> bool:
        return self.options.ensemble and self.oracle.metric.domain.second_axis == DRAW

    @property
    def reads_all(self) -> bool:
        spec = self.oracle.spec
        is_the_users = self.options.against or (self.oracle.metric.definition and not self.shape)
        return bool(is_the_users) and not (spec.view or spec.reading)

    def handing(self, options: Options) -> "Adapter":
        """For the same function, if it were to take another kind of array."""
        packing = ROW if options.arrays == ROW else self.packing * (self.packing != ROW)
        return replace(self, options=options, packing=packing)

    def handed(self, case: Case) -> Case:
        """The arrays in the shape that the function takes."""
        if self.shape and self.shape.view:
            return case.then(*(step_of(step, self.oracle.metric, case) for step in self.shape.view))
        if not self.hands_draws:
            return case.flat()
        is_vector = case.outline[PREDICTION].ndim == 1
        return case.but(y_pred=case.y_pred[:, None]) if is_vector else case

    def spelled_out(self, case: Case) -> tuple["Adapter", Case]:
        """For a report: the input as the arguments of the shape, and an adapter for those."""
        if not (self.shape and self.shape.view):
            return self, case
        form, before, _ = case.delivery
        handed = self._taken(case).delivered(form, before and self._taken(before))
        return replace(self, shape=replace(self.shape, view=())), handed

    def _taken(self, case: Case) -> Case:
        case = self.handed(case)
        for name in case.outline.keys() - {*self.placed, *self.by_keyword}:
            case = case.without(name)
        return case

    def completed(self, case: Case) -> Case:
        """A parameter under another name has a default of its own, so it is never left to that."""
        names = self.by_name if self.shape else self.options.renamed
        for name in (name for name in names if name not in case.outline):
            if name in self.oracle.metric.columns:
                case = case.but(**{name: np.ones(case.rows)}) if name in self.required else case
            elif name not in case.options:
                case = case.given(**{name: self.oracle.metric.option(name).default})
        return case

    def call(self, case: Case) -> Call:
        case = self.completed(case)
        given = {**self.handed(case).arrays, **case.options}
        arguments = [given[name] for name in (*self.positional, self.third) if name in given]
        form, before, feeding = case.delivery
        return Call(
            tuple(arguments),
            {
                self.options.renamed.get(name, name): value
                for name, value in given.items()
                if name in (*self.by_name, *self.by_keyword)
            }
            | self.of_the_caller,
            form,
            self.oracle.probe(case),
            self.call(before) if before else None,
            self.options.constants,
            filled(self.options.pick, case.options) * self.is_picked,
            self.converter,
            self.methods,
            feeding,
            self.reads_all,
            self.packing,
            self.titles,
            self.spread,
            self.packer,
        )


def filled(pick: str, options: Mapping[str, Any]) -> str:
    """A key may hold the value of an option, as `recall@{k}` does."""
    return re.sub(r"\{(\w+)\}", lambda found: str(options.get(found[1], found[0])), pick)
