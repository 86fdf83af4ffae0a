"""How an input becomes a call, given what the function takes and the user's options."""

from dataclasses import dataclass, replace

import numpy as np

from ...model.case import DRAW, PREDICTION, Case, Form
from ..answering.oracle import Oracle
from ..observe import Call
from ..options import FRAME, ROW, TUPLE, Options
from ..streams.protocol import Methods
from .array_kinds import converter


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
        names = self.oracle.metric.names
        return tuple(names[column] for column in self.positional) * (self.packing == FRAME)

    @property
    def hands_draws(self) -> bool:
        return self.options.ensemble and self.oracle.metric.domain.second_axis == DRAW

    @property
    def reads_all(self) -> bool:
        spec = self.oracle.spec
        return bool(self.options.against or self.oracle.metric.definition) and not (
            spec.view or spec.reading
        )

    def handing(self, options: Options) -> "Adapter":
        """For the same function, if it were to take another kind of array."""
        packing = ROW if options.arrays == ROW else self.packing * (self.packing != ROW)
        return replace(self, options=options, packing=packing)

    def handed(self, case: Case) -> Case:
        """The arrays in the shape that the function takes."""
        if not self.hands_draws:
            return case.flat()
        is_vector = case.outline[PREDICTION].ndim == 1
        return case.but(y_pred=case.y_pred[:, None]) if is_vector else case

    def completed(self, case: Case) -> Case:
        """A parameter under another name has a default of its own, so it is never left to that."""
        for name in (name for name in self.options.renamed if name not in case.outline):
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
            },
            form,
            self.oracle.probe(case),
            self.call(before) if before else None,
            self.options.constants,
            self.options.pick * self.is_picked,
            self.converter,
            self.methods,
            feeding,
            self.reads_all,
            self.packing,
            self.titles,
        )
