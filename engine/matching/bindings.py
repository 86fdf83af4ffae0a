"""The ways in which a function's parameters could take the arguments of each shape."""

import re
from collections.abc import Iterator, Mapping, Sequence
from importlib.util import find_spec
from inspect import Parameter
from itertools import combinations, permutations
from typing import NamedTuple

from ...model.cause import Hint
from ...model.errors import refuse_unknown
from ...properties.shape import Shape
from ..adapt.parameters import Parameters
from ..inference.names import words_in
from ..inference.ways import handing
from ..options import FRAME, NUMPY, RECORDS, ROW, TABLES, TORCH, Options

MOST_PARAMETERS = 6


class Binding(NamedTuple):
    shape: Shape
    arrays: str
    names: Mapping[str, str]  # the parameter, or the column of a frame, that takes each argument
    evidence: int  # how many of those names say so
    is_named: bool = True  # all of them do
    is_reordered: bool = False  # two columns of one kind have changed places, and no name says so
    guesses_an_option: bool = False
    is_swapped: bool = False  # where there are no names at all

    def hints(self, options: Options) -> list[Hint]:
        renamed = (
            pair for pair in self.names.items() if pair[0] not in (pair[1], *options.renamed)
        )
        return [
            *[Hint("swap", True)] * self.is_swapped,
            *[Hint("shape", self.shape.name)] * (self.shape.name != options.shape),
            *[Hint("arrays", self.arrays)] * (self.arrays != options.arrays),
            *(handing(parameter, argument) for argument, parameter in renamed),
        ]


def says(name: str, argument: str, pattern: str) -> bool:
    spelled = "_".join(words_in(name))
    return spelled == argument or bool(pattern and re.search(pattern, spelled))


class Bindings:
    def __init__(self, parameters: Parameters, options: Options) -> None:
        self._metric, self._options = parameters.metric, options
        metric, given = self._metric, parameters.parameters.values()
        assert metric.definition
        arguments = {name for shape in metric.shapes for name in shape.arguments}
        refuse_unknown(
            options.renamed, sorted({*arguments, *metric.keywords}), "argument to hand over:"
        )
        gathers = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
        self._free = {
            p.name: p for p in given if p.kind not in gathers and p.name not in options.with_
        }
        self._is_a_class = bool(parameters.methods)
        self._is_unknown = not parameters.signature or parameters.has(Parameter.VAR_POSITIONAL)
        self._of_options: dict[str, str] = {}
        for option in self._open_options():
            pattern = metric.definition.names.get(option, "")
            named = sorted((p for p in self._free if says(p, option, pattern)), key=option.__ne__)
            for name in named[:1]:
                self._of_options[option] = self._free.pop(name).name

    @property
    def required(self) -> list[str]:
        """The parameters that no option or setting takes, and that have no default."""
        return [name for name, each in self._free.items() if each.default is each.empty]

    def all(self) -> list[Binding]:
        """Those that the names suggest come first."""
        options = self._options
        found = [
            binding
            for shape in self._metric.shapes
            if options.shape in ("", shape.name) and (shape.keeps_rows or not self._is_a_class)
            if options.renamed.keys() <= {*shape.arguments, *self._metric.keywords}
            for arrays in self._containers(shape)
            for binding in self._of(shape, arrays)
        ]
        return sorted(found, key=lambda binding: -binding.evidence)

    def _containers(self, shape: Shape) -> list[str]:
        is_of_rows = self._is_a_class and NUMPY in shape.arrays and not shape.spread
        kinds = [*dict.fromkeys([*shape.arrays, *[ROW] * is_of_rows])]
        if self._options.arrays != NUMPY:
            return [kind for kind in kinds if kind == self._options.arrays]
        return [kind for kind in kinds if kind != TORCH or find_spec(TORCH)]

    def _open_options(self) -> list[str]:
        settled = (*self._options.renamed, *self._options.ignores, *self._of_options)
        return [name for name in self._metric.keywords if name not in settled]

    def _of(self, shape: Shape, arrays: str) -> Iterator[Binding]:
        wanted = [name for name in shape.arguments if name not in self._options.renamed]
        if arrays in TABLES or (self._is_unknown and not self.required):
            if arrays not in TABLES or len(self.required) == 1:
                in_order = Binding(shape, arrays, self._of_options, 0, is_named=False)
                yield in_order
                kinds = {column.kind for column in self._metric.domain.columns}
                may_swap = (
                    arrays not in (FRAME, RECORDS) and len(kinds) > 1 and not self._options.swap
                )
                yield from [in_order._replace(is_swapped=True)] * may_swap
            return
        said = {p for p in self._free for a in wanted if says(p, a, shape.arguments[a])}
        places = [name for name in self._free if name in said or name in self.required]
        for chosen in permutations(places[:MOST_PARAMETERS], len(wanted)):
            rest = [name for name in self.required if name not in chosen]
            found = self._weighed(
                shape, arrays, dict(zip(wanted, chosen, strict=True)), [*self._free]
            )
            if found and not any(self._named_by(name, shape) for name in rest):
                for keywords in permutations(self._open_options(), len(rest)):
                    names = {**found.names, **dict(zip(keywords, rest, strict=True))}
                    yield found._replace(names=names, guesses_an_option=bool(rest))

    def with_titles(self, binding: Binding, titles: Sequence[str]) -> Iterator[Binding]:
        """For a function that looks these columns up in a table."""
        shape = binding.shape
        wanted = [name for name in shape.arguments if name not in self._options.renamed]
        for chosen in permutations(wanted, len(titles)):
            names = dict(
                sorted(zip(chosen, titles, strict=True), key=lambda pair: wanted.index(pair[0]))
            )
            is_free = not any(title in wanted and title != name for name, title in names.items())
            if is_free and (found := self._weighed(shape, binding.arrays, names, titles)):
                yield found

    def _weighed(
        self, shape: Shape, arrays: str, names: Mapping[str, str], order: Sequence[str]
    ) -> Binding | None:
        """None if a name says that it takes something else, for which no other name speaks."""
        named = [a for a, name in names.items() if says(name, a, shape.arguments[a])]
        silent = [argument for argument in names if argument not in named]
        claimed = {(a, shape.arguments[a]) for a in named}
        claims = [self._named_by(names[argument], shape) for argument in silent]
        if any(each and each.isdisjoint(claimed) for each in claims):
            return None
        kinds = {column.name: column.kind for column in self._metric.domain.columns}
        is_reordered = any(
            kinds.get(one, one) == kinds.get(other)
            and order.index(names[one]) > order.index(names[other])
            for one, other in combinations([*names] if any(claims) else silent, 2)
        )
        evidence = len(named) + any(says(name, "", shape.suggested_by) for name in names.values())
        return Binding(
            shape, arrays, {**names, **self._of_options}, evidence, not silent, is_reordered
        )

    def _named_by(self, name: str, shape: Shape) -> set[tuple[str, str]]:
        """The arguments that it could mean, of this shape and its rivals, with their patterns."""
        rivals = (
            each for each in self._metric.shapes if len(each.arguments) == len(shape.arguments)
        )
        return {pair for each in rivals for pair in each.arguments.items() if says(name, *pair)}
