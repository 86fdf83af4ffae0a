"""The parameters of a function, or those of a streaming class's update and constructor."""

from collections.abc import Sequence
from inspect import Parameter
from itertools import takewhile

from ...properties.metric import Metric
from ..options import FRAME, QUERY, ROW, TABLES, TUPLE, Options
from ..process.description import Description

POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD, Parameter.VAR_POSITIONAL)
NAMED = (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)


class Parameters:
    def __init__(
        self, description: Description, metric: Metric, options: Options, order: Sequence[str]
    ) -> None:
        """`order` is that of the columns, for a function that does not name them all."""
        self.metric, self.further = metric, description.further
        self.signature, self.methods, self.constructor, *_ = description
        self.parameters = dict(self.signature.parameters) if self.signature else {}
        if self.methods:  # an option may go to the constructor, and a column only to the update
            own = self.constructor.parameters.values() if self.constructor else ()
            taken = (*self.parameters, *metric.columns)
            settings = [p for p in own if p.kind in NAMED and p.name not in taken]
            self.parameters |= {p.name: p.replace(kind=p.KEYWORD_ONLY) for p in settings}
            self.methods = self.methods._replace(settings=frozenset(p.name for p in settings))
        self.packing = self._packing(options.arrays)
        self._renamed, self.shape = options.renamed, metric.shape(options.shape)
        self.placed, self.by_keyword = tuple(order), tuple[str, ...]()
        is_by_name = metric.domain.is_named and not options.swap and self.packing in ("", ROW)
        if self.shape:
            self.placed, self.by_keyword = self._bound([*self.shape.arguments])
        elif is_by_name and self.parameters.keys() >= {*order}:
            self.placed = tuple(takewhile(order.__contains__, (p.name for p in self.positional())))
            self.by_keyword = tuple(name for name in order if name not in self.placed)

    def _bound(self, arguments: Sequence[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Those that go by position, and the others. With no such parameters, all go in order."""
        taken = {self._renamed.get(name, name): name for name in arguments}
        if self.packing == FRAME or not self.parameters.keys() >= taken.keys():
            return tuple(arguments), ()
        first = list(takewhile(taken.__contains__, (p.name for p in self.positional())))
        return tuple(map(taken.__getitem__, first)), tuple(
            a for p, a in taken.items() if p not in first
        )

    @property
    def places(self) -> int:
        """How many of its first parameters take the columns."""
        return 1 if self.packing in (FRAME, TUPLE) else len(self.placed)

    def _packing(self, arrays: str) -> str:
        if arrays in (*TABLES, ROW, QUERY):
            return FRAME if arrays in TABLES else arrays
        has_one_place = len(self.positional()) == 1 and not self.has(Parameter.VAR_POSITIONAL)
        needs_more = len(self.metric.positional) > 1 and not self.parameters.keys() >= {
            *self.metric.positional
        }
        return TUPLE * bool(
            self.methods and has_one_place and needs_more and not self.metric.shapes
        )

    def named(self) -> list[str]:
        """Those that a call can name, without the columns."""
        arguments = [*(p.name for p in self.positional()[: self.places]), *self.by_keyword]
        named = (p.name for p in self.parameters.values() if p.kind in NAMED)
        return [name for name in named if name not in arguments]

    def positional(self) -> list[Parameter]:
        return [p for p in self.parameters.values() if p.kind in POSITIONAL]

    def has(self, kind: object) -> bool:
        return any(parameter.kind is kind for parameter in self.parameters.values())
